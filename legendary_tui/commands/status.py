"""`legendary status`: how many memories are in each state."""

from __future__ import annotations

import argparse

from legendary_engine.workspace import Workspace
from legendary_tui import output

_ALWAYS_SHOWN = ("stale", "orphaned", "fresh")


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes only the common options."""


def run(args: argparse.Namespace) -> int:
    with Workspace(args.repo) as workspace:
        report(workspace, args.json)
    return 0


def report(workspace: Workspace, as_json: bool) -> None:
    with output.ProgressBar() as progress:
        memories = workspace.memories(deprecated=True, progress=progress)
        active = workspace.check([m for m in memories if m.active], progress=progress)
    counts = dict.fromkeys((*_ALWAYS_SHOWN, "unverified"), 0)
    for checked in active:
        counts[checked.verdict] += 1
    counts |= {"deprecated": len(memories) - len(active), "broken": len(workspace.broken())}
    if as_json:
        output.print_json({"repo": workspace.root, "memories": len(memories), **counts})
        return
    if not workspace.layout.has_store:
        output.say(f"{workspace.root} has no memories yet. Run `legendary init` to start.")
        return
    shown = [f"{n} {name}" for name, n in counts.items() if n or name in _ALWAYS_SHOWN]
    output.say((f"{output.counted(len(memories))} in {workspace.root}", "bold"))
    output.say(", ".join(shown))
    if counts["stale"] or counts["orphaned"] or counts["broken"]:
        output.say(("`legendary doctor` says why; `legendary` on a terminal settles them.", "dim"))
