"""What one agent has been told since its context was last dropped."""

from __future__ import annotations

import os

from legendary_engine.base import files
from legendary_engine.base.layout import Layout
from legendary_engine.model.events import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.model.memory import Memory

BRIEF_GIVEN = "brief given"
BRIEF_OWED = "brief owed"

_FOLDER = "ledgers"
_MAX_BYTES = 4_000_000
_KEPT_AGENTS, _KEPT_DAYS = 500, 14


def agent_key(event: Event) -> str:
    """Ids come from a payload, so only their digest ever names a file."""
    return files.digest(f"{event.session}\0{event.agent}")


def doubt_entry(memory: Memory) -> str:
    """Notes that the agent knows these anchors to be in doubt. Re-anchoring voids it."""
    return f"doubt {memory.id} {files.digest(repr(memory.anchors))}"


class Ledger:
    """A set of entries such as `guard mem-5c1e09ab`. Where it cannot be kept, it stays empty."""

    def __init__(self, layout: Layout, event: Event) -> None:
        self._layout = layout
        self._name = agent_key(event)
        self.entries: set[str] = set()
        self.reload()

    def reload(self) -> None:
        try:
            data = files.read(self._path(create=False), _MAX_BYTES)
        except OSError:
            data = b""
        self.entries = set(data.decode("utf-8", "replace").splitlines())

    @property
    def owes_brief(self) -> bool:
        return BRIEF_OWED in self.entries and BRIEF_GIVEN not in self.entries

    def delivered(self, channel: str) -> set[str]:
        prefix = channel + " "
        return {entry[len(prefix) :] for entry in self.entries if entry.startswith(prefix)}

    def add(self, entries: list[str]) -> None:
        try:
            path = self._path(create=True)
            if not self.entries:
                files.prune_hourly(os.path.dirname(path), keep=_KEPT_AGENTS, days=_KEPT_DAYS)
            files.append(path, "".join(entry + "\n" for entry in entries).encode())
        except OSError:
            pass
        self.entries.update(entries)

    def reset(self) -> None:
        try:
            os.unlink(self._path(create=False))
        except OSError:
            pass
        self.entries = set()

    def lock_path(self) -> str:
        return os.path.join(self._layout.local(), "ledgers.lock")

    def _path(self, create: bool) -> str:
        return os.path.join(self._layout.local(_FOLDER, create=create), self._name)
