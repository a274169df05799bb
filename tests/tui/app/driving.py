"""Drives the workbench as a person would, waiting for conditions and never for a fixed time."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual import events
from textual.keys import _character_to_key

from legendary_engine.workspace import Workspace
from legendary_tui.app.workbench import Workbench

SIZES = ((80, 24), (140, 40))
_TIMEOUT_SECONDS = 45


class Driver:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def text(self):
        """All that is on the terminal."""
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def toasts(self):
        return "\n".join(toast.message for toast in self.app._notifications)

    @property
    def underlined(self):
        """The words that are lit, line by line."""
        strips = self.app.screen._compositor.render_strips()
        return [[part.text for part in strip if part.style.underline] for strip in strips]

    def send(self, *keys):
        """All at once, as a fast typist would."""
        for key in keys:
            character = key if len(key) == 1 else " " if key == "space" else None
            name = _character_to_key(key) if len(key) == 1 else key
            self.app.post_message(events.Key(name, character))

    async def press(self, *keys):
        self.send(*keys)
        await self.settle()

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.settle()

    async def click(self, words, times=1):
        """On the first place where the terminal shows these words."""
        y, line = next((y, line) for y, line in enumerate(self.text.split("\n")) if words in line)
        await self.pilot.click(offset=(line.index(words), y), times=times)
        await self.settle()

    async def resize(self, width, height):
        if self.app.size != (width, height):
            await self.pilot.resize_terminal(width, height)
        await self.until(lambda: self.app.screen.size == (width, height))

    async def until(self, condition):
        await self._wait_for(condition)
        await self.settle()

    async def glimpses(self, words):
        """While work is still under way."""
        await self._wait_for(lambda: words in self.text)

    async def _wait_for(self, condition):
        deadline = time.monotonic() + _TIMEOUT_SECONDS
        while not condition():
            assert time.monotonic() < deadline, f"gave up waiting:\n{self.text}\n{self.toasts}"
            await asyncio.sleep(0.01)

    async def sees(self, words):
        await self.until(lambda: words in self.text)

    async def settle(self):
        """Until no message, worker or repaint has been pending for two rounds."""
        deadline, quiet = time.monotonic() + _TIMEOUT_SECONDS, 0
        while quiet < 2 and self.app.is_running and not self.app._exit:
            assert time.monotonic() < deadline, "the workbench never came to rest"
            await self.pilot._wait_for_screen()
            await asyncio.sleep(0.005)
            quiet = quiet + 1 if self._is_at_rest() else 0

    def _is_at_rest(self):
        app = self.app
        if not app.screen_stack:
            return True
        screen = app.screen
        nodes = [app, *screen.walk_children(with_self=True)]
        pending = screen._callbacks or screen._layout_required or screen._dirty_widgets
        return (
            app.jobs.is_idle and not pending and not any(node.message_queue_size for node in nodes)
        )


@asynccontextmanager
async def opened(repo, size=(120, 26), page="memories", at_rest=True):
    # App.run() starts tasks eagerly where Python can, and run_test() does not.
    asyncio.get_running_loop().set_task_factory(getattr(asyncio, "eager_task_factory", None))
    with Workspace(repo.path) as workspace:
        async with Workbench(workspace, page).run_test(size=size, notifications=True) as pilot:
            driver = Driver(pilot)
            await (driver.until if at_rest else driver._wait_for)(
                lambda: driver.app.live.store.complete
            )
            yield driver
            assert "Unexpected" not in driver.toasts


def on_disk(repo, memory_id):
    """The memory as another process would read it."""
    with Workspace(repo.path) as workspace:
        return workspace.get(memory_id)


def verdict(repo, memory_id):
    with Workspace(repo.path) as workspace:
        return workspace.check([workspace.get(memory_id)])[0].verdict
