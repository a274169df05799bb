"""A small bar chart with a bar for each day."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from legendary_tui.app.rendering.text import spread

_EIGHTHS = " ▁▂▃▄▅▆▇█"


class DayChart:
    """A renderable that fills its pane. Any day above zero has a visible bar."""

    def __init__(self, days: Sequence[date], values: Sequence[int], style: str) -> None:
        self._days, self._values, self._style = days, values, style

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        rows, top = max(options.max_height - 1, 1), max(*self._values, 1)
        count, width = len(self._values), options.max_width
        steps = [(at + 1) * width // count - at * width // count for at in range(count)]
        thickness = max(min(steps) - 1, 1)
        heights = [-(-value * rows * 8 // top) for value in self._values]
        for row in reversed(range(rows)):
            blocks = (_EIGHTHS[min(max(height - 8 * row, 0), 8)] for height in heights)
            bars = "".join(
                (block * thickness).ljust(step) for block, step in zip(blocks, steps, strict=True)
            )
            yield Text(bars, self._style, no_wrap=True, overflow="crop")
        first = Text(f"{self._days[0]:%b} {self._days[0].day}", "muted")
        yield spread(first, Text("today", "muted"), width - steps[-1] + thickness)
