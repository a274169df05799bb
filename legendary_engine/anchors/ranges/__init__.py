"""Fingerprints ranges of lines, and finds them again after the file has changed."""
