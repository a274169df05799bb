"""The command channel: gives an agent the memories about a command that it runs.

One with `stop` has the command refused, once. Any other arrives beside the result.
"""

from __future__ import annotations

from legendary_engine.delivery import wording
from legendary_engine.delivery.channels import MAX_CHECKED, Request
from legendary_engine.delivery.reply import Entry, Offer
from legendary_engine.delivery.stops import Stops
from legendary_engine.rules.command_matching import CommandLine
from legendary_engine.rules.time_limit import TimeLimit


def offer(request: Request) -> Offer:
    event, source = request.event, request.source
    line, told = CommandLine(event.command), request.ledger.delivered("command")
    memories = [
        each for each in source.for_command(event.command) if each.id not in request.offered
    ]
    limit = TimeLimit()
    matched = [
        (memory, match)
        for memory in memories
        if (match := line.first_match(limit.within(memory.commands)))
    ]
    stopping = [memory.id for memory, _ in matched if memory.stop and event.kind == "command"]
    if stopping:
        stopping = Stops(source.catalogue.layout, event).allowed(stopping)
    if not stopping and not event.takes_context:
        return Offer()
    due = [pair for pair in matched if pair[0].id in stopping or pair[0].id not in told]
    due.sort(key=lambda pair: (pair[0].id not in stopping, -len(pair[1].trigger)))
    ranked = due[:MAX_CHECKED]
    entries = [
        Entry(
            "command",
            checked,
            wording.STOP_HEADING if stopping else wording.COMMAND_HEADING,
            wording.whole(checked),
            match.trigger,
            "match --as command < COMMAND",
            match,
            occasion="stop" if memory.id in stopping else "",
        )
        for (memory, match), checked in zip(
            ranked, source.check([memory for memory, _ in ranked]), strict=True
        )
    ]
    budget = request.config.command_budget
    return Offer(tuple(entries), len(due) - len(ranked), budget=budget, stopping=tuple(stopping))
