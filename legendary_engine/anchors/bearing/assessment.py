"""Compares what a memory is about in the old code with the new."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from typing import TYPE_CHECKING, NamedTuple

from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import Lines, Memory

if TYPE_CHECKING:
    from legendary_engine.model.memory import Bearing


class Assessment(NamedTuple):
    bearing: Bearing
    reason: str
    focus_before: tuple[int, ...] = ()
    focus_after: tuple[int, ...] = ()
    terms: tuple[str, ...] = ()


def assess(
    memory: Memory, then: Outline, was: Lines | None, today: Outline, now: Lines | None
) -> Assessment:
    was, now = was or (1, len(then.lines)), now or (1, len(today.lines))
    old, new = then.lines[was[0] - 1 : was[1]], today.lines[now[0] - 1 : now[1]]
    said = set(re.findall(r"\w{4,}|\d+", f"{memory.title} {memory.body}"))
    terms = said.intersection(re.findall(r"\w+", "\n".join(old + new)))

    def focus(rows: list[str]) -> list[int]:
        if memory.focus:
            return [n for n, row in enumerate(rows) if " ".join(row.split()) in memory.focus]
        return [n for n, row in enumerate(rows) if terms.intersection(re.findall(r"\w+", row))]

    before, after = focus(old), focus(new)
    marks = (
        tuple(was[0] + n for n in before),
        tuple(now[0] + n for n in after),
        tuple(sorted(terms)),
    )
    if not before:
        return Assessment("unknown", "the note has no word in common with the code", *marks)
    if [old[n] for n in before] != [new[n] for n in after]:
        return Assessment("direct", "a line that it is about has changed", *marks)
    for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        changed = "\n".join(old[start:end] + new[new_start:new_end]) if tag != "equal" else ""
        if start <= before[-1] and re.search(r"\b(?:if|else|return|raise|throw)\b", changed):
            return Assessment("direct", "a condition before its lines has changed", *marks)
    return Assessment("elsewhere", "the lines that it is about are intact", *marks)
