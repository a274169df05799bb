"""Follows what agents do, and draws lessons from the failures that they get past.

This module is on the hook's silent path, where a second import would already be felt. It only
decides whether an event is worth a closer look; `live` takes it from there.
"""

from __future__ import annotations

import os
import time

from legendary_engine.base import files, standins
from legendary_engine.base.layout import CONFIG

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
KEPT_LOG_FILES, KEPT_LOG_DAYS = 600, 14

_MAX_CUE_BYTES = 100_000
_MAX_QUICK_BYTES = 100_000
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
    if event.kind == "prompt":
        from legendary_engine.capture.rule_cues import may_state_a_rule

        if not may_state_a_rule(event.text):
            return None
    cues = _cues(layout, event) if event.kind == "tool" else []
    command = event.run.command.lower() if event.run else ""
    if event.kind == "tool" and not (event.edits or has_failed):
        if not cues:
            return None
        if _only_looks(command, cues):
            _note(layout, event, "look", "")
            return None
    elif event.kind == "tool" and not (cues or event.run) and _note_paths(layout, event):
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


def _cues(layout: Layout, event: Event) -> list[str]:
    """Read the words that the agent's open failures await. There are none if none is open."""
    try:
        folder = layout.local(SESSION_LOGS, create=False)
        data = files.read(os.path.join(folder, event.agent_key + CUES_SUFFIX), _MAX_CUE_BYTES)
    except OSError:
        return []
    return data.decode("utf-8", "replace").split()


def _note_paths(layout: Layout, event: Event) -> bool:
    """Log only which files were edited, as is enough while no failure is open.

    Returns False where `live` has to decide: for tests, settings, or a log that needs trimming.
    """
    for edit in event.edits:
        if "test" in edit.path.lower() or "spec" in edit.path.lower() or "#[test]" in edit.new:
            return False
    if os.path.lexists(layout.path(CONFIG)):
        return False
    return all(_note(layout, event, "edited", each.path) < _MAX_QUICK_BYTES for each in event.edits)


def _note(layout: Layout, event: Event, kind: str, place: str) -> int:
    """Add an action with no text to the session log, and return that log's size."""
    row = standins.json_dumps(
        [ROW_FORMAT, kind, float(event.time or time.time()), place, *[""] * 5]
    )
    try:
        folder = layout.local(SESSION_LOGS)
        if not os.path.lexists(path := os.path.join(folder, event.agent_key)):
            files.prune_hourly(folder, keep=KEPT_LOG_FILES, days=KEPT_LOG_DAYS)
        return files.append(path, f"\n{row}".encode())
    except OSError:
        return 0
