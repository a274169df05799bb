"""The hook payloads of VS Code's agent, as its source gives them. Not seen in a real run."""

from legendary_engine.model.events import Event
from legendary_hooks.hosts import copilot, payloads
from legendary_hooks.hosts.payloads import Payload, tables, text

MAX_CONTEXT_BYTES = 10_000
"""VS Code documents no cap, so this is the smallest of the other hosts'."""
FOLDER, HOOKS_FILES = ".github", ("hooks/legendary-vscode.json",)
HAS_TRANSCRIPTS = False

SHELL_TOOL = "run_in_terminal"

_EDIT_TOOLS = (
    *("replace_string_in_file", "multi_replace_string_in_file", "create_file"),
    *("insert_edit_into_file", "edit_notebook_file"),
)

to_reply, to_refusal = payloads.nested_reply, payloads.nested_refusal
user_folder = copilot.user_folder


def to_event(payload: Payload, event_name: str) -> Event | None:
    base = payloads.base_event("vscode", payload)
    base = base.replace(session=base.session or text(payload, "sessionId"))
    tool, arguments = text(payload, "tool_name"), payloads.decoded(payload, "tool_input")
    if event_name == "PreToolUse" and tool == SHELL_TOOL:
        return payloads.command_event(base, text(arguments, "command"), takes_context=True)
    if event_name != "PostToolUse":
        return payloads.session_event(base, payload, event_name)
    if tool in (SHELL_TOOL, "get_terminal_output"):
        output, code = _unwrap(text(payload, "tool_response"))
        if payloads.is_our_refusal(output):
            return None
        return payloads.run_event(base, text(arguments, "command"), output, code)
    if tool == "read_file":
        return payloads.read_event(base, arguments)
    if tool == "apply_patch":
        return payloads.patch_event(base, text(arguments, "input"))
    if tool in _EDIT_TOOLS:
        changes = tables(arguments, "replacements") or [arguments]
        events = filter(None, (payloads.edit_event(base, change) for change in changes))
        return base.replace(edits=tuple(edit for event in events for edit in event.edits))
    return payloads.mcp_event(base, tool, arguments) if tool.startswith("mcp_") else None


def _unwrap(result: str) -> tuple[str, int | None]:
    """A command's output and exit code, which is given only if it failed and the shell told."""
    output, found, code = result.rstrip().rpartition("Command exited with code ")
    status = payloads.integer(code) if found else None
    output = result if status is None else output
    return output.rstrip().removesuffix("Command produced no output"), status
