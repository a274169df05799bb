"""What `init` writes for Gemini CLI."""

from legendary_hooks.hosts import BEFORE_COMMAND_SECONDS
from legendary_hooks.hosts.gemini import HOOKS_FILES, SHELL_TOOL, TOOLS
from legendary_hooks.wiring import hook_lines
from legendary_hooks.wiring.entries import (
    HOOK_SECONDS,
    SAMPLE_COMMAND,
    SAMPLE_FAILURE,
    Scope,
    Wiring,
    hook_group,
)
from legendary_hooks.wiring.json_entries import JsonHooks, JsonServer


def wiring(scope: Scope) -> Wiring:
    handler = _handler(scope.hook_arguments("gemini"), HOOK_SECONDS)
    before = _handler(scope.hook_arguments("gemini", "BeforeTool"), BEFORE_COMMAND_SECONDS)
    settings = (f"{scope.folder}/{HOOKS_FILES[0]}",)
    return Wiring(
        title="Gemini CLI",
        hooks=JsonHooks(
            paths=settings,
            comments=True,
            entries={
                "SessionStart": hook_group(handler),
                "BeforeAgent": hook_group(handler),
                "BeforeTool": hook_group(before, SHELL_TOOL),
                "AfterTool": hook_group(handler, "|".join([*TOOLS, "mcp_.*"])),
                "PreCompress": hook_group(handler, "manual"),
            },
        ),
        server=JsonServer(paths=settings, comments=True),
        programs=("gemini",),
        signs=(".gemini", "GEMINI.md", "~/.gemini"),
        sample={
            "tool_name": SHELL_TOOL,
            "tool_input": {"command": SAMPLE_COMMAND},
            "tool_response": {"llmContent": f"Output: {SAMPLE_FAILURE}\nExit Code: 1"},
            "trigger": "manual",
        },
        before_command="BeforeTool",
        next_step=""
        if scope.for_user
        else "trust this folder, and start it at the repository's root.",
    )


def _handler(arguments: str, seconds: int) -> dict[str, object]:
    line = hook_lines.for_any_shell(arguments)
    return {"type": "command", "command": line, "timeout": seconds * 1000}
