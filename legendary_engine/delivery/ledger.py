"""What one agent has been told since its context was last dropped."""

from __future__ import annotations

import os

from legendary_engine.base import files, standins
from legendary_engine.base.layout import Layout
from legendary_engine.model.events import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.model.memory import CheckedMemory

BRIEF_GIVEN = "brief given"
BRIEF_OWED = "brief owed"

_FOLDER = "ledgers"
_MAX_BYTES = 4_000_000
_KEPT_AGENTS, _KEPT_DAYS = 500, 14


def doubt_lines(checked: CheckedMemory) -> list[str]:
    """The lines that say that the agent knows of a doubt about these anchors, the gravest first."""
    anchors = f"{checked.memory.id} {standins.digest(repr(checked.memory.anchors))}"
    return [f"undone {anchors}"] * bool(checked.undone_fix) + [
        f"doubt {anchors}"
    ] * checked.needs_review


class Ledger:
    """A set of lines such as `guard mem-5c1e09ab`. Where it cannot be kept, it stays empty."""

    def __init__(self, layout: Layout, event: Event) -> None:
        self._layout = layout
        self._name = event.agent_key
        self.lines: set[str] = set()
        self.reload()

    def reload(self) -> None:
        try:
            data = files.read(self._path(create=False), _MAX_BYTES)
        except OSError:
            data = b""
        self.lines = set(data.decode("utf-8", "replace").splitlines())

    def delivered(self, channel: str) -> set[str]:
        """The ids of the memories that a channel has given this agent."""
        prefix = channel + " "
        return {line[len(prefix) :] for line in self.lines if line.startswith(prefix)}

    def has_whole(self, memory_id: str) -> bool:
        """Whether any channel has given this agent the memory's body."""
        return not self.lines.isdisjoint((f"guard {memory_id}", f"surface {memory_id}"))

    def add(self, lines: list[str]) -> None:
        try:
            path = self._path(create=True)
            if not self.lines:
                files.prune_hourly(os.path.dirname(path), keep=_KEPT_AGENTS, days=_KEPT_DAYS)
            files.append(path, "".join(line + "\n" for line in lines).encode())
        except OSError:
            pass
        self.lines.update(lines)

    def reset(self) -> None:
        try:
            os.unlink(self._path(create=False))
        except OSError:
            pass
        self.lines = set()

    def lock_path(self) -> str:
        return os.path.join(self._layout.local(), "ledgers.lock")

    def _path(self, create: bool) -> str:
        return os.path.join(self._layout.local(_FOLDER, create=create), self._name)
