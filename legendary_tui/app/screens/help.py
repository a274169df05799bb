"""The help dialog: the current screen's keys, and what the symbols mean."""

from __future__ import annotations

from typing import ClassVar

from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from legendary_tui.app.rendering.text import facts, symbol
from legendary_tui.app.screens.dialogs import Dialog
from legendary_tui.app.widgets.bars import key
from legendary_tui.app.widgets.text_pane import TextPane

_EVERYWHERE = (
    ("j k ↓ ↑", "Move; g and G go to the ends"),
    ("tab", "Go to the next pane"),
    ("1-4", "Go to a screen"),
    (": ^p", "Open the command palette"),
)
_STATES = {
    "stale": "its code is still there, and has changed",
    "orphaned": "its code is no longer at that file and symbol",
    "fresh": "its code is unchanged, formatting and comments aside",
    "unverified": "it has no anchor that can be checked",
    "deprecated": "it is kept, and no longer delivered",
    "broken": "its file cannot be read, so it is withheld",
}
_BEARINGS = {
    "direct": "the change touches the lines that it is about, marked ▶",
    "elsewhere": "those lines are intact",
    "unknown": "that cannot be told",
}
_TWO_COLUMNS_FROM = 110


class HelpDialog(Dialog[None]):
    AUTO_FOCUS = "TextPane"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("escape,question_mark,q,f1", "cancel", "close"),
        key("j", "scroll(1)", "scroll"),
    ]

    def __init__(self, keys: list[tuple[str, Binding]]) -> None:
        super().__init__("Keys")
        self._keys = [*((name, binding.tooltip) for name, binding in keys), *_EVERYWHERE]

    def compose_body(self) -> ComposeResult:
        legend = [(symbol(s) + Text(f" {s}", s), Text(meaning)) for s, meaning in _STATES.items()]
        legend[1:1] = [(Text(f"  {b}", b), Text(meaning)) for b, meaning in _BEARINGS.items()]
        yield TextPane(_Columns(self._keys), Text(), facts(*legend))

    def action_scroll(self, lines: int) -> None:
        self.query_one(TextPane).scroll_relative(y=lines, animate=False)


class _Columns:
    """Lays the keys out in two columns, where there is room."""

    def __init__(self, keys: list[tuple[str, str]]) -> None:
        self._rows = [(Text(name, "key", justify="right"), Text(what)) for name, what in keys]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        half = (len(self._rows) + 1) // 2
        if options.max_width < _TWO_COLUMNS_FROM:
            yield facts(*self._rows)
            return
        grid = Table.grid(padding=(0, 3))
        grid.add_row(facts(*self._rows[:half]), facts(*self._rows[half:]))
        yield grid
