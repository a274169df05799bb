"""Reads sessions from opencode's SQLite database, in the tables of either major version."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from legendary_engine.base import files
from legendary_hooks.hosts.payloads import Payload, parse, table, tables, text
from legendary_hooks.hosts.transcripts import MAX_ROW_BYTES, Skipped

Part = tuple[str, str, Payload, Payload]
"""The session, its folder, a message, and one of that message's parts, as opencode 1 has them."""

_SQLITE = b"SQLite format 3\0"
_CONTENT_TABLES = {"session": "part", "session_v2": "session_message"}
# In a subagent's session, the user's messages are written by its parent.
_MESSAGE_OF_PART = """
    SELECT json_remove(message.data, '$.summary.diffs')
    FROM part JOIN message ON message.id = part.message_id
    JOIN session ON session.id = part.session_id
    WHERE part.rowid = ?
    AND (session.parent_id IS NULL OR json_extract(message.data, '$.role') != 'user')
"""
_MESSAGES_V2 = """
    SELECT message.rowid, type FROM session_message AS message
    JOIN session_v2 ON session_v2.id = session_id
    WHERE session_id = ? AND (type = 'assistant' OR (type = 'user' AND parent_id IS NULL))
    ORDER BY seq
"""


def is_database(file: str) -> bool:
    with open(files.open_regular(os.path.realpath(file)), "rb") as opened:
        return opened.read(len(_SQLITE)) == _SQLITE


def folders(file: str) -> dict[str, str]:
    """The folder of each session. Raises OSError if this is not opencode's database."""
    with _opened(file) as database:
        return {name: folder for name, (folder, _) in _sessions(database, "").items()}


def revision(file: str, session: str) -> str:
    count = latest = 0
    with _opened(file) as database:
        for name, (_, content) in _sessions(database, session).items():
            query = f"SELECT count(*), max(time_updated) FROM {content} WHERE session_id = ?"
            rows, updated = database.execute(query, (name,)).fetchone()
            count, latest = count + rows, max(latest, updated or 0)
    return f"{count}-{latest}"


def parts(file: str, session: str, skipped: Skipped) -> Iterator[Part]:
    """The parts of one session, or of all if none is named."""
    with _opened(file) as database:
        for name, (folder, content) in _sessions(database, session).items():
            read = _parts_v1 if content == "part" else _parts_v2
            for message, part in read(database, name, skipped):
                yield name, folder, message, part


def _sessions(database: sqlite3.Connection, only: str) -> dict[str, tuple[str, str]]:
    """Each session's folder and table of content. One that version 2 took over is read there."""
    present = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
    pairs = [pair for pair in _CONTENT_TABLES.items() if present.issuperset(pair)]
    if not pairs:
        raise sqlite3.DatabaseError("it has no table of sessions")
    found = {}
    for sessions, content in pairs:
        query = f"SELECT id, directory FROM {sessions} WHERE ? IN ('', id) ORDER BY time_created"
        for name, folder in database.execute(query, (only,)):
            found[str(name)] = str(folder), content
    return found


def _parts_v1(
    database: sqlite3.Connection, session: str, skipped: Skipped
) -> Iterator[tuple[Payload, Payload]]:
    query = "SELECT rowid FROM part WHERE session_id = ? ORDER BY id"
    for (row,) in database.execute(query, (session,)):
        message, part = Payload(), _data(database, "part", row, skipped)
        if part.get("type") == "text":
            with suppress(sqlite3.OperationalError):  # the calls can be read without it
                for (data,) in database.execute(_MESSAGE_OF_PART, (row,)):
                    message = parse(data)
        yield message, part


def _parts_v2(
    database: sqlite3.Connection, session: str, skipped: Skipped
) -> Iterator[tuple[Payload, Payload]]:
    for row, role in database.execute(_MESSAGES_V2, (session,)):
        message = _data(database, "session_message", row, skipped) | {"role": role}
        if role == "user":
            yield message, {"type": "text", "text": text(message, "text")}
        for part in tables(message, "content"):
            state = table(part, "state")
            # Later items of the content are the exit code, and what hooks added.
            output = text(next(iter(tables(state, "content")), {}), "text")
            time = {"end": table(part, "time").get("completed")}
            state = state | {"output": output, "time": time}
            yield message, part | {"tool": text(part, "name"), "state": state}


def _data(database: sqlite3.Connection, name: str, row: int, skipped: Skipped) -> Payload:
    # As a blob, a row's size is known before any of it is in memory.
    with database.blobopen(name, "data", row, readonly=True) as blob:
        data = parse(blob.read()) if len(blob) < MAX_ROW_BYTES else {}
    if not data:
        skipped()
    return data


@contextmanager
def _opened(file: str) -> Iterator[sqlite3.Connection]:
    """Open a database read-only, and raise its errors as OSError."""
    address = f"{Path(file).absolute().as_uri()}?mode=ro"
    try:
        with closing(sqlite3.connect(address, uri=True)) as database:
            yield database
    except sqlite3.Error as error:
        raise OSError(f"cannot read {file}: {error}") from error
