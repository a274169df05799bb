"""Reads opencode's transcripts: one SQLite database, or its rows exported as JSON Lines.

A session in the database is named `FILE#SESSION`. The file alone stands for all of them.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from legendary_engine.base import files
from legendary_engine.model.events import Event
from legendary_hooks.hosts import opencode, payloads, transcripts
from legendary_hooks.hosts.payloads import Payload, decoded, number, parse, table, text
from legendary_hooks.hosts.transcripts import MAX_ROW_BYTES, Skipped

_SQLITE = b"SQLite format 3\0"
_PARTS = """
    SELECT part.session_id, session.directory, part.rowid
    FROM part JOIN session ON session.id = part.session_id
    WHERE {} ORDER BY part.session_id, part.id
"""
# In a subagent's session, the user's messages are written by its parent.
_MESSAGE_OF_PART = """
    SELECT json_remove(message.data, '$.summary.diffs')
    FROM part JOIN message ON message.id = part.message_id
    JOIN session ON session.id = part.session_id
    WHERE part.rowid = ?
    AND (session.parent_id IS NULL OR json_extract(message.data, '$.role') != 'user')
"""

_Part = tuple[str, str, Payload, Payload]
"""The session, its folder, the message, and one of the message's parts."""


def find() -> Iterator[tuple[str, str]]:
    for database in transcripts.matching_files(opencode.data_folder(), "opencode*.db"):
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


def read(path: str, skipped: Skipped, last_bytes: int) -> Iterator[Event]:
    """A session is always read whole: `last_bytes` means nothing in a database."""
    file, session = _split(path)
    parts = _stored(file, session, skipped) if _is_database(file) else _exported(file, skipped)
    for session, cwd, message, part in parts:
        state = table(part, "state")
        ended = (
            number(table(state, "time"), "end") or number(table(message, "time"), "created") or 0
        )
        time = ended / 1000 if 0 < ended < 2**53 else 1.0
        base, event = Event("tool", "opencode", cwd, session, transcript=path, time=time), None
        if part.get("type") == "tool" and state.get("status") == "completed":
            # The output shown to the model has hook text added to it; this copy does not.
            output = text(table(state, "metadata"), "output") or text(state, "output")
            tool, arguments = text(part, "tool"), table(state, "input")
            event = opencode.finished_call(base, tool, arguments, state | {"output": output})
        elif part.get("type") == "text" and not part.get("synthetic"):
            if message.get("role") == "user":
                event = payloads.prompt_event(base, text(part, "text"))
            elif message.get("role") == "assistant" and not message.get("summary"):
                event = payloads.remark_event(base, text(part, "text"))
        if event:
            yield event


def _exported(path: str, skipped: Skipped) -> Iterator[_Part]:
    cwd, message = "", Payload()
    for row in transcripts.rows(path, skipped):
        data = decoded(row, "data")
        if not _is_known(row):
            skipped()
        elif row["table"] == "message":
            cwd, message = text(table(data, "path"), "cwd") or cwd, data
        else:
            yield text(row, "session_id"), cwd, message, data


def _stored(file: str, session: str, skipped: Skipped) -> Iterator[_Part]:
    condition, values = _session_filter(session)
    with _opened(file) as database:
        for name, cwd, row_id in database.execute(_PARTS.format(condition), values):
            # As a blob, a row's size is known before any of it is in memory.
            with database.blobopen("part", "data", row_id, readonly=True) as blob:
                part = parse(blob.read()) if len(blob) < MAX_ROW_BYTES else {}
            message = Payload()
            if part.get("type") == "text":
                with suppress(sqlite3.OperationalError):  # the calls can be read without it
                    for (data,) in database.execute(_MESSAGE_OF_PART, (row_id,)):
                        message = parse(data)
            if part:
                yield str(name), str(cwd), message, part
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
