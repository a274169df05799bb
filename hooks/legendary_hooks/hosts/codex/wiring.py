from legendary_hooks.wiring.entries import Wiring, hook_group
from legendary_hooks.wiring.json_entries import JsonHooks
from legendary_hooks.wiring.text_entries import TomlServer

WIRING = Wiring(
    title="Codex",
    hooks=JsonHooks(
        paths=(".codex/hooks.json",),
        entries={
            "SessionStart": hook_group("codex"),
            "SubagentStart": hook_group("codex"),
            "UserPromptSubmit": hook_group("codex"),
            "PostToolUse": hook_group("codex", "Bash|apply_patch"),
        },
    ),
    server=TomlServer(paths=(".codex/config.toml",), section="mcp_servers"),
    programs=("codex",),
    signs=(".codex", "~/.codex"),
    next_step="trust this project, then approve the hooks with /hooks. Until then it skips them "
    "without a word.",
)
