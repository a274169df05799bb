"""Ends the matching of rules in time: a clone may hold thousands that no prefilter rules out."""

from __future__ import annotations

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

MATCHING_SECONDS = 0.25
"""Of CPU time, so that a busy machine skips no rule. An ordinary event needs a thousandth."""


class TimeLimit:
    def __init__(self) -> None:
        self._end = time.process_time() + MATCHING_SECONDS

    def within(self, rules: Iterable[str]) -> Iterator[str]:
        """Give rules for as long as there is time."""
        return (rule for rule in rules if time.process_time() < self._end)
