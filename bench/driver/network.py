"""A network with nothing on it but loopback. Linux only."""

from __future__ import annotations

import ctypes
import os
import socket
import struct
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")

_CLONE_NEWNET = 0x40000000
_SIOCSIFFLAGS = 0x8914
_IFF_UP = 0x1


def isolated(work: Callable[[], Result]) -> Result:
    """Runs `work` in a new network namespace, with the threads and processes that it starts.

    A namespace belongs to a thread, so the caller's own network is left as it was.
    """
    with ThreadPoolExecutor(max_workers=1, thread_name_prefix="isolated") as thread:
        thread.submit(_leave_the_network).result()
        return thread.submit(work).result()


def _leave_the_network() -> None:
    if sys.platform != "linux":
        raise OSError("A scripted run needs a network namespace, which only Linux has.")
    import fcntl

    if ctypes.CDLL(None, use_errno=True).unshare(_CLONE_NEWNET):
        cause = os.strerror(ctypes.get_errno())
        raise OSError(f"Cannot make a network namespace ({cause}). Run this under `unshare -r`.")
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
