"""Reads the files that anchors point at, never leaving the work tree."""

from legendary_engine.base import files
from legendary_engine.base.layout import Layout

MAX_SOURCE_BYTES = 16_000_000


def inside(layout: Layout, file: str) -> str | None:
    """Resolves the links in a path. Returns None if it leads outside or into `.git`."""
    relative = layout.relative(file)
    if relative is None or ".git" in relative.lower().split("/"):
        return None
    return relative


def read_source(layout: Layout, file: str) -> bytes | None:
    """Reads a plain file of the repository. Returns None for any other, a huge one or a pointer."""
    relative = inside(layout, file)
    return None if relative is None else read_resolved(layout, relative)


def read_resolved(layout: Layout, relative: str) -> bytes | None:
    """Does the same for a path whose folder came from `inside`. The file itself must be no link."""
    try:
        data = files.read(layout.path(relative), MAX_SOURCE_BYTES)
    except (OSError, ValueError):
        return None
    return None if is_lfs_pointer(data) else data


def is_lfs_pointer(data: bytes) -> bool:
    """Tells whether this only stands for a file that Git LFS has not fetched."""
    return data.startswith(b"version https://git-lfs.github.com/spec/") and len(data) < 1024
