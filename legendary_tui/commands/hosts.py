"""`legendary hosts`: whether each host is wired, and how its hooks have fared in this checkout."""

from __future__ import annotations

import argparse
from dataclasses import asdict
from datetime import datetime

from legendary_engine.workspace import Workspace
from legendary_hooks import install
from legendary_tui import output

_COLUMNS = ("host", "hooks", "MCP", "last ran", "last failure")


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes only the common options."""


def run(args: argparse.Namespace) -> int:
    with Workspace(args.repo) as workspace:
        statuses = install.status(workspace.layout)
    if args.json:
        output.print_json([asdict(status) for status in statuses])
        return 0
    output.table(_COLUMNS, map(_row, statuses), flexible=("last failure",))
    if statuses[0].on_path:
        output.say(("legendary-hook is on PATH.", "dim"))
    else:
        output.say(("legendary-hook is not on PATH, so no hook can run.", "red"))
    for problem in dict.fromkeys(status.problem for status in statuses if status.problem):
        output.warn(problem)
    if missing := [one.host for one in statuses if one.detected and not (one.wired and one.mcp)]:
        output.say(f"In use but not fully wired: {', '.join(missing)}. Run `legendary init`.")
    return 0


def _row(status: install.HostStatus) -> list[output.Styled]:
    def wired(is_wired: bool) -> output.Styled:
        return ("wired", "green") if is_wired else ("not wired", "dim")

    cause = status.last_failure.rpartition("\n")[2]  # the rest is the traceback; --json has it
    return [
        status.host,
        wired(status.wired),
        wired(status.mcp),
        _local_time(status.last_ran) or ("never", "dim"),
        (f"{_local_time(status.last_failed)} {cause}", "red") if cause else ("none", "dim"),
    ]


def _local_time(moment: str | None) -> str:
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M:%S}" if moment else ""
