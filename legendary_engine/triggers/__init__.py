"""Recognising a failure in a command's output."""
