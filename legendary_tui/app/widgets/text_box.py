"""A text field of several lines that keeps control codes off the terminal."""

from __future__ import annotations

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widgets import TextArea

from legendary_engine.base.sanitize import visible

_MAX_CHARS = 100_000
_MAX_LINES = 2_000
_MAX_LINE_CHARS = 10_000


def is_editable(text: str) -> bool:
    """Whether a `TextBox` can hold it and still keep up with typing."""
    if len(text) > _MAX_CHARS:
        return False
    lines = text.splitlines()
    return len(lines) <= _MAX_LINES and max(map(len, lines), default=0) <= _MAX_LINE_CHARS


class TextBox(TextArea):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+underscore,ctrl+slash", "undo", show=False)  # ctrl+z suspends
    ]

    class Overfull(Message):
        """A paste was too large to edit, and was left out."""

        def __init__(self, text: str) -> None:
            super().__init__()
            self.text = text

    def __init__(
        self,
        text: str = "",
        placeholder: str = "",
        *,
        numbered: bool = False,
        id: str | None = None,
    ) -> None:
        self._marks: dict[int, str] = {}
        super().__init__(
            visible(text),
            placeholder=placeholder,
            show_line_numbers=numbered,
            highlight_cursor_line=False,  # it would hide the line's mark
            compact=True,
            id=id,
        )
        self.cursor_blink = False

    @property
    def current_line(self) -> str:
        return self.document.get_line(self.cursor_location[0])

    def replace_current_line(self, text: str) -> None:
        row = self.cursor_location[0]
        self.replace(visible(text), (row, 0), (row, len(self.current_line)))
        self.move_cursor((row, len(self.current_line)))

    def mark_lines(self, styles: dict[int, str]) -> None:
        """Gives lines the named styles, by line number from 1."""
        self._marks = styles
        self.notify_style_update()
        self.refresh()

    def get_line(self, line_index: int) -> Text:
        text = super().get_line(line_index)
        if style := self._marks.get(line_index + 1):
            text.stylize(self.app.console.get_style(style))
        return text

    def on_key(self, event: events.Key) -> None:
        if event.key == "backspace":  # as a binding, it would act after the letters typed next
            event.stop()
            self.action_delete_left()

    async def _on_paste(self, event: events.Paste) -> None:
        event.prevent_default().stop()
        if not is_editable(self.text + event.text):
            self.post_message(self.Overfull(event.text))
        elif not self.read_only:
            self.move_cursor(self.replace(visible(event.text), *self.selection).end_location)
