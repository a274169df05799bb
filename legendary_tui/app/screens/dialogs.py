"""Small dialogs, and the frame that all dialogs share."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import ClassVar, TypeVar

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen

from legendary_engine.base.sanitize import one_line
from legendary_tui.app.widgets.bars import KeyBar, key
from legendary_tui.app.widgets.drawing import set_titles
from legendary_tui.app.widgets.state_access import StateAccess, caught_up
from legendary_tui.app.widgets.text_field import TextField
from legendary_tui.app.widgets.text_pane import TextPane

Answer = TypeVar("Answer")


class Dialog(StateAccess, ModalScreen[Answer | None]):
    """A titled frame with its keys along the bottom. Escape answers None."""

    BINDINGS: ClassVar[list[BindingType]] = [key("escape", "cancel", "cancel")]

    def __init__(self, heading: str) -> None:
        super().__init__()
        self.heading = heading

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as frame:
            set_titles(frame, self.heading)
            yield from self.compose_body()
            yield KeyBar()

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def on_mount(self) -> None:
        """Sets the focus at once, so that keys typed ahead reach the field."""
        if self.AUTO_FOCUS:
            self.set_focus(self.query_one(self.AUTO_FOCUS))

    def answer(self, value: Answer | None) -> None:
        if self.is_active:
            self.dismiss(value)

    def action_cancel(self) -> None:
        self.answer(None)


class ConfirmDialog(Dialog[bool]):
    """Asks a yes-or-no question."""

    AUTO_FOCUS = "TextPane"
    BINDINGS: ClassVar[list[BindingType]] = [key("enter,y", "agree", "yes"), key("n", "cancel")]

    def __init__(self, heading: str, text: RenderableType, agreement: str) -> None:
        super().__init__(heading)
        self._text, self._agreement = text, agreement

    def compose_body(self) -> ComposeResult:
        yield TextPane(self._text, classes="note")

    def label_for(self, binding: Binding) -> str:
        return self._agreement if binding.action == "agree" else binding.description

    def action_agree(self) -> None:
        self.answer(True)


class PromptDialog(Dialog[str]):
    """Asks for one line. It stays open, with what was typed, until `accept` says True."""

    AUTO_FOCUS = "TextField"
    BINDINGS: ClassVar[list[BindingType]] = [key("enter", "submit", "done")]

    def __init__(
        self,
        heading: str,
        question: str,
        accept: Callable[[str], Awaitable[bool]],
        default: str = "",
    ) -> None:
        super().__init__(heading)
        self._question, self._accept, self._default = question, accept, default
        self._field = TextField(placeholder=one_line(default))

    def compose_body(self) -> ComposeResult:
        offer = " Enter alone takes the suggestion." * bool(self._default)
        yield TextPane(self._question + offer, classes="note")
        yield self._field

    async def action_submit(self) -> None:
        await caught_up(self._field)
        text = self._field.value.strip() or self._default
        if await self._accept(text):
            self.answer(text)
