"""opencode's events, as `plugin.js` passes them: a handler's `input` and `output`, with `cwd`."""

import os

from legendary_engine.model.events import Event
from legendary_hooks.hosts import payloads
from legendary_hooks.hosts.payloads import Payload, joined_text, number, table, tables, text

MAX_CONTEXT_BYTES = 50_000
FOLDER, HOOKS_FILES = ".opencode", ("plugins/legendary.js",)

_SHELL_TOOLS = ("bash", "shell")
_CUT = "...output truncated..."

to_reply, to_refusal = payloads.flat_reply, payloads.flat_refusal


def user_folder() -> str:
    home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    return os.path.join(home, "opencode")


def to_event(payload: Payload, event_name: str) -> Event | None:
    call, result = table(payload, "input", "properties"), table(payload, "output")
    base = Event("tool", "opencode", text(payload, "cwd"), text(call, "sessionID"))
    name = event_name or text(payload, "type")
    base = base.replace(transcript=f"{os.path.join(data_folder(), 'opencode.db')}#{base.session}")
    if name == "chat.message":  # it has no event for a start, so each prompt stands for one
        typed = [part for part in tables(result, "parts") if not part.get("synthetic")]
        prompt = payloads.prompt_event(base, joined_text({"parts": typed}, "parts"))
        return (prompt or base).replace(kind="start")
    if name == "session.compacted":
        return base.replace(kind="compact")
    if name == "tool.execute.before" and text(call, "tool") in _SHELL_TOOLS:
        arguments = table(result, "args")
        base = payloads.in_folder(base, text(arguments, "workdir"))
        return payloads.command_event(base, text(arguments, "command"), takes_context=False)
    if name in ("tool.execute.after", "") and "output" in result:
        return finished_call(base, text(call, "tool"), table(call, "args"), result)
    return None


def data_folder() -> str:
    home = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    return os.path.join(home, "opencode")


def finished_call(base: Event, tool: str, arguments: Payload, result: Payload) -> Event | None:
    if tool in _SHELL_TOOLS:
        base = payloads.in_folder(base, text(arguments, "workdir"))
        metadata, output = table(result, "metadata"), text(result, "output")
        if output.startswith(_CUT):  # two paragraphs of notice, and then the end of the output
            output = output.split("\n\n", 2)[-1]
            output = payloads.with_saved_end(output, text(metadata, "outputPath"))
        output = output.partition("\n\n[showing lines ")[0]
        output = "" if output == "(no output)" else output
        code = number(metadata, "exit")
        return payloads.run_event(base, text(arguments, "command"), output, code)
    if tool == "read":
        display = table(table(result, "metadata"), "display")
        lines = (number(display, key) for key in ("lineStart", "lineEnd", "totalLines"))
        return payloads.read_event(base, payloads.as_shown(arguments, *lines))
    if tool in ("edit", "write"):
        return payloads.edit_event(base, arguments)
    if tool in ("apply_patch", "patch"):
        return payloads.patch_event(base, text(arguments, "patchText"))
    return payloads.mcp_event(base, tool, arguments) if "_" in tool else None
