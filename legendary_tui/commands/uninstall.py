"""`legendary uninstall`: take the wiring out of the hosts' settings."""

from __future__ import annotations

import argparse

from legendary_engine.workspace import Workspace
from legendary_hooks import install
from legendary_tui import output
from legendary_tui.commands.init import add_options, print_changes


def configure(parser: argparse.ArgumentParser) -> None:
    add_options(parser, default="all")


def run(args: argparse.Namespace) -> int:
    with Workspace(args.repo) as workspace:
        report = install.uninstall(workspace.layout, args.host, dry_run=args.dry_run)
    print_changes(report, args, by_hand="Fix it and run this again, or take this out of it:")
    if not args.json:
        output.say("The memories stay in .legendary/." if report.changes else "Nothing is wired.")
    return 1 if report.refused else 0
