"""Reading the code that anchors point at, and nothing else."""

from __future__ import annotations

from legendary_engine.base import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.base.layout import Layout

MAX_SOURCE_BYTES = 16_000_000


def inside(layout: Layout, file: str) -> str | None:
    """The path with its links resolved, or None if it leads outside or into `.git`."""
    relative = layout.relative(file)
    if relative is None or ".git" in relative.lower().split("/"):
        return None
    return relative


def read_source(layout: Layout, file: str) -> bytes | None:
    """None unless this is a plain, readable file of the repository, within the size limit."""
    relative = inside(layout, file)
    if relative is None:
        return None
    try:
        return files.read(layout.path(relative), MAX_SOURCE_BYTES)
    except (OSError, ValueError):
        return None
