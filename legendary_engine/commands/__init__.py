"""Reads shell commands without running them. Hooks import these modules, so none imports `re`."""

VIEWERS = (
    *("cat", "nl", "bat", "tac", "less", "more", "head", "tail", "sed", "awk"),
    *("Get-Content", "get-content", "gc", "type"),
)
"""The programs that show a file. It is here so that a quick test for them imports no parser."""
