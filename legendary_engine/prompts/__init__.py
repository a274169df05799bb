"""Tells which memories a user's prompt is about. A hook asks at every prompt, so it is light."""
