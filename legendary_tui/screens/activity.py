"""What agents were told, what that cost, and which failures keep coming back."""

from __future__ import annotations

from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from legendary_engine.model.activity import CAVEAT, Observations, RecurringFailure
from legendary_tui.screens.base import WorkbenchScreen, key
from legendary_tui.screens.browser import Browser
from legendary_tui.screens.inbox import InboxScreen
from legendary_tui.widgets import activity_rows
from legendary_tui.widgets.activity_rows import VIEWS, ActivityTabs, Item
from legendary_tui.widgets.charts import DayChart
from legendary_tui.widgets.document import Document
from legendary_tui.widgets.drawing import set_titles
from legendary_tui.widgets.line_list import LineList
from legendary_tui.workbench.text import with_keys


class ActivityScreen(WorkbenchScreen):
    AUTO_FOCUS = "#observed"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("right_square_bracket", "step_view(1)", "next list", "Go to the next list"),
        key("left_square_bracket", "step_view(-1)", "", "Go to the previous list"),
        key("enter", "open", "open", "Open the memory or the draft"),
        key("n", "new_draft", "new draft", "Start a draft for a recurring failure"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._charts = Document(id="deliveries"), Document(id="tokens")
        self._tabs, self._footnote = ActivityTabs(), Document(id="footnote")
        self._rows: LineList[Item] = LineList(self._draw, activity_rows.key_of, id="observed")
        self._seen: Observations | None = None
        self._seen_at: object = None
        for pane in (*self._charts, self._footnote):
            pane.can_focus = False

    def compose_body(self) -> ComposeResult:
        yield Horizontal(*self._charts, id="charts")
        yield self._tabs
        yield self._rows
        yield self._footnote

    def on_mount(self) -> None:
        self.set_focus(self._rows)

    def label_for(self, binding: Binding) -> str:
        item = self._rows.selected
        can_open = item is not None and bool(activity_rows.subject_of(item))
        if binding.action == "new_draft" and (can_open or not isinstance(item, RecurringFailure)):
            return ""
        return "" if binding.action == "open" and not can_open else binding.description

    def reload(self) -> None:
        self.workbench.spawn(self._load, "activity")

    async def _load(self) -> None:
        live = self.workbench.live
        if (now := (live.epoch, live.drafts, live.inventory.versions)) == self._seen_at:
            return
        seen = await self.workbench.call(
            partial(
                self.workspace.activity.observe,
            ),
            "activity",
        )
        if not self.is_running:
            return
        self._seen, self._seen_at = seen, now
        days = [day.date for day in seen.days]
        series = (
            ("Deliveries a day", [day.deliveries for day in seen.days], "accent"),
            ("Estimated tokens a day", [day.tokens for day in seen.days], "tag"),
        )
        for pane, (title, values, style) in zip(self._charts, series, strict=True):
            pane.show(DayChart(days, values, style))
            set_titles(pane, title, f"{sum(values):,} in all · at most {max(values):,}")
        # At the top of the feed, the cursor stays with whatever is newest.
        self._fill(keep_cursor=self._tabs.current > 0 or self._rows.cursor > 0)

    def _fill(self, *, keep_cursor: bool) -> None:
        if seen := self._seen:
            view = VIEWS[self._tabs.current]
            self._tabs.counts = [len(each.items(seen)) for each in VIEWS]
            self._rows.set_items(view.items(seen), keep_cursor=keep_cursor)
            set_titles(self._rows, view.heading, CAVEAT)
        self._tabs.refresh()

    def _draw(self, item: Item, width: int) -> list[Text]:
        return [activity_rows.draw_row(item, self._seen.titles if self._seen else {}, width)]

    @on(LineList.Moved)
    def _show_footnote(self) -> None:
        item, view = self._rows.selected, VIEWS[self._tabs.current]
        self._footnote.show(activity_rows.footnote(item) if item else with_keys(view.if_empty))
        self.refresh_bindings()

    def action_view(self, at: int) -> None:
        self._tabs.current = at % len(VIEWS)
        self._fill(keep_cursor=False)

    def action_step_view(self, step: int) -> None:
        self.action_view(self._tabs.current + step)

    @on(LineList.Chosen)
    async def action_open(self) -> None:
        await self.workbench.attempt(self._load())
        item = self._rows.selected
        subject = activity_rows.subject_of(item) if item else ""
        if row := self.workbench.live.inventory.rows.get(subject):
            await self.action_page("memories")
            if isinstance(browser := self.app.screen, Browser):
                browser.filter.clear()
                await self.workbench.attempt(browser.apply_filter())
                browser.action_view(row.state)
                browser.rows.select(subject)
        elif self._seen and subject in self._seen.titles:
            await self._open_draft(subject)
        else:
            self.workbench.say(f"{subject} is gone." if subject else "There is nothing to open.")

    async def action_new_draft(self) -> None:
        await self.workbench.attempt(self._load())
        if not isinstance(failure := self._rows.selected, RecurringFailure):
            self.workbench.say("A draft starts from a row of the last list, recurring failures.")
        elif draft := await self.change(partial(self.workspace.inbox.start, failure)):
            await self._open_draft(draft.id)

    async def _open_draft(self, draft_id: str) -> None:
        await self.action_page("inbox")
        if isinstance(inbox := self.app.screen, InboxScreen):
            await inbox.select(draft_id)
