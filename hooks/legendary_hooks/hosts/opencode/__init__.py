"""opencode. Light.

Its hooks are JavaScript, so `plugin.js` passes a handler's `input` and `output` here, with `cwd`.
"""

from __future__ import annotations

from legendary_engine.base import standins
from legendary_engine.model.events import Event
from legendary_hooks.hosts import payloads
from legendary_hooks.hosts.payloads import number, table, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_hooks.hosts.payloads import Payload

MAX_CONTEXT_BYTES = 50_000

_CUT = "...output truncated..."


def to_event(payload: Payload, event_name: str) -> Event | None:
    call, result = table(payload, "input", "properties"), table(payload, "output")
    base = Event("tool", "opencode", text(payload, "cwd"), text(call, "sessionID"))
    name = event_name or text(payload, "type")
    if name == "chat.message":
        return base.replace(kind="start")
    if name == "session.compacted":
        return base.replace(kind="compact")
    if name in ("tool.execute.after", "") and "output" in result:
        return finished_call(base, text(call, "tool"), table(call, "args"), result)
    return None


def to_reply(context: str, payload: Payload, event_name: str) -> str:
    return standins.json_dumps({"additionalContext": context})


def finished_call(base: Event, tool: str, arguments: Payload, result: Payload) -> Event | None:
    path = text(arguments, "filePath")
    if tool == "bash":
        base = payloads.within(base, text(arguments, "workdir"))
        metadata, output = table(result, "metadata"), text(result, "output")
        if output.startswith(_CUT):  # two paragraphs of notice, and then the end of the output
            output = output.split("\n\n", 2)[-1]
            output = payloads.with_saved_end(output, text(metadata, "outputPath"))
        output = "" if output == "(no output)" else output
        return payloads.ran(base, text(arguments, "command"), output, number(metadata, "exit"))
    if tool == "read":
        first, count = number(arguments, "offset"), number(arguments, "limit")
        return payloads.viewed(base, path, first, count=count)
    if tool in ("edit", "write"):
        change = text(arguments, "oldString"), text(arguments, "newString", "content")
        return payloads.edited(base, path, change)
    if tool == "apply_patch":
        return payloads.patched(base, text(arguments, "patchText"))
    return None
