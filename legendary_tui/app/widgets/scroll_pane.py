"""A scrolling box that draws only the lines in view."""

from __future__ import annotations

from rich.style import Style
from textual.scroll_view import ScrollView
from textual.strip import Strip


class ScrollPane(ScrollView):
    """The base of the lists and text panes. Subclasses give `line_at`."""

    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._ground: Style | None = None

    @property
    def ground(self) -> Style:
        """The style beneath every line. `rich_style` walks all the widget's ancestors each time."""
        self._ground = self._ground or self.rich_style
        return self._ground

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._ground = None

    def line_at(self, index: int, width: int) -> Strip:
        """Returns a line of exactly that width, drawn on `ground`."""
        raise NotImplementedError

    def render_line(self, y: int) -> Strip:
        return self.line_at(self.scroll_offset.y + y, self.scrollable_content_region.width)
