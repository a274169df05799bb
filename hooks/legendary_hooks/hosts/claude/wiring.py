"""What `init` writes for Claude Code."""

import os

from legendary_hooks.hosts import BEFORE_COMMAND_SECONDS
from legendary_hooks.hosts.claude import FILE_TOOLS, HOOKS_FILES, SHELL_TOOLS, TASK_TOOLS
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

_NEXT_STEP = "start it at the repository's root, and approve the legendary server when it asks."


def wiring(scope: Scope) -> Wiring:
    handler = _handler(scope.hook_arguments("claude"), HOOK_SECONDS)
    before = _handler(scope.hook_arguments("claude", "PreToolUse"), BEFORE_COMMAND_SECONDS)
    tools = (*FILE_TOOLS, *SHELL_TOOLS, *TASK_TOOLS, "mcp__.*")
    users_file = f"{os.environ.get('CLAUDE_CONFIG_DIR') or scope.root}/.claude.json"
    return Wiring(
        title="Claude Code",
        hooks=JsonHooks(
            paths=(f"{scope.folder}/{HOOKS_FILES[0]}",),
            entries={
                "SessionStart": hook_group(handler),
                "SubagentStart": hook_group(handler),
                "UserPromptSubmit": hook_group(handler),
                "PreToolUse": hook_group(before, "|".join(SHELL_TOOLS)),
                "PostToolUse": hook_group(handler, "|".join(tools)),
                "PostToolUseFailure": hook_group(handler, "|".join(SHELL_TOOLS)),
                # Copilot runs these hooks too, and has no SessionStart after it compacts.
                "PreCompact": hook_group(handler),
            },
        ),
        server=JsonServer(paths=(users_file if scope.for_user else ".mcp.json",)),
        server_hides="" if scope.for_user else ".github/mcp.json",
        programs=("claude",),
        signs=(".claude", "CLAUDE.md", "~/.claude"),
        sample={
            "tool_name": "Bash",
            "tool_input": {"command": SAMPLE_COMMAND},
            "error": f"Exit code 1\n{SAMPLE_FAILURE}",
        },
        next_step="" if scope.for_user else _NEXT_STEP,
    )


def _handler(arguments: str, seconds: int) -> dict[str, object]:
    return {"type": "command", "command": hook_lines.for_any_shell(arguments), "timeout": seconds}
