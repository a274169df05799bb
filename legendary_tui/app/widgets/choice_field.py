"""A form field that offers a few words side by side, of which one is chosen."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.message import Message

from legendary_tui.app.rendering.text import clickable
from legendary_tui.app.widgets.bars import Bar


class ChoiceField(Bar, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,l,space", "step(1)", show=False, priority=True),
        Binding("left,h", "step(-1)", show=False, priority=True),
    ]

    class Changed(Message):
        """Another word has been chosen."""

    def __init__(self, options: Sequence[str], value: str, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._options, self.value = options, value

    def draw(self, width: int) -> Text:
        words = []
        for at, option in enumerate(self._options):
            mark, style = ("●", "chosen") if option == self.value else ("○", "muted")
            words.append(clickable(Text(f" {mark} {option} ", style), f"choose({at})"))
        return Text(" ").join(words)

    def action_choose(self, index: int) -> None:
        self.value = self._options[index % len(self._options)]
        self.refresh()
        self.post_message(self.Changed())

    def action_step(self, step: int) -> None:
        self.action_choose(self._options.index(self.value) + step)
