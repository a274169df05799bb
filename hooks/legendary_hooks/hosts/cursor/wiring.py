"""What `init` writes for Cursor."""

from legendary_hooks.hosts import BEFORE_COMMAND_SECONDS
from legendary_hooks.hosts.cursor import HOOKS_FILES
from legendary_hooks.wiring import hook_lines
from legendary_hooks.wiring.entries import (
    HOOK_SECONDS,
    SAMPLE_COMMAND,
    SAMPLE_FAILURE,
    Scope,
    Wiring,
)
from legendary_hooks.wiring.json_entries import JsonHooks, JsonServer


def wiring(scope: Scope) -> Wiring:
    line = hook_lines.for_any_shell(scope.hook_arguments("cursor"))
    handler = {"command": line, "timeout": HOOK_SECONDS}
    before = {
        "command": hook_lines.for_any_shell(scope.hook_arguments("cursor", "preToolUse")),
        "timeout": BEFORE_COMMAND_SECONDS,
    }
    return Wiring(
        title="Cursor",
        hooks=JsonHooks(
            paths=(f"{scope.folder}/{HOOKS_FILES[0]}",),
            preamble={"version": 1},
            entries={
                "sessionStart": handler,
                "beforeSubmitPrompt": handler,
                "preToolUse": {**before, "matcher": "Shell"},
                "postToolUse": {**handler, "matcher": "Shell|Read|Write|Delete|MCP:.*"},
                "postToolUseFailure": {**handler, "matcher": "Shell"},
                "preCompact": handler,
            },
        ),
        server=JsonServer(paths=(f"{scope.folder}/mcp.json",)),
        programs=("cursor", "cursor-agent"),
        signs=(".cursor", ".cursorrules", "~/.cursor"),
        sample={
            "tool_name": "Shell",
            "tool_input": {"command": SAMPLE_COMMAND},
            "tool_output": {"stdout": SAMPLE_FAILURE, "exitCode": 1},
        },
        before_command="preToolUse",
        appends_payload=True,
        next_step="trust this workspace and enable the legendary server. Its hooks are untried: "
        "`legendary hosts` shows whether they run.",
    )
