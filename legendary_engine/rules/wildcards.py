"""Finds a pattern with `<*>` in a line of text. It is light, and takes linear time."""

from __future__ import annotations

from legendary_engine.rules import WILDCARD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def has_text(pattern: str) -> bool:
    """Whether a pattern asks for anything. One that does not would match everything."""
    return bool(pattern.replace(WILDCARD, "").strip(" \t\n*\"'"))


def end_of_match(pattern: str, text: str, start: int, may_end: Callable[[int], bool]) -> int:
    """Where a match that begins at `start` ends, at a place that `may_end` allows; or else -1."""
    first, *rest = pattern.split(WILDCARD)
    if not text.startswith(first, start):
        return -1
    end = start + len(first)
    for piece in rest[:-1]:
        if (found := text.find(piece, end)) < 0:
            return -1
        end = found + len(piece)
    if not rest:
        return end if may_end(end) else -1
    if not (last := rest[-1]):
        return end
    found = text.find(last, end)
    while found >= 0 and not may_end(found + len(last)):
        found = text.find(last, found + 1)
    return found + len(last) if found >= 0 else -1
