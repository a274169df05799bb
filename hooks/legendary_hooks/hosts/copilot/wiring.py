from legendary_hooks.hosts.copilot import HOOKS_FILE
from legendary_hooks.wiring.entries import HOOK_PROGRAM, HOOK_SECONDS, Wiring, hook_command
from legendary_hooks.wiring.json_entries import JsonHooks, JsonServer


def _handler(event: str) -> dict[str, object]:
    installed = f"Get-Command {HOOK_PROGRAM} -ErrorAction Ignore"
    return {
        "type": "command",
        "bash": hook_command("copilot", event),  # its payloads do not name their event
        "powershell": f"if ({installed}) {{ {HOOK_PROGRAM} copilot {event} }}",
        "timeoutSec": HOOK_SECONDS,
    }


_EVENTS = ("sessionStart", "subagentStart", "userPromptSubmitted", "postToolUse", "preCompact")

WIRING = Wiring(
    title="Copilot CLI",
    hooks=JsonHooks(
        paths=(HOOKS_FILE,),
        preamble={"version": 1},
        entries={event: _handler(event) for event in _EVENTS},
    ),
    server=JsonServer(paths=(".mcp.json",)),
    programs=("copilot",),
    signs=(".github/hooks", ".github/copilot-instructions.md", "~/.copilot"),
    next_step="trust this folder when it asks.",
)
