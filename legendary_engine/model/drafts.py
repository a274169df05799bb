"""A draft: a memory that capture proposes, with what it saw."""

from __future__ import annotations

from legendary_engine.base.standins import Record
from legendary_engine.model.events import FileEdit
from legendary_engine.model.memory import Anchor, CheckedMemory

KINDS = ("command", "setup", "known", "edit", "correction")
TITLE_BLANK, BODY_BLANK = "THE CAUSE", "THE FIX, AND WHY"
"""The placeholders in the command that an agent is given to complete a draft."""
CODE_CHANGED = "The code has changed since this fix, so the episode does not start out verified."


class DeadEnd(Record):
    """Edits after which the command still failed."""

    edits: tuple[FileEdit, ...]
    result: str
    """The line that tells how it failed then."""


class Meeting(Record):
    """One conversation's meeting with a draft's failure."""

    time: float
    outcome: str
    transcript: str


class Draft(Record):
    """A lesson that awaits a decision."""

    id: str
    """Made from the failure, so one failure has one draft."""
    title: str
    triggers: tuple[str, ...]
    command: str
    output: str
    time: float
    dead_ends: tuple[DeadEnd, ...] = ()
    fix: tuple[FileEdit, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    """With the fingerprints of the code as the fix left it."""
    transcript: str = ""
    conversations: tuple[str, ...] = ()
    """A digest for each one that met the failure."""
    attempts: int = 0
    kind: str = "edit"
    """One of `KINDS`."""
    lesson: str = ""
    """The body, for every kind but `edit`."""
    cure: str = ""
    """The changed command, or the step that has to come first."""
    times_met: int = 0
    meetings: tuple[Meeting, ...] = ()
    """The latest few, newest first."""
    worth: float = 0
    learning: str = ""
    """`learned` while hooks give it unreviewed, `withdrawn` once it has stopped working."""
    why_not_learned: str = ""

    @property
    def rank(self) -> tuple[float, int, float]:
        """What the inbox sorts by: recurrence across conversations, then attempts, then time."""
        return self.worth or (len(self.conversations) + 1) / 2, self.attempts, self.time


class Waiting(Record):
    """A draft in the inbox, checked against today's code."""

    draft: Draft
    checked: CheckedMemory
    """The episode that accepting it would make, under the draft's id."""
