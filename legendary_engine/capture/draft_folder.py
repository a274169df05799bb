"""Drafts, and the folder that holds them: the main work tree's `local/drafts/`.

    draft-1a2b3c4d.json      awaits a decision
    draft-1a2b3c4d.settled   was dismissed or recorded, and must not be drafted again

A clone can ship that folder, so whatever is read from it is checked, and redacted once more.
"""

from __future__ import annotations

import json
import os
import re
import time
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from legendary_engine.base import files
from legendary_engine.base.layout import Layout
from legendary_engine.base.locks import FileLock
from legendary_engine.capture.actions import text_in_work_tree
from legendary_engine.model.drafts import KINDS, DeadEnd, Draft, Meeting
from legendary_engine.model.events import FileEdit
from legendary_engine.model.memory import Anchor
from legendary_engine.secrets import REDACTED, redact
from legendary_engine.secrets.passages import redact_edit

if TYPE_CHECKING:
    from legendary_engine.store.transaction import Transaction

FOLDER = "drafts"
MAX_DRAFTS = 500
MAX_DAYS = 90
FOR_GOOD = float("inf")

_FORMAT = {"format": 2}
_MAX_BYTES = 1_000_000
_MAX_SETTLED = 10_000
_TIMEOUT_SECONDS = 1.0
_NAME = re.compile(r"(draft-[0-9a-f]{8})\.(json|settled)")
_JSON_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"')


def count_drafts(layout: Layout) -> int:
    """Count the drafts without reading any."""
    return len(DraftFolder(layout).ids())


class DraftFolder:
    """Reads and writes the files of drafts."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout.main_work_tree()

    def ids(self) -> list[str]:
        oldest = time.time() - MAX_DAYS * 86_400
        return sorted(name for name, changed in self._listed("json").items() if changed > oldest)

    def all(self) -> list[Draft]:
        """Load every draft, best first."""
        found = filter(None, map(self.load, self.ids()))
        return sorted(found, key=lambda draft: draft.rank, reverse=True)

    def load(self, draft_id: str) -> Draft | None:
        try:
            draft, is_current = _decoded(draft_id, data := self._read(f"{draft_id}.json"))
            return draft if is_current else self._cleaned(draft, data)
        except (OSError, ValueError, TypeError, LookupError, RecursionError):
            return None

    def settled_until(self, draft_id: str) -> float:
        """Return the time up to which fixes of this failure have been decided on."""
        try:
            return float(self._read(f"{draft_id}.settled"))
        except (OSError, ValueError):
            return 0.0

    def lock(self) -> FileLock:
        """Lock the drafts, to read one and save it. The store's own lock may be held too long."""
        return FileLock(os.path.join(self._layout.local(), "drafts.lock"), _TIMEOUT_SECONDS)

    def save(self, draft: Draft) -> None:
        """Write a draft, with no step for `undo`, and prune old ones. Raises OSError."""
        folder = self._layout.local(FOLDER)
        files.write(os.path.join(folder, f"{draft.id}.json"), _encoded(draft), durable=False)
        current = set(self.ids())
        for suffix, limit in (("json", MAX_DRAFTS), ("settled", _MAX_SETTLED)):
            listed = self._listed(suffix)
            for rank, name in enumerate(sorted(listed, key=listed.__getitem__, reverse=True)):
                if rank >= limit or (suffix == "json" and name not in current):
                    files.remove(os.path.join(folder, f"{name}.{suffix}"))

    def withdraw(self, draft_id: str) -> None:
        """Remove a draft that the evidence no longer supports. One that holds a fix stays."""
        if (draft := self.load(draft_id)) and draft.lesson and not draft.fix:
            files.remove(os.path.join(self._layout.local(FOLDER), f"{draft_id}.json"))

    def _cleaned(self, draft: Draft, data: bytes) -> Draft:
        """Redact a draft of release 1.0.0, whose edits were kept without their surroundings.

        The file is rewritten if it held a secret, or deciding on it would copy that to `undo/`.
        """

        def safe(edit: FileEdit) -> FileEdit:
            text = text_in_work_tree(self._layout, edit.path) or ""
            return FileEdit(edit.path, *redact_edit(edit.old, edit.new, text))

        ends = tuple(end.replace(edits=tuple(map(safe, end.edits))) for end in draft.dead_ends)
        triggers = tuple(trigger.replace(REDACTED, "<*>") for trigger in draft.triggers)
        draft = draft.replace(dead_ends=ends, fix=tuple(map(safe, draft.fix)), triggers=triggers)
        cleaned, mark = _encoded(draft), REDACTED.encode()
        if cleaned.count(mark) > data.count(mark):
            with suppress(OSError):
                path = os.path.join(self._layout.local(FOLDER), f"{draft.id}.json")
                files.write(path, cleaned, durable=False)
        return draft

    def _read(self, name: str) -> bytes:
        return files.read(os.path.join(self._layout.local(FOLDER, create=False), name), _MAX_BYTES)

    def _listed(self, suffix: str) -> dict[str, float]:
        """Map each id to the time when its file was last written."""
        try:
            with os.scandir(self._layout.local(FOLDER, create=False)) as entries:
                return {
                    named[1]: entry.stat(follow_symlinks=False).st_mtime
                    for entry in entries
                    if (named := _NAME.fullmatch(entry.name))
                    and named[2] == suffix
                    and entry.is_file(follow_symlinks=False)
                }
        except OSError:
            return {}


