"""Keeps the workbench's view of the store current with the disk."""

from __future__ import annotations

import asyncio
import gc
from collections.abc import Callable, Collection
from functools import partial

from textual.app import App

from legendary_engine.base.errors import LegendaryError
from legendary_engine.base.layout import STORE
from legendary_engine.model.results import HEAD, LOCAL
from legendary_engine.workspace import Workspace
from legendary_tui.app.state.checked_store import CheckedStore
from legendary_tui.app.state.jobs import WATCHING, Jobs, Result

_MANY_ROWS = 1_000


class LiveStore:
    """Calls `changed` when `store` has been read again, and `progressed` for `long_job`."""

    def __init__(
        self,
        app: App[None],
        workspace: Workspace,
        jobs: Jobs,
        changed: Callable[[], None],
        progressed: Callable[[], None],
    ) -> None:
        self._app, self._workspace, self._jobs = app, workspace, jobs
        self._changed, self._progressed = changed, progressed
        self._loop = asyncio.get_running_loop()
        self._watcher = workspace.watch(self._files_changed, self._polling_began)
        self._touched: set[str] = set()
        self._refreshing = asyncio.Lock()
        self._closing = False
        self.store = CheckedStore()
        self.branch = ""
        self.drafts = 0
        self.polling = False
        self.long_job = ""
        """The progress of the long job that is under way, if there is one."""
        self.code_changes = 0
        """Counts changes to code, any of which may give an orphan other candidates."""
        self.history_changes = 0
        """Counts commits and deliveries, which change what is shown of any memory."""

    async def load_first_rows(self) -> None:
        job = partial(CheckedStore.first_rows, self._workspace)
        self.store = await self._jobs.call(job, "store")
        self._changed()

    async def load(self) -> None:
        """Starts watching, checks every memory, and then builds the search tables."""
        await self._jobs.call(self._watcher.take_stock, "store")
        self._jobs.spawn(self._watch, WATCHING)
        await self.refresh({HEAD, LOCAL})
        if len(self.store.rows) > _MANY_ROWS:
            gc.freeze()  # or each full collection would walk every memory, between two frames
        if self._workspace.layout.has_store:
            await self._jobs.call(partial(self._workspace.warm_up, self.progress), "warm-up")
            self._show_progress("")

    async def write(self, job: Callable[[], Result]) -> Result:
        """Runs a job that changes the store. When it returns, the screen shows the change."""
        try:
            return await self._jobs.call(job, "write")
        finally:
            await self._jobs.attempt(self.refresh())

    async def refresh(self, paths: Collection[str] = ()) -> None:
        """Takes in the changes to these paths, and whatever the workspace itself has written."""
        self._touched.update(paths)
        async with self._refreshing:
            touched, self._touched = self._touched, set()
            if paths and not touched:
                return  # the refresh before this one covered them
            try:
                self.store = await self._jobs.call(partial(self._read, touched), "store")
            except Exception:
                self._touched |= touched
                raise
            finally:
                self.long_job = ""
            self.code_changes += any(not path.startswith(STORE) for path in touched)
            self.history_changes += not touched.isdisjoint((HEAD, LOCAL))
            self._changed()

    def progress(self, stage: str, done: int, total: int) -> None:
        """Shows a long job's progress, from any thread. Ends the job if the user has quit."""
        if self._closing:
            raise LegendaryError("the workbench is closing")
        text = f"{stage}: {done:,} of {total:,}" if done < total else ""
        self._loop.call_soon_threadsafe(self._show_progress, text)

    def close(self) -> None:
        self._closing = True
        self._watcher.stop()
        self._workspace.codebase.following.cancel()

    def _show_progress(self, text: str) -> None:
        if text != self.long_job and not self._closing:
            self.long_job = text
            self._progressed()

    async def _watch(self) -> None:
        try:
            await self._jobs.call(self._watcher.run, WATCHING)
        finally:
            self._watcher.stop()

    def _read(self, touched: set[str]) -> CheckedStore:
        store = self.store.updated(self._workspace, touched - {LOCAL}, self.progress)
        if store.by_file.keys() != self.store.by_file.keys() or not self.store.complete:
            self._watcher.insist_on(store.by_file)
        if LOCAL in touched or not touched:
            self.drafts = self._workspace.inbox.count()
        if HEAD in touched:
            self.branch = self._workspace.branch or ""
        return store

    def _files_changed(self, paths: set[str]) -> None:
        """Hands a change from the watcher's thread to the app's."""
        self._app.call_later(self._jobs.spawn, partial(self.refresh, paths))

    def _polling_began(self, reason: str) -> None:
        self.polling = True
        self._app.notify(f"The workbench polls for changes: {reason}.", severity="warning")
        self._files_changed({HEAD})
