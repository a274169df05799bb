"""`legendary pin`: put memories into every brief."""

from __future__ import annotations

import argparse

from legendary_engine.workspace import Workspace
from legendary_tui import arguments, output
from legendary_tui.findings import report_changed

configure = arguments.add_ids


def run(args: argparse.Namespace) -> int:
    with Workspace(args.repo) as workspace:
        report_changed(workspace, "Pinned", workspace.pin(args.ids), args.json)
        if warning := workspace.editing.pin_warning():
            output.warn(f"Warning: {warning}")
    return 0
