"""Widgets show values and post messages; screens decide what happens."""
