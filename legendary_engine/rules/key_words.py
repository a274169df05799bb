"""Reduces rules, commands and code to the words by which the prefilter pairs them. Light."""

from legendary_engine.rules import WILDCARD

_SEPARATORS = bytes(range(256)).translate(None, b"abcdefghijklmnopqrstuvwxyz0123456789")
_TO_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))


def words_in(text: str) -> set[bytes]:
    """Give the runs of ASCII letters and digits, in lower case."""
    return set(_spaced(text).split())


def words_in_command(line: str) -> set[bytes]:
    """Do the same for a command line, in which `python3` is also `python`."""
    words = words_in(line)
    return words | {word.rstrip(b"0123456789") for word in words}


def needed_by(rule: str) -> list[bytes]:
    """Give the words that any text which matches a rule must hold, longest first."""
    # Letters that touch a wildcard may be only part of a word.
    words = b"*".join(map(_spaced, rule.split(WILDCARD))).split()
    return sorted({word for word in words if b"*" not in word}, key=lambda word: (-len(word), word))


def _spaced(text: str) -> bytes:
    return text.encode("utf-8", "replace").lower().translate(_TO_SPACES)
