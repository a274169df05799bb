"""`legendary undo`: take back the last change, whichever way it was made."""

from __future__ import annotations

import argparse

from legendary_engine.workspace import Workspace
from legendary_tui import output


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--skip",
        action="store_true",
        help="leave the last change as it is, to reach the one before",
    )


def run(args: argparse.Namespace) -> int:
    with Workspace(args.repo) as workspace:
        label = workspace.undo(skip=args.skip)
    if args.json:
        output.print_json({"skipped" if args.skip else "undone": label})
    else:
        output.say(f"{'Skipped' if args.skip else 'Undid'}: {label}")
    return 0
