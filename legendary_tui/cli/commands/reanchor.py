"""`legendary reanchor`: confirm or move memories, or apply all that needs no decision."""

from __future__ import annotations

import argparse

from legendary_engine.model.json_shapes import anchor_json
from legendary_engine.model.results import AutoResult
from legendary_engine.workspace import Workspace
from legendary_tui.cli import arguments, output
from legendary_tui.cli.memory_reports import print_changed
from legendary_tui.wording import counted


def configure_reanchor(parser: argparse.ArgumentParser) -> None:
    arguments.add_ids(parser, count="*")
    parser.add_argument("--to", metavar="ANCHOR", help="where the code is now")
    parser.add_argument(
        "--from", dest="old", metavar="ANCHOR", help="which of its anchors is to move"
    )
    parser.add_argument("--note", metavar="TEXT", help="why it still holds, for the reviewer")
    parser.add_argument(
        "--auto",
        action="store_true",
        help="apply certain moves, add missing fingerprints, settle merge conflicts about anchors",
    )
    parser.add_argument("--dry-run", action="store_true", help="only say what --auto would do")


def run_reanchor(workspace: Workspace, args: argparse.Namespace) -> None:
    if bool(args.ids) == args.auto or (args.auto and (args.to or args.note)):
        args.usage_error("give either an ID, perhaps with --to and --note, or --auto")
    if (args.dry_run and not args.auto) or (args.old and not args.to):
        args.usage_error("--dry-run goes with --auto, and --from with --to")
    if args.auto:
        with output.ProgressBar() as progress:
            result = workspace.reanchoring.auto(dry_run=args.dry_run, progress=progress)
        (_print_json if args.json else _print_text)(result, args.dry_run)
    else:
        to = None if args.to is None else arguments.anchor(workspace, args.to)
        memories = workspace.reanchor(args.ids, to, args.old, note=args.note)
        print_changed(workspace, "Re-anchored", memories, args.json)


def _print_json(result: AutoResult, dry_run: bool) -> None:
    def changes(kind: str) -> list[dict[str, object]]:
        return [
            {"id": change.memory.id, "from": anchor_json(change.old), "to": anchor_json(change.new)}
            for change in result.changes
            if change.kind == kind
        ]

    merged = [{"id": memory.id, "path": memory.path} for memory in result.merged]
    shape = {"moved": changes("moved"), "fingerprinted": changes("fingerprinted"), "merged": merged}
    notes = {"notes": result.notes} if result.notes else {}
    output.print_json({**shape, **notes, "dry_run": dry_run})


def _print_text(result: AutoResult, dry_run: bool) -> None:
    moves = [change for change in result.changes if change.kind == "moved"]
    for move in moves:
        output.say((move.memory.id, "cyan"), f" {move.old.label} -> {move.new.label}")
    for memory in result.merged:
        output.say((memory.id, "cyan"), f" conflict settled; finish with `git add {memory.path}`")
    counts = (
        counted(len(moves), "certain move"),
        counted(len(result.changes) - len(moves), "missing fingerprint"),
        counted(len(result.merged), "settled conflict"),
    )
    for note in result.notes:
        output.warn(note)
    output.say(f"{'Would apply' if dry_run else 'Applied'}: {', '.join(counts)}.")
