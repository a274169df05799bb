"""Plays a fortnight of made-up conversations through the hook's own code, for the demo."""

from __future__ import annotations

import time
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from legendary_engine.model.events import Event, FileEdit, FileRead, Run
from legendary_engine.respond import respond
from legendary_engine.workspace import Workspace

_MAX_CHARS = 10_000
_SECONDS_A_STEP = 70


def add_activity(workspace: Workspace, now: float | None = None) -> None:
    """Fills the delivery log and the inbox. No file changes: each fix is the code as committed."""
    story = tomllib.loads(Path(__file__).with_name("activity.toml").read_text(encoding="utf-8"))
    for number, (hours_ago, host, task) in enumerate(story["conversations"]):
        start = (now or time.time()) - hours_ago * 3600
        opening = Event("start", host, workspace.root, f"demo-{number}", time=start)
        for event in (opening, *_events(opening, story["task"][task], story["output"])):
            respond(workspace.layout, event, _MAX_CHARS)
    miner, past = workspace.miner(), story["mined"]
    opening = Event("start", "codex", workspace.root, "demo-past", time=past["time"].timestamp())
    miner.read("demo", "1", _events(opening, past["steps"], story["output"]))
    miner.finish()


def _events(opening: Event, steps: list[list[str]], outputs: dict[str, str]) -> Iterator[Event]:
    for number, (kind, subject, *rest) in enumerate(steps, 1):
        fields: dict[str, Any] = {"kind": "tool", "time": opening.time + number * _SECONDS_A_STEP}
        if kind == "read":
            fields["reads"] = (FileRead(subject, (int(rest[0]), int(rest[1])) if rest else None),)
        elif kind == "before":
            fields |= {"kind": "command", "text": subject}
        elif kind == "say":
            fields |= {"kind": "prompt", "text": subject}
        elif kind == "edit":
            fields["edits"] = (FileEdit(subject, *rest),)
        else:
            fields["run"] = Run(outputs[rest[0]] if rest else "ok", subject, len(rest))
        yield opening.replace(**fields)
