"""What all screens share: the bars, the keys that work everywhere, and calling the engine.

Keys made by `key` are handled strictly in order: the next is not looked at until the action of the
last has returned. So an action that awaits its change is safe to type ahead of.
"""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING, ClassVar, TypeVar, cast

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widget import Widget

from legendary_engine.base.errors import Conflict, NotFound, Refused
from legendary_engine.workspace import Workspace
from legendary_tui.editor import run_editor
from legendary_tui.widgets.bars import KeyBar, StatusBar, TitleBar, declared_keys, key_name

if TYPE_CHECKING:
    from legendary_tui.app import Workbench

    Mixin = Widget
else:
    Mixin = object  # Textual takes styles from a class's first widget base alone

Result = TypeVar("Result")

_TIMEOUT_SECONDS = 5


def key(keys: str, action: str, label: str = "", explanation: str = "") -> Binding:
    """`label` puts it in the footer; `explanation` in the help and the command palette."""
    return Binding(keys, action, label, show=bool(label), priority=True, tooltip=explanation)


async def painted(widget: Widget) -> bool:
    """Waits until what the widget now holds is on the terminal. False if that never happens."""
    return await _called_back(widget.call_after_refresh)


async def caught_up(widget: Widget | None) -> None:
    """Waits until a text field has taken in the keys that were sent to it."""
    if widget:
        await _called_back(widget.call_later)


async def _called_back(schedule: Callable[[Callable[[], None]], bool]) -> bool:
    done = asyncio.Event()
    try:
        return schedule(done.set) and await asyncio.wait_for(done.wait(), _TIMEOUT_SECONDS)
    except TimeoutError:
        return False


class EngineAccess(Mixin):
    """For screens, dialogs and the few widgets that load what they show."""

    @property
    def workbench(self) -> Workbench:
        return cast("Workbench", self.app)

    @property
    def workspace(self) -> Workspace:
        return self.workbench.workspace

    def read(self, name: str, job: Callable[[], Result], show: Callable[[Result], object]) -> None:
        """Runs `job` on a thread, then `show`. A later read of the same name replaces this one."""

        async def work() -> None:
            result = await self.workbench.call(job, name)
            if self.is_attached and self.is_running:
                show(result)

        self.workbench.spawn(work, name)

    async def change(self, job: Callable[[], Result], done: str = "") -> Result | None:
        """Runs a job that writes, and reloads. If it fails, says why and gives None."""

        async def work() -> Result:
            result = await self.workbench.write(job)
            self.workbench.say(f"{done} · u undoes it" if done else "")
            return result

        return await self.workbench.attempt(work())


class WorkbenchScreen(EngineAccess, Screen[None]):
    """Subclasses give `compose_body`, `reload` and their keys."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("u", "undo", "undo", "Undo the last change"),
        key("t", "page('tester')", "tester", "Test triggers against some output"),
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
        """Called when the screen comes into view, and then whenever files change under it."""

    def label_for(self, binding: Binding) -> str:
        """What the footer calls a key just now. Empty leaves it out, though the key still works."""
        return binding.description

    def documented_keys(self) -> Iterator[tuple[str, Binding]]:
        """This screen's own, then those that work everywhere."""
        for binding in declared_keys(self):
            if binding.tooltip:
                yield " ".join(map(key_name, binding.key.split(","))), binding

    def on_screen_resume(self) -> None:
        self.reload()

    async def action_page(self, name: str) -> None:
        while len(self.app.screen_stack) > 1:
            await self.app.pop_screen()
        await self.app.switch_mode(name)
        await caught_up(self.app.screen)

    async def action_numbered_page(self, number: int) -> None:
        for name in self.workbench.pages[number - 1 : number]:
            await self.action_page(name)

    async def action_help(self) -> None:
        from legendary_tui.screens.help import Help

        await self.app.push_screen(Help(list(self.documented_keys())))

    async def action_undo(self) -> None:
        await self.workbench.attempt(self._undo())

    async def _undo(self) -> None:
        from legendary_tui.screens.dialogs import Question

        try:
            self.workbench.say(f"Undid: {await self.workbench.write(self.workspace.undo)}")
        except NotFound:
            self.workbench.say("There is nothing to undo.")
        except Conflict as conflict:
            text = f"{self.workbench.explain(conflict)}\n\nSkip this step, and leave it as it is?"
            await self.app.push_screen(Question("Cannot undo", text, "skip it"), self._skip_undo)

    async def _skip_undo(self, agreed: bool | None) -> None:
        if agreed and (label := await self.change(partial(self.workspace.undo, skip=True))):
            self.workbench.say(f"Skipped: {label}")

    async def open_in_editor(self, file: str, line: int | None = None) -> None:
        await self.workbench.attempt(self._run_editor(file, line))

    async def _run_editor(self, file: str, line: int | None) -> None:
        inside = self.workspace.layout.relative(file)
        if inside is None or not os.path.exists(path := self.workspace.layout.path(inside)):
            raise Refused(f"{file} is not in this repository, so there is nothing to open")
        failure = None
        with nullcontext() if self.app.is_headless else self.app.suspend():
            try:
                run_editor(path, line)
            except Refused as error:  # raised here, it would leave the app suspended
                failure = error
        await self.workbench.live.refresh({inside})
        if failure:
            raise failure
