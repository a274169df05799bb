"""What hooks said and saw: JSON lines in `local/`, a file a day, bounded in size and age."""

from __future__ import annotations

import os
import time

from legendary_engine.base import fastjson, files
from legendary_engine.base.layout import Layout
from legendary_engine.delivery.ledger import agent_key
from legendary_engine.model.events import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.delivery.reply import Reply

FOLDER = "log"
FAILURES_FOLDER = "failures"
KEPT_DAYS = 60
MAX_BYTES_A_DAY = 1_000_000


def record_deliveries(layout: Layout, event: Event, replies: list[Reply]) -> None:
    """A row for each memory. The first of a reply also bears the cost of its frame."""
    rows: list[dict[str, object]] = []
    for reply in replies:
        frame = len(reply.text) - sum(len(entry.text) for entry in reply.entries)
        for entry in reply.entries:
            checked = entry.checked
            row = {"channel": entry.channel, "memory": checked.memory.id, "cue": entry.cue}
            rows.append({**row, "verdict": checked.verdict, "chars": len(entry.text) + frame})
            frame = 0
        if frame:
            rows.append({"channel": "brief", "chars": frame})
    record(layout, event, rows)


def record_failure(layout: Layout, event: Event, command: str, output: str) -> None:
    """Kept apart, so that a day of long failures cannot push that day's deliveries out."""
    record(layout, event, [{"command": command, "output": output}], FAILURES_FOLDER)


def record(layout: Layout, event: Event, rows: list[dict[str, object]], name: str = FOLDER) -> None:
    """The rows must hold no secret. Where the log cannot be written, they are dropped.

    It is the main work tree's, so that it outlives a temporary worktree.
    """
    now = event.time or time.time()  # unrounded, as readers order rows by it
    common = {"time": now, "host": event.host, "agent": agent_key(event)[:12]}
    lines = "".join(fastjson.dumps({**common, **row}) + "\n" for row in rows)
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
