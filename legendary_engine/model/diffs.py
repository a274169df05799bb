"""Compares an anchor's old code with today's, line by line."""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Literal

from legendary_engine.base.standins import Record
from legendary_engine.model.memory import Change, Excerpt

_MAX_COMPARED_LINES = 4_000


class DiffLine(Record):
    sign: Literal[" ", "-", "+"]
    text: str
    old: int | None
    """Its line number then."""
    new: int | None
    """Its line number now."""


def hunks(change: Change, context: int = 3) -> list[list[DiffLine]]:
    """Groups the changed lines. With a side missing, the other is all added or all removed."""
    old, new = _lines(change.before), _lines(change.after)
    old_start = change.before.first_line if change.before else 1
    new_start = change.after.first_line if change.after else 1
    matcher = SequenceMatcher(None, old, new, autojunk=len(old) > _MAX_COMPARED_LINES // 4)
    if len(old) + len(new) > 10 * _MAX_COMPARED_LINES:
        matcher.set_seqs(old[:_MAX_COMPARED_LINES], new[:_MAX_COMPARED_LINES])
    found = []
    for group in matcher.get_grouped_opcodes(context):
        lines = []
        for tag, first, last, new_first, new_last in group:
            for at in range(first, last):
                now = new_start + new_first + at - first if tag == "equal" else None
                lines.append(DiffLine(" " if now else "-", old[at], old_start + at, now))
            if tag != "equal":
                lines += [
                    DiffLine("+", new[at], None, new_start + at)
                    for at in range(new_first, new_last)
                ]
        found.append(lines)
    return found


def unified_diff(change: Change, max_lines: int | None = None) -> str:
    """Write a change as `diff -u` would. Empty if `before` is lost.

    Past `max_lines` the rest is counted, and what is kept starts near the cause of the bearing.
    """
    if change.before is None:
        return ""
    text: list[str] = []
    causes = []
    for hunk in hunks(change):
        old, new = _span([line.old for line in hunk]), _span([line.new for line in hunk])
        text.append(f"@@ -{old} +{new} @@")
        for line in hunk:
            if line.old in change.cause_before or line.new in change.cause_after:
                causes.append(len(text))
            text.append(line.sign + line.text)
    if max_lines is None or len(text) <= max_lines:
        return "\n".join(text)
    start = causes[0] - max_lines // 4 if causes and causes[0] > max_lines * 3 // 4 else 0
    end = start + max_lines
    before = [f"@@ {start} earlier lines @@"] * bool(start)
    after = [f"@@ {len(text) - end} more lines @@"] * (len(text) > end)
    return "\n".join([*before, *text[start:end], *after])


def term_spans(text: str, terms: Sequence[str]) -> list[tuple[int, int]]:
    """Finds the start and end of each of a change's `terms`, as a whole word, in a note or code."""
    either = "|".join(map(re.escape, sorted(terms, key=len, reverse=True)))
    found = re.finditer(rf"(?<!\w)(?:{either})(?!\w)", text, re.ASCII) if terms else ()
    return [match.span() for match in found]


def _span(numbers: list[int | None]) -> str:
    present = [number for number in numbers if number]
    return f"{present[0] if present else 0},{len(present)}"


def _lines(excerpt: Excerpt | None) -> list[str]:
    return excerpt.text.removesuffix("\n").split("\n") if excerpt and excerpt.text else []
