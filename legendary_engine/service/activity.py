"""Reports what agents were told, what that cost, and which failures they met."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta

from legendary_engine.capture.draft_folder import FOR_GOOD, DraftFolder
from legendary_engine.capture.failure_identity import covering, draft_id, fires, triggers_of
from legendary_engine.index.memory_lookup import MemoryLookup
from legendary_engine.model.activity import (
    DayTotal,
    Delivery,
    MemoryCost,
    Observations,
    Outcomes,
    RecurringFailure,
    UnheededEpisode,
)
from legendary_engine.model.drafts import Draft
from legendary_engine.model.memory import Memory
from legendary_engine.service import log_reading
from legendary_engine.service.checkout import Checkout
from legendary_engine.service.log_reading import LoggedFailure
from legendary_engine.service.outcomes import outcomes
from legendary_engine.store.logs import KEPT_DAYS

_MAX_FAILURES = 400
_RECURS_FROM = 3


class Activity:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._layout = checkout.layout

    def deliveries(self, memory_id: str | None = None) -> list[Delivery]:
        """Lists all deliveries, or those of one memory or draft, newest first."""
        if memory_id is None:
            return log_reading.deliveries(self._layout)
        return log_reading.history_of(self._layout, memory_id)

    def titles(self) -> dict[str, str]:
        """Maps the id of each memory and draft to its title."""
        drafts = {draft.id: draft.title for draft in DraftFolder(self._layout).all()}
        return drafts | {m.id: m.title for m in self._checkout.memories(deprecated=True)}

    def observe(self, days: int = 14) -> Observations:
        """Sums up the last `days` days by the local calendar, as far as the log goes back."""
        today = date.fromtimestamp(time.time())
        span = [today - timedelta(back) for back in reversed(range(min(days, KEPT_DAYS)))]
        logged, memories = self.deliveries(), self._checkout.memories()
        feed = [row for row in logged if _day_of(row) >= span[0]]
        failed = log_reading.failures(self._layout, _MAX_FAILURES)
        failed = [row for row in failed if _day_of(row) >= span[0]]
        by_memory, by_day = defaultdict(list), defaultdict(list)
        for row in feed:
            by_memory[row.memory].append(row)
            by_day[_day_of(row)].append(row)
        costs = [MemoryCost(m, *_totals(by_memory[m.id])) for m in memories if m.id in by_memory]
        unheeded = [_unheeded(cost.memory, by_memory[cost.memory.id], failed) for cost in costs]
        ever = {row.memory for row in logged}
        return Observations(
            tuple(feed),
            self.titles(),
            tuple(DayTotal(day, *_totals(by_day[day])) for day in span),
            tuple(sorted((m for m in memories if m.id not in ever), key=lambda m: m.created)),
            tuple(sorted(costs, key=lambda cost: -cost.tokens)),
            tuple(sorted((one for one in unheeded if one.went_on), key=lambda one: -one.went_on)),
            _recurring(self._checkout, failed),
        )

    def outcomes(self, seen: Observations) -> Outcomes | None:
        """Follows up the notes on failures. None if capture is off, since it logs the failures."""
        if not self._checkout.config.capture:
            return None
        noted: Sequence[Draft | Memory] = (
            *DraftFolder(self._layout).all(),
            *self._checkout.memories(deprecated=True),
        )
        failed = log_reading.failures_since(
            self._layout, time.mktime(seen.days[0].date.timetuple())
        )
        return outcomes(seen.feed, failed, {each.id: each.triggers for each in noted})


def _day_of(row: Delivery | LoggedFailure) -> date:
    return date.fromtimestamp(row.time)


def _totals(rows: list[Delivery]) -> tuple[int, int]:
    return len(rows), sum(row.tokens for row in rows)


def _unheeded(memory: Memory, rows: list[Delivery], failed: list[LoggedFailure]) -> UnheededEpisode:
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
    return UnheededEpisode(memory, len(guarded), went_on)


def _recurring(checkout: Checkout, failed: list[LoggedFailure]) -> tuple[RecurringFailure, ...]:
    """Finds the failures that were met in two conversations, or three times in one."""
    groups: dict[str, list[LoggedFailure]] = {}
    for failure in failed:
        for trigger in triggers_of(failure.output)[:1]:
            groups.setdefault(draft_id(trigger), []).append(failure)
    source, drafts = (
        MemoryLookup(checkout.catalogue, checkout.checker),
        DraftFolder(checkout.layout),
    )
    waiting, found = drafts.ids(), []
    for name, group in groups.items():
        last, agents = group[0], tuple(dict.fromkeys(failure.agent for failure in group))
        recurs = len(agents) > 1 or len(group) >= _RECURS_FROM
        if recurs and drafts.settled_until(name) != FOR_GOOD and not covering(source, last.output):
            seen = (last.command, last.output, len(group), agents, last.time)
            found.append(
                RecurringFailure(triggers_of(last.output), *seen, name * (name in waiting))
            )
    return tuple(sorted(found, key=lambda one: (-len(one.conversations), -one.times)))
