"""A draft: a memory that capture proposes, with what it saw."""

from __future__ import annotations

from legendary_engine.base.standins import Record
from legendary_engine.model.events import FileEdit
from legendary_engine.model.memory import Anchor, CheckedMemory

TITLE_BLANK, BODY_BLANK = "THE CAUSE", "THE FIX, AND WHY"
"""The placeholders in the command that an agent is given to complete a draft."""
CODE_CHANGED = "The code has changed since this fix, so the episode does not start out verified."


class DeadEnd(Record):
    """Edits after which the command still failed."""

    edits: tuple[FileEdit, ...]
    result: str
    """The line that tells how it failed then."""


class Draft(Record):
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

    @property
    def rank(self) -> tuple[int, float]:
        """The attempts that it costs, times how often it came back; then the newest."""
        return max(len(self.conversations), 1) * self.attempts, self.time


class Waiting(Record):
    """A draft in the inbox, checked against today's code."""

    draft: Draft
    checked: CheckedMemory
    """The episode that accepting it would make, under the draft's id."""
