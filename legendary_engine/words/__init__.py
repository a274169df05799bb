"""Cuts prose and code into words and stems, for search and for bearing."""
