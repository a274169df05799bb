"""Which memories fire on a command's output. The hook, `match` and capture all ask here."""

from __future__ import annotations

from legendary_engine.model.events import Run
from legendary_engine.model.matches import Firing
from legendary_engine.model.memory import Memory
from legendary_engine.triggers.matching import match


def firings(memories: list[Memory], run: Run) -> list[Firing]:
    """Match the memories' triggers, best first. Mere mentions are included, as held back."""
    owners: dict[str, list[Memory]] = {}
    for memory in memories:
        for trigger in memory.triggers:
            owners.setdefault(trigger, []).append(memory)
    best: dict[str, Firing] = {}
    for found in sorted(match(owners, run), key=lambda found: bool(found.held_back)):
        for memory in owners[found.trigger]:
            best.setdefault(memory.id, Firing(memory, found))
    return list(best.values())
