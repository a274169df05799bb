"""`legendary deprecate`, `restore`, `pin`, `unpin`, `tag` and `undo`."""

from __future__ import annotations

import argparse

from legendary_engine.workspace import Workspace
from legendary_tui.cli import arguments, output
from legendary_tui.cli.memory_reports import print_changed


def configure_deprecate(parser: argparse.ArgumentParser) -> None:
    arguments.add_ids(parser)
    parser.add_argument("--reason", required=True, help="why it no longer holds")


def run_deprecate(workspace: Workspace, args: argparse.Namespace) -> None:
    print_changed(workspace, "Deprecated", workspace.deprecate(args.ids, args.reason), args.json)


def configure_restore(parser: argparse.ArgumentParser) -> None:
    arguments.add_ids(parser)


def run_restore(workspace: Workspace, args: argparse.Namespace) -> None:
    print_changed(workspace, "Restored", workspace.restore(args.ids), args.json)


def configure_pin(parser: argparse.ArgumentParser) -> None:
    arguments.add_ids(parser)


def run_pin(workspace: Workspace, args: argparse.Namespace) -> None:
    print_changed(workspace, "Pinned", workspace.pin(args.ids), args.json)
    if warning := workspace.editing.pin_warning():
        output.warn(f"Warning: {warning}")


def configure_unpin(parser: argparse.ArgumentParser) -> None:
    arguments.add_ids(parser)


def run_unpin(workspace: Workspace, args: argparse.Namespace) -> None:
    print_changed(workspace, "Unpinned", workspace.pin(args.ids, False), args.json)


def configure_tag(parser: argparse.ArgumentParser) -> None:
    arguments.add_ids(parser)
    parser.add_argument("--add", action="append", default=[], metavar="TAG")
    parser.add_argument("--remove", action="append", default=[], metavar="TAG")


def run_tag(workspace: Workspace, args: argparse.Namespace) -> None:
    if not args.add and not args.remove:
        args.usage_error("give --add or --remove")
    print_changed(
        workspace, "Tagged", workspace.editing.tag(args.ids, args.add, args.remove), args.json
    )


def configure_undo(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--skip",
        action="store_true",
        help="leave the last change as it is, to reach the one before",
    )


def run_undo(workspace: Workspace, args: argparse.Namespace) -> None:
    label = workspace.undo(skip=args.skip)
    if args.json:
        output.print_json({"skipped" if args.skip else "undone": label})
    else:
        output.say(f"{'Skipped' if args.skip else 'Undid'}: {label}")
