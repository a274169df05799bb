"""Gathers what someone needs to decide whether a memory still holds."""

from __future__ import annotations

from legendary_engine.anchors.history.redaction import redacted
from legendary_engine.anchors.sources import read_source
from legendary_engine.anchors.syntax.plain_text import decode, split_lines
from legendary_engine.base.layout import Layout
from legendary_engine.model.memory import AnchorCheck, Change, Excerpt, Memory
from legendary_engine.model.results import Review
from legendary_engine.service.checkout import Checkout


def review(checkout: Checkout, memory: Memory) -> Review:
    [checked] = checkout.check([memory], follow=True)
    changes = tuple(
        checkout.codebase.change(memory, c, c.candidates[0].place if c.candidates else None)
        if checked.in_doubt or c.verdict != "fresh"
        else _todays_code(checkout.layout, c).replace(
            related=checkout.codebase.constants.changes(memory, c)
        )
        for c in checked.checks
    )
    supersedes = tuple(checkout.catalogue.superseded_by(memory.id))
    last = checkout.latest_successor(memory)
    return Review(checked, changes, supersedes, None if last is memory else last)


def _todays_code(layout: Layout, check: AnchorCheck) -> Change:
    """Reads the code of a fresh anchor, which takes neither git nor a parser."""
    lines = split_lines(decode(read_source(layout, check.anchor.file) or b"") or "")
    first, last = check.lines or (1, len(lines))
    code = Excerpt("\n".join(lines[first - 1 : last]), first, check.anchor)
    return Change(None, redacted(code, lines))
