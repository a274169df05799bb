"""Files, locks, git and errors: what every other part builds on."""
