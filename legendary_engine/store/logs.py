"""What hooks said and saw: JSON lines in `local/`, a file a day, bounded in size and age."""

from __future__ import annotations

import os
import time

from legendary_engine.base import files, standins
from legendary_engine.base.layout import Layout
from legendary_engine.model.events import Event

DELIVERIES = "log"
FAILURES = "failures"
"""A folder apart, so that a day of long failures cannot push that day's deliveries out."""

KEPT_DAYS = 60
MAX_BYTES_A_DAY = 1_000_000


def append(layout: Layout, name: str, event: Event, rows: list[dict[str, object]]) -> None:
    """Add rows, which must hold no secret, to a log. If it cannot be written, they are dropped.

    The log is the main work tree's, so that it outlives a temporary worktree.
    """
    now = event.time or time.time()  # unrounded, as readers order rows by it
    common = {"time": now, "host": event.host, "agent": event.conversation}
    lines = "".join(standins.json_dumps({**common, **row}) + "\n" for row in rows)
    if not lines:
        return
    try:
        folder = layout.main_work_tree().local(name)
        path = os.path.join(folder, time.strftime("%Y-%m-%d.jsonl", time.gmtime(now)))
        if not os.path.lexists(path):
            files.prune(folder, keep=2 * KEPT_DAYS, days=KEPT_DAYS)
        if files.append(path, lines.encode()) > MAX_BYTES_A_DAY:
            os.replace(path, path.removesuffix("jsonl") + "earlier.jsonl")
    except OSError:
        pass
