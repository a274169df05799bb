"""How widgets and screens reach the workbench's state, and wait for the terminal."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol, cast

from textual.widget import Widget

from legendary_engine.workspace import Workspace
from legendary_tui.app.state.jobs import Jobs, Result
from legendary_tui.app.state.live_store import LiveStore
from legendary_tui.broad_rules import BroadRules

if TYPE_CHECKING:
    Mixin = Widget
else:
    Mixin = object  # Textual takes styles from a class's first widget base alone

_TIMEOUT_SECONDS = 5


class SharedState(Protocol):
    """What the app offers to its widgets."""

    workspace: Workspace
    jobs: Jobs
    live: LiveStore
    broad_rules: BroadRules
    status: str
    has_had_a_key: bool


class StateAccess(Mixin):
    """Gives a widget or a screen the workspace, the jobs and the status line."""

    @property
    def shared(self) -> SharedState:
        return cast("SharedState", self.app)

    @property
    def workspace(self) -> Workspace:
        return self.shared.workspace

    @property
    def jobs(self) -> Jobs:
        return self.shared.jobs

    @property
    def live(self) -> LiveStore:
        return self.shared.live

    def say(self, text: str) -> None:
        """Shows a message in the status line, until the next key."""
        self.shared.status = text

    def read(self, name: str, job: Callable[[], Result], show: Callable[[Result], object]) -> None:
        """Runs `job` on a thread, then `show`. A later read of the same name replaces this one."""

        async def work() -> None:
            result = await self.jobs.call(job, name)
            if self.is_attached and self.is_running:
                show(result)

        self.jobs.spawn(work, name)

    async def change(self, job: Callable[[], Result], done: str = "") -> Result | None:
        """Runs a job that writes, and says `done`. If it fails, says why and returns None."""

        async def work() -> Result:
            result = await self.live.write(job)
            self.say(f"{done} · u undoes it" if done else "")
            return result

        return await self.jobs.attempt(work())

    def warn(self, *notes: str | None) -> None:
        """Shows the notes that are not empty, in one toast."""
        if text := "\n".join(filter(None, notes)):
            self.app.notify(text, severity="warning")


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
