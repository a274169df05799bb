from legendary_hooks.hosts.gemini import TOOLS
from legendary_hooks.wiring.entries import HOOK_SECONDS, Wiring, hook_group
from legendary_hooks.wiring.json_entries import JsonHooks, JsonServer

_SETTINGS = (".gemini/settings.json",)
_MILLISECONDS = HOOK_SECONDS * 1000

WIRING = Wiring(
    title="Gemini CLI",
    hooks=JsonHooks(
        paths=_SETTINGS,
        comments=True,
        entries={
            "SessionStart": hook_group("gemini", timeout=_MILLISECONDS),
            "BeforeAgent": hook_group("gemini", timeout=_MILLISECONDS),
            "AfterTool": hook_group("gemini", "|".join(TOOLS), _MILLISECONDS),
            "PreCompress": hook_group("gemini", "manual", _MILLISECONDS),
        },
    ),
    server=JsonServer(paths=_SETTINGS, comments=True),
    programs=("gemini",),
    signs=(".gemini", "GEMINI.md", "~/.gemini"),
    next_step="trust this folder, and start it at the repository's root.",
)
