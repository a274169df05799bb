"""What the measures count, one case at a time."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from bench.harness import Cell, share


class Case(NamedTuple):
    measure: str
    counts: bool
    lesson: str = ""


def score(cases: Iterable[Case], measure: str) -> Cell:
    counted = [case.counts for case in cases if case.measure == measure]
    return share(sum(counted), len(counted)) if counted else None
