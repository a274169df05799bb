"""GitHub Copilot CLI's hook payloads.

They come in two forms: its own, and one close to Claude Code's for hooks in Claude Code's settings.
"""

import os

from legendary_engine.model.events import Event
from legendary_hooks.hosts import payloads
from legendary_hooks.hosts.payloads import Payload, items, table, text

MAX_CONTEXT_BYTES = 10_000
FOLDER, HOOKS_FILES = ".github", ("hooks/legendary.json",)

SHELL_TOOLS = ("bash", "powershell")

_POLLING_TOOLS = ("read_bash", "read_powershell")
_RESULT_KEYS = ("textResultForLlm", "text_result_for_llm")
_EVENT_BY_FIELD = (
    ("toolResult", "postToolUse"),
    ("error", "postToolUseFailure"),
    ("toolArgs", "preToolUse"),
    ("stopReason", "subagentStop"),
    ("agentName", "subagentStart"),
    ("source", "sessionStart"),
    ("trigger", "preCompact"),
    ("prompt", "userPromptSubmitted"),
)
_CUT = "Output too large to read at once"

to_reply, to_refusal = payloads.flat_reply, payloads.flat_refusal


def user_folder() -> str:
    return os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")


def to_event(payload: Payload, event_name: str) -> Event | None:
    name = (event_name or _guess_name(payload)).lower()
    # A subagent's id is also its session's, though its start is announced in its parent's.
    session = text(payload, "agentId", "agent_id", "sessionId", "session_id")
    base = Event("tool", "copilot", text(payload, "cwd"), session)
    if session and os.path.basename(session) == session:
        base = base.replace(transcript=os.path.join(sessions_folder(), session, "events.jsonl"))
    if name in ("sessionstart", "subagentstart"):
        return base.replace(kind="start")
    if name in ("userpromptsubmitted", "userpromptsubmit"):
        is_a_brief = text(payload, "agentId", "agent_id")  # from a subagent's parent
        return None if is_a_brief else payloads.prompt_event(base, text(payload, "prompt"))
    if name == "precompact":
        return base.replace(kind="compact")
    tool = text(payload, "toolName", "tool_name")
    arguments = arguments_of(payload, "toolArgs", "tool_input")
    if name == "pretooluse" and tool.lower() in SHELL_TOOLS:
        return payloads.command_event(base, text(arguments, "command"), takes_context=True)
    result = table(payload, "toolResult", "tool_result")
    if name != "posttooluse" or text(result, "resultType", "result_type") not in ("success", ""):
        return None
    return finished_call(base, tool, arguments, text(result, *_RESULT_KEYS))


def sessions_folder() -> str:
    return os.path.join(user_folder(), "session-state")


def arguments_of(call: Payload, *keys: str) -> Payload:
    """A tool's arguments. A patch comes as bare text, and is put under `input`."""
    given = text(call, *keys)
    return {"input": given} if given.startswith("***") else payloads.decoded(call, *keys)


def finished_call(base: Event, tool: str, arguments: Payload, content: str) -> Event | None:
    tool = tool.lower()
    if tool in SHELL_TOOLS or tool in _POLLING_TOOLS:
        return payloads.run_event(base, text(arguments, "command"), *_unwrap(content))
    if tool in ("view", "read"):
        bounds = zip(("start_line", "end_line"), items(arguments, "view_range"), strict=False)
        return payloads.read_event(base, arguments | dict(bounds))
    if tool in ("edit", "create", "write") and text(arguments, "path"):
        return payloads.edit_event(base, arguments)
    if tool in ("apply_patch", "edit"):
        return payloads.patch_event(base, text(arguments, "input", "patch"))
    return payloads.mcp_event(base, tool.rpartition("-")[2], arguments) if "-" in tool else None


def _guess_name(payload: Payload) -> str:
    """Tell the event from the payload's fields, where neither it nor the hook's line names one."""
    return next((name for field, name in _EVENT_BY_FIELD if field in payload), "")


def _unwrap(content: str) -> tuple[str, int | None]:
    output, code = content, None
    rest, _, last = content.rstrip().rpartition("\n")
    if last.startswith("<") and last.endswith(">") and " exit code " in last:
        output, code = rest, payloads.integer(last[:-1].rpartition(" ")[2])
    if output.startswith(_CUT):
        saved_to = output.partition("\n")[0].partition("Saved to: ")[2]
        preview = output.partition("\nPreview")[2].partition("\n")[2]
        # The path comes from text, which a command could have printed itself.
        is_copilots = "copilot-tool-output" in os.path.basename(saved_to)
        output = payloads.with_saved_end(preview, saved_to if is_copilots else "")
    return output, code
