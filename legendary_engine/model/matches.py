"""What matching finds: triggers in a command's output, and rules in a command or an edit."""

from __future__ import annotations

from legendary_engine.base.standins import Record
from legendary_engine.model.memory import Memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

MOMENTS = ("output", "command", "prompt", "code")
"""The kinds of text that can be tried against the store."""

_WHY_BY_CHANNEL = {
    "command": "the command starts with these words",
    "avoid": "the edit adds this text",
}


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
    reason: str = ""
    """Why it matched, where the tier does not tell."""


class Firing(Record):
    """A memory, and the best of its triggers or rules that met the text."""

    memory: Memory
    match: TriggerMatch
    channel: str = "guard"
    """For `learned`, the memory stands for a draft."""
    stops: bool = False

    @property
    def why(self) -> str:
        """Say why it fired, in words for people."""
        match = self.match
        differed = f"; may differ: {', '.join(match.differences)}" if match.differences else ""
        return match.reason or _WHY_BY_CHANNEL.get(self.channel, f"{match.tier} match{differed}")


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
    refuses: bool = False
    """Whether the command would be refused, with that text as the reason."""
