"""Opens the workbench, which is what `legendary` does with no command."""

from __future__ import annotations

import sys

from legendary_engine.workspace import Workspace
from legendary_tui.cli.commands.listing import print_status


def open_workbench(repo: str, as_json: bool = False, *, page: str = "memories") -> int:
    """Runs the workbench, on one of its `PAGES`. With no terminal, prints the status instead."""
    with Workspace(repo) as workspace:
        if as_json or not (sys.stdin.isatty() and sys.stdout.isatty()):
            print_status(workspace, as_json)
            return 0
        from legendary_tui.app.terminal import run_in_terminal
        from legendary_tui.app.workbench import Workbench

        return run_in_terminal(Workbench(workspace, page))
