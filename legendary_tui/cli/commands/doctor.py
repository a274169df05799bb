"""`legendary doctor`: what needs a person, for a terminal, a script or a pull request."""

from __future__ import annotations

import argparse

from legendary_engine.model.json_shapes import broken_json, memory_json
from legendary_engine.model.memory import WORST_FIRST, BrokenFile, CheckedMemory
from legendary_engine.workspace import Workspace
from legendary_tui.cli import memory_reports, output


def configure_doctor(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="list the sound memories too")
    parser.add_argument("--check", action="store_true", help="exit 1 if anything needs attention")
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
    if args.since is not None:
        branch = workspace.since(args.since)
        found, broken = branch.caused(found), branch.broke(broken)
    fails = bool(broken) or any(map(_fails_check, found))
    listed = everything if args.all else found
    if any(checked.verdict == "orphaned" for checked in listed):
        listed = workspace.codebase.follow(listed)
    listed.sort(key=lambda checked: WORST_FIRST.index(checked.verdict))
    _report(workspace, args, listed, broken, len(everything))
    if workspace.layout.has_store and workspace.ignored_warning:
        output.warn(workspace.ignored_warning)
    return int(args.check and fails)


def _fails_check(checked: CheckedMemory) -> bool:
    return checked.in_doubt or any(warning.is_secret for warning in checked.memory.warnings)


def _report(
    workspace: Workspace,
    args: argparse.Namespace,
    memories: list[CheckedMemory],
    broken: list[BrokenFile],
    total: int,
) -> None:
    if args.json:
        output.print_json([*map(memory_json, memories), *map(broken_json, broken)])
    elif args.format:
        from legendary_tui.cli import pull_request_report

        render = (
            pull_request_report.workflow_commands
            if args.format == "github"
            else pull_request_report.summary
        )
        print(render(workspace, memories, broken), end="")
    else:
        memory_reports.print_findings(memories, broken, total)
