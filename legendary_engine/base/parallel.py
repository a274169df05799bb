"""Spreads a pure function over the machine's cores.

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
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

Result = TypeVar("Result")

_MAX_WORKERS = 8


def starmap(function: Callable[..., Result], jobs: Sequence[tuple[Any, ...]]) -> Iterator[Result]:
    """Yields results in the jobs' order. A job whose worker fails is done in this process."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    own = threading.local()
    workers: list[subprocess.Popen[bytes]] = []

    def run(job: tuple[Any, ...]) -> Result:
        try:
            if not hasattr(own, "worker"):
                own.worker = _start_worker()
                workers.append(own.worker)
            pickle.dump((function, job), own.worker.stdin)
            own.worker.stdin.flush()
            result: Result = pickle.load(own.worker.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            return function(*job)
        return result

    pool = ThreadPoolExecutor(min(cores or 1, _MAX_WORKERS))
    try:
        yield from pool.map(run, jobs)
    finally:
        pool.shutdown(cancel_futures=True)
        for worker in workers:
            worker.kill()
            worker.communicate()


def _start_worker() -> subprocess.Popen[bytes]:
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
