"""Marks on a diff what a memory is about."""

from __future__ import annotations

from legendary_engine.anchors.bearing.assessment import assess
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import Change, Excerpt, Lines, Memory


def annotated(
    change: Change, memory: Memory, then: Outline | None, today: Outline | None
) -> Change:
    """Adds the focus and the terms. `then` and `today` are the files of the two sides."""
    sides = [
        (outline, _lines(code))
        for outline, code in ((then, change.before), (today, change.after))
        if outline and code
    ]
    if not sides:
        return change
    found = assess(memory, *sides[0], *sides[-1])
    return change.replace(
        focus_before=found.focus_before if then and change.before else (),
        focus_after=found.focus_after if today and change.after else (),
        terms=found.terms,
    )


def _lines(code: Excerpt) -> Lines:
    return code.first_line, code.first_line + code.text.count("\n")
