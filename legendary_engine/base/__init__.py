"""Files, locks, git and errors: what every other part builds on."""

__version__ = "1.1.0"
