"""`legendary init`, `uninstall` and `hosts`: the hooks and MCP entries in agents' settings."""

from __future__ import annotations

import argparse
from dataclasses import asdict
from datetime import datetime

from legendary_engine.workspace import Workspace
from legendary_hooks import hosts, install
from legendary_tui.cli import output

_STYLES = {"create": "green", "update": "yellow", "delete": "red"}
_COLUMNS = ("host", "hooks", "MCP", "last ran", "last failure")


def configure_init(parser: argparse.ArgumentParser) -> None:
    _add_options(parser, default="those in use")


def _add_options(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--host",
        action="append",
        default=[],
        choices=hosts.NAMES,
        metavar="NAME",
        help=f"one of {', '.join(hosts.NAMES)}; may be repeated (default: {default})",
    )
    parser.add_argument("--dry-run", action="store_true", help="say what would change")


def run_init(workspace: Workspace, args: argparse.Namespace) -> int:
    report = install.init(workspace.layout, args.host, dry_run=args.dry_run)
    if report.defaulted and not args.json:
        output.say("No agent was detected, so this is for Claude Code. Name others with --host.")
    _print_changes(report, args, by_hand="Fix it and run this again, or merge this into it:")
    if not args.json:
        _print_outcome(report, args.dry_run)
    return 1 if report.refused else 0


def _print_changes(report: install.InstallReport, args: argparse.Namespace, by_hand: str) -> None:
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


def configure_uninstall(parser: argparse.ArgumentParser) -> None:
    _add_options(parser, default="all")


def run_uninstall(workspace: Workspace, args: argparse.Namespace) -> int:
    report = install.uninstall(workspace.layout, args.host, dry_run=args.dry_run)
    _print_changes(report, args, by_hand="Fix it and run this again, or take this out of it:")
    if not args.json:
        output.say("The memories stay in .legendary/." if report.changes else "Nothing is wired.")
    return 1 if report.refused else 0


def run_hosts(workspace: Workspace, args: argparse.Namespace) -> None:
    statuses = install.status(workspace.layout)
    if args.json:
        output.print_json([asdict(status) for status in statuses])
        return
    output.table(_COLUMNS, map(_row, statuses), flexible=("last failure",))
    if statuses[0].on_path:
        output.say(("legendary-hook is on PATH.", "dim"))
    else:
        output.say(("legendary-hook is not on PATH, so no hook can run.", "red"))
    for problem in dict.fromkeys(status.problem for status in statuses if status.problem):
        output.warn(problem)
    if missing := [one.host for one in statuses if one.detected and not (one.wired and one.mcp)]:
        output.say(f"In use but not fully wired: {', '.join(missing)}. Run `legendary init`.")


def _row(status: install.HostStatus) -> list[output.Styled]:
    def wired(is_wired: bool) -> output.Styled:
        return ("wired", "green") if is_wired else ("not wired", "dim")

    cause = status.last_failure.rpartition("\n")[2]  # the rest is the traceback; --json has it
    return [
        status.host,
        wired(status.wired),
        wired(status.mcp),
        _local_time(status.last_ran) or ("never", "dim"),
        (f"{_local_time(status.last_failed)} {cause}", "red") if cause else ("none", "dim"),
    ]


def _local_time(moment: str | None) -> str:
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M:%S}" if moment else ""
