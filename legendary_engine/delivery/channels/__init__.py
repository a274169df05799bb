"""The ways in which an agent is told something. Each module has `offer(Request) -> Offer`.

`respond.CHANNELS` says when each one is asked.
"""

from __future__ import annotations

from legendary_engine.base.standins import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.delivery.ledger import Ledger
    from legendary_engine.index.memory_lookup import MemoryLookup
    from legendary_engine.model.config import Config
    from legendary_engine.model.events import Event

MAX_CHECKED = 60
"""More than a reply can hold. Beyond this many, memories are counted but not checked."""


class Request(Record):
    """All that a channel may use to answer an event."""

    event: Event
    source: MemoryLookup
    ledger: Ledger
    config: Config
    max_bytes: int
    """The most that the host passes on to the agent."""
    offered: frozenset[str] = frozenset()
    """The ids of the memories that earlier channels have offered for this event."""
