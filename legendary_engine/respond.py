"""From an agent's event to what it is told: the table of channels, with capture beside them.

This is the hook's silent path: everything that it imports is paid for after every tool call.
"""

from __future__ import annotations

from legendary_engine.base.layout import Layout
from legendary_engine.base.standins import Record
from legendary_engine.index.prefilter import Prefilter, id_hash
from legendary_engine.model.events import Answer, Event, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from legendary_engine.delivery.ledger import Ledger


class Situation(Record):
    """What is known of an event before anything slow has been loaded."""

    layout: Layout
    event: Event
    has_failed: bool
    ledger: Ledger
    prefilter: Prefilter | None
    """None while it is out of date, when any memory may apply."""

    def has_untold(self, tokens: set[int], channel: str) -> bool:
        """Whether the prefilter names a memory that a channel has not given this agent."""
        return bool(tokens and tokens - set(map(id_hash, self.ledger.delivered(channel))))


def _may_be_a_known_failure(now: Situation) -> bool:
    run = now.event.run
    if run is None or now.prefilter is None:
        return run is not None
    if not now.has_untold(now.prefilter.for_run(run), "guard"):
        return False
    from legendary_engine.commands.program_kinds import only_shows_text

    return now.has_failed or not only_shows_text(run.command)


def _may_be_a_learned_failure(now: Situation) -> bool:
    if not (now.event.run and now.has_failed):
        return False
    from legendary_engine.store import learned

    told = now.ledger.delivered("learned")
    return any(lesson.id not in told for lesson in learned.candidates(now.layout, now.event.run))


def _may_run_a_known_command(now: Situation) -> bool:
    if not now.event.command or now.prefilter is None:
        return bool(now.event.command)
    return now.has_untold(now.prefilter.for_command(now.event.command), "command")


def _may_add_avoided_text(now: Situation) -> bool:
    text = now.event.new_text
    return bool(text and (now.prefilter is None or now.prefilter.for_new_text(text)))


def _may_touch_anchored_code(now: Situation) -> bool:
    if now.event.kind == "command":
        return False
    if now.prefilter is None or now.prefilter.for_files([e.path for e in now.event.edits]):
        return True
    read = now.prefilter.for_files([read.path for read in now.event.reads])
    return now.has_untold(read, "surface")


def _may_ask_about_a_memory(now: Situation) -> bool:
    text, prefilter = now.event.text, now.prefilter
    if now.event.kind != "prompt" or prefilter is None or "@" in text:
        return now.event.kind == "prompt"
    by_words = prefilter.for_prompt(prefilter.query_for(text))
    return now.has_untold(by_words | prefilter.for_run(Run(text)), "surface")


def _is_brief_due(now: Situation) -> bool:
    if now.event.kind == "command":
        return False
    from legendary_engine.delivery.ledger import BRIEF_GIVEN, BRIEF_OWED

    is_starting = now.event.kind in ("start", "restart")
    return (is_starting or BRIEF_OWED in now.ledger.lines) and BRIEF_GIVEN not in now.ledger.lines


CHANNELS: dict[str, Callable[[Situation], bool]] = {
    "guard": _may_be_a_known_failure,
    "learned": _may_be_a_learned_failure,
    "command": _may_run_a_known_command,
    "avoid": _may_add_avoided_text,
    "surface": _may_touch_anchored_code,
    "prompt": _may_ask_about_a_memory,
    "brief": _is_brief_due,
}
"""Each module of `delivery/channels/`, with a cheap test of whether this is its moment.

Earlier channels come first in a reply.
"""


def respond(
    layout: Layout,
    event: Event,
    max_bytes: int,
    last_remarks: Callable[[Event], list[Event]] = lambda _: [],
) -> Answer:
    """Return what the agent is told. The event's paths count from the layout's root."""
    prefilter = Prefilter.open(layout)
    if event.kind == "command" and prefilter and not prefilter.for_command(event.command):
        return Answer()  # only a rule speaks before a command, and the command is kept waiting
    from legendary_engine.capture import observe
    from legendary_engine.delivery.ledger import BRIEF_OWED, Ledger

    ledger = Ledger(layout, event)
    if event.kind in ("restart", "compact"):
        ledger.reset()
    if event.kind == "compact":
        ledger.add([BRIEF_OWED])
        return Answer()
    nudge, has_failed = "", False
    if event.run:
        from legendary_engine.commands.outcome import outcome

        has_failed = outcome(event.run) == "failed"
    was_told_a_cure = has_failed and bool(ledger.delivered("learned"))
    if draft := observe(layout, event, has_failed, was_told_a_cure, last_remarks):
        from legendary_engine.delivery.nudge import announce

        nudge = announce(layout, event, draft)
    now = Situation(layout, event, has_failed, ledger, prefilter)
    due = [name for name, is_due in CHANNELS.items() if is_due(now)]
    if not due or max_bytes <= 0:
        return Answer(nudge)
    from legendary_engine.delivery.deliver import deliver
    from legendary_engine.index.memory_lookup import MemoryLookup

    source = MemoryLookup.for_hook(layout, now.prefilter)
    try:
        source.update_prefilter()
        return deliver(source, event, due, ledger, max_bytes, nudge)
    finally:
        source.close()
