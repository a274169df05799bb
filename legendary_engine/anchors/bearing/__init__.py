"""Tells whether a change to anchored code touches what the memory is about."""
