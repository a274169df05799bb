"""The learned channel: tells an agent, at a failure, what got earlier agents past it."""

from __future__ import annotations

import time

from legendary_engine.base.layout import Layout
from legendary_engine.delivery import wording
from legendary_engine.delivery.channels import Request
from legendary_engine.delivery.reply import Entry, Offer
from legendary_engine.model.events import Run
from legendary_engine.model.memory import CheckedMemory, Memory
from legendary_engine.store import learned
from legendary_engine.triggers.firings import firings

_MAX_AT_ONCE = 2
_MAX_BRIEFED = 3


def offer(request: Request) -> Offer:
    run, source = request.event.run, request.source
    if run is None or not request.config.guard:
        return Offer()
    entries = entries_for(source.catalogue.layout, run)
    if entries and any(not each.match.held_back for each in firings(source.for_run(run), run)):
        return Offer()  # what a person has reviewed has the last word
    return Offer(entries)


def entries_for(layout: Layout, run: Run) -> tuple[Entry, ...]:
    """Word the learned lessons that fire on a run."""
    memories = list(map(_as_memory, learned.candidates(layout, run)))
    fired = [firing for firing in firings(memories, run) if not firing.match.held_back]
    return tuple(
        Entry(
            "learned",
            CheckedMemory(firing.memory),
            wording.GUARD_HEADING,
            wording.learned_line(firing.memory) + wording.indented_body(firing.memory.body),
            firing.match.trigger,
            "inbox",
            firing.match,
        )
        for firing in fired[:_MAX_AT_ONCE]
    )


def entries_for_brief(layout: Layout) -> list[Entry]:
    """Name the few lessons that most conversations run into."""
    common = [lesson for lesson in learned.load(layout) if lesson.briefed_until > time.time()]
    memories = map(_as_memory, learned.undecided(layout, common)[:_MAX_BRIEFED])
    return [
        Entry(
            "brief", CheckedMemory(m), wording.TRAPS_HEADING, wording.learned_line(m), "", "inbox"
        )
        for m in memories
    ]


def _as_memory(lesson: learned.LearnedLesson) -> Memory:
    return Memory(lesson.id, "episode", lesson.title, lesson.advice, triggers=(*lesson.triggers,))
