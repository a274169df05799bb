"""What matching triggers against a command's output finds."""

from __future__ import annotations

from legendary_engine.base.standins import Record
from legendary_engine.model.memory import Memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal


class TriggerMatch(Record):
    trigger: str
    line: str
    line_number: int
    """From 1, in the output as given."""
    tier: Literal["exact", "signature"]
    differences: tuple[str, ...] = ()
    """What was allowed to differ, in words for people."""
    held_back: str = ""
    """Why it does not fire; empty if it does."""
    rank: int = 0
    """Higher is better."""


class Firing(Record):
    """A memory, and the best of its triggers that met the output."""

    memory: Memory
    match: TriggerMatch


class NearMiss(Record):
    trigger: str
    line: str
    line_number: int
    reason: str
    """What did not match."""


class MatchResult(Record):
    fired: tuple[Firing, ...]
    near_misses: tuple[tuple[Memory, NearMiss], ...]
    """Triggers that nearly matched, and those that matched but were held back."""
    context: str
    """The text that an agent would be given."""
