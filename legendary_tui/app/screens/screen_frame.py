"""The base of the full screens: their bars, and the keys that work on all of them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from legendary_engine.base.errors import Conflict, NotFound, Refused
from legendary_engine.base.layout import is_personal
from legendary_engine.model.results import PERSONAL_MEMORIES
from legendary_tui.app.screens.dialogs import ConfirmDialog
from legendary_tui.app.screens.help import HelpDialog
from legendary_tui.app.state.jobs import error_text
from legendary_tui.app.widgets.bars import KeyBar, StatusBar, TitleBar, declared_keys, key, key_name
from legendary_tui.app.widgets.state_access import StateAccess, caught_up
from legendary_tui.editor import run_editor


class WorkbenchScreen(StateAccess, Screen[None]):
    """A full screen. Subclasses give `compose_body`, `reload` and their keys."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("u", "undo", "undo", "Undo the last change"),
        key("t", "page('tester')", "tester", "Test what would fire, and why"),
        *(key(str(number), f"numbered_page({number})") for number in range(1, 5)),
        key("T", "app.toggle_dark", "", "Switch between light and dark"),
        key("colon", "app.command_palette"),
        key("question_mark,f1", "help", "help", "Show the keys"),
        key("q", "app.quit", "quit", "Quit"),
    ]
    FOOTER_ORDER: ClassVar[tuple[str, ...]] = ()
    """The actions that keep their place in a narrow footer."""

    def compose(self) -> ComposeResult:
        yield TitleBar()
        yield from self.compose_body()
        yield StatusBar()
        yield KeyBar()

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def reload(self) -> None:
        """Shows the store as it is now. Called on coming into view, and when files change."""

    def label_for(self, binding: Binding) -> str:
        """Returns a key's label for the footer. Empty leaves it out, though the key still works."""
        return binding.description

    def documented_keys(self) -> Iterator[tuple[str, Binding]]:
        """Yields the keys that help lists: this screen's own, then the common ones."""
        for binding in declared_keys(self):
            if binding.tooltip:
                yield " ".join(map(key_name, binding.key.split(","))), binding

    def on_mount(self) -> None:
        """Sets the focus at once, so that keys typed ahead reach the right widget."""
        self.set_focus(self.query_one(self.AUTO_FOCUS or "*"))

    def on_screen_resume(self) -> None:
        self.reload()

    async def action_page(self, name: str) -> None:
        while len(self.app.screen_stack) > 1:
            await self.app.pop_screen()
        await self.app.switch_mode(name)
        await caught_up(self.app.screen)

    async def action_numbered_page(self, number: int) -> None:
        for name in list(self.app.MODES)[number - 1 : number]:
            await self.action_page(name)

    async def action_help(self) -> None:
        await self.app.push_screen(HelpDialog(list(self.documented_keys())))

    async def action_undo(self) -> None:
        await self.jobs.attempt(self._undo())

    async def _undo(self) -> None:
        try:
            self.say(f"Undid: {await self.live.write(self.workspace.undo)}")
        except NotFound:
            self.say("There is nothing to undo.")
        except Conflict as conflict:
            text = f"{error_text(conflict)}\n\nSkip this step, and leave it as it is?"
            await self.app.push_screen(
                ConfirmDialog("Cannot undo", text, "skip it"), self._skip_undo
            )

    async def _skip_undo(self, agreed: bool | None) -> None:
        if agreed and (label := await self.change(partial(self.workspace.undo, skip=True))):
            self.say(f"Skipped: {label}")

    async def open_in_editor(self, file: str, line: int | None = None) -> None:
        await self.jobs.attempt(self._run_editor(file, line))

    async def _run_editor(self, file: str, line: int | None) -> None:
        inside = file if is_personal(file) else self.workspace.layout.relative(file)
        if inside is None or not os.path.exists(path := self.workspace.layout.path(inside)):
            raise Refused(f"{file} is not in this repository, so there is nothing to open")
        failure = None
        with nullcontext() if self.app.is_headless else self.app.suspend():
            try:
                run_editor(path, line)
            except Refused as error:  # raised here, it would leave the app suspended
                failure = error
        await self.live.refresh({PERSONAL_MEMORIES if is_personal(file) else inside})
        if failure:
            raise failure