def settle(transaction: Transaction, draft: Draft, *, for_good: bool = False) -> None:
    """Take a draft out of the inbox, in the same step for `undo` as the rest of the transaction."""
    until = FOR_GOOD if for_good else max(time.time(), draft.time)
    transaction.put(f"{FOLDER}/{draft.id}.json", None)
    transaction.put(f"{FOLDER}/{draft.id}.settled", repr(until).encode())


def _encoded(draft: Draft) -> bytes:
    text = json.dumps({**vars(draft), **_FORMAT}, default=vars, indent=1)
    if redact(text) != text:
        # The undo journal redacts what it keeps, and would take JSON's escapes for part of a value.
        text = _JSON_STRING.sub(lambda found: _spelled_out(json.loads(found[0])), text)
    return text.encode()


def _spelled_out(text: str) -> str:
    return re.sub(r"\\.|[:=@ -]", _escaped, json.dumps(text))


def _escaped(found: re.Match[str]) -> str:
    return found[0] if len(found[0]) > 1 else f"\\u{ord(found[0]):04x}"


@lru_cache(MAX_DRAFTS)
def _decoded(draft_id: str, data: bytes) -> tuple[Draft, bool]:
    """Read a draft, and tell whether it is newer than release 1.0.0."""
    row = json.loads(data)
    if type(row["attempts"]) is not int:
        raise ValueError("not a draft")
    draft = Draft(
        draft_id,
        _text(row["title"]),
        tuple(map(_text, row["triggers"])),
        _text(row["command"]),
        _text(row["output"]),
        _time(row["time"]),
        tuple(DeadEnd(_edits(end["edits"]), _text(end["result"])) for end in row["dead_ends"]),
        _edits(row["fix"]),
        tuple(map(_anchor, row["anchors"])),
        _text(row["transcript"]),
        tuple(map(_text, row["conversations"])),
        row["attempts"],
    )
    return draft.replace(**_lesson_fields(row)) if "kind" in row else draft, "format" in row


def _lesson_fields(row: dict[str, Any]) -> dict[str, Any]:
    meetings = tuple(
        Meeting(_time(each["time"]), _text(each["outcome"]), _text(each["transcript"]))
        for each in row["meetings"]
    )
    if (
        row["kind"] not in KINDS
        or not 0 <= row["worth"] < 2**33
        or type(row["times_met"]) is not int
    ):
        raise ValueError("not a lesson")
    texts = ("kind", "lesson", "cure", "learning", "why_not_learned")
    figures = {"meetings": meetings, "times_met": row["times_met"], "worth": row["worth"]}
    return {name: _text(row[name]) for name in texts} | figures


def _time(value: float) -> float:
    if not 0 < value < 2**33:
        raise ValueError("not a time")
    return value


def _edits(rows: list[dict[str, Any]]) -> tuple[FileEdit, ...]:
    return tuple(FileEdit(*(_text(row[name]) for name in FileEdit._fields)) for row in rows)


def _anchor(row: dict[str, Any]) -> Anchor:
    texts = {name: _text(row[name]) for name in Anchor._fields if name != "lines" and row.get(name)}
    lines = tuple(row["lines"] or ())
    parts = _text(row["file"]).replace("\\", "/").split("/")
    if list(map(type, lines)) not in ([], [int, int]) or {"", ".."} & {*parts}:
        raise ValueError("not an anchor")
    return Anchor(texts["file"], lines=lines or None).replace(**texts)


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError("not text")
    return redact(value.encode("utf-8", "replace").decode())
