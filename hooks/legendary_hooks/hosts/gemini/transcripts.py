"""Reads Gemini CLI's transcripts: JSON Lines, where a row is written again whenever it grows."""

import os
from collections.abc import Iterator

from legendary_engine.model.events import Event
from legendary_hooks.hosts import gemini, payloads, transcripts
from legendary_hooks.hosts.payloads import Payload, table, tables, text
from legendary_hooks.hosts.transcripts import Skipped

_ROWS = ("user", "gemini", "info", "warning", "error")
_MAX_REMEMBERED_CALLS = 100_000


def find() -> Iterator[tuple[str, str]]:
    home = os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~")
    for path in transcripts.matching_files(home, ".gemini/tmp/*/chats/**/*.jsonl"):
        yield path, _project_root(path)


def recognises(path: str) -> bool:
    return bool(transcripts.opening_row(path, lambda row: "projectHash" in row or _calls(row)))


def read(path: str, skipped: Skipped) -> Iterator[Event]:
    base = Event("tool", "gemini", _project_root(path), transcript=path)
    seen: dict[int, None] = {}
    for row in transcripts.rows(path, skipped):
        if "projectHash" in row:
            base = base.replace(session=text(row, "sessionId"))
        elif row.get("type") not in _ROWS and not any(key.startswith("$") for key in row):
            skipped()
        for position, call in enumerate(_calls(row)):
            key = hash((text(row, "id"), text(call, "id") or position))
            if call.get("status") == "success" and key not in seen:
                seen[key] = None
                if len(seen) > _MAX_REMEMBERED_CALLS:
                    del seen[next(iter(seen))]
                if event := _event(base.replace(time=transcripts.seconds(call)), call):
                    yield event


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
