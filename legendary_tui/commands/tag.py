"""`legendary tag`: add or remove tags on several memories at once."""

from __future__ import annotations

import argparse

from legendary_engine.workspace import Workspace
from legendary_tui import arguments
from legendary_tui.findings import report_changed


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_ids(parser)
    parser.add_argument("--add", action="append", default=[], metavar="TAG")
    parser.add_argument("--remove", action="append", default=[], metavar="TAG")


def run(args: argparse.Namespace) -> int:
    if not args.add and not args.remove:
        args.usage_error("give --add or --remove")
    with Workspace(args.repo) as workspace:
        report_changed(
            workspace, "Tagged", workspace.editing.tag(args.ids, args.add, args.remove), args.json
        )
    return 0
