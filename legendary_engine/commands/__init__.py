"""Reads shell commands without running them. Hooks import these modules, so none imports `re`."""
