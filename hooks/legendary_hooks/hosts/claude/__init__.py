"""Claude Code. Light.

Copilot and Cursor run Claude Code's hooks as well as their own, with payloads of their own making.
Those are passed to their adapters, unless their own wiring is going to handle the same event.
"""

from __future__ import annotations

from legendary_engine.base import standins
from legendary_hooks.hosts import payloads
from legendary_hooks.hosts.payloads import number, table, text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from legendary_engine.model.events import Event
    from legendary_hooks.hosts.payloads import Payload

MAX_CONTEXT_BYTES = 10_000

FILE_TOOLS = ("Read", "Edit", "MultiEdit", "Write", "NotebookEdit")
SHELL_TOOLS = ("Bash", "PowerShell")


def to_event(payload: Payload, event_name: str) -> Event | None:
    if guest := _guest(payload):
        event: Event | None = guest.to_event(payload, "")
        return None if event and _has_own_wiring(guest.HOOKS_FILE, event) else event
    base, name = payloads.base_event("claude", payload), _event_name(payload, event_name)
    tool, arguments = text(payload, "tool_name"), table(payload, "tool_input")
    if name in ("SessionStart", "SubagentStart"):
        return payloads.started(base, text(payload, "source"))
    if name in ("PreCompact", "PostCompact"):
        return base.replace(kind="compact")
    if name == "PreToolUse" and tool in (*FILE_TOOLS, ""):  # nothing is edited yet
        return _viewed(base, arguments)
    if name == "PostToolUseFailure":
        return failed_call(base, tool, arguments, text(payload, "error"))
    if name == "PostToolUse":
        response = table(payload, "tool_response") or {"stdout": text(payload, "tool_response")}
        # `cwd` follows the `cd` of a command that succeeds, unless that left the project.
        if tool in SHELL_TOOLS and "Shell cwd was reset" not in text(response, "stderr"):
            from legendary_engine.commands.file_access import starting_folder

            base = base.replace(cwd=starting_folder(text(arguments, "command"), base.cwd))
        return finished_call(base, tool, arguments, response)
    return None


def to_reply(context: str, payload: Payload, event_name: str) -> str:
    if guest := _guest(payload):
        return str(guest.to_reply(context, payload, ""))
    return standins.json_dumps(payloads.nested_reply(context, _event_name(payload, event_name)))


def finished_call(base: Event, tool: str, arguments: Payload, response: Payload) -> Event | None:
    path = text(arguments, "file_path", "notebook_path")
    if tool in SHELL_TOOLS:
        output = "\n".join(filter(None, (text(response, "stdout"), text(response, "stderr"))))
        output = payloads.with_saved_end(output, text(response, "persistedOutputPath"))
        code = _exit_code(arguments, response)
        return payloads.ran(base, text(arguments, "command"), output, code)
    if tool == "Read":
        return _viewed(base, arguments)
    if tool == "Write":
        change = text(response, "originalFile"), text(arguments, "content")
        return payloads.edited(base, path, change)
    if tool in FILE_TOOLS:
        edits = payloads.tables(arguments, "edits") or [arguments]
        changes = [(text(edit, "old_string"), text(edit, "new_string")) for edit in edits]
        return payloads.edited(base, path, *changes)
    return None


def failed_call(base: Event, tool: str, arguments: Payload, error: str) -> Event | None:
    if tool not in SHELL_TOOLS:
        return None
    heading, _, output = error.partition("\n")
    code = payloads.integer(heading.removeprefix("Exit code")) if "Exit code" in heading else None
    event = payloads.ran(base, text(arguments, "command"), error if code is None else output, code)
    # With no exit code it may have been refused, and never have touched its files.
    return event.replace(reads=(), edits=()) if code is None else event


def _viewed(base: Event, arguments: Payload) -> Event | None:
    path = text(arguments, "file_path", "notebook_path")
    return payloads.viewed(
        base, path, number(arguments, "offset"), count=number(arguments, "limit")
    )


def _exit_code(arguments: Payload, response: Payload) -> int | None:
    """Success means 0, except for a command that has not ended or whose status was excused."""
    unsure = ("interrupted", "backgroundTaskId", "returnCodeInterpretation")
    if arguments.get("run_in_background") or any(map(response.get, unsure)):
        return None
    return number(response, "exit_code", "exitCode") or 0


def _event_name(payload: Payload, given: str) -> str:
    if name := text(payload, "hook_event_name") or given:
        return name
    if "error" in payload:
        return "PostToolUseFailure"
    return "PostToolUse" if "tool_response" in payload else "PreToolUse"


def _guest(payload: Payload) -> Any:
    """The adapter of the other host that sent this payload, if one did."""
    if "cursor_version" in payload:
        from legendary_hooks.hosts import cursor

        return cursor
    if "timestamp" in payload and "tool_use_id" not in payload and "tool_response" not in payload:
        from legendary_hooks.hosts import copilot

        return copilot
    return None


def _has_own_wiring(hooks_file: str, event: Event) -> bool:
    from legendary_engine.base.layout import Layout

    layout = None if "\0" in event.cwd else Layout.find(event.cwd)
    wiring = payloads.file_end(layout.path(hooks_file)) if layout else b""
    return f"legendary-hook {event.host}".encode() in wiring
