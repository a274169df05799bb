"""Codex CLI, which reads files through the shell and edits them with patches. Light."""

from __future__ import annotations

from legendary_engine.base import standins
from legendary_hooks.hosts import payloads
from legendary_hooks.hosts.payloads import number, table, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.model.events import Event
    from legendary_hooks.hosts.payloads import Payload

MAX_CONTEXT_BYTES = 10_000

_CUT = "Warning: truncated output"
_SEARCHED_BYTES = (64_000, 4_000_000)


def to_event(payload: Payload, event_name: str) -> Event | None:
    base = payloads.base_event("codex", payload)
    name = text(payload, "hook_event_name") or event_name
    if name in ("SessionStart", "SubagentStart"):
        return payloads.started(base, text(payload, "source"))
    if name in ("PreCompact", "PostCompact"):
        return base.replace(kind="compact")
    tool, command = text(payload, "tool_name"), text(table(payload, "tool_input"), "command")
    if name != "PostToolUse":
        return None
    if tool == "apply_patch":
        return payloads.patched(base, command)
    if tool != "Bash":
        return None
    output = text(payload, "tool_response")
    item = _recorded_item(base.transcript, text(payload, "tool_use_id"))
    if output.startswith(_CUT):
        output = output.partition("\n\n")[2]
    # The payload lacks the middle of long output, and the start of a command that was polled.
    output = max(output, text(item, "aggregated_output"), key=len)
    return payloads.ran(base, command, output, number(item, "exit_code"))


def to_reply(context: str, payload: Payload, event_name: str) -> str:
    name = text(payload, "hook_event_name") or event_name
    return standins.json_dumps(payloads.nested_reply(context, name))


def _recorded_item(transcript: str, call: str) -> Payload:
    """The payload has no exit code, but Codex writes one to its transcript before the hook runs."""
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
