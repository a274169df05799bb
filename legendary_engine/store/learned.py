"""The lessons that hooks give unreviewed. Capture writes them, and delivery reads them. Light."""

from __future__ import annotations

import os
import time

from legendary_engine.base import files, standins
from legendary_engine.base.layout import Layout
from legendary_engine.base.standins import Record
from legendary_engine.model.events import Run
from legendary_engine.triggers.output_words import words

_FILE = "learned.json"
_MAX_BYTES = 1_000_000


class LearnedLesson(Record):
    """A lesson that has proved itself, worded with none of the agent's remarks."""

    id: str
    """That of its draft."""
    title: str
    advice: str
    triggers: list[str]
    command_words: list[str]
    """Those that every command which the cure is for has."""
    output_words: list[list[str]]
    """For each trigger, a few words that any output which matches it has."""
    until: float
    """When it lapses, unless an agent meets the failure again."""
    briefed_until: float
    """0 unless most conversations meet it."""


def load(layout: Layout) -> list[LearnedLesson]:
    """Read the lessons that have not lapsed, best first."""
    try:
        data = files.read(os.path.join(layout.private(create=False), _FILE), _MAX_BYTES)
        lessons = [LearnedLesson(*row) for row in standins.json_loads(data.decode())]
        return [lesson for lesson in lessons if lesson.until > time.time()]
    except (OSError, ValueError, TypeError):
        return []


def candidates(layout: Layout, run: Run) -> list[LearnedLesson]:
    """Find the lessons whose words a run has. Matching their triggers is left to the caller."""
    command = run.command.lower()
    lessons = [each for each in load(layout) if all(map(command.__contains__, each.command_words))]
    printed = words(run.output) if lessons else set()
    return undecided(
        layout,
        [
            lesson
            for lesson in lessons
            if any(printed.issuperset(map(str.encode, needed)) for needed in lesson.output_words)
        ],
    )


def undecided(layout: Layout, lessons: list[LearnedLesson]) -> list[LearnedLesson]:
    """Keep those whose draft is in the inbox. Accepting or dismissing one ends it at once."""
    try:
        folder = layout.main_work_tree().local("drafts", create=False)
    except OSError:
        return []
    return [each for each in lessons if os.path.exists(os.path.join(folder, f"{each.id}.json"))]


def save(layout: Layout, lessons: list[LearnedLesson]) -> None:
    """Replace the lessons. Raises OSError."""
    text = standins.json_dumps([lesson.astuple() for lesson in lessons])
    files.write(os.path.join(layout.private(), _FILE), text.encode(), durable=False)
