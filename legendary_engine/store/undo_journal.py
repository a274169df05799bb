"""The undo journal: one file a step, in `local/undo/`, written before the change it describes.

A step holds only the lines that a change replaced, with digests of each file before and after,
so undoing can tell someone's later edit from our own.
"""

from __future__ import annotations

import json
import operator
import os
import time
from difflib import SequenceMatcher
from itertools import takewhile

from legendary_engine.base import files, standins
from legendary_engine.base.layout import Layout
from legendary_engine.base.standins import Record
from legendary_engine.base.text import TextFile
from legendary_engine.secrets import redact

MAX_STEPS = 200
MAX_DAYS = 90
_MAX_STEP_BYTES = 200_000_000
_MAX_LINES_COMPARED = 2_000
_NAME_DIGITS = 20
_DECADE_NS = 10 * 365 * 86_400 * 10**9


def state_of(data: bytes | None) -> str | None:
    return None if data is None else standins.digest(data)


class FileReversal(Record):
    """How to take one file from after a change back to before it."""

    path: str
    before: str | None
    after: str | None
    hunks: list[tuple[int, int, str]]

    @classmethod
    def between(cls, path: str, before: bytes | None, after: bytes | None) -> FileReversal:
        """Records how to undo a change. A secret that it removes comes back as `[redacted]`."""
        new = _lines(after)
        hunks = _hunks(new, _lines(before))
        file = TextFile.decode(before or b"")
        # The whole file is searched, since a secret is often known by the lines around it.
        if (text := redact(file.text)) != file.text:
            safe = _lines(file.replace(text=text).encode())
            removed = {line for _, _, part in hunks for line in _lines(_bytes(part))}
            if not removed.issubset(safe):
                hunks = _hunks(new, safe)
        return cls(path, state_of(before), state_of(after), hunks)

    def apply(self, current: bytes | None) -> bytes | None:
        if self.before is None:
            return None
        lines = _lines(current)
        for start, end, text in reversed(self.hunks):
            lines[start:end] = [text]
        return _bytes("".join(lines))


class UndoStep(Record):
    name: str
    label: str
    reversals: tuple[FileReversal, ...]


class UndoJournal:
    """Reads and writes the undo steps. The caller holds the store's lock."""

    def __init__(self, layout: Layout) -> None:
        self._folder = layout.local("undo")

    def record(self, label: str, reversals: list[FileReversal], onto: str | None = None) -> str:
        """Starts a step, or adds to the one named `onto`. Returns the step's name."""
        rows = "".join("\n" + json.dumps(reversal.astuple()) for reversal in reversals)
        if onto and onto in self.names():
            files.append(self._path(onto), rows.encode(), durable=True)
            return onto
        # Numbered past the newest, so that a clock set back cannot reorder the steps.
        number = max([time.time_ns(), *(int(name) + 1 for name in self.names())])
        name = str(number).zfill(_NAME_DIGITS)
        files.write(self._path(name), (json.dumps(label) + rows).encode())
        files.prune(self._folder, keep=MAX_STEPS, days=MAX_DAYS)
        return name

    def names(self) -> list[str]:
        """Lists the steps, oldest first. A clone could ship one from the far future: not those."""
        horizon = time.time_ns() + _DECADE_NS
        return sorted(
            name
            for name in os.listdir(self._folder)
            if len(name) == _NAME_DIGITS and name.isdecimal() and int(name) < horizon
        )

    def load(self, name: str) -> UndoStep:
        """Reads a step, less any damaged row: a change is made only once its row is whole."""
        try:
            label, *rows = files.read(self._path(name), _MAX_STEP_BYTES).split(b"\n")
            return UndoStep(
                name, redact(str(json.loads(label))), tuple(filter(None, map(_reversal, rows)))
            )
        except (OSError, ValueError, RecursionError):
            return UndoStep(name, "", ())

    def forget(self, name: str) -> None:
        files.remove(self._path(name))

    def _path(self, name: str) -> str:
        return os.path.join(self._folder, name)


def _lines(data: bytes | None) -> list[str]:
    return [line.decode("utf-8", "surrogateescape") for line in (data or b"").splitlines(True)]


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _hunks(new: list[str], old: list[str]) -> list[tuple[int, int, str]]:
    """Lists the changed ranges of `new`, each with the text that stood there in `old`."""
    head = _common_start(new, old)
    tail = _common_start(new[head:][::-1], old[head:][::-1])
    new, old = new[head : len(new) - tail], old[head : len(old) - tail]
    if len(new) + len(old) > _MAX_LINES_COMPARED:
        return [(head, head + len(new), "".join(old))]
    return [
        (head + start, head + end, "".join(old[old_start:old_end]))
        for tag, start, end, old_start, old_end in SequenceMatcher(None, new, old).get_opcodes()
        if tag != "equal"
    ]


def _common_start(first: list[str], second: list[str]) -> int:
    return sum(takewhile(bool, map(operator.eq, first, second)))


def _reversal(row: bytes) -> FileReversal | None:
    try:
        path, before, after, hunks = json.loads(row)
        _bytes("".join(text for _, _, text in hunks))  # raises unless it can be written back
        return FileReversal(
            str(path), before, after, [(int(a), int(b), text) for a, b, text in hunks]
        )
    except (ValueError, TypeError, OverflowError):
        return None
