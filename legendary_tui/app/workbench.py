"""The Textual app: its screens, its theme and the state that they share."""

from __future__ import annotations

import importlib
import os
from collections.abc import Iterable
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.notifications import SeverityLevel
from textual.reactive import var
from textual.screen import Screen

from legendary_engine.workspace import Workspace
from legendary_tui.app import themes
from legendary_tui.app.rendering.text import shortened
from legendary_tui.app.screens.screen_frame import WorkbenchScreen
from legendary_tui.app.state.jobs import Jobs
from legendary_tui.app.state.live_store import LiveStore
from legendary_tui.app.widgets.bars import Bar
from legendary_tui.app.widgets.state_access import painted
from legendary_tui.broad_rules import BroadRules

PAGES = {
    "memories": "MemoriesScreen",
    "tester": "TesterScreen",
    "inbox": "InboxScreen",
    "activity": "ActivityScreen",
}
"""The screens behind the number keys, in order: a module of `screens`, and its class."""


def _page(name: str) -> Screen[None]:
    module = importlib.import_module(f"legendary_tui.app.screens.{name}")
    screen: Screen[None] = getattr(module, PAGES[name])()
    return screen


class Workbench(App[None]):
    TITLE = "legendary"
    CSS_PATH = "workbench.tcss"
    MODES: ClassVar = {name: partial(_page, name) for name in PAGES}
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (100, "-medium"), (180, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (32, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False)]
    if os.name == "posix":
        BINDINGS.append(Binding("ctrl+z", "suspend_process", show=False, priority=True))
    NOTIFICATION_TIMEOUT = 8

    live: LiveStore
    status: var[str] = var("", init=False)
    """What the last key did, for the status line. The next key clears it."""

    def __init__(self, workspace: Workspace, page: str = "memories") -> None:
        super().__init__()
        self.workspace, self._first_page = workspace, page
        self.jobs, self.broad_rules = Jobs(self), BroadRules(workspace)
        self.has_had_a_key = False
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
        self.live = LiveStore(self, self.workspace, self.jobs, self._reload, self._refresh_bars)

    async def on_mount(self) -> None:
        self.app_resume_signal.subscribe(self, lambda _: self.screen.refresh(layout=True))
        # Not DEFAULT_MODE: from Python 3.12 tasks start eagerly, and Textual then mounts that
        # screen's fields before there is any screen on the stack.
        await self.switch_mode(self._first_page)
        self.jobs.spawn(self._open)

    async def _open(self) -> None:
        await self.jobs.attempt(self.live.load_first_rows())
        await painted(self.screen)
        await self.live.load()

    def on_unmount(self) -> None:
        self.live.close()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.MouseDown) and not event.is_forwarded:
            self.has_had_a_key = True
            self.status = ""
        await super().on_event(event)

    def _reload(self) -> None:
        """Reloads the screens in view. The others reload when they come back."""
        for screen in self.screen_stack:
            if isinstance(screen, WorkbenchScreen) and screen.is_mounted:
                screen.reload()
        self._refresh_bars()

    def _refresh_bars(self) -> None:
        for screen in self.screen_stack:
            screen.query(Bar).refresh()

    def watch_status(self) -> None:
        self._refresh_bars()

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """Shows a toast, never as markup, since messages quote users' text."""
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
