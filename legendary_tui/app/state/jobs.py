"""Runs the engine's work in Textual workers, so that the interface never waits for it."""

from __future__ import annotations

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from textual.app import App
from textual.worker import Worker, WorkerError

from legendary_engine.base.errors import LegendaryError

Result = TypeVar("Result")

WATCHING = "watching"
"""The name of the workers that watch files, which run for as long as the workbench."""


class Jobs:
    def __init__(self, app: App[None]) -> None:
        self._app = app
        self._queues: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def call(self, job: Callable[[], Result], queue: str) -> Result:
        """Runs a job in a thread worker, after the earlier jobs of the same queue.

        A job whose caller is cancelled before its turn is skipped.
        """
        lock = self._queues[queue]
        await lock.acquire()
        worker = self._app.run_worker(job, queue, thread=True, exit_on_error=False)
        # A thread cannot be cancelled, so the queue stays locked until the job itself has ended.
        ended = asyncio.create_task(_ended(worker))
        ended.add_done_callback(lambda _: lock.release())
        await asyncio.shield(ended)
        if worker.error:
            raise worker.error
        return cast("Result", worker.result)

    async def attempt(self, work: Awaitable[Result]) -> Result | None:
        """Awaits some work. If it fails, shows why and returns None, so the workbench stays up."""
        try:
            return await work
        except Exception as error:
            self._app.notify(error_text(error), severity="error")
            return None

    def spawn(self, work: Callable[[], Awaitable[object]], group: str = "") -> None:
        """Starts work that keys need not wait for. It replaces earlier work of the same group."""

        async def guarded() -> None:
            await asyncio.sleep(0)  # an eager task would start in the middle of its caller
            await self.attempt(work())

        self._app.run_worker(guarded, group, group or "spawned", exclusive=bool(group))  # type: ignore[arg-type]

    def cancel(self, group: str) -> None:
        self._app.workers.cancel_group(self._app, group)

    @property
    def is_idle(self) -> bool:
        """Whether all the work that keys or files set off has ended."""
        return all(worker.is_finished or worker.name == WATCHING for worker in self._app.workers)


def error_text(error: Exception) -> str:
    """Words an error for the screen, without secrets."""
    from legendary_engine.secrets import redact

    expected = isinstance(error, LegendaryError | OSError)
    message = redact(str(error) if expected else f"Unexpected {type(error).__name__}: {error}")
    return message[0].upper() + message[1:] if message.partition(" ")[0].isalpha() else message


async def _ended(worker: Worker[Any]) -> None:
    with suppress(WorkerError):
        await worker.wait()
