"""Reads opencode's transcripts: one SQLite database, or its rows exported as JSON Lines.

A session in the database is named `FILE#SESSION`. The file alone stands for all of them.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from legendary_engine.base import files
from legendary_engine.model.events import Event
from legendary_hooks.hosts import opencode, transcripts
from legendary_hooks.hosts.payloads import Payload, decoded, number, parse, table, text
from legendary_hooks.hosts.transcripts import MAX_ROW_BYTES, Skipped

_SQLITE = b"SQLite format 3\0"
_PARTS = """
    SELECT part.session_id, session.directory, part.rowid
    FROM part JOIN session ON session.id = part.session_id
    WHERE {} ORDER BY part.session_id, part.id
"""


def find() -> Iterator[tuple[str, str]]:
    data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    for database in transcripts.matching_files(os.path.join(data, "opencode"), "opencode*.db"):
        try:
            sessions = _query(database, "SELECT id, directory FROM session ORDER BY time_created")
        except OSError:  # not a database that we can read, so it has nothing to offer
            continue
        yield from ((f"{database}#{name}", str(cwd)) for name, cwd in sessions)


def recognises(path: str) -> bool:
    file, _ = _split(path)
    try:
        if _is_database(file):
            _query(file, _PARTS.format("0"))
            return True
    except (OSError, ValueError):
        return False
    return bool(transcripts.opening_row(path, _is_known))


def revision(path: str) -> str:
    file, session = _split(path)
    if not _is_database(file):
        return transcripts.file_revision(file)
    condition, values = _session_filter(session)
    query = f"SELECT count(*), max(time_updated) FROM part WHERE {condition}"
    return "{}-{}".format(*_query(file, query, *values)[0])


def read(path: str, skipped: Skipped) -> Iterator[Event]:
    file, session = _split(path)
    parts = _stored(file, session, skipped) if _is_database(file) else _exported(file, skipped)
    for session, cwd, part in parts:
        state = table(part, "state")
        if part.get("type") == "tool" and state.get("status") == "completed":
            ended = number(table(state, "time"), "end") or 0
            time = ended / 1000 if 0 < ended < 2**53 else 1.0
            base = Event("tool", "opencode", cwd, session, transcript=path, time=time)
            # The output shown to the model has hook text added to it; this copy does not.
            output = text(table(state, "metadata"), "output") or text(state, "output")
            tool, arguments = text(part, "tool"), table(state, "input")
            if event := opencode.finished_call(base, tool, arguments, state | {"output": output}):
                yield event


def _exported(path: str, skipped: Skipped) -> Iterator[tuple[str, str, Payload]]:
    cwd = ""
    for row in transcripts.rows(path, skipped):
        data = decoded(row, "data")
        if not _is_known(row):
            skipped()
        elif row["table"] == "message":
            cwd = text(table(data, "path"), "cwd") or cwd
        else:
            yield text(row, "session_id"), cwd, data


def _stored(file: str, session: str, skipped: Skipped) -> Iterator[tuple[str, str, Payload]]:
    condition, values = _session_filter(session)
    with _opened(file) as database:
        for name, cwd, row_id in database.execute(_PARTS.format(condition), values):
            # As a blob, a row's size is known before any of it is in memory.
            with database.blobopen("part", "data", row_id, readonly=True) as blob:
                part = parse(blob.read()) if len(blob) < MAX_ROW_BYTES else {}
            if part:
                yield str(name), str(cwd), part
            else:
                skipped()


def _is_known(row: Payload) -> bool:
    return row.get("table") in ("message", "part") and "session_id" in row


def _split(path: str) -> tuple[str, str]:
    file, _, session = path.rpartition("#")
    return (file, session) if file and not os.path.exists(path) else (path, "")


def _session_filter(session: str) -> tuple[str, tuple[str, ...]]:
    return ("part.session_id = ?", (session,)) if session else ("1", ())


def _is_database(file: str) -> bool:
    with open(files.open_regular(os.path.realpath(file)), "rb") as opened:
        return opened.read(len(_SQLITE)) == _SQLITE


@contextmanager
def _opened(file: str) -> Iterator[sqlite3.Connection]:
    """Open a database read-only, and raise its errors as OSError."""
    address = f"{Path(file).absolute().as_uri()}?mode=ro"
    try:
        with closing(sqlite3.connect(address, uri=True)) as database:
            yield database
    except sqlite3.Error as error:
        raise OSError(f"cannot read {file}: {error}") from error


def _query(file: str, query: str, *values: str) -> list[Any]:
    with _opened(file) as database:
        return database.execute(query, values).fetchall()
