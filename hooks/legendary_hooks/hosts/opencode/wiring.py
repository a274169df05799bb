"""What `init` writes for opencode."""

from importlib.resources import files

from legendary_hooks.hosts.opencode import HOOKS_FILES
from legendary_hooks.wiring import hook_lines
from legendary_hooks.wiring.entries import (
    SAMPLE_COMMAND,
    SAMPLE_FAILURE,
    SERVER_COMMAND,
    Scope,
    Wiring,
)
from legendary_hooks.wiring.json_entries import JsonServer
from legendary_hooks.wiring.plugin_file import PluginFile

_SETTINGS = ("opencode.json", "opencode.jsonc")
_EVENTS = ("chat.message", "tool.execute.before", "tool.execute.after", "session.compacted")


def wiring(scope: Scope) -> Wiring:
    plugin = files("legendary_hooks.hosts.opencode").joinpath("plugin.js").read_text("utf-8")
    if scope.for_user:
        plugin = plugin.replace("const FLAGS = [];", 'const FLAGS = ["--user"];')
    return Wiring(
        title="opencode",
        hooks=PluginFile(
            paths=(f"{scope.folder}/{HOOKS_FILES[0]}",),
            snippet=plugin,
            commands={
                event: f"{hook_lines.HOOK_PROGRAM} {scope.hook_arguments('opencode', event)}"
                for event in _EVENTS
            },
        ),
        server=JsonServer(
            paths=tuple(f"{scope.folder}/{name}" if scope.for_user else name for name in _SETTINGS),
            comments=True,
            # opencode writes this into a file that lacks it, which would leave the checkout dirty.
            preamble={"$schema": "https://opencode.ai/config.json"},
            section="mcp",
            entry={"type": "local", "command": list(SERVER_COMMAND)},
        ),
        programs=("opencode", "opencode2"),
        signs=(".opencode", *_SETTINGS, "~/.config/opencode"),
        sample={
            "input": {"tool": "bash", "args": {"command": SAMPLE_COMMAND}},
            "output": {
                "args": {"command": SAMPLE_COMMAND},
                "output": SAMPLE_FAILURE,
                "metadata": {"exit": 1},
            },
        },
        before_command="tool.execute.before",
    )
