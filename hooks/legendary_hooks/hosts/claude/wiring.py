from legendary_hooks.hosts.claude import FILE_TOOLS, SHELL_TOOLS, TASK_TOOLS
from legendary_hooks.wiring.entries import Wiring, hook_group
from legendary_hooks.wiring.json_entries import JsonHooks, JsonServer

WIRING = Wiring(
    title="Claude Code",
    hooks=JsonHooks(
        paths=(".claude/settings.json",),
        entries={
            "SessionStart": hook_group("claude"),
            "SubagentStart": hook_group("claude"),
            "UserPromptSubmit": hook_group("claude"),
            "PostToolUse": hook_group("claude", "|".join(FILE_TOOLS + SHELL_TOOLS + TASK_TOOLS)),
            "PostToolUseFailure": hook_group("claude", "|".join(SHELL_TOOLS)),
            # Copilot runs these hooks too, and has no SessionStart after it compacts.
            "PreCompact": hook_group("claude"),
        },
    ),
    server=JsonServer(paths=(".mcp.json",)),
    programs=("claude",),
    signs=(".claude", "CLAUDE.md", "~/.claude"),
    next_step="start it at the repository's root, and approve the legendary server when it asks.",
)
