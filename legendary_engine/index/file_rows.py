"""Reads memory files into rows of the index. For a large store, this runs in worker processes."""

from __future__ import annotations

import os
import time

from legendary_engine.base import files, standins
from legendary_engine.index import memory_json
from legendary_engine.index.prefilter import id_hash
from legendary_engine.model import limits
from legendary_engine.model.memory import BrokenFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

INSERT = """REPLACE INTO files (path, stamp, digest, problem, line, id, id_hash, gist, active,
    in_brief, superseded_by, document) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"""
RESTAMP = "UPDATE files SET stamp = ? WHERE path = ? AND digest = ?"
"""The digest is asked for because a slower process may have put an older text in the row since."""
FileRow = tuple[object, ...]
"""Values for `INSERT`; or for `RESTAMP`, where the content is what it was."""
Pending = list[tuple[str, str, str | None]]
"""For each file to read: its path, its stamp, and the digest on record."""

_BATCH = 250
_PARALLEL_FROM = 1_500
_GRACE_SECONDS = 1.0


def read_in_batches(root: str, pending: Pending, deadline: float | None) -> Iterator[list[FileRow]]:
    jobs = [(root, pending[at : at + _BATCH], deadline) for at in range(0, len(pending), _BATCH)]
    if len(pending) < _PARALLEL_FROM or deadline is not None:
        return (read_rows(*job) for job in jobs)
    from legendary_engine.base.parallel import starmap

    return starmap(read_rows, jobs)


def read_rows(root: str, pending: Pending, deadline: float | None = None) -> list[FileRow]:
    """Read files in order. Huge ones may use up the time before the last is reached."""
    rows, started = [], time.monotonic()
    for file in pending:
        rows.append(_row(root, *file))
        if deadline is not None and time.monotonic() > max(deadline, started + _GRACE_SECONDS):
            break
    return rows


def _row(root: str, path: str, stamp: str, known_digest: str | None) -> FileRow:
    try:
        data = files.read(os.path.join(root, path), limits.MAX_FILE_BYTES)
    except OSError as error:
        return _broken_row(BrokenFile(path, _why_unreadable(root, path, error)), stamp, "")
    digest = standins.digest(data)
    if digest == known_digest:
        return stamp, os.fsencode(path), digest

    from legendary_engine.store.reading import read_memory  # YAML loads only if a file changed

    memory = read_memory(path, data)
    if isinstance(memory, BrokenFile):
        return _broken_row(memory, stamp, digest)
    in_brief = memory.pinned or memory.type == "procedure"
    return (
        *(os.fsencode(path), stamp, digest, None, None, memory.id, id_hash(memory.id)),
        *(memory_json.gist(memory), memory.active, in_brief, memory.superseded_by),
        memory_json.encode(memory),
    )


def _broken_row(broken: BrokenFile, stamp: str, digest: str) -> FileRow:
    problem = broken.problem.encode("utf-8", "replace").decode()
    return os.fsencode(broken.path), stamp, digest, problem, broken.line, *[None] * 7


def _why_unreadable(root: str, path: str, error: OSError) -> str:
    if isinstance(error, files.TooLarge):
        return f"past the limit of {limits.MAX_FILE_BYTES:,} bytes; shorten it or split it"
    if os.path.islink(os.path.join(root, path)):
        return "a link, which is never followed; put the file itself here"
    return f"cannot be read ({error.strerror or 'not a plain file'})"
