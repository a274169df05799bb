"""A lock between processes and threads, which the system frees if its holder is killed.

Hooks take it, and importing the `filelock` package would take longer than the whole call.
"""

from __future__ import annotations

import os
import sys
import time

from legendary_engine.base import files

if sys.platform == "win32":
    import msvcrt

    def _take(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _take(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


class FileLock:
    """Locks a file. Raises TimeoutError after `timeout` seconds, or OSError if it cannot."""

    def __init__(self, path: str, timeout: float) -> None:
        self._path = path
        self._timeout = timeout

    def __enter__(self) -> None:
        self._descriptor = files.open_regular(self._path, os.O_RDWR | os.O_CREAT)
        deadline = time.monotonic() + self._timeout
        while True:
            try:
                return _take(self._descriptor)
            except OSError as error:
                busy = isinstance(error, (BlockingIOError, PermissionError))
                if not busy or time.monotonic() > deadline:
                    os.close(self._descriptor)
                    if busy:
                        raise TimeoutError(f"another process holds {self._path}") from error
                    raise
            time.sleep(0.002)

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)
