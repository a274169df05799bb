"""Turns values into Rich renderables, for widgets to show."""
