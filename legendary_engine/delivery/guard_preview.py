"""What guard would say to some output, and what came close. For `match` and the tester."""

from __future__ import annotations

from legendary_engine.delivery.channels.guard import ranked_offer
from legendary_engine.delivery.reply import compose
from legendary_engine.index.anchor_checker import AnchorChecker
from legendary_engine.index.catalogue import Catalogue
from legendary_engine.index.memory_lookup import MemoryLookup
from legendary_engine.index.prefilter import Prefilter
from legendary_engine.model.config import Config
from legendary_engine.model.events import Run
from legendary_engine.model.matches import MatchResult, NearMiss
from legendary_engine.triggers.firings import firings
from legendary_engine.triggers.near_misses import near_misses


def explain(catalogue: Catalogue, checker: AnchorChecker, run: Run, config: Config) -> MatchResult:
    source = MemoryLookup(catalogue, checker, Prefilter.open(catalogue.layout))
    found = firings(source.for_run(run), run)
    offer = ranked_offer(source, found)
    context = compose(list(offer.entries), config.reply_budget, unranked=offer.unranked).text

    held_back = [
        (firing.memory, NearMiss(match.trigger, match.line, match.line_number, match.held_back))
        for firing in found
        if (match := firing.match).held_back
    ]
    met = {firing.memory.id for firing in found}
    others = [memory for memory in catalogue.memories() if memory.id not in met]
    owners = {trigger: memory for memory in others for trigger in memory.triggers}
    near = [(owners[miss.trigger], miss) for miss in near_misses(owners, run)]
    fired = tuple(firing for firing in found if not firing.match.held_back)
    return MatchResult(fired, (*held_back, *near), context if config.guard else "")
