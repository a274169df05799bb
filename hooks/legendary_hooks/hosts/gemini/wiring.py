"""What `init` writes for Gemini CLI."""

from legendary_hooks.hosts.gemini import HOOKS_FILES, TOOLS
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
    line = hook_lines.for_any_shell(scope.hook_arguments("gemini"))
    handler = {"type": "command", "command": line, "timeout": HOOK_SECONDS * 1000}
    settings = (f"{scope.folder}/{HOOKS_FILES[0]}",)
    return Wiring(
        title="Gemini CLI",
        hooks=JsonHooks(
            paths=settings,
            comments=True,
            entries={
                "SessionStart": hook_group(handler),
                "BeforeAgent": hook_group(handler),
                "AfterTool": hook_group(handler, "|".join([*TOOLS, "mcp_.*"])),
                "PreCompress": hook_group(handler, "manual"),
            },
        ),
        server=JsonServer(paths=settings, comments=True),
        programs=("gemini",),
        signs=(".gemini", "GEMINI.md", "~/.gemini"),
        sample={
            "tool_name": "run_shell_command",
            "tool_input": {"command": SAMPLE_COMMAND},
            "tool_response": {"llmContent": f"Output: {SAMPLE_FAILURE}\nExit Code: 1"},
            "trigger": "manual",
        },
        next_step=""
        if scope.for_user
        else "trust this folder, and start it at the repository's root.",
    )
