"""The workbench: its screens, and how they reach the engine."""

from __future__ import annotations

import asyncio
import importlib
import os
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar, TypeVar, cast

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.notifications import SeverityLevel
from textual.screen import Screen
from textual.worker import Worker, WorkerError

from legendary_engine.base.errors import LegendaryError
from legendary_engine.workspace import Workspace
from legendary_tui.screens.base import WorkbenchScreen, painted
from legendary_tui.widgets.bars import Bar
from legendary_tui.workbench import themes
from legendary_tui.workbench.live import WATCHING, FilesChanged, Live
from legendary_tui.workbench.text import shortened

Result = TypeVar("Result")

PAGES = {
    "memories": "MemoriesScreen",
    "tester": "TesterScreen",
    "inbox": "InboxScreen",
    "activity": "ActivityScreen",
}
"""The screens behind the number keys, in order: a module of `screens`, and its class."""


def _page(name: str) -> Screen[None]:
    module = importlib.import_module(f"legendary_tui.screens.{name}")
    screen: Screen[None] = getattr(module, PAGES[name])()
    return screen


async def _ended(worker: Worker[Any]) -> None:
    with suppress(WorkerError):
        await worker.wait()


class Workbench(App[None]):
    TITLE = "legendary"
    CSS_PATH = "app.tcss"
    MODES: ClassVar = {name: partial(_page, name) for name in PAGES}
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-medium"), (180, "-wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False)]
    if os.name == "posix":
        BINDINGS.append(Binding("ctrl+z", "suspend_process", show=False, priority=True))
    NOTIFICATION_TIMEOUT = 8

    live: Live

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.pages = list(PAGES)
        self.status = ""
        """What the last key did. The next key clears it."""
        self.has_had_a_key = False
        self._queues: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.animation_level = "none"
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        for theme in self.available_themes.values():
            if theme.ansi:  # diffs are tinted by blending, which needs known colours
                self.unregister_theme(theme.name)
        wanted = themes.preferred(workspace.layout)
        self._styled_for = wanted if self.get_theme(wanted) else themes.DARK.name
        self.theme = self._styled_for
        self._push_text_styles()

    def on_load(self) -> None:
        self.live = Live(self)

    async def on_mount(self) -> None:
        self.app_resume_signal.subscribe(self, lambda _: self.screen.refresh(layout=True))
        # Not DEFAULT_MODE: from Python 3.12 tasks start eagerly, and Textual then mounts that
        # screen's fields before there is any screen on the stack.
        await self.switch_mode("memories")
        self.spawn(self._open)

    async def _open(self) -> None:
        await self.attempt(self.live.glance())
        await painted(self.screen)
        await self.live.load()

    def on_unmount(self) -> None:
        self.live.close()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.MouseDown) and not event.is_forwarded:
            self.has_had_a_key = True
            if self.status:
                self.say("")
        await super().on_event(event)

    def on_files_changed(self, message: FilesChanged) -> None:
        self.spawn(partial(self.live.refresh, message.paths))

    async def call(self, job: Callable[[], Result], queue: str) -> Result:
        """Runs a job in a thread worker, after the earlier jobs of the same queue.

        A job whose caller is cancelled before its turn is skipped.
        """
        lock = self._queues[queue]
        await lock.acquire()
        worker = self.run_worker(job, queue, thread=True, exit_on_error=False)
        # A thread cannot be cancelled, so the queue stays locked until the job itself has ended.
        ended = asyncio.create_task(_ended(worker))
        ended.add_done_callback(lambda _: lock.release())
        await asyncio.shield(ended)
        if worker.error:
            raise worker.error
        return cast("Result", worker.result)

    async def write(self, job: Callable[[], Result]) -> Result:
        """Runs a job that changes the store. When it returns, the screen shows the change."""
        try:
            return await self.call(job, "write")
        finally:
            await self.attempt(self.live.refresh())

    async def attempt(self, work: Awaitable[Result]) -> Result | None:
        """If it fails, says why and gives None. No failure of the engine ends the workbench."""
        try:
            return await work
        except Exception as error:
            self.notify(self.explain(error), severity="error")
            return None

    def explain(self, error: Exception) -> str:
        from legendary_engine.secrets import redact

        expected = isinstance(error, LegendaryError | OSError)
        message = redact(str(error) if expected else f"Unexpected {type(error).__name__}: {error}")
        first_word = message.partition(" ")[0]
        return message[0].upper() + message[1:] if first_word.isalpha() else message

    def spawn(self, work: Callable[[], Awaitable[object]], group: str = "") -> None:
        """Starts work that keys need not wait for. It replaces earlier work of the same group."""

        async def guarded() -> None:
            await asyncio.sleep(0)  # an eager task would start in the middle of its caller
            await self.attempt(work())

        self.run_worker(guarded, group, group or "spawned", exclusive=bool(group))  # type: ignore[arg-type]

    @property
    def is_idle(self) -> bool:
        """No work that keys or files set off is still under way."""
        return all(worker.is_finished or worker.name == WATCHING for worker in self.workers)

    def cancel(self, group: str) -> None:
        self.workers.cancel_group(self, group)

    def reload(self) -> None:
        """Screens that are out of sight catch up when they come back."""
        for screen in self.screen_stack:
            if isinstance(screen, WorkbenchScreen) and screen.is_mounted:
                screen.reload()
        self.refresh_bars()

    def refresh_bars(self) -> None:
        for screen in self.screen_stack:
            screen.query(Bar).refresh()

    def say(self, text: str) -> None:
        """In the status line, where it covers nothing."""
        self.status = text
        self.refresh_bars()

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        text = shortened(message, 600)
        super().notify(text, title=title, severity=severity, timeout=timeout, markup=False)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, WorkbenchScreen):
            for keys, binding in screen.documented_keys():
                run = partial(self.run_action, binding.action, screen)
                yield SystemCommand(binding.tooltip, keys, run)
        yield SystemCommand("Choose a theme", "", self.action_change_theme)

    def action_toggle_dark(self) -> None:
        self.theme = (themes.LIGHT if self.current_theme.dark else themes.DARK).name

    def watch_theme(self) -> None:
        if self.theme != self._styled_for:
            self.console.pop_theme()
            self._push_text_styles()
            themes.keep_choice(self.workspace.layout, self.theme)

    def _push_text_styles(self) -> None:
        self._styled_for, variables = self.theme, self.get_css_variables()
        self.console.push_theme(themes.text_styles(variables, colourless=self.no_color))
