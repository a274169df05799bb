"""What `init` writes for Copilot CLI."""

from legendary_hooks.hosts import BEFORE_COMMAND_SECONDS
from legendary_hooks.hosts.copilot import HOOKS_FILES, SHELL_TOOLS
from legendary_hooks.wiring import hook_lines
from legendary_hooks.wiring.entries import (
    HOOK_SECONDS,
    SAMPLE_COMMAND,
    SAMPLE_FAILURE,
    Scope,
    Wiring,
)
from legendary_hooks.wiring.json_entries import JsonHooks, JsonServer

_EVENTS = ("sessionStart", "subagentStart", "userPromptSubmitted", "postToolUse", "preCompact")


def wiring(scope: Scope) -> Wiring:
    # Its payloads do not name their event, so each line does.
    entries = {event: handler(scope.hook_arguments("copilot", event)) for event in _EVENTS}
    entries["preToolUse"] = command_handler(
        scope.hook_arguments("copilot", "preToolUse"), "|".join(SHELL_TOOLS)
    )
    return Wiring(
        title="Copilot CLI",
        hooks=JsonHooks(
            paths=(f"{scope.folder}/{HOOKS_FILES[0]}",), preamble={"version": 1}, entries=entries
        ),
        server=server(scope),
        programs=("copilot",),
        signs=(".github/hooks", ".github/copilot-instructions.md", "~/.copilot"),
        sample={
            "toolName": "bash",
            "toolArgs": {"command": SAMPLE_COMMAND},
            "toolResult": {"textResultForLlm": f"{SAMPLE_FAILURE}\n<exited with exit code 1>"},
        },
        before_command="preToolUse",
        next_step="" if scope.for_user else "trust this folder when it asks.",
    )


def handler(arguments: str) -> dict[str, object]:
    return {
        "type": "command",
        "bash": hook_lines.for_sh(arguments),
        "powershell": hook_lines.for_powershell(arguments),
        "timeoutSec": HOOK_SECONDS,
    }


def command_handler(arguments: str, shell_tools: str) -> dict[str, object]:
    return handler(arguments) | {"timeoutSec": BEFORE_COMMAND_SECONDS, "matcher": shell_tools}


def server(scope: Scope) -> JsonServer:
    if scope.for_user:
        return JsonServer(paths=(f"{scope.folder}/mcp-config.json",))
    return JsonServer(paths=(".mcp.json", ".github/mcp.json"), reads_bare_list=True)
