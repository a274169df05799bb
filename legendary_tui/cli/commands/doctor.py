"""`legendary doctor`: what needs a person, for a terminal, a script or a pull request."""

from __future__ import annotations

import argparse

from legendary_engine.model.json_shapes import broken_json, memory_json
from legendary_engine.model.memory import CheckedMemory
from legendary_engine.workspace import Workspace
from legendary_tui.cli import memory_reports, output


def configure_doctor(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="list the sound memories too")
    parser.add_argument("--check", action="store_true", help="exit 1 if anything needs attention")
    parser.add_argument(
        "--ignore-elsewhere",
        action="store_true",
        help="pass a stale memory if the lines that it is about are intact",
    )
    parser.add_argument("--since", metavar="REF", help="only what this branch caused since REF")
    parser.add_argument(
        "--format",
        choices=("github", "markdown"),
        help="workflow annotations, or a summary with diffs",
    )


def run_doctor(workspace: Workspace, args: argparse.Namespace) -> int:
    if args.json and args.format:
        args.usage_error("choose one of --json and --format")
    with output.ProgressBar() as progress:
        memories = workspace.memories(deprecated=True, progress=progress)
        is_for_review = args.format or args.since is not None
        memories = [m for m in memories if not (is_for_review and m.personal)]
        # A secret matters even in a memory that no agent is given.
        kept = [m for m in memories if m.active or any(warning.is_secret for warning in m.warnings)]
        everything = workspace.check(kept, progress=progress)
    found = [checked for checked in everything if checked.in_doubt or checked.memory.warnings]
    broken = [file for file in workspace.broken() if not (is_for_review and file.personal)]
    if any("merge conflict" in file.problem for file in broken):
        broken = workspace.reanchoring.with_cures(broken)
    branch = workspace.since(args.since) if args.since is not None else None
    if branch:
        found, broken = branch.caused(found), branch.broke(broken)
    fails = bool(broken) or any(_fails_check(checked, args.ignore_elsewhere) for checked in found)
    listed = everything if args.all else found
    if any(checked.verdict == "orphaned" for checked in listed):
        listed = workspace.codebase.follow(listed)
    listed.sort(key=lambda checked: checked.urgency)
    if args.json:
        output.print_json([*map(memory_json, listed), *map(broken_json, broken)])
    elif args.format == "github":
        from legendary_tui.cli.annotations import workflow_commands

        avoided = branch.avoided_lines(memories) if branch else []
        print(workflow_commands(listed, broken, avoided, args.ignore_elsewhere), end="")
    elif args.format:
        from legendary_tui.cli.pull_request_report import summary

        changes = branch.memory_changes(memories) if branch else []
        avoided = branch.avoided_lines(memories) if branch else []
        print(summary(workspace, listed, broken, changes, avoided), end="")
    else:
        memory_reports.print_findings(listed, broken, len(everything))
    if workspace.layout.has_store and workspace.ignored_warning:
        output.warn(workspace.ignored_warning)
    return int(args.check and fails)


def _fails_check(checked: CheckedMemory, ignore_elsewhere: bool) -> bool:
    is_doubted = checked.needs_review if ignore_elsewhere else checked.in_doubt
    return is_doubted or any(warning.is_secret for warning in checked.memory.warnings)
