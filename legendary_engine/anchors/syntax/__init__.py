"""Parses a source file into definitions and tokens."""
