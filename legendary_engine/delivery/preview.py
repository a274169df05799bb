"""What the channels would say at a moment, and what came close. For `match` and the tester.

It asks the hook's own channels, on behalf of an agent that has been told nothing, and records
nothing.
"""

from __future__ import annotations

import sys
from bisect import bisect_left
from collections.abc import Callable

from legendary_engine.delivery.channels import Request
from legendary_engine.delivery.deliver import offers_of, replies_of
from legendary_engine.delivery.ledger import Ledger
from legendary_engine.delivery.reply import Offer
from legendary_engine.index.memory_lookup import MemoryLookup
from legendary_engine.model.config import Config
from legendary_engine.model.events import Event, FileEdit, Run
from legendary_engine.model.matches import Firing, MatchResult, NearMiss
from legendary_engine.model.memory import Memory
from legendary_engine.rules import avoided_text
from legendary_engine.triggers.firings import firings
from legendary_engine.triggers.near_misses import near_misses

_NearMisses = list[tuple[Memory, NearMiss]]
_MAX_NEAR_MISSES = 10
_NOT_RUN = "its words are there, but not as the start of a command that is run"


class Preview:
    def __init__(self, source: MemoryLookup, config: Config) -> None:
        self._source, self._config = source, config
        self._event = Event("tool", "preview", source.catalogue.layout.root, session="\0preview")

    def of_output(self, run: Run) -> MatchResult:
        result = self._ask(["guard", "learned"], self._event.replace(run=run))
        found = firings(self._source.for_run(run), run)
        held_back = [
            (firing.memory, NearMiss(match.trigger, match.line, match.line_number, match.held_back))
            for firing in found
            if (match := firing.match).held_back
        ]
        met = {firing.memory.id for firing in found}
        others = [memory for memory in self._source.catalogue.memories() if memory.id not in met]
        owners = {trigger: memory for memory in others for trigger in memory.triggers}
        near = [(owners[miss.trigger], miss) for miss in near_misses(owners, run)]
        # All that fired, where the channel counts those beyond what a reply could hold.
        fired = [firing for firing in found if not firing.match.held_back]
        return result.replace(fired=tuple(fired) or result.fired, near_misses=(*held_back, *near))

    def of_command(self, line: str) -> MatchResult:
        from legendary_engine.rules.command_matching import CommandLine, may_be_in

        parsed, rows = CommandLine(line), line.split("\n")

        def row_by_which(holds: Callable[[str], object]) -> int:
            counts = range(1, len(rows))
            return 1 + bisect_left(counts, True, key=lambda n: bool(holds("\n".join(rows[:n]))))

        def near_miss(rule: str) -> NearMiss:
            number = row_by_which(lambda start: may_be_in(rule, start))
            return NearMiss(rule, rows[number - 1].strip(), number, _NOT_RUN)

        def located(firing: Firing) -> Firing:
            rules = (firing.match.trigger,)
            number = row_by_which(lambda start: CommandLine(start).first_match(rules))
            return firing.replace(match=firing.match.replace(line_number=number))

        near = [
            (memory, near_miss(rule))
            for memory in self._source.for_command(line)
            if not parsed.first_match(memory.commands)
            for rule in memory.commands
            if may_be_in(rule, line)
        ]
        result = self._ask(["command"], self._event.replace(kind="command", text=line), near)
        return result.replace(fired=tuple(map(located, result.fired)))

    def of_code(self, code: str, file: str) -> MatchResult:
        edits, near = (FileEdit(file, "", code),), []
        for memory in self._source.for_new_text(code):
            match = avoided_text.added(memory.avoid, "", code)
            if match and not avoided_text.applies_to(memory, file):
                places = ", ".join(dict.fromkeys(anchor.file for anchor in memory.anchors))
                reason = f"it holds only in {places}" + ("" if file else "; name the file")
                near.append(
                    (memory, NearMiss(match.trigger, match.line, match.line_number, reason))
                )
        return self._ask(["avoid"], self._event.replace(edits=edits), near)

    def of_prompt(self, text: str) -> MatchResult:
        return self._ask(["prompt"], self._event.replace(kind="prompt", text=text))

    def _ask(
        self, channels: list[str], event: Event, near: _NearMisses | None = None
    ) -> MatchResult:
        """Ask the channels. If the first is switched off, it still shows what would fire."""
        config, ledger = self._config, Ledger(self._source.catalogue.layout, event)
        switched_on = config.replace(**{channels[0]: True})
        offers = offers_of(channels, Request(event, self._source, ledger, switched_on, sys.maxsize))
        replies = replies_of(offers, set(), config.reply_budget, sys.maxsize)
        context = "\n".join(reply.text for reply in replies) if switched_on == config else ""
        fired = tuple(firing for offer in offers for firing in _firings_of(offer))
        refuses = bool(context) and any(offer.stopping for offer in offers)
        return MatchResult(fired, tuple((near or [])[:_MAX_NEAR_MISSES]), context, refuses)


def _firings_of(offer: Offer) -> list[Firing]:
    return [
        Firing(
            memory := entry.checked.memory, entry.match, entry.channel, memory.id in offer.stopping
        )
        for entry in offer.entries
        if entry.match
    ]
