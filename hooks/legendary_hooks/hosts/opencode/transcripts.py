"""Reads opencode's transcripts: one SQLite database, or its rows exported as JSON Lines.

A session in the database is named `FILE#SESSION`. The file alone stands for all of them.
"""

import os
from collections.abc import Iterator
from contextlib import suppress

from legendary_engine.model.events import Event
from legendary_hooks.hosts import opencode, payloads, transcripts
from legendary_hooks.hosts.opencode import database
from legendary_hooks.hosts.payloads import Payload, decoded, number, table, text
from legendary_hooks.hosts.transcripts import Skipped


def find() -> Iterator[tuple[str, str]]:
    for file in transcripts.matching_files(opencode.data_folder(), "opencode*.db"):
        with suppress(OSError):  # a database that we cannot read has nothing to offer
            yield from ((f"{file}#{name}", cwd) for name, cwd in database.folders(file).items())


def recognises(path: str) -> bool:
    file, _ = _split(path)
    try:
        if database.is_database(file):
            database.folders(file)
            return True
    except (OSError, ValueError):
        return False
    return bool(transcripts.opening_row(path, _is_known))


def revision(path: str) -> str:
    file, session = _split(path)
    is_stored = database.is_database(file)
    return database.revision(file, session) if is_stored else transcripts.file_revision(file)


def read(path: str, skipped: Skipped, last_bytes: int) -> Iterator[Event]:
    """A session is always read whole: `last_bytes` means nothing in a database."""
    file, session = _split(path)
    is_stored = database.is_database(file)
    parts = database.parts(file, session, skipped) if is_stored else _exported(file, skipped)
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


def _exported(path: str, skipped: Skipped) -> Iterator[database.Part]:
    cwd, message = "", Payload()
    for row in transcripts.rows(path, skipped):
        data = decoded(row, "data")
        if not _is_known(row):
            skipped()
        elif row["table"] == "message":
            cwd, message = text(table(data, "path"), "cwd") or cwd, data
        else:
            yield text(row, "session_id"), cwd, message, data


def _is_known(row: Payload) -> bool:
    return row.get("table") in ("message", "part") and "session_id" in row


def _split(path: str) -> tuple[str, str]:
    file, _, session = path.rpartition("#")
    return (file, session) if file and not os.path.exists(path) else (path, "")
