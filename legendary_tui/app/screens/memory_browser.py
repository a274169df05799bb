"""The part of the memories screen that only looks: views, filter, cursor and marks."""

from __future__ import annotations

from functools import partial
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal
from textual.widgets import Input

from legendary_engine.model.results import Confirmation
from legendary_tui.app.rendering import empty_states
from legendary_tui.app.screens.screen_frame import WorkbenchScreen
from legendary_tui.app.state import row_filter
from legendary_tui.app.state.arrangement import ORDERS, Arrangement
from legendary_tui.app.state.certain_moves import CertainMoveSearch
from legendary_tui.app.state.checked_store import ALWAYS_SHOWN, VIEWS, CheckedStore, MemoryRow
from legendary_tui.app.widgets.bars import StatusBar, key
from legendary_tui.app.widgets.detail_panes import DetailPanes
from legendary_tui.app.widgets.line_list import LineList
from legendary_tui.app.widgets.memory_list import MemoryList, ViewTabs
from legendary_tui.app.widgets.state_access import caught_up
from legendary_tui.app.widgets.text_field import TextField


class MemoryBrowser(WorkbenchScreen):
    AUTO_FOCUS = "#memories"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("slash", "filter", "filter", "Filter by words, type:, tag:, file: or is:"),
        key("right_square_bracket", "step_view(1)", "next view", "Go to the next view"),
        key("left_square_bracket", "step_view(-1)", "", "Go to the previous view"),
        key("space", "mark", "mark", "Mark this row, for r, d, p or #"),
        key("asterisk", "mark_all", "", "Mark every row of this view"),
        key("equals_sign", "mark_sharers", "", "Mark the rows that share this diff"),
        key("escape", "back", "clear", "Clear the marks, then the filter"),
        key("s", "sort", "", "Sort by file, by title or newest first"),
        key("f", "group", "", "Group by file"),
        key("J", "scroll_code(0.5)", "", "Scroll the code down"),
        key("K", "scroll_code(-0.5)", "", "Scroll the code up"),
        key("z", "zoom", "", "Give the memory and its code the whole screen"),
        key("enter", "enter", "keep it"),
        Binding("down", "step(1)", show=False),
        Binding("up", "step(-1)", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.tabs, self.rows = ViewTabs(), MemoryList()
        self.moves = CertainMoveSearch(
            self.workspace, self.jobs, self.rows.moved, self._moves_found
        )
        self.panes = DetailPanes(self.rows, self.moves)
        self.filter = TextField(placeholder="/ filter", id="filter")
        self.view = "stale"
        self.seen: dict[str, Confirmation] = {}
        """For each marked row, the code that was last shown, which is what `r` confirms."""
        self._order = ORDERS[0]
        self._views = CheckedStore().views
        self._listed: tuple[CheckedStore, str] | None = None
        self._view_is_settled = False

    @property
    def store(self) -> CheckedStore:
        return self.live.store

    def compose_body(self) -> ComposeResult:
        yield Horizontal(self.tabs, self.filter, id="views")
        yield Container(self.rows, self.panes, id="panes")

    def on_resize(self, event: events.Resize) -> None:
        self.call_later(self._fill)

    def reload(self) -> None:
        if self._listed == (self.store, self.filter.value.strip()):
            self.show_selected()
        elif self.filter.value.strip():
            self.jobs.spawn(self.apply_filter, "filter")
        else:
            self._list_rows(self.store, "", self.store.views)
        self.moves.keep_up(self.store, self.live.code_changes)

    async def apply_filter(self) -> None:
        store, text = wanted = self.store, self.filter.value.strip()
        if wanted != self._listed:
            job = partial(row_filter.matching, self.workspace, store, text)
            views = await self.jobs.call(job, "filter")
            if wanted == (self.store, self.filter.value.strip()):
                self._list_rows(store, text, views)

    def _list_rows(self, store: CheckedStore, text: str, views: dict[str, list[MemoryRow]]) -> None:
        """Lists the filtered rows, and switches to another view if that has more to show."""
        is_new_query = self._listed is not None and self._listed[1] != text
        self._listed, self._views = (store, text), views
        before, selected = self.view, self.rows.row
        is_untouched = not self._view_is_settled and not self.shared.has_had_a_key
        if not self.shared.has_had_a_key or not (self._view_is_settled or self.rows.items):
            opening = (*VIEWS[:3], "all", "broken")
            self.view = next((name for name in opening if views[name]), "stale")
        elif is_new_query and text and not views[self.view] and views["all"]:
            self.view = "all"
        elif doubted := self._newly_in_doubt(views):
            self.view = doubted.state
        self._view_is_settled |= store.complete
        self.rows.marked &= store.rows.keys()
        is_narrowing = is_new_query and bool(text)
        keep_cursor = before == self.view and not (is_untouched or is_narrowing)
        self._fill(keep_cursor, while_typing=is_new_query and self.focused is self.filter)
        if before == "fresh" != self.view and selected:
            self.rows.select(selected.key)

    def _newly_in_doubt(self, views: dict[str, list[MemoryRow]]) -> MemoryRow | None:
        """Returns the selected fresh memory if its code has just changed, so as to follow it."""
        if self.view != "fresh" or self.rows.marked or not self.rows.row:
            return None
        doubted = (*views["stale"], *views["orphaned"])
        return next((row for row in doubted if row.key == self.rows.row.key), None)

    def _fill(self, keep_cursor: bool = True, *, while_typing: bool = False) -> None:
        rows, everything = self.rows, self.store.views
        offered = (name for name in VIEWS if name in (*ALWAYS_SHOWN, self.view) or everything[name])
        self.tabs.counts = {name: len(self._views[name]) for name in offered}
        self.tabs.current, self.tabs.exact = self.view, self.store.complete
        self.tabs.refresh()
        rows.lines_each = 1 if rows.grouped or self.has_class("-narrow") else 2
        rows.arrangement = Arrangement(self._views[self.view], self.view, self._order, rows.grouped)
        items = rows.arrangement.items
        looks_hold = while_typing and self.view not in ("stale", "orphaned")  # no bracket moves
        rows.set_items(items, keep_cursor=keep_cursor, keep_looks=looks_hold)
        self.set_class(not items, "-nothing")
        self.show_selected(while_typing=while_typing)

    def _moves_found(self) -> None:
        self.rows.redraw()
        self.refresh_bindings()

    @on(LineList.Moved)
    def _cursor_moved(self) -> None:
        self.show_selected()

    def show_selected(self, *, while_typing: bool = False) -> None:
        rows = self.rows
        details = None if self.panes.hides_an_anchor else self.panes.details
        if details and rows.marked:
            shown = details.confirmation, *(sharer.confirmation for sharer in self.panes.sharers)
            self.seen |= {one.memory.id: one for one in shown if one.memory.id in rows.marked}
        if rows.row:
            self.panes.show_row(rows.row, rows.neighbours(), while_typing=while_typing)
        else:
            text = self._listed[1] if self._listed else ""
            has_store = self.workspace.layout.has_store
            self.panes.show_nothing(empty_states.advice(self.store, self.view, text, has_store))
        marked = f"{len(rows.marked):,} marked · " if rows.marked else ""
        total = len(self._views[self.view])
        count = f"{rows.arrangement.position(rows.cursor):,} of {total:,}"
        self.query_one(StatusBar).set_position(
            marked + count if total and self.store.complete else ""
        )

    @on(Input.Changed)
    def _filter_changed(self) -> None:
        self.filter.set_class(bool(self.filter.value), "-in-use")
        self.reload()

    def action_filter(self) -> None:
        self.set_focus(self.filter)

    async def action_enter(self) -> None:
        if self.focused is self.filter:
            await caught_up(self.filter)
            await self.jobs.attempt(self.apply_filter())
        self.set_focus(
            self.panes.code if self.focused is self.rows and self.rows.row else self.rows
        )

    async def action_back(self) -> None:
        await caught_up(self.focused)
        if self.has_class("-zoomed"):
            self.action_zoom()
        elif self.focused in (self.panes.about, self.panes.code):
            pass
        elif self.rows.marked and self.focused is not self.filter:
            self.set_marks(set())
        else:
            self.filter.clear()
            self.reload()
        self.set_focus(self.rows)

    def action_view(self, name: str) -> None:
        self.view, self._view_is_settled = name, True
        self._fill(keep_cursor=False)

    def action_step_view(self, step: int) -> None:
        names = list(self.tabs.counts)
        self.action_view(names[(names.index(self.view) + step) % len(names)])

    def action_step(self, step: int) -> None:
        self.rows.action_move(step)

    async def action_mark(self) -> None:
        if (row := self.rows.row) and row.memory:
            self.show_selected()
            await self.panes.details_on_show()
            self.set_marks(self.rows.marked ^ {row.key})
        self.rows.action_move(1)

    def action_mark_all(self) -> None:
        self._toggle_marks(self._views[self.view])

    def action_mark_sharers(self) -> None:
        if row := self.rows.row:
            self._toggle_marks(self.rows.arrangement.group_of(row))

    def _toggle_marks(self, rows: list[MemoryRow]) -> None:
        every, marked = {row.key for row in rows if row.memory}, self.rows.marked
        self.set_marks(marked - every if every <= marked else marked | every)

    def set_marks(self, keys: set[str]) -> None:
        self.rows.marked = keys
        self.seen = {key: shown for key, shown in self.seen.items() if key in keys}
        self.rows.redraw()
        self.show_selected()
        self.refresh_bindings()

    def action_sort(self) -> None:
        self._order = ORDERS[(ORDERS.index(self._order) + 1) % len(ORDERS)]
        self._fill()
        self.say("Newest first" if self._order == "newest" else f"Sorted by {self._order}")

    def action_group(self) -> None:
        self.rows.grouped = not self.rows.grouped
        self._fill()

    def action_scroll_code(self, pages: float) -> None:
        self.panes.code.scroll_pages(pages)

    def action_zoom(self) -> None:
        self.toggle_class("-zoomed")
