"""Reads memory files into rows of the index. For a large store, this runs in worker processes."""

from __future__ import annotations

import os
import time

from legendary_engine.base import files, standins
from legendary_engine.index import documents
from legendary_engine.index.gate import token
from legendary_engine.model import limits
from legendary_engine.model.memory import BrokenFile

COLUMNS = (
    "path, stamp, digest, id, token, gist, active, in_brief, superseded_by, problem, line, document"
)

_GRACE_SECONDS = 1.0

Row = tuple[object, ...]
"""Values for `COLUMNS`; or only a path and a stamp, where the content is what it was."""


def load_rows(
    root: str, pending: list[tuple[str, str, str | None]], deadline: float | None = None
) -> list[Row]:
    """For each (path, stamp, digest on record). Huge files may use up the time before the last."""
    rows, started = [], time.monotonic()
    for file in pending:
        rows.append(_row(root, *file))
        if deadline is not None and time.monotonic() > max(deadline, started + _GRACE_SECONDS):
            break
    return rows


def _row(root: str, path: str, stamp: str, known_digest: str | None) -> Row:
    try:
        data = files.read(os.path.join(root, path), limits.MAX_FILE_BYTES)
    except OSError as error:
        return _broken_row(BrokenFile(path, _why_unreadable(root, path, error)), stamp, "")
    digest = standins.digest(data)
    if digest == known_digest:
        return os.fsencode(path), stamp

    from legendary_engine.store.reading import read_memory  # YAML loads only if a file changed

    memory = read_memory(path, data)
    if isinstance(memory, BrokenFile):
        return _broken_row(memory, stamp, digest)
    return (
        *(os.fsencode(path), stamp, digest, memory.id, token(memory.id), documents.gist(memory)),
        *(memory.active, memory.pinned or memory.type == "procedure", memory.superseded_by),
        *(None, None, documents.encode(memory)),
    )


def _broken_row(broken: BrokenFile, stamp: str, digest: str) -> Row:
    problem = broken.problem.encode("utf-8", "replace").decode()
    return os.fsencode(broken.path), stamp, digest, *[None] * 6, problem, broken.line, None


def _why_unreadable(root: str, path: str, error: OSError) -> str:
    if isinstance(error, files.TooLarge):
        return f"past the limit of {limits.MAX_FILE_BYTES:,} bytes; shorten it or split it"
    if os.path.islink(os.path.join(root, path)):
        return "a link, which is never followed; put the file itself here"
    return f"cannot be read ({error.strerror or 'not a plain file'})"
