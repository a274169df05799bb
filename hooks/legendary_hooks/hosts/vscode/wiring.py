"""What `init` writes for VS Code, which reads Copilot CLI's formats."""

from legendary_hooks.hosts.copilot.wiring import handler, server
from legendary_hooks.hosts.vscode import HOOKS_FILES
from legendary_hooks.wiring.entries import (
    SAMPLE_COMMAND,
    SAMPLE_FAILURE,
    Scope,
    Wiring,
)
from legendary_hooks.wiring.json_entries import JsonHooks

_EVENTS = ("SessionStart", "SubagentStart", "UserPromptSubmit", "PostToolUse", "PreCompact")


def wiring(scope: Scope) -> Wiring:
    return Wiring(
        title="VS Code",
        hooks=JsonHooks(
            paths=(f"{scope.folder}/{HOOKS_FILES[0]}",),
            preamble={"version": 1},
            entries=dict.fromkeys(_EVENTS, handler(scope.hook_arguments("vscode"))),
        ),
        server=server(scope),
        programs=(),  # most who have the editor do not use its agent
        signs=(".vscode/mcp.json", ".github/copilot-instructions.md"),
        sample={
            "tool_name": "run_in_terminal",
            "tool_input": {"command": SAMPLE_COMMAND},
            "tool_response": f"{SAMPLE_FAILURE}\n\nCommand exited with code 1",
        },
        next_step="trust this workspace. Its hooks are untried: `legendary hosts` shows whether "
        "they run.",
    )
