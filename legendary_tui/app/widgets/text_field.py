"""One-line text fields that keep control codes off the terminal."""

from __future__ import annotations

from textual import events
from textual.widgets import Input

from legendary_engine.base.sanitize import one_line

MAX_FIELD_CHARS = 2_000


class TextField(Input):
    def __init__(self, value: str = "", placeholder: str = "", *, id: str | None = None) -> None:
        text = one_line(value, MAX_FIELD_CHARS)
        super().__init__(text or None, placeholder, id=id, compact=True, select_on_focus=False)
        self.cursor_blink = False

    def on_key(self, event: events.Key) -> None:
        if event.key == "backspace":  # as a binding, it would act after the letters typed next
            event.stop()
            self.action_delete_left()

    def _on_paste(self, event: events.Paste) -> None:
        event.prevent_default().stop()
        self.replace(one_line(event.text, MAX_FIELD_CHARS), *self.selection)
