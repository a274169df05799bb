"""The store as the screens see it, kept current with the disk."""

from __future__ import annotations

import asyncio
from collections.abc import Collection
from typing import TYPE_CHECKING

from textual.message import Message

from legendary_engine.base.errors import LegendaryError
from legendary_engine.base.layout import STORE
from legendary_engine.model.results import HEAD, LOCAL
from legendary_tui.workbench.inventory import Inventory

if TYPE_CHECKING:
    from legendary_tui.app import Workbench


WATCHING = "watching"
"""The name of the workers that watch files, which run for as long as the workbench."""


class FilesChanged(Message):
    def __init__(self, paths: set[str]) -> None:
        super().__init__()
        self.paths = paths


class Closing(LegendaryError):
    """Ends a long job when the user quits."""


class Live:
    def __init__(self, app: Workbench) -> None:
        self._app = app
        self._workspace = app.workspace
        self._loop = asyncio.get_running_loop()
        self._watcher = app.workspace.watch(self._files_changed, self._polling_began)
        self._touched: set[str] = set()
        self._turn = asyncio.Lock()
        self._closing = False
        self.inventory = Inventory()
        self.branch = ""
        self.drafts = 0
        self.polling = False
        self.activity = ""
        """The long job that is under way, if there is one."""
        self.edits = 0
        """Counts changes to code, any of which may give an orphan other candidates."""
        self.epoch = 0
        """Counts commits, deliveries and whatever else may change what is said of any memory."""

    async def glance(self) -> None:
        self.inventory = await self._app.call(
            lambda: Inventory.at_a_glance(self._workspace), "store"
        )
        self._app.reload()

    async def load(self) -> None:
        await self._app.call(self._watcher.take_stock, "store")
        self._app.spawn(self._watch, WATCHING)
        await self.refresh({HEAD, LOCAL})
        if self._workspace.layout.has_store:
            await self._app.call(lambda: self._workspace.warm_up(self.progress), "background")
            self.set_activity("")

    async def _watch(self) -> None:
        try:
            await self._app.call(self._watcher.run, WATCHING)
        finally:
            self._watcher.stop()

    async def refresh(self, paths: Collection[str] = ()) -> None:
        """Takes in the changes to these paths, and whatever the workspace itself has written."""
        self._touched.update(paths)
        async with self._turn:
            touched, self._touched = self._touched, set()
            if paths and not touched:
                return  # the refresh before this one took them along
            try:
                self.inventory = await self._app.call(lambda: self._read(touched), "store")
            except Exception:
                self._touched |= touched
                raise
            finally:
                self.activity = ""
            self.edits += any(not path.startswith(STORE) for path in touched)
            self.epoch += not touched.isdisjoint((HEAD, LOCAL))
            self._app.reload()

    def progress(self, stage: str, done: int, total: int) -> None:
        """For the engine to call, on any thread."""
        if self._closing:
            raise Closing("the workbench is closing")
        text = f"{stage}: {done:,} of {total:,}" if done < total else ""
        self._loop.call_soon_threadsafe(self.set_activity, text)

    def set_activity(self, text: str) -> None:
        if text != self.activity and not self._closing:
            self.activity = text
            self._app.refresh_bars()

    def close(self) -> None:
        self._closing = True
        self._watcher.stop()

    def _read(self, touched: set[str]) -> Inventory:
        inventory = self.inventory.updated(self._workspace, touched - {LOCAL}, self.progress)
        if inventory.by_file.keys() != self.inventory.by_file.keys() or not self.inventory.complete:
            self._watcher.insist_on(inventory.by_file)
        if LOCAL in touched or not touched:
            from legendary_engine.capture.draft_folder import count_drafts

            self.drafts = count_drafts(self._workspace.layout)
        if HEAD in touched:
            self.branch = self._workspace.branch or ""
        return inventory

    def _files_changed(self, paths: set[str]) -> None:
        self._app.post_message(FilesChanged(paths))

    def _polling_began(self, reason: str) -> None:
        self.polling = True
        self._app.notify(f"The workbench polls for changes: {reason}.", severity="warning")
        self._files_changed({HEAD})
