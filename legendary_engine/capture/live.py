"""Capture inside a hook: each call is a new process, so the detector lives in a file. Light."""

from __future__ import annotations

import os

from legendary_engine.base import files, standins
from legendary_engine.base.layout import CONFIG
from legendary_engine.capture import CUES_SUFFIX, TRAILS
from legendary_engine.capture.actions import Action, actions_of, text_in_work_tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.base.layout import Layout
    from legendary_engine.capture.fix_detector import FixSequence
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
    actions = actions_of(event, lambda path: text_in_work_tree(layout, path))
    if not actions or not _is_on(layout):
        return None
    try:
        sequence = SessionLog(layout, event).extend(actions)
        if actions[-1].kind == "fail":
            from legendary_engine.store import logs

            row: dict[str, object] = {"command": actions[-1].command, "output": actions[-1].output}
            logs.append(layout, logs.FAILURES, event, [row])
        if sequence is None or not sequence.attempts[-1].edits:
            return None
        from legendary_engine.capture.edit_lessons import lesson_of

        if (lesson := lesson_of(sequence)).noise:
            return None
        from legendary_engine.capture.drafting import draft_live

        return draft_live(layout, event, lesson, sequence.time)
    except OSError:  # where `local/` cannot be written, there is no capture
        return None


def _is_on(layout: Layout) -> bool:
    if not os.path.lexists(layout.path(CONFIG)):
        return True
    from legendary_engine.settings.loading import load_config

    return load_config(layout).capture


class SessionLog:
    """One agent's actions. Only a pass reads them; a failure or an edit is just added."""

    def __init__(self, layout: Layout, event: Event) -> None:
        self._layout = layout
        self._path = os.path.join(layout.local(TRAILS), event.agent_key)

    def extend(self, actions: list[Action]) -> FixSequence | None:
        """Of parallel passes, only the first is given the sequence."""
        is_new = not os.path.lexists(self._path)
        if is_new and not any(action.kind == "fail" or action.is_on_test for action in actions):
            return None
        from legendary_engine.base.locks import FileLock
        from legendary_engine.capture.fix_detector import awaited_words_of

        with FileLock(os.path.join(self._layout.local(), "trails.lock"), _TIMEOUT_SECONDS):
            if is_new:
                files.prune_hourly(os.path.dirname(self._path), keep=_KEPT_FILES, days=_KEPT_DAYS)
            if actions[-1].kind == "pass":
                return self._replay(actions)
            cues = "".join(f"{cue}\n" for action in actions for cue in awaited_words_of(action))
            cue_bytes = files.append(self._path + CUES_SUFFIX, cues.encode("utf-8", "replace"))
            action_bytes = files.append(self._path, _encoded(actions))
            if action_bytes > _TIDIED_FROM_BYTES or cue_bytes > _TIDIED_FROM_CUE_BYTES:
                self._replay([])
            return None

    def _replay(self, actions: list[Action]) -> FixSequence | None:
        from legendary_engine.capture.fix_detector import FixDetector

        detector, sequence = FixDetector(), None
        for action in [*self._read(), *actions]:
            sequence = detector.feed(action)
        if detector.actions:
            cues = "".join(f"{cue}\n" for cue in detector.awaited_words).encode("utf-8", "replace")
            files.write(self._path, _encoded(detector.actions), durable=False)
            files.write(self._path + CUES_SUFFIX, cues, durable=False)
        else:
            files.remove(self._path)
            files.remove(self._path + CUES_SUFFIX)
        return sequence

    def _read(self) -> list[Action]:
        try:
            lines = files.read(self._path, _MAX_TRAIL_BYTES).decode("utf-8", "replace").split("\n")
        except OSError:
            return []
        return [action for line in lines if line and (action := _decoded(line))]


def _encoded(actions: list[Action]) -> bytes:
    """Each starts a line, so that a torn one does not take the next with it."""
    rows = [(_FORMAT, *action.replace(time=float(action.time)).astuple()) for action in actions]
    return "".join("\n" + standins.json_dumps(row) for row in rows).encode()


def _decoded(line: str) -> Action | None:
    try:
        row = standins.json_loads(line)
    except (ValueError, RecursionError):
        return None
    is_action = isinstance(row, list) and list(map(type, row)) == _FIELD_TYPES
    return Action(*row[1:]) if is_action and 0 < row[2] < 2**33 else None
