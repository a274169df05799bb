"""Finds which orphans have certainly moved, in the background. Hooks learn of those too."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from legendary_engine.model.memory import CheckedMemory
from legendary_engine.workspace import Workspace
from legendary_tui.app.state.checked_store import CheckedStore, MemoryRow
from legendary_tui.app.state.jobs import Jobs


class CertainMoveSearch:
    """Keeps `moved` filled with the ids of such orphans, and calls `found` when that changes."""

    def __init__(
        self, workspace: Workspace, jobs: Jobs, moved: set[str], found: Callable[[], None]
    ) -> None:
        self._workspace, self._jobs, self._moved, self._found = workspace, jobs, moved, found
        self._sought: tuple[CheckedStore, int] | None = None
        self._followed: set[MemoryRow] = set()
        self._ended = asyncio.Event()

    def keep_up(self, store: CheckedStore, code_changes: int) -> None:
        """Searches for the new orphans; or for all of them, if any code has changed."""
        if store.complete and self._sought != (store, code_changes):
            orphans = store.views["orphaned"]
            same_code = self._sought and self._sought[1] == code_changes
            self._sought = store, code_changes
            self._followed.intersection_update(orphans if same_code else ())
            self._moved.intersection_update(row.key for row in orphans)
            waiting = [row for row in orphans if row not in self._followed]
            self._ended = asyncio.Event()
            self._jobs.spawn(partial(self._follow, waiting, self._ended), "follow")

    async def ends_within(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not self._ended.is_set():  # a newer search may have taken its place
                    await asyncio.sleep(0.02)
        return self._ended.is_set()

    async def _follow(self, orphans: list[MemoryRow], ended: asyncio.Event) -> None:
        def search() -> list[CheckedMemory]:
            checked = [row.checked for row in orphans if row.checked]
            return self._workspace.codebase.following.follow_in_background(checked)

        try:
            for checked in await self._jobs.call(search, "follow") if orphans else ():
                self._moved.discard(checked.memory.id)
                if any(check.certain_move for check in checked.checks):
                    self._moved.add(checked.memory.id)
        finally:
            ended.set()
        self._followed.update(orphans)
        if orphans:
            self._found()
