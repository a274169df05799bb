"""The guard channel: gives an agent the memories about the failure that it has just met."""

from __future__ import annotations

from legendary_engine.delivery import wording
from legendary_engine.delivery.channels import MAX_CHECKED, Request
from legendary_engine.delivery.reply import Entry, Offer
from legendary_engine.index.memory_lookup import MemoryLookup
from legendary_engine.model.matches import Firing
from legendary_engine.triggers.firings import firings


def offer(request: Request) -> Offer:
    run = request.event.run
    if run is None:
        return Offer()
    told = request.ledger.delivered("guard")
    untold = [memory for memory in request.source.for_run(run) if memory.id not in told]
    forewarned = frozenset(request.ledger.delivered("command") | request.ledger.delivered("prompt"))
    return ranked_offer(request.source, firings(untold, run), forewarned)


def ranked_offer(
    source: MemoryLookup, found: list[Firing], forewarned: frozenset[str] = frozenset()
) -> Offer:
    """Check and word the memories that fired, the closest match first.

    One that came with the command or the prompt is only named again.
    """
    fired = [firing for firing in found if not firing.match.held_back]
    ranked = fired[:MAX_CHECKED]
    pairs = zip(ranked, source.check([firing.memory for firing in ranked]), strict=True)
    entries = [
        Entry(
            "guard",
            checked,
            wording.GUARD_HEADING,
            wording.headline(checked) if firing.memory.id in forewarned else wording.whole(checked),
            firing.match.trigger,
            "match < OUTPUT",
            firing.match,
        )
        for firing, checked in sorted(
            pairs, key=lambda pair: (-pair[0].match.rank, pair[1].needs_review)
        )
    ]
    return Offer(tuple(entries), len(fired) - len(ranked))
