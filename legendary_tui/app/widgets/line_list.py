"""A list that draws only the rows in view, so that its length costs nothing."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from itertools import chain
from typing import Any, ClassVar, Generic, TypeVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from legendary_tui.app.widgets.drawing import as_line
from legendary_tui.app.widgets.scroll_pane import ScrollPane

Item = TypeVar("Item")


class LineList(ScrollPane, Generic[Item], can_focus=True):
    """Lists items, which `draw` turns into lines. In a refill, the cursor follows their `key`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", show=False, priority=True),
        Binding("up,k", "move(-1)", show=False, priority=True),
        Binding("pagedown", "move_page(1)", show=False, priority=True),
        Binding("pageup", "move_page(-1)", show=False, priority=True),
        Binding("home,g", "move_to_end(-1)", show=False, priority=True),
        Binding("end,G", "move_to_end(1)", show=False, priority=True),
    ]

    class Moved(Message):
        """The cursor is on another item, or its item was replaced."""

        def __init__(self, control: LineList[Any]) -> None:
            super().__init__()
            self._control = control

        @property
        def control(self) -> LineList[Any]:
            return self._control

    class Chosen(Message):
        """An item was double-clicked."""

    def __init__(
        self,
        draw: Callable[[Item, int], Sequence[Text]],
        key: Callable[[Item], Hashable] = lambda item: item,
        *,
        lines_each: int = 1,
        is_heading: Callable[[Item], bool] = lambda item: False,
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        super().__init__(id=id, classes=classes)
        self._draw, self._key, self._is_heading = draw, key, is_heading
        self._drawn: dict[tuple[int, int, str], tuple[Item, list[Strip]]] = {}
        self.lines_each = lines_each
        self.items: Sequence[Item] = ()
        self.cursor = 0

    @property
    def selected(self) -> Item | None:
        return self.items[self.cursor] if self.items else None

    def set_items(
        self, items: Sequence[Item], *, keep_cursor: bool = True, keep_looks: bool = False
    ) -> None:
        """Replaces the items. If the selected one has left, selects the next that is still there.

        With `keep_looks`, an item that has been drawn before is not drawn again.
        """
        old, cursor = self.items, 0
        if keep_cursor and old and old[self.cursor] in items:
            cursor = items.index(old[self.cursor])
        elif keep_cursor and old and items:
            places = {self._key(item): at for at, item in enumerate(items)}
            nearest = chain(range(self.cursor, len(old)), range(self.cursor - 1, -1, -1))
            keys = (self._key(old[at]) for at in nearest if not self._is_heading(old[at]))
            cursor = next((places[key] for key in keys if key in places), 0)
        was_in_view = not keep_cursor or self._cursor_is_in_view
        self.items = items
        self.virtual_size = Size(0, len(items) * self.lines_each)
        if not keep_looks:
            self._drawn.clear()
        self.refresh()
        self.move_to(cursor, reveal=was_in_view)
        if was_in_view and cursor:  # how far it can scroll is known only after the next layout
            self.call_after_refresh(self._reveal)

    def select(self, key: Hashable) -> bool:
        found = next((at for at, item in enumerate(self.items) if self._key(item) == key), None)
        if found is not None:
            self.move_to(found)
        return found is not None

    def move_to(self, index: int, direction: int = 1, *, reveal: bool = True) -> None:
        index = max(0, min(index, len(self.items) - 1))
        while self.items and self._is_heading(self.items[index]):
            direction = direction if index else 1
            index += direction
        left, self.cursor = self.cursor, index
        if reveal:
            self._reveal()
        for changed in (left, index):
            self.refresh_lines(changed * self.lines_each, self.lines_each)
        self.post_message(self.Moved(self))

    def redraw(self) -> None:
        """Draws the same items again, since `draw` would now give something else."""
        self._drawn.clear()
        self.refresh()

    def action_move(self, steps: int) -> None:
        self.move_to(self.cursor + steps, 1 if steps > 0 else -1)

    def action_move_page(self, direction: int) -> None:
        self.action_move(direction * max(1, self.size.height // self.lines_each - 1))

    def action_move_to_end(self, direction: int) -> None:
        self.action_move(direction * len(self.items))

    def on_click(self, event: events.Click) -> None:
        if offset := event.get_content_offset(self):
            index = (offset.y + self.scroll_offset.y) // self.lines_each
            if index < len(self.items):
                self.move_to(index)
                if event.chain == 2:
                    self.post_message(self.Chosen())

    def on_resize(self) -> None:
        self._reveal()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._drawn.clear()

    def line_at(self, index: int, width: int) -> Strip:
        index, part = divmod(index, self.lines_each)
        if index >= len(self.items):
            return Strip.blank(width, self.ground)
        in_use = self.has_focus or not self.can_focus
        look = "none" if index != self.cursor else "cursor" if in_use else "cursor.idle"
        item = self.items[index]
        if (key := (id(item), width, look)) not in self._drawn:
            if len(self._drawn) > 500:
                self._drawn.clear()
            console = self.app.console
            style = self.ground + console.get_style(look)
            lines = [*self._draw(item, width - 2), *[Text()] * self.lines_each]
            edge = ("▌" if index == self.cursor else " ", "accent" if in_use else "faint")
            edged = (Text.assemble(edge, text) for text in lines[: self.lines_each])
            self._drawn[key] = item, [as_line(console, text, width, style) for text in edged]
        return self._drawn[key][1][part]

    @property
    def _cursor_is_in_view(self) -> bool:
        return 0 <= self.cursor * self.lines_each - self.scroll_offset.y <= self.size.height

    def _reveal(self) -> None:
        """Scrolls the cursor into view, with a row to spare on either side."""
        each = self.lines_each
        spare = each if self.size.height >= 4 * each else 0
        region = Region(0, max(0, self.cursor * each - spare), 1, each + 2 * spare)
        self.scroll_to_region(region, animate=False, force=True, immediate=True, x_axis=False)
