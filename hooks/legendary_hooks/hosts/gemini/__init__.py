"""Gemini CLI's hook payloads."""

import os

from legendary_engine.base import standins
from legendary_engine.model.events import Event
from legendary_hooks.hosts import payloads
from legendary_hooks.hosts.payloads import Payload, table, text

MAX_CONTEXT_BYTES = 60_000
FOLDER, HOOKS_FILES = ".gemini", ("settings.json",)

SHELL_TOOL = "run_shell_command"
TOOLS = ("read_file", "replace", "write_file", SHELL_TOOL)

_CUT_FILE = "has been truncated.\nStatus: Showing lines "
"""Then comes, for example, `1-2000 of 5000`."""
_STATUS_LINES = ("Process Group PGID", "Background PIDs", "Signal", "Exit Code")

to_reply = payloads.nested_reply


def user_folder() -> str:
    return os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), FOLDER)


def to_event(payload: Payload, event_name: str) -> Event | None:
    base = payloads.base_event("gemini", payload)
    # With the trigger `auto` this fires before every model call, even if nothing is dropped.
    if event_name == "PreCompress" and payload.get("trigger") == "manual":
        return base.replace(kind="compact")
    response = table(payload, "tool_response")
    # A reply to an error is dropped.
    if event_name not in ("BeforeTool", "AfterTool") or response.get("error"):
        return payloads.session_event(base, payload, event_name)
    tool, arguments = text(payload, "tool_name"), table(payload, "tool_input")
    base = base.replace(agent=_running_subagent(base.transcript, tool, arguments))
    if event_name == "BeforeTool":
        command = text(arguments, "command") if tool == SHELL_TOOL else ""
        base = payloads.in_folder(base, text(arguments, "dir_path"))
        return payloads.command_event(base, command, takes_context=False)
    result, display = text(response, "llmContent"), table(response, "returnDisplay")
    return finished_call(base, tool, arguments, result, display)


def to_refusal(reason: str) -> str:
    return standins.json_dumps({"decision": "deny", "reason": reason})


def finished_call(
    base: Event, tool: str, arguments: Payload, result: str, display: Payload
) -> Event | None:
    if tool == SHELL_TOOL:
        base = payloads.in_folder(base, text(arguments, "dir_path"))
        output, code = _unwrap(result)
        code = None if arguments.get("is_background") else code
        return payloads.run_event(base, text(arguments, "command"), output, code)
    if tool == "read_file":
        status = result.partition(_CUT_FILE)[2][:40] if _CUT_FILE in result[:200] else ""
        first, last, _, total = [*status.replace("-", " ").split(), "", "", "", ""][:4]
        shown = payloads.as_shown(arguments, *map(payloads.integer, (first, last, total)))
        return payloads.read_event(base, shown)
    if tool.startswith("mcp_"):
        return payloads.mcp_event(base, tool, arguments)
    overwritten = text(display, "originalContent") if tool == "write_file" else ""
    return payloads.edit_event(base, arguments, overwritten) if tool in TOOLS else None


def _running_subagent(transcript: str, tool: str, arguments: Payload) -> str:
    """The id of the `invoke_agent` call that this call was made under, if it was.

    A subagent's payload looks like its parent's. But the parent's transcript shows what the parent
    itself has called and is waiting for, and any other call must be its subagent's.
    """
    end = payloads.file_end(transcript)
    if b"invoke_agent" not in end:
        return ""
    rows = (line for line in reversed(end.split(b"\n")) if b'"toolCalls"' in line)
    calls = payloads.tables(payloads.parse(next(rows, b"")), "toolCalls")
    if any(call.get("name") == tool and call.get("args") == arguments for call in calls):
        return ""
    waiting = (
        call for call in calls if call.get("name") == "invoke_agent" and "result" not in call
    )
    return text(next(waiting, {}), "id")


def _unwrap(result: str) -> tuple[str, int | None]:
    """The output and exit code of a command. One that was cancelled or timed out has no code."""
    if result.startswith("Output too large."):
        result = result.partition("\n")[2]
    body = result.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    status = {}
    for label in _STATUS_LINES:
        rest, _, line = body.rpartition("\n")
        if line.startswith(f"{label}: "):
            body, status[label] = rest, line.partition(": ")[2]
    if body.startswith("Command: "):  # older versions repeat the command and its folder
        body = body[body.find("\nOutput: ") + 1 :].removesuffix("\nError: (none)")
    output = body.removeprefix("Output: ")
    if "Exit Code" in status:
        code = payloads.integer(status["Exit Code"])
    else:
        code = 0 if output != body and "Signal" not in status else None
    return "" if output == "(empty)" else output, code
