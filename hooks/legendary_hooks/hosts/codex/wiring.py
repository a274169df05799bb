"""What `init` writes for Codex."""

import os
from contextlib import suppress

from legendary_engine.base import files
from legendary_hooks.hosts import BEFORE_COMMAND_SECONDS
from legendary_hooks.hosts.codex import HOOKS_FILES
from legendary_hooks.wiring import hook_lines
from legendary_hooks.wiring.entries import (
    HOOK_SECONDS,
    SAMPLE_COMMAND,
    SAMPLE_FAILURE,
    HooksEntry,
    Scope,
    Wiring,
    hook_group,
)
from legendary_hooks.wiring.json_entries import JsonHooks
from legendary_hooks.wiring.toml_entries import TomlHooks, TomlServer, has_others_hooks


def wiring(scope: Scope) -> Wiring:
    handler = _handler(scope.hook_arguments("codex"), HOOK_SECONDS)
    before = _handler(scope.hook_arguments("codex", "PreToolUse"), BEFORE_COMMAND_SECONDS)
    entries = {
        "SessionStart": hook_group(handler),
        "SubagentStart": hook_group(handler),
        "UserPromptSubmit": hook_group(handler),
        "PreToolUse": hook_group(before, "Bash"),
        "PostToolUse": hook_group(handler, "Bash|apply_patch|mcp__.*"),
    }
    hooks_file, config = (f"{scope.folder}/{name}" for name in HOOKS_FILES)
    places: list[HooksEntry] = [
        JsonHooks(paths=(hooks_file,), entries=entries),
        TomlHooks(paths=(config,), entries=entries),
    ]
    with suppress(OSError, UnicodeError):
        # Codex warns at each start if hooks are in both files.
        if has_others_hooks(files.read(os.path.join(scope.root, config), 2_000_000).decode()):
            places.reverse()
    trust = "" if scope.for_user else "trust this project, then "
    return Wiring(
        title="Codex",
        hooks=places[0],
        unused_hooks=(places[1],),
        server=TomlServer(paths=(config,), section="mcp_servers"),
        programs=("codex",),
        signs=(".codex", "~/.codex"),
        sample={
            "tool_name": "Bash",
            "tool_input": {"command": SAMPLE_COMMAND},
            "tool_response": SAMPLE_FAILURE,
        },
        next_step=f"{trust}approve the hooks with /hooks. Until then it skips them without a word.",
    )


def _handler(arguments: str, seconds: int) -> dict[str, object]:
    return {
        "type": "command",
        "command": hook_lines.for_sh(arguments),
        "commandWindows": hook_lines.for_powershell_or_cmd(arguments),
        "timeout": seconds,
    }
