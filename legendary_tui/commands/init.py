"""`legendary init`: create the store, and wire hooks and MCP into the hosts in use."""

from __future__ import annotations

import argparse
from dataclasses import asdict

from legendary_engine.workspace import Workspace
from legendary_hooks import hosts, install
from legendary_tui import output

_STYLES = {"create": "green", "update": "yellow", "delete": "red"}


def configure(parser: argparse.ArgumentParser) -> None:
    add_options(parser, default="those in use")


def add_options(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--host",
        action="append",
        default=[],
        choices=hosts.NAMES,
        metavar="NAME",
        help=f"one of {', '.join(hosts.NAMES)}; may be repeated (default: {default})",
    )
    parser.add_argument("--dry-run", action="store_true", help="say what would change")


def run(args: argparse.Namespace) -> int:
    with Workspace(args.repo) as workspace:
        report = install.init(workspace.layout, args.host, dry_run=args.dry_run)
    if report.defaulted and not args.json:
        output.say("No agent was detected, so this is for Claude Code. Name others with --host.")
    print_changes(report, args, by_hand="Fix it and run this again, or merge this into it:")
    if not args.json:
        _print_outcome(report, args.dry_run)
    return 1 if report.refused else 0


def print_changes(report: install.InstallReport, args: argparse.Namespace, by_hand: str) -> None:
    if args.json:
        output.print_json({**asdict(report), "dry_run": args.dry_run})
    for change in report.changes:
        if change.action == "refuse":
            output.complain(f"left {change.path} alone: {change.reason}.")
            output.warn(f"{by_hand}\n\n{change.snippet}" if change.snippet else "")
        elif not args.json:
            verb = f"would {change.action}" if args.dry_run else f"{change.action}d"
            output.say((verb, _STYLES[change.action]), f" {change.path}")


def _print_outcome(report: install.InstallReport, dry_run: bool) -> None:
    titles = ", ".join(hosts.load(name).wiring.title for name in report.hosts)
    if not report.changes:
        output.say((f"Already wired: {titles}.", "bold"))
    elif not (dry_run or report.refused):
        output.say((f"Wired {titles}.", "bold"), " Commit these files to share that with the team.")
    if report.next_steps:
        output.say(("\nLeft to do:", "bold"), *(f"\n- {step}" for step in report.next_steps))
