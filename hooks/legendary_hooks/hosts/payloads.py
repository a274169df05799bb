"""What every adapter needs to read a payload, in which any field may be of any type. Light."""

from __future__ import annotations

import os

from legendary_engine.base import files, standins
from legendary_engine.model.events import Event, FileEdit, FileRead, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Payload = dict[str, Any]

_TAIL_BYTES = 64_000
_NOTES = (
    ("<legendary-notes>", "</legendary-notes>"),
    ("&lt;legendary-notes&gt;", "&lt;/legendary-notes&gt;"),
)


def text(fields: Payload, *keys: str) -> str:
    """The first of these fields that holds some text."""
    for key in keys:
        if isinstance(value := fields.get(key), str) and value:
            return value
    return ""


def number(fields: Payload, *keys: str) -> int | None:
    for key in keys:
        if type(value := fields.get(key)) is int:
            return value
    return None


def table(fields: Payload, *keys: str) -> Payload:
    for key in keys:
        if isinstance(value := fields.get(key), dict):
            return value
    return {}


def tables(fields: Payload, key: str) -> list[Payload]:
    items = fields.get(key)
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def decoded(fields: Payload, *keys: str) -> Payload:
    """A table that may have been sent as JSON inside a string."""
    return table(fields, *keys) or parse(text(fields, *keys))


def parse(source: str | bytes) -> Payload:
    """Empty for anything but a JSON object."""
    if isinstance(source, bytes):
        source = source.decode("utf-8", "replace")
    try:
        return standins.json_loads(source) if source.lstrip().startswith("{") else {}
    except (ValueError, RecursionError):
        return {}


def integer(digits: str) -> int | None:
    digits = digits.strip()
    return int(digits) if digits.removeprefix("-").isdecimal() and len(digits) < 12 else None


def base_event(host: str, payload: Payload) -> Event:
    """An event with nothing in it yet, from the field names that most hosts share."""
    cwd, session = text(payload, "cwd"), text(payload, "session_id")
    agent, transcript = text(payload, "agent_id"), text(payload, "transcript_path")
    return Event("tool", host, cwd, session, agent, transcript=transcript)


def started(base: Event, source: str) -> Event:
    return base.replace(kind="restart" if source in ("compact", "clear") else "start")


def within(base: Event, folder: str) -> Event:
    """For a shell tool that is told which folder to run in."""
    return base.replace(cwd=os.path.normpath(os.path.join(base.cwd, folder))) if folder else base


def viewed(
    base: Event, path: str, first: int | None, *, last: int | None = None, count: int | None = None
) -> Event | None:
    """A read tool's call. Lines count from 1, and a bound that is absent or below 1 is open."""
    first = max(first or 1, 1)
    last = first + count - 1 if count else last or 0
    if last < first and first > 1:
        from legendary_engine.commands.file_access import LAST_LINE

        last = LAST_LINE
    lines = (first, last) if last >= first else None
    return base.replace(reads=(FileRead(path, lines),)) if path else None


def edited(base: Event, path: str, *changes: tuple[str, str]) -> Event | None:
    """An edit tool's call, with the old and new text of each change."""
    edits = tuple(FileEdit(path, old, new) for old, new in changes or [("", "")])
    return base.replace(edits=edits) if path else None


def patched(base: Event, patch: str) -> Event | None:
    from legendary_engine.commands.patches import patch_edits

    edits = patch_edits(patch)
    return base.replace(edits=edits) if edits else None


def ran(base: Event, command: str, output: str, exit_code: int | None) -> Event:
    """A shell tool's call, with the files that its command line reads and writes."""
    from legendary_engine.commands.file_access import files_touched

    reads, edits = files_touched(command, base.cwd)
    return base.replace(
        run=Run(without_notes(output), command, exit_code), reads=reads, edits=edits
    )


def without_notes(output: str) -> str:
    """Our own notes quote failures, and must never be taken for one."""
    for opening, closing in _NOTES:
        if opening in output:
            kept, *framed = output.split(opening)
            output = kept + "".join(piece.split(closing, 1)[-1] for piece in framed)
    return output


def file_end(path: str, size: int = _TAIL_BYTES) -> bytes:
    """The last whole lines of a plain file, or nothing if it cannot be read."""
    try:
        with open(files.open_regular(path), "rb") as file:
            start = file.seek(max(0, file.seek(0, os.SEEK_END) - size))
            end = file.read(size)
    except (OSError, ValueError):
        return b""
    return (end.partition(b"\n")[2] or end) if start else end


def with_saved_end(shown: str, saved_to: str) -> str:
    """Output that the host cut short, completed from the file where it saved the whole."""
    end = file_end(saved_to).decode("utf-8", "replace") if saved_to else ""
    if not end:
        return shown
    return end if shown.strip() in end else f"{shown}\n{end}"


def nested_reply(context: str, event_name: str) -> Payload:
    return {"hookSpecificOutput": {"hookEventName": event_name, "additionalContext": context}}
