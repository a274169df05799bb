"""The two panes beside the list: the memory, and its code. Loads the next rows' ahead of time."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from legendary_tui.screens.base import EngineAccess, painted
from legendary_tui.widgets.document import Document
from legendary_tui.widgets.drawing import set_titles
from legendary_tui.workbench.inventory import Row
from legendary_tui.workbench.text import prose

if TYPE_CHECKING:
    from legendary_tui.widgets.evidence import Evidence
    from legendary_tui.workbench.cases import Case, Fault

REACTION_SECONDS = 0.3

_TIMEOUT_SECONDS = 10
_FLICKER_SECONDS = 0.08
_TYPING_SECONDS = 0.25
_KEPT = 64

Version = tuple[Row, int, int]


class Detail(EngineAccess, Container):
    def __init__(self) -> None:
        super().__init__()
        self.about, self.code = Document(id="about"), Document(id="code")
        self.code.more_hint = "↓ more below: J"
        self.case: Case | None = None
        """What is on show. None while the selected row's case is loading."""
        self._wanted: Version | None = None
        self._presented: Version | None = None
        self._evidence: Evidence | None = None
        self._replaced_at: float | None = None
        self._shown_key: str | None = None
        self._ready = asyncio.Event()
        self._loaded: dict[Version, Case | Fault] = {}

    def compose(self) -> ComposeResult:
        yield self.about
        yield self.code

    def show_row(self, row: Row, upcoming: Sequence[Row], *, in_passing: bool = False) -> None:
        """`in_passing`, as while a filter is typed, it waits to see whether the row stays."""
        version = self._version(row)
        if version == self._wanted:
            return
        self._wanted, self._presented = version, None
        if row.key != self._shown_key:
            self.case = self._shown_key = self._replaced_at = None
            self._ready.clear()
            self.screen.refresh_bindings()
        if in_passing:
            self.workbench.spawn(partial(self._load_after_a_pause, version), "review")
            return
        if version in self._loaded:
            self._present(row, self._loaded[version])
        self.workbench.spawn(partial(self._load, version, upcoming), "review")

    def show_nothing(self, advice: list[Text]) -> None:
        self._wanted = self._presented = self._shown_key = self.case = None
        self._ready.set()
        self.add_class("-empty")
        self.about.show(*advice)
        set_titles(self.about, "", "")
        self.screen.refresh_bindings()

    async def case_on_show(self) -> Case | None:
        """Waits, if need be, until the selected row's case has been loaded and painted."""
        try:
            await asyncio.wait_for(self._ready.wait(), _TIMEOUT_SECONDS)
        except TimeoutError:
            return None
        case = self.case
        return case if await painted(self.code) else None

    async def catch_up(self) -> None:
        """Waits until what is on show is as new as the inventory."""
        if (version := self._wanted) and version != self._presented:
            await self._load(version, ())

    @property
    def hides_an_anchor(self) -> bool:
        """Whether one that is in doubt lies wholly below all that has been in view."""
        to_see = self._evidence.lines_to_see if self.case and self._evidence else 0
        return to_see > self.code.lines_seen and not self.code.is_at_end

    def changed_unnoticed(self) -> bool:
        """Whether another diff took the place of one on show too lately to have been seen. Once."""
        replaced, self._replaced_at = self._replaced_at, None
        return replaced is not None and time.monotonic() - replaced < REACTION_SECONDS

    def show_anchor(self, index: int) -> None:
        if self.case and self.case.exhibits:
            self._amend(replace(self.case, current=index % len(self.case.exhibits)))

    async def show_candidate(self, index: int, candidate: int) -> None:
        if case := self.case:
            job = partial(case.against, self.workspace, index, candidate)
            other = await self.workbench.attempt(self.workbench.call(job, "review"))
            if other and self.case is case:
                self._amend(other)

    def _amend(self, case: Case) -> None:
        if self._wanted:
            self._loaded[self._wanted] = case
            self._present(self._wanted[0], case)

    def _version(self, row: Row) -> Version:
        live = self.workbench.live
        return row, live.epoch, live.edits if row.state in ("orphaned", "deprecated") else 0

    async def _load_after_a_pause(self, version: Version) -> None:
        await asyncio.sleep(_TYPING_SECONDS)
        await self._load(version, ())

    async def _load(self, version: Version, upcoming: Sequence[Row]) -> None:
        row = version[0]
        if version != self._presented:
            if not self._loaded:  # the first case imports a good deal, so the rows go first
                await painted(self)
            waiting = self.set_timer(_FLICKER_SECONDS, partial(self._show_waiting, version))
            try:
                found = await self._fetch(version, self.case)
            except Exception as error:
                if version == self._wanted:
                    self._show_bare(row, prose(self.workbench.explain(error), "warning"))
                    self._ready.set()
                return
            finally:
                waiting.stop()
            if version == self._wanted and version != self._presented:
                before = self.case
                self._present(row, found)
                if before and self.case and _is_other_code(before, self.case):
                    self._replaced_at = time.monotonic()
        await painted(self)
        for other in upcoming:
            try:
                await self._fetch(self._version(other), None)
            except Exception:  # it is reported if the cursor gets there
                continue

    async def _fetch(self, version: Version, earlier: Case | None) -> Case | Fault:
        def gather() -> Case | Fault:
            from legendary_tui.workbench.cases import Case, Fault

            if row.broken:
                return Fault.gather(workspace, row.broken)
            case = Case.gather(workspace, row.key)
            return case.with_choices_of(workspace, earlier) if earlier else case

        def keep() -> Case | Fault:
            """On the thread, so that the work is not lost if the cursor has moved on meanwhile."""
            return loaded.get(version) or loaded.setdefault(version, gather())

        row, workspace, loaded = version[0], self.workspace, self._loaded
        for oldest in list(loaded)[:-_KEPT]:
            del loaded[oldest]
        return loaded.get(version) or await self.workbench.call(keep, "review")

    def _show_waiting(self, version: Version) -> None:
        if version == self._wanted and not self._ready.is_set():
            is_lost = version[0].state == "orphaned"
            doing = "Looking for where the code went…" if is_lost else "Reading the code…"
            self._show_bare(version[0], Text(doing, "muted"))

    def _show_bare(self, row: Row, note: Text) -> None:
        self.case = self._shown_key = None
        self.remove_class("-empty")
        self.about.show(row.memory.body if row.memory else "")
        set_titles(self.about, row.title, row.memory.id if row.memory else "")
        self.screen.refresh_bindings()
        self.code.show(note, title="Code")

    def _present(self, row: Row, found: Case | Fault) -> None:
        from legendary_tui.widgets.evidence import Evidence
        from legendary_tui.workbench.cases import Case

        keep, self._shown_key = row.key == self._shown_key, row.key
        self._presented = self._wanted
        self.remove_class("-empty")
        self.about.show(*found.about, keep_scroll=keep)
        if isinstance(found, Case):
            self.case = found
            set_titles(self.about, found.memory.title, found.memory.id)
            self._evidence = Evidence(found)
            self.code.show(self._evidence, title=found.summary, keep_scroll=keep)
        else:
            set_titles(self.about, row.title, "")
            self.code.show(found.source, title=row.file, keep_scroll=keep)
        self._ready.set()
        self.screen.refresh_bindings()


def _is_other_code(before: Case, after: Case) -> bool:
    old, new = ([a.fingerprint for a in c.confirmation.shown.values()] for c in (before, after))
    return bool(old) and old != new and before.memory == after.memory
