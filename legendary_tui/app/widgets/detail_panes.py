"""The two panes that show the selected memory and its code."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from legendary_tui.app.rendering.text import prose
from legendary_tui.app.state.certain_moves import CertainMoveSearch
from legendary_tui.app.state.checked_store import MemoryRow
from legendary_tui.app.state.jobs import error_text
from legendary_tui.app.widgets.drawing import set_titles
from legendary_tui.app.widgets.memory_list import MemoryList
from legendary_tui.app.widgets.note_pane import NotePane
from legendary_tui.app.widgets.state_access import StateAccess, painted
from legendary_tui.app.widgets.text_pane import TextPane

if TYPE_CHECKING:
    from legendary_tui.app.rendering.anchor_diffs import AnchorDiffsText
    from legendary_tui.app.rendering.memory_details import MemoryDetails, RowDetails, Sharer

REACTION_SECONDS = 0.3
"""A diff that has been on the screen for less than this has not been read."""

_TIMEOUT_SECONDS = 10
_FLICKER_SECONDS = 0.08
_TYPING_SECONDS = 0.25
_KEPT = 64


class RowVersion(NamedTuple):
    """A row, and what else would make its details out of date."""

    row: MemoryRow
    sharers: tuple[MemoryRow, ...]
    history_changes: int
    code_changes: int


class DetailPanes(StateAccess, Container):
    """Loads a row's details on a thread, and those of the next rows ahead of time."""

    def __init__(self, rows: MemoryList, moves: CertainMoveSearch) -> None:
        super().__init__()
        self._rows, self._moves = rows, moves
        self.about, self.code = NotePane(id="about"), TextPane(id="code")
        self.code.more_hint = "↓ more below: J"
        self.details: MemoryDetails | None = None
        """What is shown. None while the selected row is loading."""
        self._sharers_shown: tuple[Sharer, ...] = ()
        self._wanted: RowVersion | None = None
        self._presented: RowVersion | None = None
        self._diffs_text: AnchorDiffsText | None = None
        self._replaced_at: float | None = None
        self._shown_key: str | None = None
        self._ready = asyncio.Event()
        self._loaded: dict[RowVersion, RowDetails] = {}

    def compose(self) -> ComposeResult:
        yield self.about
        yield self.code

    def on_resize(self) -> None:
        if self.details:
            self._show_details(self.details, keep_scroll=True)
            self.screen.refresh_bindings()

    @property
    def sharers(self) -> tuple[Sharer, ...]:
        """The other memories whose text is on the screen, beside the diff that they share."""
        return self._sharers_shown if self.details else ()

    def show_row(
        self, row: MemoryRow, upcoming: Sequence[MemoryRow], *, while_typing: bool = False
    ) -> None:
        """Shows a row. `while_typing` a filter, it first waits to see whether the row stays."""
        version = self._version(row)
        if version == self._wanted:
            return
        self._wanted, self._presented = version, None
        if row.key != self._shown_key:
            self.details = self._shown_key = self._replaced_at = None
            self._ready.clear()
            if while_typing or version not in self._loaded:
                self.screen.refresh_bindings()
        if while_typing:
            self.jobs.spawn(partial(self._load_after_a_pause, version), "review")
            return
        if version in self._loaded:
            self._present(row, self._loaded[version])
        self.jobs.spawn(partial(self._load, version, upcoming), "review")

    def show_nothing(self, advice: list[Text]) -> None:
        self._wanted = self._presented = self._shown_key = self.details = None
        self._ready.set()
        self.add_class("-empty")
        self.about.set_height(None)
        self.about.show(*advice)
        set_titles(self.about, "", "")
        self.screen.refresh_bindings()

    async def details_on_show(self) -> MemoryDetails | None:
        """Waits until the selected row's details have been loaded and painted."""
        if not await self._comes_soon():
            return None
        try:
            await asyncio.wait_for(self._ready.wait(), _TIMEOUT_SECONDS)
        except TimeoutError:
            return None
        details = self.details
        if not await painted(self.code):
            return None
        self.code.lay_out_if_outdated()  # the note above it may have changed its height
        return details if await painted(self.code) else None

    async def catch_up(self) -> None:
        """Waits until what is on show is as new as the store."""
        version = self._wanted
        if version and version != self._presented and await self._comes_soon():
            await self._load(version, ())

    async def _comes_soon(self) -> bool:
        is_lost = self._wanted and self._wanted.row.state == "orphaned"
        return not is_lost or await self._moves.is_nearly_done()

    @property
    def hides_an_anchor(self) -> bool:
        """Whether an anchor in doubt lies wholly below what has been scrolled to."""
        to_see = self._diffs_text.lines_to_see if self.details and self._diffs_text else 0
        return to_see > self.code.lines_seen and not self.code.is_at_end

    def changed_unnoticed(self) -> bool:
        """Tells, once, whether the diff was replaced too lately for the user to have seen it."""
        replaced, self._replaced_at = self._replaced_at, None
        return replaced is not None and time.monotonic() - replaced < REACTION_SECONDS

    def show_anchor(self, index: int) -> None:
        if self.details and self.details.diffs:
            self._amend(replace(self.details, current=index % len(self.details.diffs)))

    async def show_candidate(self, index: int, candidate: int) -> None:
        if details := self.details:
            job = partial(details.against, self.workspace, index, candidate)
            other = await self.jobs.attempt(self.jobs.call(job, "review"))
            if other and self.details is details:
                self._amend(other)

    def _amend(self, details: MemoryDetails) -> None:
        if self._wanted:
            self._loaded[self._wanted] = details
            self._present(self._wanted.row, details)

    def _version(self, row: MemoryRow) -> RowVersion:
        code_changes = self.live.code_changes if row.state in ("orphaned", "deprecated") else 0
        sharers = self._rows.arrangement.sharers_of(row)
        return RowVersion(row, sharers, self.live.history_changes, code_changes)

    async def _load_after_a_pause(self, version: RowVersion) -> None:
        await asyncio.sleep(_TYPING_SECONDS)
        await self._load(version, ())

    async def _load(self, version: RowVersion, upcoming: Sequence[MemoryRow]) -> None:
        row = version.row
        if version != self._presented:
            if not self._loaded:  # the first details import a good deal, so the rows go first
                await painted(self)
            waiting = self.set_timer(_FLICKER_SECONDS, partial(self._show_waiting, version))
            try:
                found = await self._fetch(version, self.details)
            except Exception as error:
                if version == self._wanted:
                    self._show_bare(row, prose(error_text(error), "warning"))
                    self._ready.set()
                return
            finally:
                waiting.stop()
            if version == self._wanted and version != self._presented:
                before = self.details
                self._present(row, found)
                if before and self.details and _is_other_code(before, self.details):
                    self._replaced_at = time.monotonic()
        await painted(self)
        for other in upcoming:
            try:
                await self._fetch(self._version(other), None)
            except Exception:  # it is reported if the cursor gets there
                continue

    async def _fetch(self, version: RowVersion, earlier: MemoryDetails | None) -> RowDetails:
        def gather() -> RowDetails:
            from legendary_tui.app.rendering.memory_details import BrokenFileDetails, MemoryDetails

            if row.broken:
                return BrokenFileDetails.gather(workspace, row.broken)
            others = [other.checked for other in version.sharers if other.checked]
            details = MemoryDetails.gather(workspace, row.key).shared_with(workspace, others)
            return details.with_choices_of(workspace, earlier) if earlier else details

        def keep() -> RowDetails:
            """Caches on the thread, so that the work is kept even if the cursor has moved on."""
            return loaded.get(version) or loaded.setdefault(version, gather())

        row, workspace, loaded = version.row, self.workspace, self._loaded
        for oldest in list(loaded)[:-_KEPT]:
            del loaded[oldest]
        if row.state != "orphaned":
            return loaded.get(version) or await self.jobs.call(keep, "review")
        await self._moves.first_search()  # it leaves the candidates in the cache
        # After an edit they are sought again, which no other row should wait for.
        return loaded.get(version) or await self.jobs.call(keep, "candidates")

    def _show_waiting(self, version: RowVersion) -> None:
        if version == self._wanted and not self._ready.is_set():
            is_lost = version.row.state == "orphaned"
            doing = "Looking for where the code went…" if is_lost else "Reading the code…"
            self._show_bare(version.row, Text(doing, "muted"))

    def _show_bare(self, row: MemoryRow, note: Text) -> None:
        self.details = self._shown_key = None
        self.remove_class("-empty")
        self.about.show(row.memory.body if row.memory else "")
        set_titles(self.about, row.title, row.memory.id if row.memory else "")
        self.screen.refresh_bindings()
        self.code.show(note, title="Code")

    def _present(self, row: MemoryRow, found: RowDetails) -> None:
        from legendary_tui.app.rendering.memory_details import MemoryDetails

        keep, self._shown_key = row.key == self._shown_key, row.key
        self._presented = self._wanted
        self.remove_class("-empty")
        if isinstance(found, MemoryDetails):
            self.details = found
            self._show_details(found, keep_scroll=keep)
        else:
            self.about.set_height(None)
            self.about.show(*found.about, keep_scroll=keep)
            set_titles(self.about, row.title, "")
            self.code.show(found.source, title=row.file, keep_scroll=keep)
        self._ready.set()
        self.screen.refresh_bindings()

    def _show_details(self, details: MemoryDetails, *, keep_scroll: bool) -> None:
        from legendary_tui.app.rendering.anchor_diffs import AnchorDiffsText

        self._sharers_shown = self.about.show_notes(details, self.size, keep_scroll=keep_scroll)
        self._diffs_text = AnchorDiffsText(details, self._sharers_shown)
        self.code.show(self._diffs_text, title=details.summary, keep_scroll=keep_scroll)


def _is_other_code(before: MemoryDetails, after: MemoryDetails) -> bool:
    old, new = ([a.fingerprint for a in c.confirmation.shown.values()] for c in (before, after))
    return bool(old) and old != new and before.memory == after.memory
