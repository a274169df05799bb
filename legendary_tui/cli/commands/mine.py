"""`legendary mine`: drafts from what agents have already been through."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from legendary_engine.base.sanitize import one_line
from legendary_engine.model.drafts import Waiting
from legendary_engine.model.json_shapes import waiting_json
from legendary_engine.workspace import Workspace
from legendary_hooks.hosts.mining import MiningReport, mine
from legendary_tui.cli import output
from legendary_tui.cli.commands import inbox
from legendary_tui.wording import counted

_HELD_BACK_SHOWN = 10
_PATHS_SHOWN = 3


def configure_mine(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="transcripts, or folders of them (default: find this repository's)",
    )
    parser.add_argument(
        "--all", action="store_true", help="also draft the fixes that look like noise"
    )


def run_mine(workspace: Workspace, args: argparse.Namespace) -> int:
    with output.ProgressBar() as progress:
        mined = mine(workspace, args.paths, everything=args.all, progress=progress)
        waiting = workspace.inbox.waiting(mined.drafts)
    if args.json:
        drafts, held_back = list(map(waiting_json, waiting)), list(map(vars, mined.held_back))
        output.print_json({**vars(mined), "drafts": drafts, "held_back": held_back})
    else:
        _report(mined, waiting)
    warn_of_unread(mined)
    return int(bool(args.paths and mined.unreadable))


def warn_of_unread(mined: MiningReport) -> None:
    _warn_of(mined.unreadable, " could not be read; check its permissions.")
    _warn_of(
        mined.not_understood,
        ": no command, read or edit in it was understood; its format may be new.",
    )


def _warn_of(paths: Sequence[str], problem: str) -> None:
    """A host's new format affects hundreds of files, which must not push the lessons off screen."""
    for path in paths[:_PATHS_SHOWN]:
        output.warn(path + problem)
    if rest := len(paths[_PATHS_SHOWN:]):
        output.warn(f"The same holds for {rest:,} more.")


def _report(mined: MiningReport, waiting: Sequence[Waiting]) -> None:
    if not (mined.read or mined.unchanged):
        output.say("Found no transcripts of this repository; name one with `legendary mine PATH`.")
        return
    summary = f"Read {counted(mined.read, 'transcript')}"
    if mined.unchanged:
        summary += f" ({mined.unchanged:,} more had not changed)"
    if mined.skipped_rows:
        summary += f", and skipped {counted(mined.skipped_rows, 'unreadable row')}"
    output.say(f"{summary}: {counted(len(waiting), 'new draft')}.")
    if waiting:
        inbox.table(waiting)
    for held in mined.held_back[:_HELD_BACK_SHOWN]:
        output.say(("Held back ", "dim"), one_line(held.failure, 80), (f": {held.reason}", "dim"))
    if rest := len(mined.held_back[_HELD_BACK_SHOWN:]):
        output.say((f"and {rest:,} more, which --json lists", "dim"))
    if any(held.can_be_drafted for held in mined.held_back):
        output.say("`legendary mine --all` drafts those that look like noise too.")
