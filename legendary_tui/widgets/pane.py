"""A scrolling box that is quick to paint."""

from __future__ import annotations

from rich.segment import Segment
from textual.geometry import Region
from textual.scroll_view import ScrollView
from textual.strip import Strip

Line = list[Segment]

NO_LINE: Line = []

_KEPT = 400


class Pane(ScrollView):
    """Subclasses give `line_at`.

    Textual works out the border of every line at every paint, which is most of a frame's cost.
    Here it draws the top, the bottom and one empty line, whose ends go around all the others.
    """

    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._surround: object = None
        self._framed: dict[int, tuple[Line, Strip]] = {}

    def line_at(self, index: int, width: int) -> Line:
        """The very same list for as long as the line is unchanged, so that it is framed once."""
        raise NotImplementedError

    def render_line(self, y: int) -> Strip:
        return Strip.blank(self.size.width, self.rich_style)

    def render_lines(self, crop: Region) -> list[Strip]:
        (width, height), gutter = self.region.size, self.styles.gutter
        if height <= gutter.height or width <= gutter.width:
            return super().render_lines(crop)
        *top, empty = super().render_lines(Region(0, 0, width, gutter.top + 1))
        bottom = super().render_lines(Region(0, height - gutter.bottom, width, gutter.bottom))
        lines = [*top, *self._inside(empty, height - gutter.height), *bottom][crop.y : crop.bottom]
        return lines if crop.width == width else [line.crop(crop.x, crop.right) for line in lines]

    def _inside(self, empty: Strip, count: int) -> list[Strip]:
        start, room = self.styles.gutter.left, self.scrollable_content_region.width
        left, right = empty.crop(0, start), empty.crop(start + room)
        ground, background = self.rich_style, self.background_colors[1]
        filters = self.get_line_filters()
        if self._surround != (empty, room) or len(self._framed) > _KEPT:
            self._surround, self._framed = (empty, room), {}

        def framed(line: Line) -> Strip:
            if id(line) not in self._framed:
                shown = list(Segment.apply_style(line, ground))
                shown = Segment.adjust_line_length(shown, room, ground)
                for line_filter in filters:
                    shown = line_filter.apply(shown, background)
                # The line is kept too, or its id could be given to another.
                self._framed[id(line)] = line, Strip([*left, *shown, *right], empty.cell_length)
            return self._framed[id(line)][1]

        first = self.scroll_offset.y
        return [framed(self.line_at(index, room)) for index in range(first, first + count)]
