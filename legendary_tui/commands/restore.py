"""`legendary restore`: make deprecated memories active again."""

from __future__ import annotations

import argparse

from legendary_engine.workspace import Workspace
from legendary_tui import arguments
from legendary_tui.findings import report_changed

configure = arguments.add_ids


def run(args: argparse.Namespace) -> int:
    with Workspace(args.repo) as workspace:
        report_changed(workspace, "Restored", workspace.restore(args.ids), args.json)
    return 0
