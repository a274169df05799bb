"""What `legendary` does with no command."""

from __future__ import annotations

import sys

from legendary_engine.workspace import Workspace
from legendary_tui.commands.status import report


def open_workbench(repo: str, as_json: bool = False) -> int:
    """With no terminal to draw on, prints the status summary instead."""
    with Workspace(repo) as workspace:
        if as_json or not (sys.stdin.isatty() and sys.stdout.isatty()):
            report(workspace, as_json)
            return 0
        from legendary_tui.app import Workbench
        from legendary_tui.terminal import run_in_terminal

        return run_in_terminal(Workbench(workspace))
