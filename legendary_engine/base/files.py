"""Reads and writes that follow no link, wait on no pipe and leave no half-written file."""

from __future__ import annotations

import os
import stat
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import BinaryIO, TypeVar

    Result = TypeVar("Result")

LOCKS_OPEN_FILES = os.name == "nt"
RETRY_SECONDS = 3.0

_GUARDED = sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


class TooLarge(OSError):
    """The file holds more than the caller is prepared to read."""


def is_folder(path: str) -> bool:
    """True for a real folder, and false for a link to one."""
    try:
        return stat.S_ISDIR(os.lstat(path).st_mode)
    except (OSError, ValueError):
        return False


def open_regular(path: str, flags: int = os.O_RDONLY) -> int:
    """Open a plain file. Raises OSError for a link, a pipe or a device."""
    if not hasattr(os, "O_NOFOLLOW") and os.path.islink(path):
        raise OSError(f"{path} is a link")
    descriptor = os.open(path, flags | _GUARDED, 0o666)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(f"{path} is not a plain file")
    return descriptor


def read(path: str, limit: int) -> bytes:
    with open(open_regular(path), "rb") as file:
        if os.fstat(file.fileno()).st_size > limit:
            raise TooLarge(f"larger than {limit:,} bytes")
        return file.read()


def read_both_ends(stream: BinaryIO, end_bytes: int) -> tuple[bytes, bytes]:
    """Read a stream as (all, b""), or, if it is past twice `end_bytes`, as (head, tail)."""
    head, tail, was_cut = stream.read(end_bytes), b"", False
    while len(head) == end_bytes and (more := stream.read(end_bytes)):
        was_cut = was_cut or bool(tail)
        tail = (tail + more)[-end_bytes:]
    return (head, tail) if was_cut else (head + tail, b"")


def append(path: str, data: bytes, *, durable: bool = False) -> int:
    """Add to a file in one write, so that parallel writers never interleave. Returns its size."""
    descriptor = open_regular(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    try:
        if os.write(descriptor, data) < len(data):
            raise OSError(f"no room to add to {path}")
        if durable:
            os.fsync(descriptor)
        return os.fstat(descriptor).st_size
    finally:
        os.close(descriptor)


def write(path: str, data: bytes, *, durable: bool = True) -> None:
    """Replace a file in one step. With `durable`, it survives a power cut once this returns."""
    folder = os.path.dirname(path)
    aside = prepare(path, data, folder, durable=durable)
    try:
        os.replace(aside, path)
    except OSError:
        remove(aside)
        raise
    if durable:
        flush_folder(folder)


def write_once(path: str, data: bytes) -> None:
    """Create a small file, unless another process gets there first."""
    try:
        descriptor = open_regular(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL)
    except FileExistsError:
        return
    with open(descriptor, "wb") as file:
        file.write(data)


def prepare(path: str, data: bytes, staging: str, *, durable: bool = True) -> str:
    """Write the next version of `path` into `staging`, ready to be renamed over it."""
    aside = os.path.join(staging, f".{os.urandom(8).hex()}.tmp")
    try:
        with open(open_regular(aside, os.O_WRONLY | os.O_CREAT | os.O_EXCL), "wb") as file:
            file.write(data)
            file.flush()
            if durable:
                os.fsync(file.fileno())
        if os.path.isfile(path) and not os.path.islink(path):
            os.chmod(aside, stat.S_IMODE(os.stat(path).st_mode))
    except BaseException:
        remove(aside)
        raise
    return aside


def remove(path: str) -> None:
    """Delete a file if it can be done. For derived files, whose survival does no harm."""
    try:
        os.unlink(path)
    except OSError:
        pass


def retrying(action: Callable[[], Result]) -> Result:
    """Tries again for a moment where Windows refuses a file that another program has open."""
    deadline = time.monotonic() + (RETRY_SECONDS if LOCKS_OPEN_FILES else 0)
    while True:
        try:
            return action()
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.05)


def merge_folder(source: str, target: str) -> None:
    """Moves a folder's files into another. Logs are joined, and other files replaced."""
    import shutil

    claimed = f"{source}.{os.getpid()}"
    try:
        os.rename(source, claimed)
    except FileNotFoundError:  # another process is doing it
        return
    for folder, _, names in os.walk(claimed):
        new_folder = os.path.normpath(os.path.join(target, os.path.relpath(folder, claimed)))
        os.makedirs(new_folder, exist_ok=True)
        for name in names if is_folder(new_folder) else ():
            old, new = os.path.join(folder, name), os.path.join(new_folder, name)
            if os.path.islink(old) or name.endswith(("lock", ".gitignore")):
                continue
            if name.endswith(".jsonl"):
                append(new, read(old, os.path.getsize(old)))
            else:
                remove(new)
                shutil.move(old, new)
    shutil.rmtree(claimed)


def flush_folder(folder: str) -> None:
    try:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError:  # Windows and some network drives cannot flush a folder
        pass


def prune(folder: str, *, keep: int, days: float) -> None:
    """Delete all but the newest `keep` files of a folder, and any older than `days`."""
    try:
        with os.scandir(folder) as entries:
            dated = [(entry.stat(follow_symlinks=False).st_mtime, entry.path) for entry in entries]
    except OSError:
        return
    oldest = time.time() - days * 86_400
    for rank, (modified, path) in enumerate(sorted(dated, reverse=True)):
        if rank >= keep or modified < oldest:
            remove(path)


def prune_hourly(folder: str, *, keep: int, days: float) -> None:
    """Prune at most once an hour, as a hook cannot afford to look at every file each time."""
    mark = f"{folder}.pruned"
    if not os.path.lexists(mark) or not 0 <= time.time() - os.lstat(mark).st_mtime < 3_600:
        write(mark, b"", durable=False)
        prune(folder, keep=keep, days=days)
