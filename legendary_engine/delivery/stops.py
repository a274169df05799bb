"""Counts the commands refused in one conversation, so that no memory can hold an agent up."""

from __future__ import annotations

import os

from legendary_engine.base import files
from legendary_engine.base.layout import Layout
from legendary_engine.base.standins import digest
from legendary_engine.model.events import Event

MAX_STOPS = 3

_FOLDER = "stops"
_MAX_BYTES = 1_000_000
_KEPT_CONVERSATIONS, _KEPT_DAYS = 2_000, 90


class Stops:
    """A line for each refusal: the agent, a digest of the command, and the memories' ids.

    Unlike the ledger, it outlasts a compaction, and subagents share it with their parent.
    """

    def __init__(self, layout: Layout, event: Event) -> None:
        self._layout, self._name = layout, digest(event.session)
        self._agent, self._command = event.conversation, digest(event.command)

    def allowed(self, ids: list[str]) -> list[str]:
        """Keep those of the memories that may still stop this command."""
        try:
            data = files.read(self._path(create=False), _MAX_BYTES)
        except (FileNotFoundError, NotADirectoryError):
            data = b""
        except OSError:
            return []
        rows = [line.split() for line in data.decode("utf-8", "replace").splitlines()]
        spent = {word for row in rows if row[:1] == [self._agent] for word in row}
        if len(rows) >= MAX_STOPS or self._command in spent:
            return []
        return [memory_id for memory_id in ids if memory_id not in spent]

    def claim(self, ids: list[str]) -> bool:
        """Record a refusal. One that cannot be recorded would recur for ever, so is not made."""
        if not self.allowed(ids):
            return False
        try:
            path = self._path(create=True)
            files.prune_hourly(os.path.dirname(path), keep=_KEPT_CONVERSATIONS, days=_KEPT_DAYS)
            files.append(path, f"{self._agent} {self._command} {' '.join(ids)}\n".encode())
        except OSError:
            return False
        return True

    def _path(self, create: bool) -> str:
        return os.path.join(self._layout.local(_FOLDER, create=create), self._name)
