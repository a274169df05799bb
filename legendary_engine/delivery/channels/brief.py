"""The brief channel: tells a starting agent the pins, the procedures and the common traps.

The same store gives the same text, so that the host's prompt cache holds.
"""

from __future__ import annotations

from legendary_engine.delivery import wording
from legendary_engine.delivery.channels import Request
from legendary_engine.delivery.channels.learned import entries_for_brief
from legendary_engine.delivery.reply import Entry, Offer, Reply, compose
from legendary_engine.index.memory_lookup import MemoryLookup
from legendary_engine.model.config import Config

_MAX_LISTED = 300


def offer(request: Request) -> Offer:
    return Offer(briefing=brief(request.source, request.config, request.max_bytes))


def brief(source: MemoryLookup, config: Config, max_bytes: int | None = None) -> Reply:
    source.catalogue.refresh()
    memories = source.catalogue.in_brief()
    memories.sort(key=lambda memory: (not memory.pinned, memory.created))
    listed = memories[:_MAX_LISTED]
    entries = [
        Entry(
            "brief",
            checked,
            wording.PINS_HEADING,
            wording.whole(checked),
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
        for checked in source.check(listed)
    ]
    entries += entries_for_brief(source.catalogue.layout) if config.learned else []
    if not entries:  # not every host passes on the MCP server's instructions
        return Reply(wording.HAS_MEMORY)
    return compose(entries, config.brief_budget, max_bytes, unranked=len(memories) - len(listed))
