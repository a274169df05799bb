"""Cursor's hook payloads and replies, as documented. They have not been seen in a real run."""

import os

from legendary_engine.base import standins
from legendary_engine.model.events import Event
from legendary_hooks.hosts import payloads
from legendary_hooks.hosts.payloads import Payload, number, text

MAX_CONTEXT_BYTES = 10_000
"""Cursor documents no cap, so this is the smallest of the other hosts'."""
FOLDER, HOOKS_FILES = ".cursor", ("hooks.json",)
HAS_TRANSCRIPTS = False
TAKES_NO_REPLY = ("prompt",)


def user_folder() -> str:
    return os.path.expanduser("~/.cursor")


def to_event(payload: Payload, event_name: str) -> Event | None:
    name = event_name.lower()
    session = text(payload, "conversation_id", "session_id")
    transcript = text(payload, "transcript_path")
    base = Event("tool", "cursor", _folder(payload), session, transcript=transcript)
    if name == "sessionstart":
        return base.replace(kind="start")
    if name in ("beforesubmitprompt", "userpromptsubmit"):
        return payloads.prompt_event(base, text(payload, "prompt"))
    if name == "precompact":
        return base.replace(kind="compact")
    tool, arguments = text(payload, "tool_name"), payloads.decoded(payload, "tool_input")
    if name == "beforeshellexecution":
        return payloads.command_event(base, text(payload, "command"), takes_context=False)
    if tool in ("Shell", "Bash") and name in ("pretooluse", "posttooluse", "posttoolusefailure"):
        base = payloads.in_folder(base, text(arguments, "working_directory", "cwd"))
        if name == "pretooluse":
            return payloads.command_event(base, text(arguments, "command"), takes_context=False)
        if payload.get("failure_type") == "permission_denied":
            return None
        return payloads.run_event(base, text(arguments, "command"), *_outcome(payload))
    if name == "posttooluse" and tool == "Read":
        return payloads.read_event(base, arguments)
    if name == "posttooluse" and tool in ("Write", "Edit", "Delete"):
        return payloads.edit_event(base, arguments)
    if name == "posttooluse" and tool.startswith("MCP:"):
        return payloads.mcp_event(base, tool.rpartition(":")[2], arguments)
    return None


def to_reply(context: str, payload: Payload, event_name: str) -> str:
    return standins.json_dumps({"additional_context": context})


def to_refusal(reason: str) -> str:
    # Some versions pass the model only the message that is meant for the user.
    messages = {"agent_message": reason, "user_message": reason}
    return standins.json_dumps({"permission": "deny", **messages})


def _folder(payload: Payload) -> str:
    first = next(iter(payloads.items(payload, "workspace_roots")), None)
    return text(payload, "cwd") or (first if isinstance(first, str) else "")


def _outcome(payload: Payload) -> tuple[str, int | None]:
    if error := text(payload, "error_message"):
        # It gives no exit code here. A timeout is not the command's own failure.
        return error, 1 if payload.get("failure_type") == "error" else None
    result = payloads.decoded(payload, "tool_output")
    streams = (text(result, "stdout", "output"), text(result, "stderr"))
    output = "\n".join(filter(None, streams)) if result else text(payload, "tool_output")
    return output, number(result, "exitCode", "exit_code")
