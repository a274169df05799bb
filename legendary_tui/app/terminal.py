"""Runs the workbench on a real terminal, and leaves that as it was however the run ends."""

from __future__ import annotations

import asyncio
import codecs
import gc
import os
import signal
import sys
from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from textual.app import App

_QUIT_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_OBJECTS_PER_COLLECTION = 20_000
"""At Python's default, the garbage collector runs many times in each frame."""
_SWITCH_SECONDS = 0.001
"""How long a busy worker's thread may keep the interface waiting, each time that it asks."""


def run_in_terminal(app: App[None]) -> int:
    """Runs the app until it quits or is told to by a signal. Returns the exit status."""
    if os.name == "posix":
        _tolerate_invalid_input()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    sys.setswitchinterval(_SWITCH_SECONDS)
    with asyncio.Runner() as runner:  # on leaving, it waits for the workers' threads
        loop = runner.get_loop()

        def quit_on(number: int, _frame: object) -> None:
            loop.call_soon_threadsafe(partial(app.exit, return_code=128 + number))

        for number in _QUIT_SIGNALS:
            signal.signal(number, quit_on)
        app.run(loop=loop)
        for number in _QUIT_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
    return app.return_code or 0


def _tolerate_invalid_input() -> None:
    """Makes Textual read a byte that is not UTF-8 as U+FFFD. It has no setting, and would exit."""
    from textual.drivers import linux_driver

    decoder = partial(codecs.getincrementaldecoder("utf-8"), errors="replace")
    linux_driver.getincrementaldecoder = lambda _: decoder  # type: ignore[attr-defined]
