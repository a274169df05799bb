"""Keeps an event from being handled twice where several wirings reach one host.

Some hosts run other hosts' hooks as well as their own, and every host runs the user's hooks as
well as the repository's. A host's own wiring comes first, and the repository's before the user's.
"""

import os

from legendary_engine.base.layout import Layout
from legendary_engine.model.events import Event
from legendary_hooks import hosts, runs
from legendary_hooks.hosts.payloads import file_end

_ALSO_RUNS = {
    "copilot": ("vscode", "claude"),
    "vscode": ("copilot", "claude"),
    "cursor": ("claude",),
}
_ONLY_IN_LAUNCH_FOLDER = ("claude", "gemini")
"""These skip the repository's hooks when they are started in a subfolder."""
_SIGNS_OF_NEWER_HOOKS = {
    "prompt": (b"Prompt", b"BeforeAgent"),
    "command": (b" PreToolUse", b" preToolUse", b" BeforeTool", b"tool.execute.before"),
}
"""Release 1.0.0 wired neither. Our line before a command names its event, since other people's
hooks for that event are common."""
_MAX_SETTINGS_BYTES = 2_000_000


def is_handled_elsewhere(event: Event, wired_for: str, for_user: bool) -> bool:
    """Whether a wiring that comes before this one is going to get the same event."""
    if "\0" in event.cwd:
        return False
    for name in (event.host, *_ALSO_RUNS.get(event.host, ())):
        for is_users in (False, True):
            if (name, is_users) == (wired_for, for_user):
                return False
            # The repository's hooks may be waiting for an approval that the user's do not need.
            if _is_wired(name, is_users, event) and (is_users or not for_user or _has_run(event)):
                return True
    return False


def _is_wired(name: str, for_user: bool, event: Event) -> bool:
    layout = Layout.find(event.cwd)
    root = layout.root if layout else event.cwd
    if event.host in _ONLY_IN_LAUNCH_FOLDER:
        root = os.environ.get("CLAUDE_PROJECT_DIR") or root  # Gemini CLI sets it too
    for path in hosts.load(name).hooks_files(for_user=for_user):
        settings = file_end(os.path.realpath(os.path.join(root, path)), _MAX_SETTINGS_BYTES)
        signs = _SIGNS_OF_NEWER_HOOKS.get(event.kind, (b"",))
        if b"legendary-hook" in settings and any(sign in settings for sign in signs):
            return True
    return False


def _has_run(event: Event) -> bool:
    layout = Layout.find_store(event.cwd)
    return bool(layout and runs.last_written(layout, runs.run_mark(event.host, for_user=False)))
