"""Finds which orphans have certainly moved, in the background. Hooks learn of those too."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from legendary_engine.workspace import Workspace
from legendary_tui.app.state.checked_store import CheckedStore, MemoryRow
from legendary_tui.app.state.jobs import Jobs

_AT_ONCE = 25
"""Searches are batched this small, so that the selected row never waits long for its own."""


class CertainMoveSearch:
    """Keeps `moved` filled with the ids of such orphans, and calls `found` when that changes."""

    def __init__(
        self, workspace: Workspace, jobs: Jobs, moved: set[str], found: Callable[[], None]
    ) -> None:
        self._workspace, self._jobs, self._moved, self._found = workspace, jobs, moved, found
        self._sought: tuple[CheckedStore, int] | None = None
        self._followed: set[MemoryRow] = set()

    def keep_up(self, store: CheckedStore, code_changes: int) -> None:
        """Searches for the new orphans; or for all of them, if any code has changed."""
        if store.complete and self._sought != (store, code_changes):
            orphans = store.views["orphaned"]
            same_code = self._sought and self._sought[1] == code_changes
            self._sought = store, code_changes
            self._followed.intersection_update(orphans if same_code else ())
            self._moved.intersection_update(row.key for row in orphans)
            waiting = [row for row in orphans if row not in self._followed]
            self._jobs.spawn(partial(self._follow, waiting), "follow")

    async def _follow(self, orphans: list[MemoryRow]) -> None:
        for at in range(0, len(orphans), _AT_ONCE):
            rows = orphans[at : at + _AT_ONCE]
            memories = [row.memory for row in rows if row.memory]
            job = partial(self._workspace.check, memories, follow=True)
            for checked in await self._jobs.call(job, "follow"):
                self._moved.discard(checked.memory.id)
                if any(check.certain_move for check in checked.checks):
                    self._moved.add(checked.memory.id)
            self._followed.update(rows)
            self._found()
