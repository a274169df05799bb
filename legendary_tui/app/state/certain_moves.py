"""Finds which orphans have certainly moved, in the background. Hooks learn of those too."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from legendary_engine.workspace import Workspace
from legendary_tui.app.state.checked_store import CheckedStore, MemoryRow
from legendary_tui.app.state.jobs import Jobs

_PATIENCE_SECONDS = 3


class CertainMoveSearch:
    """Keeps `moved` filled with the ids of such orphans, and calls `found` when that changes."""

    def __init__(
        self, workspace: Workspace, jobs: Jobs, moved: set[str], found: Callable[[], None]
    ) -> None:
        self._workspace, self._jobs, self._moved, self._found = workspace, jobs, moved, found
        self._sought: tuple[CheckedStore, int] | None = None
        self._followed: set[MemoryRow] = set()
        self._has_searched = asyncio.Event()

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

    async def first_search(self) -> None:
        """Waits for the first search, which in a large repository takes many seconds."""
        await self._has_searched.wait()

    async def is_nearly_done(self) -> bool:
        """Waits for the first search only as long as a key may, since later keys wait too."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self.first_search(), _PATIENCE_SECONDS)
        return self._has_searched.is_set()

    async def _follow(self, orphans: list[MemoryRow]) -> None:
        following = self._workspace.codebase.following
        job = partial(following.follow_in_background, [r.checked for r in orphans if r.checked])
        found = await self._jobs.attempt(self._jobs.call(job, "follow")) if orphans else None
        for checked in found or ():
            self._moved.discard(checked.memory.id)
            if any(check.certain_move for check in checked.checks):
                self._moved.add(checked.memory.id)
        self._followed.update(orphans)
        self._has_searched.set()
        if found:
            self._found()
