"""`legendary demo`: builds a sample repository, and opens the workbench on it."""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

from legendary_tui.cli import output
from legendary_tui.cli.commands.workbench import open_workbench
from legendary_tui.demo import build_demo


def configure_demo(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", metavar="DIR", help="a new or empty folder (default: a temporary one)"
    )


def run_demo(args: argparse.Namespace) -> int:
    named = args.folder or (args.repo != "." and args.repo)
    folder = Path(named) if named else Path(tempfile.mkdtemp(prefix="legendary-"), "shop")
    build_demo(folder)
    status = open_workbench(str(folder), args.json)
    if not args.json:
        output.say((f"To open the sample again: legendary --repo {folder}", "dim"))
    return status
