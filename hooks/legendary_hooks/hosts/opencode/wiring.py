from importlib.resources import files

from legendary_hooks.wiring.entries import SERVER_COMMAND, Wiring
from legendary_hooks.wiring.json_entries import JsonServer
from legendary_hooks.wiring.text_entries import PluginFile

_SETTINGS = ("opencode.json", "opencode.jsonc")

WIRING = Wiring(
    title="opencode",
    hooks=PluginFile(
        paths=(".opencode/plugins/legendary.js",),
        snippet=files("legendary_hooks.hosts.opencode").joinpath("plugin.js").read_text("utf-8"),
    ),
    server=JsonServer(
        paths=_SETTINGS,
        comments=True,
        # opencode writes this into a file that lacks it, which would leave the checkout dirty.
        preamble={"$schema": "https://opencode.ai/config.json"},
        section="mcp",
        entry={"type": "local", "command": list(SERVER_COMMAND)},
    ),
    programs=("opencode",),
    signs=(".opencode", *_SETTINGS, "~/.config/opencode"),
)
