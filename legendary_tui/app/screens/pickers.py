"""Dialogs that find one thing among many as you type, and preview it."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import partial
from typing import ClassVar, Generic, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.widgets import Input

from legendary_engine.base.errors import Refused
from legendary_engine.model.anchor_syntax import parse_anchor
from legendary_engine.model.memory import Anchor, AnchorCheck, Memory
from legendary_tui.app.rendering.code_diff import NumberedCode
from legendary_tui.app.rendering.memory_text import describe
from legendary_tui.app.rendering.text import line, prose, tail
from legendary_tui.app.screens.dialogs import Dialog
from legendary_tui.app.state import row_filter
from legendary_tui.app.state.anchor_choices import AnchorChoices
from legendary_tui.app.widgets.bars import key
from legendary_tui.app.widgets.drawing import set_titles
from legendary_tui.app.widgets.line_list import LineList
from legendary_tui.app.widgets.state_access import caught_up, painted
from legendary_tui.app.widgets.text_field import TextField
from legendary_tui.app.widgets.text_pane import TextPane
from legendary_tui.wording import counted

Item = TypeVar("Item", bound=Hashable)
Answer = TypeVar("Answer")

_LISTED = 200
_READ_AT_ONCE = 40


class PickerDialog(Dialog[Answer], Generic[Item, Answer]):
    """Lists items as you type, and previews one. Only a previewed item can be chosen."""

    AUTO_FOCUS = "TextField"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "choose", "choose"),
        key("down,ctrl+n", "step(1)", "next"),
        key("up", "step(-1)"),
        key("pagedown", "scroll_preview(0.5)"),
        key("pageup", "scroll_preview(-0.5)"),
    ]

    def __init__(self, heading: str, placeholder: str) -> None:
        super().__init__(heading)
        self.field = TextField(placeholder=placeholder)
        self.list: LineList[Item] = LineList(self.draw)
        self.list.can_focus = False
        self._preview = TextPane()
        self._searched: str | None = None
        self._previewed: tuple[Item, Answer | None] | None = None

    def find(self, typed: str) -> Sequence[Item]:
        """Lists the items for what was typed. Runs on a thread."""
        raise NotImplementedError

    def examine(self, item: Item) -> tuple[str, list[RenderableType], Answer | None]:
        """Returns a title, a preview, and the answer if the item is chosen. Runs on a thread."""
        raise NotImplementedError

    def draw(self, item: Item, width: int) -> list[Text]:
        raise NotImplementedError

    def compose_body(self) -> ComposeResult:
        yield self.field
        yield Container(self.list, self._preview, id="found")

    def on_mount(self) -> None:
        self._typed()

    @on(Input.Changed)
    def _typed(self) -> None:
        self.jobs.spawn(self.search, "find")

    async def search(self, *, again: bool = False) -> None:
        typed = self.field.value
        if again or typed != self._searched:
            items = await self.jobs.call(partial(self.find, typed), "find")
            if self.is_running and typed == self.field.value and (again or typed != self._searched):
                has_moved = typed == self._searched and self.list.cursor > 0
                self._searched = typed
                self.list.set_items(items, keep_cursor=has_moved)

    @on(LineList.Moved)
    def _moved(self) -> None:
        self.jobs.spawn(self._show_preview, "preview")

    async def _show_preview(self) -> None:
        item = self.list.selected
        if item is None:
            self._previewed = None
            self._preview.show(Text("Nothing matches.", "muted"), title="")
        elif not self._previewed or self._previewed[0] != item:
            title, blocks, answer = await self.jobs.call(partial(self.examine, item), "preview")
            if self.is_running and item == self.list.selected:
                self._previewed = item, answer
                self._preview.show(*blocks, title=title)

    async def action_step(self, step: int) -> None:
        await caught_up(self.field)
        await self.jobs.attempt(self.search())
        self.list.action_move(step)

    def action_scroll_preview(self, pages: float) -> None:
        self._preview.scroll_pages(pages)

    @on(LineList.Chosen)
    async def action_choose(self) -> None:
        await caught_up(self.field)
        await self.jobs.attempt(self.search())
        await self.jobs.attempt(self._show_preview())
        item, answer = self._previewed or (None, None)
        if answer and item == self.list.selected and await painted(self._preview):
            self.answer(answer)


class AnchorPicker(PickerDialog[str, Anchor]):
    """Picks a file or a symbol, and answers with an anchor to the very code that it showed."""

    def __init__(self, heading: str, old: AnchorCheck | None) -> None:
        super().__init__(heading, "A file or a symbol, or file:10-20")
        self._near = old.anchor.file if old else ""
        self._symbol = (old.anchor.symbol or "") if old and old.verdict == "orphaned" else ""
        self._likely = [candidate.place.label for candidate in old.candidates] if old else []
        self._places: AnchorChoices | None = None

    def on_mount(self) -> None:
        self.jobs.spawn(self._read_symbols, "symbols")

    def _known_places(self) -> AnchorChoices:
        if self._places is None:
            self._places = AnchorChoices(self.workspace)
            self._places.read(self._places.unread(self._near)[:_READ_AT_ONCE])  # for type-ahead
        return self._places

    async def _read_symbols(self) -> None:
        call = self.jobs.call
        files = await call(lambda: self._known_places().unread(self._near), "find")
        for at in range(0, len(files), _READ_AT_ONCE):
            set_titles(self.list, "", f"reading {counted(len(files) - at, 'more file')}")
            await call(partial(self._known_places().read, files[at : at + _READ_AT_ONCE]), "find")
            if not self.is_running:
                return
            await self.search(again=True)
        set_titles(self.list, "", "")

    def find(self, typed: str) -> list[str]:
        places, typed = self._known_places(), typed.strip()
        first = []
        if not typed:
            near = (
                [*places.symbols_of(self._near), self._near] if self._near in places.files else []
            )
            first = [*self._likely, *places.namesakes(self._symbol, self._near), *near]
        elif typed.endswith("/") or "*" in typed or typed.rpartition(":")[2][:1].isdigit():
            first = [typed]
        return list(dict.fromkeys([*first, *places.find(typed, _LISTED)]))

    def examine(self, item: str) -> tuple[str, list[RenderableType], Anchor | None]:
        try:
            found = self.workspace.codebase.bind(parse_anchor(item))
        except Refused as refusal:
            return item, [prose(str(refusal), "warning")], None
        if not found.anchor.fingerprint:
            return (
                item,
                [Text("A folder or a glob is not checked for changes.", "muted")],
                found.anchor,
            )
        return item, [NumberedCode(found.text, found.anchor.file, found.first_line)], found.anchor

    def draw(self, item: str, width: int) -> list[Text]:
        file, separator, symbol = item.partition("::")
        name = line(symbol)
        path = tail(file, max(12, width - name.cell_len - 2))
        return [Text.assemble((path + separator, "muted" if symbol else ""), name)]


class MemoryPicker(PickerDialog[Memory, Memory]):
    """Picks one of the active memories that meet a filter, such as `type:episode`."""

    def __init__(self, heading: str, among: str = "") -> None:
        super().__init__(heading, "Words of its title, body or triggers")
        self._among = among

    def find(self, typed: str) -> list[Memory]:
        views = row_filter.matching(self.workspace, self.live.store, f"{self._among} {typed}")
        return [row.memory for row in views["all"][:_LISTED] if row.memory]

    def examine(self, item: Memory) -> tuple[str, list[RenderableType], Memory]:
        return item.title, describe(item), item

    def draw(self, item: Memory, width: int) -> list[Text]:
        return [line(item.title)]
