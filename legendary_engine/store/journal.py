"""The undo journal: one file a step, in `local/undo/`, written before the change it describes.

A step holds only the lines that a change replaced, with digests of each file before and after,
so undoing can tell someone's later edit from our own.
"""

from __future__ import annotations

import json
import os
import time
from difflib import SequenceMatcher

from legendary_engine import files
from legendary_engine.layout import Layout
from legendary_engine.records import Record
from legendary_engine.secrets import redact

MAX_STEPS = 200
MAX_DAYS = 90
_MAX_STEP_BYTES = 200_000_000


def state_of(data: bytes | None) -> str | None:
    return None if data is None else files.digest(data)


class Reversal(Record):
    """How to take one file from after a change back to before it."""

    path: str
    before: str | None
    after: str | None
    hunks: list[tuple[int, int, str]]

    @classmethod
    def between(cls, path: str, before: bytes | None, after: bytes | None) -> Reversal:
        old, new = _lines(before), _lines(after)
        hunks = [
            (start, end, redact("".join(old[old_start:old_end])))
            for tag, start, end, old_start, old_end in SequenceMatcher(None, new, old).get_opcodes()
            if tag != "equal"
        ]
        return cls(path, state_of(before), state_of(after), hunks)

    def apply(self, current: bytes | None) -> bytes | None:
        if self.before is None:
            return None
        lines = _lines(current)
        for start, end, text in reversed(self.hunks):
            lines[start:end] = [text]
        return "".join(lines).encode("utf-8", "surrogateescape")


class Step(Record):
    name: str
    label: str
    reversals: tuple[Reversal, ...]


class Journal:
    """The caller holds the store's lock."""

    def __init__(self, layout: Layout) -> None:
        self._folder = layout.local("undo")

    def record(self, label: str, reversals: list[Reversal], onto: str | None = None) -> str:
        """Start a step, or add to the one named `onto`. Returns the step's name."""
        rows = "".join("\n" + json.dumps(reversal.astuple()) for reversal in reversals)
        if onto and onto in self.names():
            files.append(self._path(onto), rows.encode(), durable=True)
            return onto
        # Numbered past the newest, so that a clock set back cannot reorder the steps.
        name = f"{max(time.time_ns(), *(int(name) + 1 for name in self.names()), 0):020}"
        files.write(self._path(name), (json.dumps(label) + rows).encode())
        files.prune(self._folder, keep=MAX_STEPS, days=MAX_DAYS)
        return name

    def names(self) -> list[str]:
        """Oldest first."""
        names = os.listdir(self._folder)
        return sorted(name for name in names if name.isascii() and name.isdigit())

    def load(self, name: str) -> Step:
        """A torn or foreign row is left out: a change is only made once its row is whole."""
        try:
            label, *rows = files.read(self._path(name), _MAX_STEP_BYTES).split(b"\n")
            return Step(name, str(json.loads(label)), tuple(filter(None, map(_reversal, rows))))
        except (OSError, ValueError, RecursionError):
            return Step(name, "", ())

    def forget(self, name: str) -> None:
        files.remove(self._path(name))

    def _path(self, name: str) -> str:
        return os.path.join(self._folder, name)


def _lines(data: bytes | None) -> list[str]:
    return [line.decode("utf-8", "surrogateescape") for line in (data or b"").splitlines(True)]


def _reversal(row: bytes) -> Reversal | None:
    try:
        path, before, after, hunks = json.loads(row)
        return Reversal(str(path), before, after, [(int(a), int(b), str(t)) for a, b, t in hunks])
    except (ValueError, TypeError, OverflowError):
        return None
