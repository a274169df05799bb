"""One agent's recent actions, on disk: each hook call is a new process. Light.

AGENT            the actions, a JSON row each
AGENT.cues       while a failure is open: the words of the commands that may end it
AGENT.unreviewed whose log it is, while it holds a failure that is not yet in the evidence
"""

from __future__ import annotations

import os

from legendary_engine.base import files, standins
from legendary_engine.base.layout import Layout
from legendary_engine.base.locks import FileLock
from legendary_engine.capture import (
    CUES_SUFFIX,
    KEPT_LOG_DAYS,
    KEPT_LOG_FILES,
    ROW_FORMAT,
    SESSION_LOGS,
)
from legendary_engine.capture.actions import Action
from legendary_engine.model.events import Event

_UNREVIEWED_SUFFIX = ".unreviewed"
_MAX_BYTES = 8_000_000
_TIMEOUT_SECONDS = 1.0
_FIELD_TYPES = [int, str, float, str, str, str, str, str, str]


class SessionLog:
    """The actions of the agent that an event came from. Its methods raise OSError."""

    def __init__(self, layout: Layout, event: Event) -> None:
        self.event = event
        self._path = os.path.join(layout.local(SESSION_LOGS), event.agent_key)

    @classmethod
    def unreviewed(cls, layout: Layout) -> list[SessionLog]:
        """List the logs that hold failures which no review has seen."""
        folder, found = layout.local(SESSION_LOGS), []
        for name in os.listdir(folder):
            if name.endswith(_UNREVIEWED_SUFFIX):
                row = _parsed(files.read(os.path.join(folder, name), _MAX_BYTES))
                if isinstance(row, list) and list(map(type, row)) == [str] * 4:
                    host, session, agent, transcript = row
                    event = Event("tool", host, layout.root, session, agent, transcript=transcript)
                    found.append(cls(layout, event))
        return found

    def lock(self) -> FileLock:
        """Lock the log, so that of parallel passes only the first finds a failure open."""
        return FileLock(f"{self._path}.lock", _TIMEOUT_SECONDS)

    def append(self, actions: list[Action], awaited: list[str]) -> int:
        """Add actions, and the words that their failures await. Returns the log's size."""
        if not os.path.lexists(self._path):
            files.prune_hourly(os.path.dirname(self._path), keep=KEPT_LOG_FILES, days=KEPT_LOG_DAYS)
        if awaited:
            files.append(self._path + CUES_SUFFIX, _lines(awaited))
        if actions[-1].kind == "fail":
            event = self.event
            owner = standins.json_dumps([event.host, event.session, event.agent, event.transcript])
            files.write_once(self._path + _UNREVIEWED_SUFFIX, owner.encode())
        return files.append(self._path, _encoded(actions))

    def read(self) -> list[Action]:
        """Read the rows that are whole. Those of release 1.0.0 may hold secrets, and are left."""
        try:
            rows = map(_parsed, files.read(self._path, _MAX_BYTES).split(b"\n")[1:])
        except OSError:
            return []
        return [
            Action(*row[1:])
            for row in rows
            if isinstance(row, list) and list(map(type, row)) == _FIELD_TYPES and 0 < row[2] < 2**33
        ]

    def replace(self, actions: list[Action], awaited: list[str]) -> None:
        """Keep only these actions and words, after a review."""
        files.write(self._path, _encoded(actions), durable=False)
        files.remove(self._path + _UNREVIEWED_SUFFIX)
        files.remove(self._path + CUES_SUFFIX)
        if awaited:
            files.append(self._path + CUES_SUFFIX, _lines(awaited))


def _lines(words: list[str]) -> bytes:
    return "".join(f"{word}\n" for word in dict.fromkeys(words)).encode("utf-8", "replace")


def _encoded(actions: list[Action]) -> bytes:
    """Start each row on a new line, so that a torn one does not take the next with it."""
    rows = [(ROW_FORMAT, *action.replace(time=float(action.time)).astuple()) for action in actions]
    return "".join("\n" + standins.json_dumps(row) for row in rows).encode()


def _parsed(line: bytes) -> object:
    try:
        return standins.json_loads(line.decode("utf-8", "replace"))
    except (ValueError, RecursionError):
        return None
