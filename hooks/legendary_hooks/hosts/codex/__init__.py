"""Codex's hook payloads. It reads files through the shell, and edits them with patches."""

import os

from legendary_engine.base import standins
from legendary_engine.model.events import Event
from legendary_hooks.hosts import payloads
from legendary_hooks.hosts.payloads import Payload, number, table, text

MAX_CONTEXT_BYTES = 10_000
FOLDER, HOOKS_FILES = ".codex", ("hooks.json", "config.toml")

_CUT = "Warning: truncated output"
_SEARCHED_BYTES = (64_000, 4_000_000)

to_reply, to_refusal = payloads.nested_reply, payloads.nested_refusal


def user_folder() -> str:
    return os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")


def to_event(payload: Payload, event_name: str) -> Event | None:
    base = payloads.base_event("codex", payload)
    tool, command = text(payload, "tool_name"), text(table(payload, "tool_input"), "command")
    if event_name == "PreToolUse" and tool == "Bash":
        return payloads.command_event(base, command, takes_context=True)
    if event_name != "PostToolUse":
        return payloads.session_event(base, payload, event_name)
    if tool == "apply_patch":
        return payloads.patch_event(base, command)
    if tool.startswith("mcp__"):
        return payloads.mcp_event(base, tool.rpartition("__")[2], table(payload, "tool_input"))
    if tool != "Bash":
        return None
    output = text(payload, "tool_response")
    item = _recorded_item(base.transcript, text(payload, "tool_use_id"))
    if output.startswith(_CUT):
        output = output.partition("\n\n")[2]
    # The payload lacks the middle of long output, and the start of a command that was polled.
    output = max(output, text(item, "aggregated_output"), key=len)
    return payloads.run_event(base, command, output, number(item, "exit_code"))


def _recorded_item(transcript: str, call: str) -> Payload:
    """Find a call in the transcript, for the exit code that the payload lacks."""
    if not (transcript and call):
        return {}
    quoted = standins.json_dumps(call).encode()
    for size in _SEARCHED_BYTES:
        for line in reversed(payloads.file_end(transcript, size).split(b"\n")):
            if quoted in line:
                item = table(table(payloads.parse(line), "payload"), "item")
                if item.get("id") == call and "exit_code" in item:
                    return item
    return {}
