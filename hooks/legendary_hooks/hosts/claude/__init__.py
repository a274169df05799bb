"""Claude Code's hook payloads and replies."""

import os

from legendary_engine.commands import may_change_folder
from legendary_engine.model.events import Event
from legendary_hooks.hosts import payloads
from legendary_hooks.hosts.payloads import Payload, number, table, text

MAX_CONTEXT_BYTES = 10_000
FOLDER, HOOKS_FILES = ".claude", ("settings.json",)

FILE_TOOLS = ("Read", "Edit", "MultiEdit", "Write", "NotebookEdit")
SHELL_TOOLS = ("Bash", "PowerShell")
TASK_TOOLS = ("TaskOutput", "BashOutput")
"""These show what a command in the background has printed."""

_NEVER_RAN = ("<tool_use_error>", "The user doesn't want", "Permission to use", "PreToolUse:")

to_refusal = payloads.nested_refusal


def user_folder() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")


def to_event(payload: Payload, event_name: str) -> Event | None:
    base, name = payloads.base_event("claude", payload), event_name or _guess_name(payload)
    if base.agent and base.transcript and os.path.basename(base.agent) == base.agent:
        folder = os.path.join(base.transcript.removesuffix(".jsonl"), "subagents")
        base = base.replace(transcript=os.path.join(folder, f"agent-{base.agent}.jsonl"))
    tool, arguments = text(payload, "tool_name"), table(payload, "tool_input")
    if name == "PreToolUse" and tool in SHELL_TOOLS:
        return payloads.command_event(base, text(arguments, "command"), takes_context=True)
    if name == "PreToolUse" and tool in (*FILE_TOOLS, ""):  # nothing is edited yet
        return payloads.read_event(base, arguments)
    if name == "PostToolUseFailure":
        return failed_call(base, tool, arguments, text(payload, "error"))
    if name == "PostToolUse":
        response = table(payload, "tool_response") or {"stdout": text(payload, "tool_response")}
        # `cwd` follows the `cd` of a command that succeeds, unless that left the project.
        has_moved = tool in SHELL_TOOLS and may_change_folder(text(arguments, "command"))
        if has_moved and "Shell cwd was reset" not in text(response, "stderr"):
            from legendary_engine.commands.file_access import starting_folder

            base = base.replace(cwd=starting_folder(text(arguments, "command"), base.cwd))
        return finished_call(base, tool, arguments, response)
    return payloads.session_event(base, payload, name)


def to_reply(context: str, payload: Payload, event_name: str) -> str:
    return payloads.nested_reply(context, payload, event_name or _guess_name(payload))


def finished_call(base: Event, tool: str, arguments: Payload, response: Payload) -> Event | None:
    if tool in SHELL_TOOLS:
        output = payloads.with_saved_end(_streams(response), text(response, "persistedOutputPath"))
        if _shows_task(command := text(arguments, "command")):
            return _task_event(base, output)
        return payloads.run_event(base, command, output, _exit_code(arguments, response))
    if tool in TASK_TOOLS:
        task = table(response, "task") or response
        output = text(task, "output") or _streams(task)
        is_shell = task.get("task_type", "local_bash") == "local_bash"
        return payloads.run_event(base, "", output, number(task, "exitCode")) if is_shell else None
    if tool == "Read" and task_named_in(text(arguments, "file_path")):
        output = text(table(response, "file"), "content") or text(response, "stdout")
        # A subagent's output file is its transcript, which only quotes failures.
        return None if output.startswith('{"') else _task_event(base, output)
    if tool == "Read":
        file = table(response, "file")
        first, count = number(file, "startLine") or 1, number(file, "numLines") or 0
        shown = payloads.as_shown(arguments, first, first + count - 1, number(file, "totalLines"))
        return payloads.read_event(base, shown)
    if tool.startswith("mcp__"):
        return payloads.mcp_event(base, tool.rpartition("__")[2], arguments)
    overwritten = text(response, "originalFile") if tool == "Write" else ""
    return payloads.edit_event(base, arguments, overwritten) if tool in FILE_TOOLS else None


def failed_call(base: Event, tool: str, arguments: Payload, error: str) -> Event | None:
    if tool not in SHELL_TOOLS or error.startswith(_NEVER_RAN) or payloads.is_our_refusal(error):
        return None
    heading, _, output = error.partition("\n")
    code = payloads.integer(heading.removeprefix("Exit code")) if "Exit code" in heading else None
    command = text(arguments, "command")
    event = payloads.run_event(base, command, error if code is None else output, code)
    # With no exit code it may have been refused, and never have touched its files.
    return event.replace(reads=(), edits=()) if code is None else event


def task_named_in(words: str) -> str:
    """The id of the background task whose `tasks/ID.output` file a path or a command names."""
    task, found, _ = words.replace("\\", "/").partition("/tasks/")[2].partition(".output")
    return task if found and "/" not in task and " " not in task else ""


def _task_event(base: Event, output: str) -> Event:
    """What a background command printed. Once it has ended, the last line has its exit code."""
    printed, found, code = output.rstrip().rpartition("[exited with code ")
    status = payloads.integer(code.removesuffix("]")) if found else None
    return payloads.run_event(base, "", output if status is None else printed, status)


def _shows_task(command: str) -> bool:
    if not task_named_in(command):
        return False
    from legendary_engine.commands.program_kinds import only_shows_text

    return only_shows_text(command)


def _streams(response: Payload) -> str:
    return "\n".join(filter(None, (text(response, "stdout"), text(response, "stderr"))))


def _exit_code(arguments: Payload, response: Payload) -> int | None:
    """0 for a call that succeeded, unless it has not ended or the host excused its status."""
    unsure = ("interrupted", "backgroundTaskId", "returnCodeInterpretation")
    if arguments.get("run_in_background") or any(map(response.get, unsure)):
        return None
    return number(response, "exit_code", "exitCode") or 0


def _guess_name(payload: Payload) -> str:
    if "error" in payload:
        return "PostToolUseFailure"
    return "PostToolUse" if "tool_response" in payload else "PreToolUse"
