"""The screen that compares look-alike memories, to keep one, merge them or keep both."""

from __future__ import annotations

from functools import partial
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from legendary_engine.model.memory import Memory
from legendary_engine.model.results import Pair
from legendary_tui.app.rendering.memory_text import describe
from legendary_tui.app.rendering.text import line, spread, symbol, with_keys
from legendary_tui.app.screens.dialogs import ConfirmDialog
from legendary_tui.app.screens.screen_frame import WorkbenchScreen
from legendary_tui.app.widgets.bars import key
from legendary_tui.app.widgets.drawing import set_titles
from legendary_tui.app.widgets.line_list import LineList
from legendary_tui.app.widgets.text_pane import TextPane
from legendary_tui.wording import counted, quoted


class DuplicatesScreen(WorkbenchScreen):
    AUTO_FOCUS = "#pairs"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "keep", "keep one", "Keep the chosen one, and deprecate the other"),
        key("m", "merge", "merge", "Merge the other into the chosen one, after a preview"),
        key("x", "distinct", "distinct", "Mark them as distinct, and keep both"),
        key("h,left", "choose(0)", "older", "Choose the older"),
        key("l,right", "choose(1)", "newer", "Choose the newer"),
        key("escape,D", "page('memories')", "back", "Go back to the memories"),
    ]
    FOOTER_ORDER = ("keep", "merge", "distinct", "choose(0)", "choose(1)", "undo")

    def __init__(self) -> None:
        super().__init__()
        self._pairs: LineList[Pair] = LineList(_draw, _ids, id="pairs")
        self._sides = TextPane(id="first"), TextPane(id="second")
        self._chosen = 1
        self._shown: tuple[str, str] | None = None
        self._found_in: dict[str, str] | None = None
        """The versions of the memories among which the pairs were found."""

    def compose_body(self) -> ComposeResult:
        yield self._pairs
        yield Horizontal(*self._sides, id="sides")

    def label_for(self, binding: Binding) -> str:
        needs_a_pair = binding.action in self.FOOTER_ORDER[:-1]
        is_idle = (needs_a_pair and not self._shown) or binding.action == f"choose({self._chosen})"
        return "" if is_idle else binding.description

    def reload(self) -> None:
        self._show_pair()
        self.jobs.spawn(self._find_pairs, "pairs")

    async def _find_pairs(self) -> None:
        if (versions := self.live.store.versions) != self._found_in:
            pairs = await self.jobs.call(self.workspace.duplicates.pairs, "pairs")
            if self.is_running:
                self._found_in = versions
                self._pairs.set_items(pairs)
                self._show_pair()

    @on(LineList.Moved)
    def _show_pair(self) -> None:
        pair = self._pairs.selected
        shown = _ids(pair) if pair else None
        is_same, self._shown = shown == self._shown, shown
        self._chosen = self._chosen if is_same else 1
        self.set_class(pair is None, "-nothing")
        self.refresh_bindings()
        if pair is None:
            title = "Comparing memories…" if self._found_in is None else "No memories look alike"
            advice = "Near-copies turn up here, and episodes that answer one failure differently."
            self._sides[0].show(Text(title, "bold"), Text(), with_keys(advice), title="")
            return
        set_titles(
            self._pairs, f"Look-alikes: {counted(len(self._pairs.items), 'pair')}", pair.detail
        )
        for at, (side, memory) in enumerate(
            zip(self._sides, (pair.older, pair.newer), strict=True)
        ):
            fate = "✓ kept" if at == self._chosen else "to be deprecated"
            side.show(*self._described(memory), keep_scroll=is_same)
            side.set_class(at == self._chosen, "-chosen")
            set_titles(side, f"{('Older', 'Newer')[at]}: {fate}", memory.id)

    def _described(self, memory: Memory) -> list[RenderableType]:
        row = self.live.store.rows.get(memory.id)
        state = Text.assemble(symbol(row.state), " ") if row else ""
        anchors = [("anchor", line(anchor.label)) for anchor in memory.anchors]
        return [Text.assemble(state, line(memory.title, "bold")), *describe(memory, *anchors)]

    def _kept_and_other(self) -> tuple[Memory, Memory] | None:
        self._show_pair()
        if pair := self._pairs.selected:
            return (pair.newer, pair.older) if self._chosen else (pair.older, pair.newer)
        self.say("No pair is selected.")
        return None

    async def _settle(self, job: partial[Memory], done: str) -> None:
        await self.change(job, done)
        await self.jobs.attempt(self._find_pairs())

    def action_choose(self, side: int) -> None:
        self._show_pair()
        self._chosen = side
        self._show_pair()

    async def action_keep(self) -> None:
        if pair := self._kept_and_other():
            job = partial(self.workspace.duplicates.keep_one, pair[0].id, pair[1].id)
            await self._settle(job, f"Kept {quoted(pair[0].title)}")

    async def action_distinct(self) -> None:
        if pair := self._kept_and_other():
            job = partial(self.workspace.duplicates.mark_distinct, pair[0].id, pair[1].id)
            await self._settle(job, "Marked as distinct")

    async def action_merge(self) -> None:
        if not (pair := self._kept_and_other()):
            return
        ids = pair[1].id, pair[0].id

        async def merge(agreed: bool | None) -> None:
            if agreed:
                await self._settle(
                    partial(self.workspace.duplicates.merge, *ids), f"Merged into {ids[1]}"
                )

        previewing = self.jobs.call(partial(self.workspace.duplicates.preview_merge, *ids), "pairs")
        if merged := await self.jobs.attempt(previewing):
            preview = Group(*self._described(merged))
            await self.app.push_screen(
                ConfirmDialog("Merge {} into {}".format(*ids), preview, "merge"), merge
            )


def _ids(pair: Pair) -> tuple[str, str]:
    return pair.older.id, pair.newer.id


def _draw(pair: Pair, width: int) -> list[Text]:
    return [spread(line(pair.newer.title), Text(pair.kind, "muted"), width)]
