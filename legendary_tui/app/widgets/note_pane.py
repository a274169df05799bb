"""The pane with the selected memory's text, and that of the memories that share its diff."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.segment import Segment
from rich.text import Text
from textual.geometry import Size

from legendary_tui.app.rendering.text import line, spread
from legendary_tui.app.widgets.drawing import set_titles
from legendary_tui.app.widgets.text_pane import TextPane

if TYPE_CHECKING:
    from legendary_tui.app.rendering.memory_details import MemoryDetails, Sharer

_FRAME = Size(4, 2)
"""What the border, the padding and the scrollbar take."""
_USUAL_SHARE, _USUAL_LINES, _LARGEST_SHARE = 0.36, 14, 0.55
_WIDE_SHARE = 0.35
_CODE_HEAD, _CODE_EACH = 3, 3
"""Lines that are kept for the code: some in all, and some for each memory that is shown."""


class NotePane(TextPane):
    """For a memory in doubt, it takes the height that the notes need; the code gets the rest."""

    _height: int | None = None

    def show_notes(
        self, details: MemoryDetails, room: Size, *, keep_scroll: bool
    ) -> tuple[Sharer, ...]:
        """Shows a memory, in part of the `room` of both panes. Returns the sharers that fit."""
        from legendary_tui.app.rendering.highlighting import lit

        memory, terms = details.memory, details.terms
        is_narrow, is_wide = (self.screen.has_class(name) for name in ("-narrow", "-wide"))
        width = max(1, int(room.width * (_WIDE_SHARE if is_wide else 1)) - _FRAME.width)
        frame = _FRAME.height - is_narrow  # a narrow pane has no bottom border
        most = room.height if is_wide else int(room.height * _LARGEST_SHARE)
        blocks, shown = [*details.note], 0
        if cell_len(memory.title) > width - 2:  # the border cuts it short
            blocks.insert(0, lit(line(memory.title, "bold"), terms))
        if details.in_doubt:
            height = frame + self._lines_of(blocks, width, most)
            for sharer in details.sharers:
                more = [Text()] * (not is_narrow) + _shared_note(sharer, width, is_narrow)
                lines = self._lines_of(more, width, most)
                for_code = _CODE_HEAD + _CODE_EACH * (shown + 2)
                if height + lines > min(most, room.height - for_code * (not is_wide)):
                    break
                blocks, height, shown = blocks + more, height + lines, shown + 1
            least = 0 if is_narrow else min(_USUAL_LINES, int(room.height * _USUAL_SHARE))
            self.set_height(None if is_wide else min(most, max(least, height, frame + 1)))
        else:
            self.set_height(None)
        self.show(*blocks, Text(), *details.particulars, keep_scroll=keep_scroll)
        set_titles(self, memory.title, memory.id, terms)
        return details.sharers[:shown]

    def set_height(self, lines: int | None) -> None:
        """With None, the stylesheet decides."""
        if lines != self._height:  # a change lays the whole screen out again
            self._height = self.styles.height = self.styles.max_height = lines

    def _lines_of(self, blocks: list[RenderableType], width: int, limit: int) -> int:
        console = self.app.console
        options = console.options.update(width=width, overflow="fold", no_wrap=False)
        lines = Segment.split_lines(console.render(Group(*blocks), options))
        return len([*islice(lines, limit)])


def _shared_note(sharer: Sharer, width: int, is_narrow: bool) -> list[RenderableType]:
    from legendary_tui.app.rendering.highlighting import lit
    from legendary_tui.app.rendering.memory_text import SHARER_MARK, bearing_line

    checked = sharer.checked
    title = lit(line(checked.memory.title, "bold"), sharer.terms)
    blocks = [*sharer.note]
    if checked.bearing and not is_narrow:
        why = bearing_line(checked.bearing, checked.bearing_reason)
        blocks.append(spread(why, Text(), width - 2))
    return [Text.assemble((SHARER_MARK, "key"), " ", title), Padding(Group(*blocks), (0, 0, 0, 2))]
