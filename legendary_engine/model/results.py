"""What the workspace answers with, beyond memories and their checks."""

from __future__ import annotations

from legendary_engine.base.standins import Record
from legendary_engine.model.memory import Anchor, AnchorCheck, Change, CheckedMemory, Memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Literal

HEAD = ".git/HEAD"
"""What a watcher reports for a commit or a change of branch."""
LOCAL = ".legendary/local"
"""What a watcher reports for a change to the drafts or the logs."""
PERSONAL_MEMORIES = ".legendary/personal"
"""What a watcher reports for a change to any personal memory."""


class Saved(Record):
    memory: Memory
    is_new: bool = True
    """False for an exact repeat, when `memory` is the one that was already there."""
    similar: tuple[Memory, ...] = ()
    trigger_warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


class Hit(Record):
    """A memory that a search found."""

    checked: CheckedMemory
    score: float
    parts: dict[str, float]
    """They add up to the score: one for each field that matched, then the adjustments."""
    folded: tuple[Memory, ...] = ()
    """Older near-copies, newest first."""
    words: tuple[str, ...] = ()
    """The words of the query that were found."""


class Findings(Record):
    """All that a search has to say."""

    hits: tuple[Hit, ...] = ()
    near: tuple[CheckedMemory, ...] = ()
    """If there is no hit: a few memories that share some words, whose titles may suggest others."""


class Pair(Record):
    """Two memories that look alike."""

    older: Memory
    newer: Memory
    kind: Literal["near-copy", "same trigger"]
    detail: str


class Review(Record):
    """All that is needed to decide whether a memory still holds."""

    checked: CheckedMemory
    changes: tuple[Change, ...]
    """One for each anchor. An orphan's is against its best candidate. Where nothing is in doubt,
    the old code is not looked for."""
    supersedes: tuple[Memory, ...] = ()
    successor: Memory | None = None
    """The end of the chain of memories that superseded it."""


class Confirmation(Record):
    """Someone's word that a memory holds for the code that they were shown."""

    memory: Memory
    shown: dict[int, Anchor]
    """By position among the memory's anchors, the `Excerpt.anchor` that is to take its place."""
    note: str = ""
    """Why it still holds."""


class Reanchoring(Record):
    """A change to one anchor that needs nobody's decision."""

    kind: Literal["moved", "fingerprinted"]
    memory: Memory
    position: int
    old: Anchor
    new: Anchor


class AutoResult(Record):
    changes: tuple[Reanchoring, ...] = ()
    merged: tuple[Memory, ...] = ()
    """Those whose merge conflict was only about anchors, and was settled."""
    notes: tuple[str, ...] = ()


class MemoryChange(Record):
    """What a branch did to a memory that was there before it."""

    verbs: tuple[str, ...]
    """One or more of `confirmed`, `edited`, `deprecated`, `restored` and `deleted`."""
    old: Memory
    new: Memory | None
    code: Callable[[], list[tuple[AnchorCheck, Change]]]
    """Gives each old anchor whose code has changed, with its diff. That is slow, so it waits."""


class AvoidedLine(Record):
    """A line that a branch added, though a memory says to avoid it."""

    memory: Memory
    rule: str
    file: str
    number: int
    text: str


def described(memory: Memory) -> list[str]:
    """Lists, a line each, all that a memory says and all that decides when it is given."""
    places = [f"{a.file}::{a.symbol}" if a.symbol else a.label for a in memory.anchors]
    lists = {"anchor": places, "trigger": memory.triggers, "command": memory.commands}
    lists |= {"avoid": memory.avoid, "focus": memory.focus, "fix": memory.fix, "tag": memory.tags}
    lines = [f"{name}: {value}" for name, values in lists.items() for value in values]
    lines += ["stop: true"] * memory.stop + ["pinned: true"] * memory.pinned
    return [f"title: {memory.title}", f"type: {memory.type}", *lines, *memory.body.split("\n")]
