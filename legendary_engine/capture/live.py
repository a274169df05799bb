"""Capture inside a hook: each call is a new process, so the detector lives in a file. Light."""

from __future__ import annotations

import os

from legendary_engine.base import files, standins
from legendary_engine.base.layout import CONFIG
from legendary_engine.capture import CUES_SUFFIX, TRAILS
from legendary_engine.capture.notes import Note, notes_of, text_in_work_tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.base.layout import Layout
    from legendary_engine.capture.detector import Struggle
    from legendary_engine.model.drafts import Draft
    from legendary_engine.model.events import Event

_MAX_TRAIL_BYTES = 8_000_000
_TIDIED_FROM_BYTES = 1_500_000
_TIDIED_FROM_CUE_BYTES = 4_000
_KEPT_FILES, _KEPT_DAYS = 200, 2
_TIMEOUT_SECONDS = 1.0
_FIELD_TYPES = [int, str, float, str, str, str, str, str]
_FORMAT = 2
"""Leads each row. Release 1.0.0's rows lack it, and are dropped, as they may hold secrets."""


def follow(layout: Layout, event: Event) -> Draft | None:
    """Note an event, and return the draft that it completes."""
    notes = notes_of(event, lambda path: text_in_work_tree(layout, path))
    if not notes or not _is_on(layout):
        return None
    try:
        struggle = _Trail(layout, event).extend(notes)
        if notes[-1].kind == "fail":
            from legendary_engine.store import logs

            row: dict[str, object] = {"command": notes[-1].command, "output": notes[-1].output}
            logs.append(layout, logs.FAILURES, event, [row])
        if struggle is None or not struggle.attempts[-1].edits:
            return None
        from legendary_engine.capture.lessons import lesson_of

        if (lesson := lesson_of(struggle)).noise:
            return None
        from legendary_engine.capture.drafting import draft_live

        return draft_live(layout, event, lesson, struggle.time)
    except OSError:  # where `local/` cannot be written, there is no capture
        return None


def _is_on(layout: Layout) -> bool:
    if not os.path.lexists(layout.path(CONFIG)):
        return True
    from legendary_engine.settings.loading import load_config

    return load_config(layout).capture


class _Trail:
    """One agent's notes. Only a pass reads them; a failure or an edit is just added."""

    def __init__(self, layout: Layout, event: Event) -> None:
        self._layout = layout
        self._path = os.path.join(layout.local(TRAILS), event.agent_key)

    def extend(self, notes: list[Note]) -> Struggle | None:
        """Of parallel passes, only the first is given the struggle."""
        is_new = not os.path.lexists(self._path)
        if is_new and not any(note.kind == "fail" or note.is_on_test for note in notes):
            return None
        from legendary_engine.base.locks import FileLock
        from legendary_engine.capture.detector import cues_of

        with FileLock(os.path.join(self._layout.local(), "trails.lock"), _TIMEOUT_SECONDS):
            if is_new:
                files.prune_hourly(os.path.dirname(self._path), keep=_KEPT_FILES, days=_KEPT_DAYS)
            if notes[-1].kind == "pass":
                return self._replay(notes)
            cues = "".join(f"{cue}\n" for note in notes for cue in cues_of(note))
            cue_bytes = files.append(self._path + CUES_SUFFIX, cues.encode("utf-8", "replace"))
            note_bytes = files.append(self._path, _encoded(notes))
            if note_bytes > _TIDIED_FROM_BYTES or cue_bytes > _TIDIED_FROM_CUE_BYTES:
                self._replay([])
            return None

    def _replay(self, notes: list[Note]) -> Struggle | None:
        from legendary_engine.capture.detector import Detector

        detector, struggle = Detector(), None
        for note in [*self._read(), *notes]:
            struggle = detector.feed(note)
        if detector.notes:
            cues = "".join(f"{cue}\n" for cue in detector.cues).encode("utf-8", "replace")
            files.write(self._path, _encoded(detector.notes), durable=False)
            files.write(self._path + CUES_SUFFIX, cues, durable=False)
        else:
            files.remove(self._path)
            files.remove(self._path + CUES_SUFFIX)
        return struggle

    def _read(self) -> list[Note]:
        try:
            lines = files.read(self._path, _MAX_TRAIL_BYTES).decode("utf-8", "replace").split("\n")
        except OSError:
            return []
        return [note for line in lines if line and (note := _decoded(line))]


def _encoded(notes: list[Note]) -> bytes:
    """Each starts a line, so that a torn one does not take the next with it."""
    rows = [(_FORMAT, *note.replace(time=float(note.time)).astuple()) for note in notes]
    return "".join("\n" + standins.json_dumps(row) for row in rows).encode()


def _decoded(line: str) -> Note | None:
    try:
        row = standins.json_loads(line)
    except (ValueError, RecursionError):
        return None
    is_note = isinstance(row, list) and list(map(type, row)) == _FIELD_TYPES
    return Note(*row[1:]) if is_note and 0 < row[2] < 2**33 else None
