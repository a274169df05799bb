"""Runs pure functions in other processes: to use all cores, or to leave this process free.

The workers are fresh interpreters fed through pipes. A library's pool would fork, which is unsafe
beside the workbench's threads, or start workers that import from the repository they stand in.
"""

from __future__ import annotations

import gc
import os
import pickle
import subprocess
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

Result = TypeVar("Result")

_MAX_WORKERS = 8


class Worker:
    """One other process, which runs a function at a time. Any thread may close it."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._is_closed = False

    def call(self, function: Callable[..., Result], *arguments: object) -> Result:
        """Does the job in this process if the worker fails. Raises CancelledError once closed."""
        try:
            with self._lock:
                if self._is_closed:
                    raise CancelledError
                process = self._process = self._process or _start_process()
            assert process.stdin and process.stdout
            pickle.dump((function, arguments), process.stdin)
            process.stdin.flush()
            result: Result = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            if self._is_closed:
                raise CancelledError from None
            return function(*arguments)
        return result

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            if process := self._process:
                self._process = None
                process.kill()
                with suppress(OSError), process:  # closes its pipes, and waits for it
                    pass


def starmap(function: Callable[..., Result], jobs: Sequence[tuple[Any, ...]]) -> Iterator[Result]:
    """Yields results in the jobs' order. A job whose worker fails is done in this process."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers: dict[int, Worker] = defaultdict(Worker)
    pool = ThreadPoolExecutor(min(cores or 1, _MAX_WORKERS))
    try:
        yield from pool.map(lambda job: workers[threading.get_ident()].call(function, *job), jobs)
    finally:
        pool.shutdown(cancel_futures=True)
        for worker in workers.values():
            worker.close()


def _start_process() -> subprocess.Popen[bytes]:
    # -P: the current folder is someone's repository, and nothing may be imported from it.
    command = [sys.executable, "-P", "-m", __name__]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)


def _serve() -> None:
    gc.set_threshold(100_000)  # jobs make many objects and next to no cycles
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        function, job = pickle.load(sys.stdin.buffer)
        pickle.dump(function(*job), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
