from legendary_hooks.hosts.cursor import HOOKS_FILE
from legendary_hooks.wiring.entries import HOOK_SECONDS, Wiring, hook_command
from legendary_hooks.wiring.json_entries import JsonHooks, JsonServer

_HANDLER = {"command": hook_command("cursor"), "timeout": HOOK_SECONDS}

WIRING = Wiring(
    title="Cursor",
    hooks=JsonHooks(
        paths=(HOOKS_FILE,),
        preamble={"version": 1},
        entries={
            "sessionStart": _HANDLER,
            "beforeSubmitPrompt": _HANDLER,
            "postToolUse": {**_HANDLER, "matcher": "Shell|Read|Write|Delete"},
            "postToolUseFailure": {**_HANDLER, "matcher": "Shell"},
            "preCompact": _HANDLER,
        },
    ),
    server=JsonServer(paths=(".cursor/mcp.json",)),
    programs=("cursor", "cursor-agent"),
    signs=(".cursor", ".cursorrules", "~/.cursor"),
    next_step="trust this workspace and enable the legendary server. Its hooks are untried: "
    "`legendary hosts` shows whether they run.",
)
