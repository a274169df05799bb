"""A pane of Rich renderables that lays out only as much as has been scrolled to."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.segment import Segment
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Size
from textual.strip import Strip

from legendary_tui.app.rendering.text import prose
from legendary_tui.app.widgets.drawing import set_titles
from legendary_tui.app.widgets.scroll_pane import ScrollPane

_LINES_AHEAD = 20


class TextPane(ScrollPane, can_focus=True):
    """Shows renderables, which may use the theme's styles and read its height as `max_height`."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "scroll_down", show=False),
        Binding("k", "scroll_up", show=False),
    ]

    def __init__(
        self, *blocks: RenderableType, title: str = "", id: str | None = None, classes: str = ""
    ) -> None:
        super().__init__(id=id, classes=classes)
        self.auto_links = False
        self.more_hint = ""
        """Shown on the border while there are lines below those in view."""
        self.lines_seen = 0
        """How many lines from the top have been in view so far."""
        self._blocks = blocks
        self._lines: list[list[Segment]] = []
        self._unread: Iterator[list[Segment]] = iter(())
        self._laid_out_for: tuple[Size, str] | None = None
        set_titles(self, title)

    @property
    def text(self) -> str:
        """The plain text, as far as it has been laid out."""
        return "\n".join("".join(part.text for part in line).rstrip() for line in self._lines)

    def show(
        self, *blocks: RenderableType, title: str | None = None, keep_scroll: bool = False
    ) -> None:
        """Replaces what is shown. Strings are plain text, never markup."""
        self._blocks = blocks
        if title is not None:
            set_titles(self, title)
        if not keep_scroll:
            self.scroll_to(y=0, animate=False, immediate=True, force=True)
        self._lay_out()

    @property
    def is_at_end(self) -> bool:
        return self.scroll_offset.y + self.size.height >= len(self._lines)

    def scroll_pages(self, pages: float) -> None:
        self.scroll_relative(y=round(pages * self.size.height), animate=False, immediate=True)

    def on_resize(self) -> None:
        self.lay_out_if_outdated()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self.call_later(self.lay_out_if_outdated)

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._read_ahead()

    def line_at(self, index: int, width: int) -> Strip:
        line = self._lines[index] if index < len(self._lines) else []
        styled = list(Segment.apply_style(line, self.ground))
        return Strip(Segment.adjust_line_length(styled, width, self.ground), width)

    def lay_out_if_outdated(self) -> None:
        if self._laid_out_for != (self.scrollable_content_region.size, self.app.theme):
            self._lay_out()

    def _lay_out(self) -> None:
        size, console = self.scrollable_content_region.size, self.app.console
        if size.width < 1:
            self._laid_out_for = None
            return
        self._laid_out_for = size, self.app.theme
        options = console.options.update(width=size.width, overflow="fold", no_wrap=False)
        options.max_height = size.height
        blocks = (prose(block) if isinstance(block, str) else block for block in self._blocks)
        self._unread = iter(Segment.split_lines(console.render(Group(*blocks), options)))
        self._lines, self.lines_seen = [], 0
        self._read_ahead()
        self.refresh()

    def _read_ahead(self) -> None:
        bottom = self.scroll_offset.y + self.size.height
        self.lines_seen, wanted = max(self.lines_seen, bottom), bottom + _LINES_AHEAD
        self._lines += islice(self._unread, max(0, wanted - len(self._lines)))
        # A new virtual size lays the whole screen out again, so short texts all get the same.
        fills_its_box = not (self.styles.height and self.styles.height.is_auto)
        least = self.scrollable_content_region.height * fills_its_box
        self.virtual_size = Size(0, max(len(self._lines), least))
        if self.more_hint:
            hint = None if self.is_at_end else Content.styled(self.more_hint, "$warning")
            self.border_subtitle = hint
