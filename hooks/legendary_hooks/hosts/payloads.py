"""Reads a payload's fields, which may be of any type, and builds events from them."""

import os

from legendary_engine.base import files, standins
from legendary_engine.commands import may_touch_files
from legendary_engine.model.events import LAST_LINE, Event, FileEdit, FileRead, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Payload = dict[str, "Any"]
"""A JSON object from a host: a hook's payload, a transcript's row, or a part of either."""

# What the hosts' file tools call their arguments.
_PATH = ("file_path", "filePath", "notebook_path", "path", "target_file", "relative_path")
_FIRST_LINE, _LAST_LINE = ("offset", "start_line", "startLine"), ("end_line", "endLine")
_OLD_TEXT = ("old_string", "oldString", "old_str", "oldText", "needle")
_NEW_TEXT = (
    "new_string",
    "newString",
    "new_str",
    "content",
    "contents",
    "file_text",
    "newText",
    "body",
    "new_source",
    "newCode",
    "code",
    "repl",
)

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


def items(fields: Payload, key: str) -> list[object]:
    return value if isinstance(value := fields.get(key), list) else []


def tables(fields: Payload, key: str) -> list[Payload]:
    return [item for item in items(fields, key) if isinstance(item, dict)]


def joined_text(fields: Payload, key: str) -> str:
    """A field that holds text, or a list of parts of which some do. Reasoning is left out."""
    parts = [text(part, "text") for part in tables(fields, key) if not part.get("thought")]
    return text(fields, key) or "\n".join(filter(None, parts))


def decoded(fields: Payload, *keys: str) -> Payload:
    """A field that holds an object, or an object as JSON inside a string."""
    return table(fields, *keys) or parse(text(fields, *keys))


def parse(source: str | bytes) -> Payload:
    """Parse a JSON object. Anything else gives an empty one."""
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


def session_event(base: Event, payload: Payload, event_name: str) -> Event | None:
    """A start, a prompt or a compaction, by the names that most hosts share."""
    if event_name in ("UserPromptSubmit", "BeforeAgent"):
        return prompt_event(base, text(payload, "prompt"))
    if event_name in ("SessionStart", "SubagentStart"):
        was_dropped = text(payload, "source") in ("compact", "clear")
        return base.replace(kind="restart" if was_dropped else "start")
    return base.replace(kind="compact") if event_name in ("PreCompact", "PostCompact") else None


def prompt_event(base: Event, message: str) -> Event | None:
    """The user's part of a message, if any. A subagent's messages come from its parent."""
    from legendary_hooks.hosts.prompts import typed_text

    typed = "" if base.agent else typed_text(message)
    return base.replace(kind="prompt", text=typed) if typed else None


def command_event(base: Event, command: str, *, takes_context: bool) -> Event | None:
    """A shell command that is about to run."""
    if not command:
        return None
    return base.replace(kind="command", text=command, takes_context=takes_context)


def remark_event(base: Event, message: str) -> Event | None:
    return base.replace(kind="remark", text=message.strip()) if message.strip() else None


def in_folder(base: Event, folder: str) -> Event:
    """Move an event to the folder that a shell tool was told to run in."""
    return base.replace(cwd=os.path.normpath(os.path.join(base.cwd, folder))) if folder else base


def read_event(base: Event, arguments: Payload) -> Event | None:
    """A read tool's call. Lines count from 1, and a bound that is absent or below 1 is open."""
    first, count = max(number(arguments, *_FIRST_LINE) or 1, 1), number(arguments, "limit")
    last = first + count - 1 if count else number(arguments, *_LAST_LINE) or 0
    if last < first and first > 1:
        last = LAST_LINE
    path, lines = text(arguments, *_PATH), (first, last) if last >= first else None
    return base.replace(reads=(FileRead(path, lines),)) if path else None


def as_shown(arguments: Payload, first: int | None, last: int | None, total: int | None) -> Payload:
    """A read's arguments, with the lines that were shown: a host cuts a long file short unasked."""
    if not (first and last and total and last < total):
        return arguments
    return arguments | {"offset": first, "limit": last - first + 1}


def edit_event(base: Event, arguments: Payload, overwritten: str = "") -> Event | None:
    """An edit or write tool's call. `overwritten` is what the file held before a write."""
    path = text(arguments, *_PATH)
    edits = tuple(
        FileEdit(path, text(change, *_OLD_TEXT) or overwritten, text(change, *_NEW_TEXT))
        for change in tables(arguments, "edits") or [arguments]
    )
    return base.replace(edits=edits) if path else None


def mcp_event(base: Event, tool: str, arguments: Payload) -> Event | None:
    """A call to another MCP server, if its name and arguments say that it reads or edits files."""
    from legendary_hooks.hosts.file_servers import action_of, paths_in

    action, paths = action_of(tool), paths_in(arguments, base.cwd)
    if not (action and paths):
        return None
    if action == "read":
        return base.replace(reads=tuple(map(FileRead, paths)))
    events = (edit_event(base, arguments | {"file_path": path}) for path in paths)
    return base.replace(edits=tuple(edit for event in events if event for edit in event.edits))


def patch_event(base: Event, patch: str) -> Event | None:
    from legendary_engine.commands.patches import patch_edits

    edits = patch_edits(patch)
    return base.replace(edits=edits) if edits else None


def run_event(base: Event, command: str, output: str, exit_code: int | None) -> Event:
    """A shell tool's call, with the files that its command line reads and writes."""
    event = base.replace(run=Run(without_notes(output), command, exit_code))
    if not may_touch_files(command):
        return event
    from legendary_engine.commands.file_access import files_touched

    reads, edits = files_touched(command, base.cwd)
    return event.replace(reads=reads, edits=edits)


def without_notes(output: str) -> str:
    """Remove our own notes from output: they quote failures, and must not be taken for one."""
    for opening, closing in _NOTES:
        if opening in output:
            kept, *framed = output.split(opening)
            output = kept + "".join(piece.split(closing, 1)[-1] for piece in framed)
    return output


def is_our_refusal(output: str) -> bool:
    """Whether what stands in for a command's output is our reason for keeping it from running."""
    if _NOTES[0][0] not in output:
        return False
    from legendary_engine.delivery.wording import OPENING, STOP_HEADING

    return f"{OPENING}\n{STOP_HEADING}" in output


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
    """Complete output that the host cut short, from the file where it saved the whole."""
    end = file_end(saved_to).decode("utf-8", "replace") if saved_to else ""
    if not end:
        return shown
    return end if shown.strip() in end else f"{shown}\n{end}"


def nested_reply(context: str, payload: Payload, event_name: str) -> str:
    """The reply that Claude Code, Codex and Gemini CLI read."""
    output = {"hookEventName": event_name, "additionalContext": context}
    return standins.json_dumps({"hookSpecificOutput": output})


def nested_refusal(reason: str) -> str:
    """How Claude Code, Codex and VS Code are told not to run a command."""
    denial = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    return standins.json_dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", **denial}})


def flat_refusal(reason: str) -> str:
    """How Copilot CLI and our opencode plugin are told not to run a command."""
    return standins.json_dumps({"permissionDecision": "deny", "permissionDecisionReason": reason})


def flat_reply(context: str, payload: Payload, event_name: str) -> str:
    """The reply that Copilot CLI and our opencode plugin read."""
    return standins.json_dumps({"additionalContext": context})
