"""What an agent is told when it starts. The same store gives the same text, so caches hold."""

from __future__ import annotations

from legendary_engine.delivery import wording
from legendary_engine.delivery.reply import Entry, Reply, compose
from legendary_engine.delivery.shelf import Shelf

_MAX_LISTED = 300


def brief(shelf: Shelf, budget: int, max_bytes: int | None = None) -> Reply:
    shelf.catalogue.refresh()
    memories = shelf.catalogue.current("active AND in_brief")
    memories.sort(key=lambda memory: (not memory.pinned, memory.created))
    listed = memories[:_MAX_LISTED]
    entries = [
        Entry(
            "brief",
            checked,
            wording.PINS_HEADING,
            wording.headline(checked) + wording.indented_body(wording.first_step(checked.memory)),
            listing="list --pinned",
        )
        if checked.memory.pinned
        else Entry(
            "brief",
            checked,
            wording.PROCEDURES_HEADING,
            wording.title_line(checked),
            listing="list --type procedure",
        )
        for checked in shelf.check(listed)
    ]
    unranked = len(memories) - len(listed)
    return compose(entries, budget, max_bytes, unranked=unranked, ending=wording.HOW_TO_RECORD)
