"""`legendary deprecate`: retire memories. Their files stay, with the reason."""

from __future__ import annotations

import argparse

from legendary_engine.workspace import Workspace
from legendary_tui import arguments
from legendary_tui.findings import report_changed


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_ids(parser)
    parser.add_argument("--reason", required=True, help="why it no longer holds")


def run(args: argparse.Namespace) -> int:
    with Workspace(args.repo) as workspace:
        report_changed(
            workspace, "Deprecated", workspace.deprecate(args.ids, args.reason), args.json
        )
    return 0
