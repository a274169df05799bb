"""A scrolling box that draws only the lines in view."""

from __future__ import annotations

from rich.segment import Segment
from textual.scroll_view import ScrollView
from textual.strip import Strip

Line = list[Segment]


class ScrollPane(ScrollView):
    """The base of the lists and text panes. Subclasses give `line_at`."""

    ALLOW_SELECT = False

    def line_at(self, index: int, width: int) -> Line:
        raise NotImplementedError

    def render_line(self, y: int) -> Strip:
        width, style = self.scrollable_content_region.width, self.rich_style
        line = Segment.apply_style(self.line_at(self.scroll_offset.y + y, width), style)
        return Strip(line).adjust_cell_length(width, style)
