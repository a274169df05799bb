"""The memories for a failure. The hook, `legendary match` and the tester all come through here."""

from __future__ import annotations

from legendary_engine.base.records import Record
from legendary_engine.delivery import wording
from legendary_engine.delivery.reply import Entry
from legendary_engine.delivery.shelf import MAX_RANKED, Shelf
from legendary_engine.model.events import Run
from legendary_engine.model.memory import Memory
from legendary_engine.triggers.matching import TriggerMatch, match


class Firing(Record):
    """A memory, and the best of its triggers that met the output."""

    memory: Memory
    match: TriggerMatch


def firings(memories: list[Memory], run: Run) -> list[Firing]:
    """Best first. Those that are held back as mere mentions are included, and say so."""
    owners: dict[str, list[Memory]] = {}
    for memory in memories:
        for trigger in memory.triggers:
            owners.setdefault(trigger, []).append(memory)
    best: dict[str, Firing] = {}
    for found in sorted(match(owners, run), key=lambda found: bool(found.held_back)):
        for memory in owners[found.trigger]:
            best.setdefault(memory.id, Firing(memory, found))
    return list(best.values())


def guard_entries(shelf: Shelf, found: list[Firing]) -> tuple[list[Entry], int]:
    """The entries by rank, and how many more fired."""
    fired = [firing for firing in found if not firing.match.held_back]
    ranked = fired[:MAX_RANKED]
    pairs = zip(ranked, shelf.check([firing.memory for firing in ranked]), strict=True)
    entries = [
        Entry(
            "guard",
            checked,
            wording.GUARD_HEADING,
            wording.headline(checked) + wording.indented_body(wording.first_step(checked.memory)),
            firing.match.trigger,
            "match < OUTPUT",
        )
        for firing, checked in sorted(
            pairs, key=lambda pair: (-pair[0].match.rank, pair[1].in_doubt)
        )
    ]
    return entries, len(fired) - len(ranked)
