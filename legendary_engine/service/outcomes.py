"""Sets what agents were told about failures beside whether they then met them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from legendary_engine.model.activity import Delivery, Outcomes
from legendary_engine.model.events import Run
from legendary_engine.service.log_reading import LoggedFailure
from legendary_engine.triggers.matching import match

_AT_A_FAILURE = ("guard", "learned")
_BEFOREHAND = ("brief", "surface", "command", "avoid")


def outcomes(
    feed: Sequence[Delivery], failed: Sequence[LoggedFailure], triggers: Mapping[str, Sequence[str]]
) -> Outcomes:
    """`triggers` are by the id of a memory or draft. Both logs are newest first."""
    first_told: dict[str, dict[tuple[str, bool], float]] = defaultdict(dict)
    for row in feed:
        if triggers.get(row.memory) and row.channel in (*_AT_A_FAILURE, *_BEFOREHAND):
            first_told[row.agent][row.memory, row.channel in _AT_A_FAILURE] = row.time

    times_met: dict[tuple[str, str], list[float]] = defaultdict(list)
    for failure in failed:
        told = {memory for memory, _ in first_told.get(failure.agent, ())}
        sought = [trigger for memory in told for trigger in triggers[memory]]
        found = match(sought, Run(failure.output, exit_code=1)) if sought else ()
        fired = {each.trigger for each in found if not each.held_back}
        for memory in told:
            if not fired.isdisjoint(triggers[memory]):
                times_met[failure.agent, memory].append(failure.time)

    counts: Counter[tuple[bool, bool]] = Counter()
    for agent, told_at in first_told.items():
        for (memory, at_a_failure), time in told_at.items():
            met = times_met[agent, memory]
            if at_a_failure or not any(when <= time for when in met):
                counts[at_a_failure, any(when > time for when in met)] += 1
    return Outcomes(
        failures=len(failed),
        met_again=counts[True, True],
        not_met_again=counts[True, False],
        met_though_warned=counts[False, True],
        not_met_after_warning=counts[False, False],
    )
