"""Decides whether an anchor is fresh, stale, orphaned or unverified."""
