"""What `init` writes for VS Code, which reads Copilot CLI's formats."""

from legendary_hooks.hosts.copilot.wiring import command_handler, handler, server
from legendary_hooks.hosts.vscode import HOOKS_FILES, SHELL_TOOL
from legendary_hooks.wiring.entries import (
    SAMPLE_COMMAND,
    SAMPLE_FAILURE,
    Scope,
    Wiring,
)
from legendary_hooks.wiring.json_entries import JsonHooks

_EVENTS = ("SessionStart", "SubagentStart", "UserPromptSubmit", "PostToolUse", "PreCompact")


def wiring(scope: Scope) -> Wiring:
    entries = dict.fromkeys(_EVENTS, handler(scope.hook_arguments("vscode")))
    before = scope.hook_arguments("vscode", "PreToolUse")
    # Copilot CLI runs this file too, and calls its shell Bash here.
    entries["PreToolUse"] = command_handler(before, f"{SHELL_TOOL}|Bash")
    return Wiring(
        title="VS Code",
        hooks=JsonHooks(
            paths=(f"{scope.folder}/{HOOKS_FILES[0]}",), preamble={"version": 1}, entries=entries
        ),
        server=server(scope),
        programs=(),  # most who have the editor do not use its agent
        signs=(".vscode/mcp.json", ".github/copilot-instructions.md"),
        sample={
            "tool_name": SHELL_TOOL,
            "tool_input": {"command": SAMPLE_COMMAND},
            "tool_response": f"{SAMPLE_FAILURE}\n\nCommand exited with code 1",
        },
        next_step="trust this workspace. Its hooks are untried: `legendary hosts` shows whether "
        "they run.",
    )
