"""Lists the memory files, and tells from their metadata alone whether any has changed."""

from __future__ import annotations

import os
import time

from legendary_engine.base import files, standins
from legendary_engine.base.layout import MEMORIES, Layout
from legendary_engine.base.standins import Record

ALWAYS_LIST_UP_TO = 500
LIST_EVERY_SECONDS = 25
"""A larger store is listed this often. In between, only its folders' stamps are compared."""
UNSETTLED = ""
"""The stamp of a file so new that another write could follow within the same tick of the clock."""

_ABSENT = "absent"
_TICK_NS = 20_000_000
_COARSE_TICK_NS = 2_000_000_000


class StoreListing(Record):
    """The state of the memory files at one moment."""

    signature: str
    count: int
    folders: dict[str, str]
    taken: float

    def confirmed(self, layout: Layout) -> StoreListing | None:
        """Give this listing, or a newer one that found the same. None if something changed."""
        if self.signature == UNSETTLED:
            return None
        if self.count > ALWAYS_LIST_UP_TO and self.is_recent:
            return self if folder_stamps(layout, self.folders) == self.folders else None
        again = list_store(layout)[0]
        return again if again.signature == self.signature else None

    @property
    def is_recent(self) -> bool:
        return 0 <= time.time() - self.taken < LIST_EVERY_SECONDS


def list_store(layout: Layout) -> tuple[StoreListing, dict[str, str]]:
    """List the store. Also gives each memory file's stamp, by its path from the root."""
    now = time.time_ns()
    stamps: dict[str, str] = {}
    personal = layout.personal
    folders = {personal: _ABSENT}  # so that the first personal memory is noticed in a large store
    waiting = [personal, MEMORIES] if files.is_folder(layout.store) else [personal]
    waiting = [folder for folder in waiting if files.is_folder(layout.path(folder))]
    while waiting:
        folder = waiting.pop()
        try:
            folders[folder] = stamp(os.lstat(layout.path(folder)), now)
            entries = list(os.scandir(layout.path(folder)))
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:  # listed like a file, so that it is reported as unreadable
            stamps[folder] = UNSETTLED
            continue
        for entry in entries:
            name = entry.name
            if name[0] == ".":
                continue
            if entry.is_dir(follow_symlinks=False):
                waiting.append(f"{folder}/{name}")
            elif (lower := name.lower()) != "readme.md" and (
                lower.endswith((".md", ".markdown")) or entry.is_symlink()  # a link is reported
            ):
                try:
                    stamps[f"{folder}/{name}"] = stamp(entry.stat(follow_symlinks=False), now)
                except FileNotFoundError:  # removed since it was listed
                    continue
                except OSError:
                    stamps[f"{folder}/{name}"] = UNSETTLED
    parts = [personal, *stamps.values(), *folders.values()]
    signature = UNSETTLED if UNSETTLED in parts else standins.digest(" ".join(parts))
    return StoreListing(signature, len(stamps), folders, now / 1e9), stamps


def folder_stamps(layout: Layout, folders: dict[str, str], settled: bool = True) -> dict[str, str]:
    now = time.time_ns() if settled else 0
    stamps = dict.fromkeys(folders, _ABSENT)
    for folder in folders:
        try:
            stamps[folder] = stamp(os.lstat(layout.path(folder)), now)
        except OSError:
            continue
    return stamps


def stamp(status: os.stat_result, now: int) -> str:
    modified, changed = status.st_mtime_ns, status.st_ctime_ns
    tick = _TICK_NS if changed % 1_000_000_000 else _COARSE_TICK_NS
    if -tick < now - changed < tick or -tick < now - modified < tick:
        return UNSETTLED
    return f"{status.st_ino}:{status.st_size}:{modified}:{changed}"
