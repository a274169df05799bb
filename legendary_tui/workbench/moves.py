"""Finds which orphans have certainly moved, in the background. Hooks learn of those too."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from legendary_tui.workbench.inventory import Inventory, Row

if TYPE_CHECKING:
    from legendary_tui.app import Workbench

_AT_ONCE = 25
"""So few that the selected row never waits long for its own search."""


class Moves:
    """Keeps `moved` filled with their ids, and calls `found` whenever it has changed that."""

    def __init__(self, app: Workbench, moved: set[str], found: Callable[[], None]) -> None:
        self._app, self._moved, self._found = app, moved, found
        self._sought: tuple[Inventory, int] | None = None
        self._followed: set[Row] = set()

    def keep_up(self) -> None:
        live = self._app.live
        if live.inventory.complete and self._sought != (live.inventory, live.edits):
            orphans = live.inventory.views["orphaned"]
            same_code = self._sought and self._sought[1] == live.edits
            self._sought = live.inventory, live.edits
            self._followed.intersection_update(orphans if same_code else ())
            self._moved.intersection_update(row.key for row in orphans)
            waiting = [row for row in orphans if row not in self._followed]
            self._app.spawn(partial(self._follow, waiting), "follow")

    async def _follow(self, orphans: list[Row]) -> None:
        for at in range(0, len(orphans), _AT_ONCE):
            rows = orphans[at : at + _AT_ONCE]
            memories = [row.memory for row in rows if row.memory]
            job = partial(self._app.workspace.check, memories, follow=True)
            for checked in await self._app.call(job, "follow"):
                self._moved.discard(checked.memory.id)
                if any(check.certain_move for check in checked.checks):
                    self._moved.add(checked.memory.id)
            self._followed.update(rows)
            self._found()
