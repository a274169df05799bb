"""What the logs suggest. These are observations: none of them proves that a memory helped."""

from __future__ import annotations

import time
from collections.abc import Iterable
from datetime import date, timedelta
from typing import TYPE_CHECKING

from legendary_engine.base.standins import Record
from legendary_engine.capture.draft_folder import FOR_GOOD, DraftFolder
from legendary_engine.capture.failure_identity import covering, draft_id, fires, triggers_of
from legendary_engine.index.memory_source import MemorySource
from legendary_engine.model.memory import Memory
from legendary_engine.service.activity.feed import Delivery, Failure, deliveries, failures

if TYPE_CHECKING:
    from legendary_engine.workspace import Workspace

CAVEAT = "These are observations, not proof of benefit."

_MAX_FAILURES = 400
_RECURS_FROM = 3


class Day(Record):
    date: date
    deliveries: int
    tokens: int


class Cost(Record):
    memory: Memory
    deliveries: int
    tokens: int


class Unheeded(Record):
    """An episode that an agent was given, and whose failure it then met again."""

    memory: Memory
    deliveries: int
    went_on: int
    """After how many of those deliveries."""


class Recurring(Record):
    """A failure that no memory fires on."""

    triggers: tuple[str, ...]
    command: str
    output: str
    times: int
    conversations: tuple[str, ...]
    last: float
    draft: str = ""
    """The id of the draft that awaits a decision, if there is one."""


class Observations(Record):
    feed: tuple[Delivery, ...]
    """Newest first."""
    titles: dict[str, str]
    """Of the memories and drafts that are still there, by id."""
    days: tuple[Day, ...]
    never_delivered: tuple[Memory, ...]
    """As far back as the log goes."""
    costliest: tuple[Cost, ...]
    went_on: tuple[Unheeded, ...]
    recurring: tuple[Recurring, ...]


def observe(workspace: Workspace, days: int = 14) -> Observations:
    """Over the last `days` days by the local calendar, today included."""
    today = date.fromtimestamp(time.time())
    span = [today - timedelta(back) for back in reversed(range(days))]
    logged = deliveries(workspace.layout)
    feed = [row for row in logged if _day_of(row) >= span[0]]
    failed = [row for row in failures(workspace.layout, _MAX_FAILURES) if _day_of(row) >= span[0]]
    memories = workspace.memories()
    by_memory = _grouped((row.memory, row) for row in feed)
    by_day = _grouped((_day_of(row).isoformat(), row) for row in feed)
    costs = [Cost(m, *_totals(by_memory[m.id])) for m in memories if m.id in by_memory]
    unheeded = [_unheeded(cost.memory, by_memory[cost.memory.id], failed) for cost in costs]
    ever = {row.memory for row in logged}
    return Observations(
        tuple(feed),
        titles(workspace),
        tuple(Day(day, *_totals(by_day.get(day.isoformat(), []))) for day in span),
        tuple(sorted((m for m in memories if m.id not in ever), key=lambda m: m.created)),
        tuple(sorted(costs, key=lambda cost: -cost.tokens)),
        tuple(sorted((one for one in unheeded if one.went_on), key=lambda one: -one.went_on)),
        _recurring(workspace, failed),
    )


def titles(workspace: Workspace) -> dict[str, str]:
    drafts = {draft.id: draft.title for draft in DraftFolder(workspace.layout).all()}
    return drafts | {memory.id: memory.title for memory in workspace.memories(deprecated=True)}


def _day_of(row: Delivery | Failure) -> date:
    return date.fromtimestamp(row.time)


def _grouped(pairs: Iterable[tuple[str, Delivery]]) -> dict[str, list[Delivery]]:
    groups: dict[str, list[Delivery]] = {}
    for key, row in pairs:
        groups.setdefault(key, []).append(row)
    return groups


def _totals(rows: list[Delivery]) -> tuple[int, int]:
    return len(rows), sum(row.tokens for row in rows)


def _unheeded(memory: Memory, rows: list[Delivery], failed: list[Failure]) -> Unheeded:
    guarded = [row for row in rows if row.channel == "guard"]
    went_on = sum(
        any(
            later.agent == row.agent
            and later.time > row.time
            and fires(memory.triggers, later.output)
            for later in failed
        )
        for row in guarded
    )
    return Unheeded(memory, len(guarded), went_on)


def _recurring(workspace: Workspace, failed: list[Failure]) -> tuple[Recurring, ...]:
    """Those met in two conversations, or three times in one."""
    groups: dict[str, list[Failure]] = {}
    for failure in failed:
        for trigger in triggers_of(failure.output)[:1]:
            groups.setdefault(draft_id(trigger), []).append(failure)
    source, drafts = (
        MemorySource(workspace.catalogue, workspace.checker),
        DraftFolder(workspace.layout),
    )
    waiting, found = drafts.ids(), []
    for name, group in groups.items():
        last, agents = group[0], tuple(dict.fromkeys(failure.agent for failure in group))
        recurs = len(agents) > 1 or len(group) >= _RECURS_FROM
        if recurs and drafts.settled_until(name) != FOR_GOOD and not covering(source, last.output):
            seen = (last.command, last.output, len(group), agents, last.time)
            found.append(Recurring(triggers_of(last.output), *seen, name * (name in waiting)))
    return tuple(sorted(found, key=lambda one: (-len(one.conversations), -one.times)))
