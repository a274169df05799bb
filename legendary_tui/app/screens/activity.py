"""The activity screen: what agents were told, what that cost, and which failures recur."""

from __future__ import annotations

from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from legendary_engine.model.activity import CAVEAT, Observations, RecurringFailure
from legendary_tui.app.rendering import activity_rows
from legendary_tui.app.rendering.activity_rows import ACTIVITY_LISTS, ActivityItem
from legendary_tui.app.rendering.day_chart import DayChart
from legendary_tui.app.rendering.text import with_keys
from legendary_tui.app.screens.inbox import InboxScreen
from legendary_tui.app.screens.memory_browser import MemoryBrowser
from legendary_tui.app.screens.screen_frame import WorkbenchScreen
from legendary_tui.app.widgets.activity_tabs import ActivityTabs
from legendary_tui.app.widgets.bars import key
from legendary_tui.app.widgets.drawing import set_titles
from legendary_tui.app.widgets.line_list import LineList
from legendary_tui.app.widgets.text_pane import TextPane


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
        self._charts = TextPane(id="deliveries"), TextPane(id="tokens")
        self._tabs, self._footnote = ActivityTabs(), TextPane(id="footnote")
        self._rows: LineList[ActivityItem] = LineList(
            self._draw, activity_rows.key_of, id="observed"
        )
        self._seen: Observations | None = None
        self._seen_at: object = None
        for pane in (*self._charts, self._footnote):
            pane.can_focus = False

    def compose_body(self) -> ComposeResult:
        yield Horizontal(*self._charts, id="charts")
        yield self._tabs
        yield self._rows
        yield self._footnote

    def label_for(self, binding: Binding) -> str:
        item = self._rows.selected
        can_open = item is not None and bool(activity_rows.subject_of(item))
        if binding.action == "new_draft" and (can_open or not isinstance(item, RecurringFailure)):
            return ""
        return "" if binding.action == "open" and not can_open else binding.description

    def reload(self) -> None:
        self.jobs.spawn(self._load, "activity")

    async def _load(self) -> None:
        live = self.live
        if (now := (live.history_changes, live.drafts, live.store.versions)) == self._seen_at:
            return
        seen = await self.jobs.call(self.workspace.activity.observe, "activity")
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
            view = ACTIVITY_LISTS[self._tabs.current]
            self._tabs.counts = [len(each.items(seen)) for each in ACTIVITY_LISTS]
            self._rows.set_items(view.items(seen), keep_cursor=keep_cursor)
            set_titles(self._rows, view.heading, CAVEAT)
        self._tabs.refresh()

    def _draw(self, item: ActivityItem, width: int) -> list[Text]:
        return [activity_rows.draw_row(item, self._seen.titles if self._seen else {}, width)]

    @on(LineList.Moved)
    def _show_footnote(self) -> None:
        item, view = self._rows.selected, ACTIVITY_LISTS[self._tabs.current]
        self._footnote.show(activity_rows.footnote(item) if item else with_keys(view.if_empty))
        self.refresh_bindings()

    def action_view(self, at: int) -> None:
        self._tabs.current = at % len(ACTIVITY_LISTS)
        self._fill(keep_cursor=False)

    def action_step_view(self, step: int) -> None:
        self.action_view(self._tabs.current + step)

    @on(LineList.Chosen)
    async def action_open(self) -> None:
        await self.jobs.attempt(self._load())
        item = self._rows.selected
        subject = activity_rows.subject_of(item) if item else ""
        if row := self.live.store.rows.get(subject):
            await self.action_page("memories")
            if isinstance(browser := self.app.screen, MemoryBrowser):
                browser.filter.clear()
                await self.jobs.attempt(browser.apply_filter())
                browser.action_view(row.state)
                browser.rows.select(subject)
        elif self._seen and subject in self._seen.titles:
            await self._open_draft(subject)
        else:
            self.say(f"{subject} is gone." if subject else "There is nothing to open.")

    async def action_new_draft(self) -> None:
        await self.jobs.attempt(self._load())
        if not isinstance(failure := self._rows.selected, RecurringFailure):
            self.say("A draft starts from a row of the last list, recurring failures.")
        elif draft := await self.change(partial(self.workspace.inbox.start, failure)):
            await self._open_draft(draft.id)

    async def _open_draft(self, draft_id: str) -> None:
        await self.action_page("inbox")
        if isinstance(inbox := self.app.screen, InboxScreen):
            await inbox.select(draft_id)
