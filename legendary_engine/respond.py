"""From an agent's event to what it is told: the table of channels, with capture beside them.

This is the hook's silent path: everything that it imports is paid for after every tool call.
"""

from __future__ import annotations

from legendary_engine.base.layout import Layout
from legendary_engine.capture import observe
from legendary_engine.delivery.ledger import BRIEF_GIVEN, BRIEF_OWED, Ledger
from legendary_engine.index.prefilter import Prefilter, id_hash
from legendary_engine.model.events import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def _is_brief_due(event: Event, prefilter: Prefilter | None, ledger: Ledger) -> bool:
    is_starting = event.kind in ("start", "restart")
    return (is_starting or BRIEF_OWED in ledger.lines) and BRIEF_GIVEN not in ledger.lines


def _may_be_a_known_failure(event: Event, prefilter: Prefilter | None, ledger: Ledger) -> bool:
    if event.run is None or prefilter is None:
        return event.run is not None
    if not _untold(prefilter.for_run(event.run), ledger, "guard"):
        return False
    from legendary_engine.commands.outcome import outcome
    from legendary_engine.commands.program_kinds import only_shows_text

    return not only_shows_text(event.run.command) or outcome(event.run) == "failed"


def _may_touch_anchored_code(event: Event, prefilter: Prefilter | None, ledger: Ledger) -> bool:
    return (
        prefilter is None
        or bool(prefilter.for_files([edit.path for edit in event.edits]))
        or _untold(prefilter.for_files([read.path for read in event.reads]), ledger, "surface")
    )


CHANNELS: dict[str, Callable[[Event, Prefilter | None, Ledger], bool]] = {
    "guard": _may_be_a_known_failure,
    "surface": _may_touch_anchored_code,
    "brief": _is_brief_due,
}
"""Each module of `delivery/channels/`, with a cheap test of whether this is its moment.

A test is given no prefilter while that is out of date. Earlier channels come first in a reply.
"""


def respond(
    layout: Layout,
    event: Event,
    max_bytes: int,
    last_remarks: Callable[[Event], list[Event]] = lambda _: [],
) -> str:
    """Return the text for the agent, if any. The event's paths count from the layout's root."""
    ledger = Ledger(layout, event)
    if event.kind in ("restart", "compact"):
        ledger.reset()
    if event.kind == "compact":
        ledger.add([BRIEF_OWED])
        return ""
    nudge = ""
    if draft := observe(layout, event):
        from legendary_engine.delivery.nudge import announce

        nudge = announce(layout, event, draft)
    prefilter = Prefilter.open(layout)
    due = [name for name, is_due in CHANNELS.items() if is_due(event, prefilter, ledger)]
    if not due:
        return nudge
    from legendary_engine.delivery.deliver import deliver
    from legendary_engine.index.memory_source import MemorySource

    source = MemorySource.for_hook(layout, prefilter)
    try:
        source.update_prefilter()
        return deliver(source, event, due, ledger, max_bytes, nudge)
    finally:
        source.close()


def _untold(hashes: set[int], ledger: Ledger, channel: str) -> bool:
    return bool(hashes and hashes - set(map(id_hash, ledger.delivered(channel))))
