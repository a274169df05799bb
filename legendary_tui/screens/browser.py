"""Looking through memories: the views, the filter, the cursor and the marks."""

from __future__ import annotations

from functools import partial
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal
from textual.widgets import Input

from legendary_engine.model.results import Confirmation
from legendary_tui.output import counted
from legendary_tui.screens.base import WorkbenchScreen, caught_up, key
from legendary_tui.widgets.bars import StatusBar
from legendary_tui.widgets.detail import Detail
from legendary_tui.widgets.fields import Field
from legendary_tui.widgets.line_list import LineList
from legendary_tui.widgets.memory_rows import MemoryList, ViewTabs
from legendary_tui.workbench import empty_states, query
from legendary_tui.workbench.inventory import ALWAYS_SHOWN, VIEWS, Inventory, Row
from legendary_tui.workbench.moves import Moves


class Browser(WorkbenchScreen):
    AUTO_FOCUS = "#memories"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("slash", "filter", "filter", "Filter by words, type:, tag: or file:"),
        key("right_square_bracket", "step_view(1)", "next view", "Go to the next view"),
        key("left_square_bracket", "step_view(-1)", "", "Go to the previous view"),
        key("space", "mark", "mark", "Mark this row, for r, d, p or #"),
        key("asterisk", "mark_all", "", "Mark every row of this view"),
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
        self.tabs, self.rows, self.detail = ViewTabs(), MemoryList(), Detail()
        self.filter = Field(placeholder="/ filter", id="filter")
        self.view = "stale"
        self.seen: dict[str, Confirmation] = {}
        """For marked rows, the code that was last on show."""
        self._order = query.ORDERS[0]
        self._views = Inventory().views
        self._listed: tuple[Inventory, str] | None = None
        self._moves = Moves(self.workbench, self.rows.moved, self._moves_found)
        self._view_is_settled = False

    @property
    def inventory(self) -> Inventory:
        return self.workbench.live.inventory

    def compose_body(self) -> ComposeResult:
        yield Horizontal(self.tabs, self.filter, id="views")
        yield Container(self.rows, self.detail, id="panes")

    def on_mount(self) -> None:
        self.set_focus(self.rows)

    def on_resize(self, event: events.Resize) -> None:
        self.call_later(self._fill)

    def reload(self) -> None:
        if self._listed == (self.inventory, self.filter.value.strip()):
            self.show_selected()
        elif self.filter.value.strip():
            self.workbench.spawn(self.apply_filter, "filter")
        else:
            self._take(self.inventory, "", self.inventory.views)
        self._moves.keep_up()

    async def apply_filter(self) -> None:
        inventory, text = wanted = self.inventory, self.filter.value.strip()
        if wanted != self._listed:
            job = partial(query.matching, self.workspace, inventory, text)
            views = await self.workbench.call(job, "filter")
            if wanted == (self.inventory, self.filter.value.strip()):
                self._take(inventory, text, views)

    def _take(self, inventory: Inventory, text: str, views: dict[str, list[Row]]) -> None:
        is_new_query = self._listed is not None and self._listed[1] != text
        self._listed, self._views = (inventory, text), views
        before, selected = self.view, self.rows.row
        is_untouched = not self._view_is_settled and not self.workbench.has_had_a_key
        if not self.workbench.has_had_a_key or not (self._view_is_settled or self.rows.items):
            opening = (*VIEWS[:3], "all", "broken")
            self.view = next((name for name in opening if views[name]), "stale")
        elif is_new_query and text and not views[self.view] and views["all"]:
            self.view = "all"
        elif fallen := self._fallen_into_doubt(views):
            self.view = fallen.state
        self._view_is_settled |= inventory.complete
        self.rows.marked &= inventory.rows.keys()
        is_narrowing = is_new_query and bool(text)
        keep_cursor = before == self.view and not (is_untouched or is_narrowing)
        self._fill(keep_cursor, in_passing=is_new_query and self.focused is self.filter)
        if before == "fresh" != self.view and selected:
            self.rows.select(selected.key)

    def _fallen_into_doubt(self, views: dict[str, list[Row]]) -> Row | None:
        """The fresh memory under the cursor, if its code has just changed: it stays on show."""
        if self.view != "fresh" or self.rows.marked or not self.rows.row:
            return None
        doubted = (*views["stale"], *views["orphaned"])
        return next((row for row in doubted if row.key == self.rows.row.key), None)

    def _fill(self, keep_cursor: bool = True, *, in_passing: bool = False) -> None:
        rows, everything = self.rows, self.inventory.views
        offered = (name for name in VIEWS if name in (*ALWAYS_SHOWN, self.view) or everything[name])
        self.tabs.counts = {name: len(self._views[name]) for name in offered}
        self.tabs.current, self.tabs.exact = self.view, self.inventory.complete
        self.tabs.refresh()
        rows.lines_each = 1 if rows.grouped or self.has_class("-narrow") else 2
        items = query.arranged(self._views[self.view], self._order, rows.grouped)
        rows.set_items(items, keep_cursor=keep_cursor, keep_looks=in_passing)
        self.set_class(not items, "-nothing")
        self.show_selected(in_passing=in_passing)

    def _moves_found(self) -> None:
        self.rows.redraw()
        self.refresh_bindings()

    @on(LineList.Moved)
    def _cursor_moved(self) -> None:
        self.show_selected()

    def show_selected(self, *, in_passing: bool = False) -> None:
        rows = self.rows
        case = None if self.detail.hides_an_anchor else self.detail.case
        if case and case.memory.id in rows.marked:
            self.seen[case.memory.id] = case.confirmation
        if rows.row:
            self.detail.show_row(rows.row, rows.neighbours(), in_passing=in_passing)
        else:
            text = self._listed[1] if self._listed else ""
            has_store = self.workspace.layout.has_store
            self.detail.show_nothing(
                empty_states.advice(self.inventory, self.view, text, has_store)
            )
        marked = f"{len(rows.marked):,} marked · " if rows.marked else ""
        total = len(self._views[self.view])
        count = f"{rows.cursor + 1:,} of {total:,}" if not rows.grouped else counted(total, "row")
        self.query_one(StatusBar).set_position(
            marked + count if total and self.inventory.complete else ""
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
            await self.workbench.attempt(self.apply_filter())
        self.set_focus(
            self.detail.code if self.focused is self.rows and self.rows.row else self.rows
        )

    async def action_back(self) -> None:
        await caught_up(self.focused)
        if self.has_class("-zoomed"):
            self.action_zoom()
        elif self.focused in (self.detail.about, self.detail.code):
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
            await self.detail.case_on_show()
            self.set_marks(self.rows.marked ^ {row.key})
        self.rows.action_move(1)

    def action_mark_all(self) -> None:
        every = {row.key for row in self._views[self.view] if row.memory}
        marked = self.rows.marked
        self.set_marks(marked - every if every <= marked else marked | every)

    def set_marks(self, keys: set[str]) -> None:
        self.rows.marked = keys
        self.seen = {key: shown for key, shown in self.seen.items() if key in keys}
        self.rows.redraw()
        self.show_selected()
        self.refresh_bindings()

    def action_sort(self) -> None:
        self._order = query.ORDERS[(query.ORDERS.index(self._order) + 1) % len(query.ORDERS)]
        self._fill()
        self.workbench.say(
            "Newest first" if self._order == "newest" else f"Sorted by {self._order}"
        )

    def action_group(self) -> None:
        self.rows.grouped = not self.rows.grouped
        self._fill()

    def action_scroll_code(self, pages: float) -> None:
        self.detail.code.scroll_pages(pages)

    def action_zoom(self) -> None:
        self.toggle_class("-zoomed")
