"""`legendary init`, `uninstall` and `hosts`: the hooks and MCP entries in agents' settings."""

from __future__ import annotations

import argparse
from dataclasses import asdict
from datetime import datetime

from legendary_engine.base.errors import LegendaryError, NotARepository, Refused
from legendary_engine.base.layout import Layout
from legendary_engine.workspace import Workspace
from legendary_hooks import hosts, install
from legendary_tui.cli import output

_COLUMNS = ("host", "hooks", "MCP", "last ran", "last failure")
_STYLES = {"create": "green", "update": "yellow", "delete": "red"}
_FOR_TEAM = "Commit these files to share that with the team."
_FOR_USER = "Hooks speak wherever there is a store; run this in another repository to start one."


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
    parser.add_argument(
        "--user", action="store_true", help="your own settings, for every repository"
    )
    parser.add_argument("--dry-run", action="store_true", help="say what would change")


def run_init(args: argparse.Namespace) -> int:
    layout = _layout_of(args, optional=args.user)
    if layout and install.is_bare(layout):
        if not args.user:
            raise Refused(f"{layout.root} is a bare clone; run this in one of its worktrees")
        layout = None
    applying = layout and Layout.find_store(layout.root)
    if args.user:  # trying it out must not give a submodule a second store
        layout = applying or layout
    report = install.init(layout, args.host, dry_run=args.dry_run, user=args.user)
    if report.defaulted and not args.json:
        output.say("No agent was detected, so this is for Claude Code. Name others with --host.")
    _print_changes(report, args, by_hand="Fix it and run this again, or merge this into it:")
    if not args.json:
        _print_outcome(report, args)
    _warn_of_ignored(report.ignored)
    if layout and applying and applying.root != layout.root:
        output.warn(f"With a store of its own, this submodule no longer uses {applying.store}.")
    if layout and not (args.json or args.dry_run or report.refused):
        from legendary_tui.cli.commands.first_run import offer_a_start

        try:
            offer_a_start(layout.root)
        except LegendaryError as error:  # the wiring is done, so this is no failure of `init`
            output.warn(f"Past conversations were not mined: {error}")
    return 1 if report.refused else 0


def _warn_of_ignored(ignored: tuple[str, ...]) -> None:
    if ignored:
        output.warn(f"Git ignores these, so your team will not get them: {', '.join(ignored)}.")
        output.warn("Change the rule, or add an exception that starts with `!`.")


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


def _layout_of(args: argparse.Namespace, *, optional: bool) -> Layout | None:
    """The repository. If it is `optional` and none was named, there may be none."""
    try:
        with Workspace(args.repo) as workspace:
            return workspace.work_tree  # a submodule is wired by itself
    except NotARepository:
        if optional and args.repo == ".":
            return None
        raise


def _print_outcome(report: install.InstallReport, args: argparse.Namespace) -> None:
    titles = ", ".join(report.titles)
    if report.faster_launcher:
        output.say(f"Took a slow import out of {report.faster_launcher}.")
    if not report.changes:
        output.say((f"Already wired: {titles}.", "bold"))
    elif not (args.dry_run or report.refused):
        output.say((f"Wired {titles}.", "bold"), " ", _FOR_USER if args.user else _FOR_TEAM)
    if report.next_steps:
        output.say(("\nLeft to do:", "bold"), *(f"\n- {step}" for step in report.next_steps))


def configure_uninstall(parser: argparse.ArgumentParser) -> None:
    _add_options(parser, default="all")


def run_uninstall(args: argparse.Namespace) -> int:
    layout = None if args.user else _layout_of(args, optional=False)
    report = install.uninstall(layout, args.host, dry_run=args.dry_run)
    _print_changes(report, args, by_hand="Fix it and run this again, or take this out of it:")
    if not args.json:
        output.say("The memories stay in .legendary/." if report.changes else "Nothing is wired.")
    return 1 if report.refused else 0


def configure_hosts(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--check", action="store_true", help="run each wired line, and start the MCP server"
    )


def run_hosts(args: argparse.Namespace) -> int:
    layout = _layout_of(args, optional=True)
    if args.check:
        return _check(layout, args.json)
    statuses = install.status(layout)
    if args.json:
        output.print_json([asdict(status) for status in statuses])
        return 0
    output.table(_COLUMNS, map(_row, statuses), flexible=("last failure",))
    if statuses[0].on_path:
        output.say(("legendary-hook is on PATH.", "dim"))
    else:
        output.say(("legendary-hook is not on PATH, so no hook can run.", "red"))
    if layout and (shared := [one.host for one in statuses if "repository" in one.scopes]):
        _warn_of_ignored(install.ignored_by_git(layout, shared))
    for problem in dict.fromkeys(status.problem for status in statuses if status.problem):
        output.warn(problem)
    if missing := [one.host for one in statuses if one.detected and not (one.wired and one.mcp)]:
        output.say(f"In use but not fully wired: {', '.join(missing)}. Run `legendary init`.")
    for one in (one for one in statuses if one.outdated):
        flag = " --user" if one.scopes == ("user",) else ""
        output.say(f"The hooks of {one.host} are out of date. Run `legendary init{flag}`.")
    return 0


def _check(layout: Layout | None, as_json: bool) -> int:
    from legendary_hooks.install.check import check

    findings = check(layout)
    if as_json:
        output.print_json([asdict(finding) for finding in findings])
    elif not findings:
        output.say("Nothing is wired. Run `legendary init`.")
    for each in () if as_json else findings:
        verdict = ("ok    ", "green") if each.ok else ("FAILED", "red")
        where = f" {each.host} {each.part}{' (user)' if each.scope == 'user' else ''}: "
        output.say(verdict, where, f"{each.detail}. {each.cure}".strip())
    if layout and not Layout.find_store(layout.root):
        init = f"legendary init{' --user' * any(each.scope == 'user' for each in findings)}"
        output.warn(f"This repository has no store, so hooks say nothing here. Run `{init}`.")
    return 0 if findings and all(finding.ok for finding in findings) else 1


def _row(status: install.HostStatus) -> list[output.Styled]:
    def wired(is_wired: bool, scopes: tuple[str, ...] = ()) -> output.Styled:
        label = "wired (user)" if scopes == ("user",) else "wired"
        return (label, "green") if is_wired else ("not wired", "dim")

    cause = status.last_failure.rpartition("\n")[2]  # the rest is the traceback; --json has it
    return [
        status.host,
        ("outdated", "yellow") if status.outdated else wired(status.wired, status.scopes),
        wired(status.mcp),
        _local_time(status.last_ran) or ("never", "dim"),
        (f"{_local_time(status.last_failed)} {cause}", "red") if cause else ("none", "dim"),
    ]


def _local_time(moment: str | None) -> str:
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M:%S}" if moment else ""
