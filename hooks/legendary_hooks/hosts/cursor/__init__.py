"""Cursor, built from its documentation and never run. Light."""

from __future__ import annotations

from legendary_engine.base import standins
from legendary_engine.model.events import Event
from legendary_hooks.hosts import payloads
from legendary_hooks.hosts.payloads import number, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_hooks.hosts.payloads import Payload

MAX_CONTEXT_BYTES = 10_000
"""Cursor documents no cap, so this is the smallest of the other hosts'."""
HAS_TRANSCRIPTS = False
HOOKS_FILE = ".cursor/hooks.json"


def to_event(payload: Payload, event_name: str) -> Event | None:
    name = (text(payload, "hook_event_name") or event_name).lower()
    session = text(payload, "conversation_id", "session_id")
    transcript = text(payload, "transcript_path")
    base = Event("tool", "cursor", _folder(payload), session, transcript=transcript)
    if name == "sessionstart":
        return base.replace(kind="start")
    if name == "precompact":
        return base.replace(kind="compact")
    tool, arguments = text(payload, "tool_name"), payloads.decoded(payload, "tool_input")
    if tool in ("Shell", "Bash") and name in ("posttooluse", "posttoolusefailure"):
        base = payloads.within(base, text(arguments, "working_directory", "cwd"))
        return payloads.ran(base, text(arguments, "command"), *_outcome(payload))
    path = text(arguments, "file_path", "path", "target_file")
    if name == "posttooluse" and tool == "Read":
        first, count = number(arguments, "offset"), number(arguments, "limit")
        return payloads.viewed(base, path, first, count=count)
    if name == "posttooluse" and tool in ("Write", "Edit", "Delete"):
        change = text(arguments, "old_string"), text(arguments, "new_string", "content", "contents")
        return payloads.edited(base, path, change)
    return None


def to_reply(context: str, payload: Payload, event_name: str) -> str:
    return standins.json_dumps({"additional_context": context})


def _folder(payload: Payload) -> str:
    roots = payload.get("workspace_roots")
    first = roots[0] if isinstance(roots, list) and roots else None
    return text(payload, "cwd") or (first if isinstance(first, str) else "")


def _outcome(payload: Payload) -> tuple[str, int | None]:
    if error := text(payload, "error_message"):
        # It gives no exit code here. A timeout or a refusal is not the command's own failure.
        return error, 1 if payload.get("failure_type") == "error" else None
    result = payloads.decoded(payload, "tool_output")
    streams = (text(result, "stdout", "output"), text(result, "stderr"))
    output = "\n".join(filter(None, streams)) if result else text(payload, "tool_output")
    return output, number(result, "exitCode", "exit_code")
