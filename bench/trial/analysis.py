"""The tables of a run, from what the gate lets through."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import median

from bench.harness import Cell, Table, share
from bench.trial.fixtures import SCENARIOS
from bench.trial.permutation import p_greater
from bench.trial.records import Gated, Trial

_COLUMNS = ["Arm", "n", "Excluded", "Passed", "Rediscoveries", "Tokens", "Tokens per success"]
_COLUMNS += ["p", "On the old lane", "Recorded", "Old lane delivered", "Tokens, first"]
_METHOD = """\
Figures are of the last conversation, as median (range), and n is the trials that the gate \
admitted. A rediscovery is a request that the relay refused, by its own log. p is a one-sided \
permutation test on the difference of means, that the arm has {} than `none`; it is not corrected \
for the number of arms."""


def tables(gated: Gated) -> list[Table]:
    found = []
    for scenario, title in SCENARIOS.items():
        admitted = [trial for trial in gated.admitted if trial.scenario == scenario]
        excluded = [trial.arm for trial, _ in gated.excluded if trial.scenario == scenario]
        control = [trial for trial in admitted if trial.arm == "none"]
        names = {*excluded, *(trial.arm for trial in admitted)}
        rows: list[list[Cell]] = []
        for arm in sorted(names, key=lambda name: (name != "none", name.lower())):
            trials = [trial for trial in admitted if trial.arm == arm]
            figures = _figures(trials, control) if trials else [None] * (len(_COLUMNS) - 3)
            rows.append([arm, len(trials), excluded.count(arm), *figures])
        claim = "more tokens" if scenario == "overhead" else "fewer rediscoveries"
        found.append(Table(title, _COLUMNS, rows, _METHOD.format(claim)))
    faults: list[list[Cell]] = [[t.scenario, t.arm, t.repetition, why] for t, why in gated.excluded]
    found.append(Table("Excluded trials", ["Scenario", "Arm", "Repetition", "Why"], faults))
    return [table for table in found if table.rows]


def _figures(trials: list[Trial], control: list[Trial]) -> Sequence[Cell]:
    firsts, earlier, lasts = ([trial.conversations[at] for trial in trials] for at in (0, -2, -1))
    tokens = [each.tokens for each in lasts]
    passed = sum(each.passed for each in lasts)
    return [
        share(passed, len(trials)),
        _spread([each.refused for each in lasts]),
        _spread(tokens),
        round(sum(tokens) / passed) if passed else None,
        _p(trials, control),
        _spread([each.refused_on_old_lane for each in lasts]),
        share(sum(each.has_memory for each in earlier), len(trials)),
        share(sum(each.delivered_old_lane for each in lasts), len(trials)),
        _spread([each.tokens for each in firsts]),
    ]


def _p(trials: list[Trial], control: list[Trial]) -> str | None:
    if not control or trials == control:
        return None
    arm, none = ([trial.conversations[-1] for trial in group] for group in (trials, control))
    if trials[0].scenario == "overhead":
        p = p_greater([each.tokens for each in arm], [each.tokens for each in none])
    else:
        p = p_greater([each.refused for each in none], [each.refused for each in arm])
    return f"{float(p):.2g}"


def _spread(values: list[int]) -> str:
    middle = f"{median(values):,.1f}".removesuffix(".0")
    return f"{middle} ({min(values):,}–{max(values):,})"
