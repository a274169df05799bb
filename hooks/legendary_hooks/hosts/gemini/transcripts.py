"""Reads Gemini CLI's transcripts: JSON Lines, where a row is written again whenever it grows."""

import os
import re
from collections.abc import Iterator

from legendary_engine.base import files
from legendary_engine.model.events import Event
from legendary_hooks.hosts import gemini, payloads, transcripts
from legendary_hooks.hosts.payloads import Payload, joined_text, table, tables, text
from legendary_hooks.hosts.transcripts import Skipped

_ROWS = ("user", "gemini", "info", "warning", "error")
_MAX_REMEMBERED_CALLS = 100_000
_MAX_DOCUMENT_BYTES = 20_000_000
_DOCUMENT_START = re.compile(rb'\{\r?\n\s*"sessionId": "[^"]*",\s*"projectHash"')


def find() -> Iterator[tuple[str, str]]:
    for path in transcripts.matching_files(gemini.user_folder(), "tmp/*/chats/**/*.json*"):
        yield path, _project_root(path)


def recognises(path: str) -> bool:
    opening = transcripts.opening_row(path, lambda row: "projectHash" in row or _calls(row))
    return bool(opening) or _is_one_document(path)


def read(path: str, skipped: Skipped, last_bytes: int) -> Iterator[Event]:
    base = Event("tool", "gemini", _project_root(path), transcript=path)
    seen: dict[int, None] = {}

    def is_new(*names: object) -> bool:
        was_seen = (key := hash(names)) in seen
        seen[key] = None
        if len(seen) > _MAX_REMEMBERED_CALLS:
            del seen[next(iter(seen))]
        return not was_seen

    is_subagent = False
    for row in _rows(path, skipped, last_bytes):
        if "projectHash" in row:
            base = base.replace(session=text(row, "sessionId"))
            is_subagent = row.get("kind") == "subagent"
        elif row.get("type") not in _ROWS and not any(key.startswith("$") for key in row):
            skipped()
        said, now = joined_text(row, "content"), base.replace(time=transcripts.seconds(row))
        events = []
        if said and is_new(text(row, "id"), said):
            if row.get("type") == "gemini":
                events.append(payloads.remark_event(now, said))
            elif row.get("type") == "user" and not is_subagent:
                events.append(payloads.prompt_event(now, said))
        for position, call in enumerate(_calls(row)):
            name = text(call, "id") or position
            if call.get("status") == "success" and is_new(text(row, "id"), name):
                events.append(_event(base.replace(time=transcripts.seconds(call)), call))
        yield from filter(None, events)


def _rows(path: str, skipped: Skipped, last_bytes: int) -> Iterator[Payload]:
    if not _is_one_document(path):
        return transcripts.rows(path, skipped, last_bytes)
    session = payloads.parse(files.read(os.path.realpath(path), _MAX_DOCUMENT_BYTES))
    if not session:
        skipped()
    return iter([session, *tables(session, "messages")] if session else [])


def _is_one_document(path: str) -> bool:
    """Whether the session is one JSON document, as older versions wrote it."""
    try:
        with open(files.open_regular(os.path.realpath(path)), "rb") as file:
            return bool(_DOCUMENT_START.match(file.read(500)))
    except (OSError, ValueError):
        return False


def _calls(row: Payload) -> list[Payload]:
    return tables(row, "toolCalls") if row.get("type") == "gemini" else []


def _project_root(path: str) -> str:
    """Read the session's folder from a file beside `chats/`, since no row names it."""
    project, found, _ = os.path.abspath(path).rpartition(f"{os.sep}chats{os.sep}")
    marker = payloads.file_end(os.path.join(project, ".project_root")) if found else b""
    return os.fsdecode(marker).strip()


def _event(base: Event, call: Payload) -> Event | None:
    answers = (
        table(table(part, "functionResponse"), "response") for part in tables(call, "result")
    )
    result = text(next(answers, {}), "output").partition("\n\n<hook_context>")[0]
    tool, display = text(call, "name"), table(call, "resultDisplay")
    return gemini.finished_call(base, tool, table(call, "args"), result, display)
