"""What the logs say: deliveries, their cost, and the failures that keep coming back."""

from __future__ import annotations

from datetime import date

from legendary_engine.base.standins import Record
from legendary_engine.model.memory import Memory

CAVEAT = "These are observations, not proof of benefit."
CHARS_PER_TOKEN = 4


class Delivery(Record):
    """One memory, as it was given to one agent."""

    time: float = 0.0
    host: str = ""
    agent: str = ""
    channel: str = ""
    memory: str = ""
    """A draft's id for a nudge, and empty for a brief that holds no memory."""
    cue: str = ""
    """The trigger or file that called for it."""
    verdict: str = ""
    chars: int = 0
    stopped: bool = False
    """Whether it had a command refused."""

    @property
    def tokens(self) -> int:
        """Estimates the cost in tokens."""
        return -(-self.chars // CHARS_PER_TOKEN)


class DayTotal(Record):
    date: date
    deliveries: int
    tokens: int


class MemoryCost(Record):
    memory: Memory
    deliveries: int
    tokens: int


class UnheededEpisode(Record):
    """An episode that an agent was given, and whose failure it then met again."""

    memory: Memory
    deliveries: int
    went_on: int
    """How many of those deliveries were followed by the same failure."""


class RecurringFailure(Record):
    """A failure that keeps coming back, and that no memory answers."""

    triggers: tuple[str, ...]
    command: str
    output: str
    times: int
    conversations: tuple[str, ...]
    last: float
    draft: str = ""
    """The id of the draft that awaits a decision, if there is one."""


class Outcomes(Record):
    """What followed notes on failures. A note counts once for each agent, before and after."""

    failures: int
    """How many commands failed, with a note or not."""
    met_again: int
    """Notes given at a failure, which that agent met again."""
    not_met_again: int
    met_though_warned: int
    """Notes given before their failure, which that agent then met."""
    not_met_after_warning: int


class Observations(Record):
    """A summary of the logs over some days."""

    feed: tuple[Delivery, ...]
    """Newest first."""
    titles: dict[str, str]
    """By id, the title of each memory and draft that is still there."""
    days: tuple[DayTotal, ...]
    never_delivered: tuple[Memory, ...]
    """Those that the log never names, however far back it goes."""
    costliest: tuple[MemoryCost, ...]
    went_on: tuple[UnheededEpisode, ...]
    recurring: tuple[RecurringFailure, ...]
