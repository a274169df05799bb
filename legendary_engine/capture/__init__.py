"""Follows what agents do, and draws lessons from the failures that they get past.

This module is on the hook's silent path, where a second import would already be felt. It only
decides whether an event is worth a closer look; `live` takes it from there.
"""

from __future__ import annotations

import os
import time

from legendary_engine.base import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from legendary_engine.base.layout import Layout
    from legendary_engine.model.drafts import Draft
    from legendary_engine.model.events import Event

    LastRemarks = Callable[[Event], list[Event]]
    """Reads an agent's latest remarks from its transcript."""

SESSION_LOGS = "trails"
CUES_SUFFIX = ".cues"
ROW_FORMAT = 2

_MAX_CUE_BYTES = 100_000
_VIEWERS = (
    "cat ", "grep ", "rg ", "ls ", "nl ", "sed ", "head ", "tail ", "find ",
    "git diff", "git log", "git show",
)  # fmt: skip


def observe(
    layout: Layout, event: Event, has_failed: bool, was_told_a_cure: bool, last_remarks: LastRemarks
) -> Draft | None:
    """Note an event. Returns the draft that it has completed, if its agent should hear of that."""
    if event.kind not in ("tool", "start", "prompt"):
        return None
    cues = _cues(layout, event) if event.kind == "tool" else []
    command = event.run.command.lower() if event.run else ""
    if event.kind == "tool" and not (event.edits or has_failed):
        if not cues:
            return None
        if _only_looks(command, cues):
            _note_look(layout, event)
            return None
    from legendary_engine.capture.live import follow

    # A failure ends nothing, but it may show that a learned cure has stopped working.
    is_awaited = (
        was_told_a_cure and bool(cues) if has_failed else any(map(command.__contains__, cues))
    )
    return follow(layout, event, last_remarks, is_awaited)


def _only_looks(command: str, cues: list[str]) -> bool:
    """Whether a call only reads, with no program that one of the open failures was about."""
    programs = (stage.strip().partition(" ")[0] for stage in command.split("|"))
    is_viewer = command.startswith(_VIEWERS) and not any(map(command.__contains__, ";&\n"))
    return not command or (is_viewer and set(programs).isdisjoint(cues))


def _log_path(layout: Layout, event: Event) -> str:
    return os.path.join(layout.local(SESSION_LOGS, create=False), event.agent_key)


def _cues(layout: Layout, event: Event) -> list[str]:
    """Read the words that the agent's open failures await. There are none if none is open."""
    try:
        data = files.read(_log_path(layout, event) + CUES_SUFFIX, _MAX_CUE_BYTES)
    except OSError:
        return []
    return data.decode("utf-8", "replace").split()


def _note_look(layout: Layout, event: Event) -> None:
    """Add the row of a `look` to the session log, without loading the module that writes those."""
    row = f'\n[{ROW_FORMAT},"look",{event.time or time.time()},"","","","","",""]'
    try:
        files.append(_log_path(layout, event), row.encode())
    except OSError:
        pass
