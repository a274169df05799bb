"""The pane that holds the text under test, however long it is."""

from __future__ import annotations

from functools import partial

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.message import Message
from textual.widgets import TextArea

from legendary_engine.base.sanitize import visible
from legendary_tui.app.widgets.line_list import LineList
from legendary_tui.app.widgets.state_access import StateAccess
from legendary_tui.app.widgets.text_box import TextBox, is_editable
from legendary_tui.wording import counted

_ESCAPE_SHOWN = visible("\x1b")


class SamplePane(StateAccess, Vertical):
    """An editor. Text that is too large to edit is listed line by line instead."""

    class Changed(Message):
        """The text is another."""

    def __init__(self) -> None:
        super().__init__(id="output-pane", classes="pane")
        self.box = TextBox(numbered=True, id="output")
        self._listing: LineList[int] = LineList(self._draw_long_line, id="long-output")
        self._listing.display = False
        self._long_text, self._long_lines = "", [""]
        self._marks: dict[int, str] = {}

    def compose(self) -> ComposeResult:
        yield self.box
        yield self._listing

    @property
    def text(self) -> str:
        """The text with its colour codes, as a hook would meet it."""
        return self._long_text or self.box.text.replace(_ESCAPE_SHOWN, "\x1b")

    @property
    def selected_text(self) -> str:
        """The selection, or the nearest line at or above the cursor that is not blank."""
        if self._long_text:
            above = self._long_lines[: self._listing.cursor + 1]
        else:
            above = [*self.box.document.lines[: self.box.cursor_location[0] + 1]]
            above.append(self.box.selected_text)
        text = next((line for line in reversed(above) if line.strip()), "")
        return Text.from_ansi(text.replace(_ESCAPE_SHOWN, "\x1b")).plain.strip()

    def take_focus(self) -> None:
        self.screen.set_focus(self._listing if self._long_text else self.box)

    def mark_lines(self, styles: dict[int, str]) -> None:
        self._marks = styles
        self.box.mark_lines(styles)
        self._listing.redraw()

    def go_to_line(self, number: int) -> None:
        self._listing.move_to(number - 1)
        self.box.move_cursor((number - 1, 0), center=True)
        self.take_focus()

    async def replace(self, text: str) -> None:
        def split() -> tuple[str, list[str]]:
            # Terminals paste line breaks as carriage returns.
            whole = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
            return whole, whole.split("\n")

        is_long = not is_editable(text)
        self._long_text, self._long_lines = (
            await self.jobs.call(split, "paste") if is_long else ("", [""])
        )
        self.box.load_text("" if is_long else visible(text))
        self.box.move_cursor(self.box.document.end)
        self._listing.set_items(range(len(self._long_lines)), keep_cursor=False)
        self._listing.action_move_to_end(1)
        self.box.display, self._listing.display = not is_long, is_long
        size = f"{counted(len(self._long_lines), 'line')}, too large to edit"
        self.border_subtitle = size if is_long else None
        self.take_focus()
        self._report_change()

    @on(TextArea.Changed)
    def _report_change(self) -> None:
        self.post_message(self.Changed())

    @on(TextBox.Overfull)
    def _take_long_paste(self, event: TextBox.Overfull) -> None:
        self.jobs.spawn(partial(self.replace, self.text + event.text))

    def _draw_long_line(self, index: int, width: int) -> list[Text]:
        text = visible(self._long_lines[index][: 2 * width]).replace("\n", " ").expandtabs(4)
        number = f"{index + 1:>{len(str(len(self._long_lines)))}} "
        return [Text.assemble((number, "muted"), (text, self._marks.get(index + 1, "")))]
