"""Turning a failure and its fix into a draft memory.

This module is on the hook's silent path, where a second import would already be felt. It only
decides whether an event is worth a closer look; `live` takes it from there.
"""

from __future__ import annotations

import os

from legendary_engine.base import files
from legendary_engine.commands.outcome import outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.base.layout import Layout
    from legendary_engine.model.drafts import Draft
    from legendary_engine.model.events import Event, Run

TRAILS = "trails"
"""In `local/`: each agent's actions, and beside them the words of the commands that it awaits."""
CUES_SUFFIX = ".cues"

_MAX_CUE_BYTES = 100_000
_VIEWERS = (
    "cat ", "grep ", "rg ", "ls ", "nl ", "sed ", "head ", "tail ",
    "git diff", "git log", "git show",
)  # fmt: skip


def observe(layout: Layout, event: Event) -> Draft | None:
    """Follows an agent's work. Returns the draft that this event has completed, if any."""
    run = event.run
    if not (event.edits or (run and (outcome(run) == "failed" or _is_awaited(layout, event, run)))):
        return None
    from legendary_engine.capture.live import follow

    return follow(layout, event)


def _is_awaited(layout: Layout, event: Event, run: Run) -> bool:
    if run.command.startswith(_VIEWERS) and not any(map(run.command.__contains__, "|;&\n")):
        return False
    try:
        path = os.path.join(layout.local(TRAILS, create=False), event.agent_key + CUES_SUFFIX)
        cues = files.read(path, _MAX_CUE_BYTES).decode("utf-8", "replace").split()
    except OSError:
        return False
    return any(map(run.command.lower().__contains__, cues))
