"""`legendary focus`: show or set the lines that a memory is about."""

from __future__ import annotations

import argparse
import re

from legendary_engine.base.sanitize import one_line
from legendary_engine.workspace import Workspace
from legendary_tui.cli import arguments, output
from legendary_tui.cli.memory_reports import print_changed

_LINES = re.compile(r"L?(\d{1,6})(?:[-\u2013:]L?(\d{1,6}))?")


def configure_focus(parser: argparse.ArgumentParser) -> None:
    arguments.add_ids(parser, "id", None)
    parser.add_argument(
        "lines",
        nargs="*",
        type=_lines,
        metavar="LINES",
        help="of today's file, such as 12 or 14-16",
    )
    parser.add_argument("--anchor", metavar="ANCHOR", help="which of its anchors they are in")
    parser.add_argument("--clear", action="store_true", help="let its text decide again")


def run_focus(workspace: Workspace, args: argparse.Namespace) -> None:
    if args.lines and args.clear:
        args.usage_error("give either LINES or --clear")
    if args.lines or args.clear:
        lines = [line for group in args.lines for line in group]
        memory = workspace.set_focus(args.id, lines, anchor=args.anchor)
        verb = "Cleared the focus of" if args.clear else "Set the focus of"
        print_changed(workspace, verb, [memory], args.json)
    else:
        _print_focus(workspace, args)


def _print_focus(workspace: Workspace, args: argparse.Namespace) -> None:
    [checked] = workspace.check([workspace.get(args.id)])
    found = []
    for check in checked.checks:
        change = workspace.codebase.change(checked.memory, check)
        code = change.after
        rows = dict(enumerate(code.text.split("\n"), code.first_line)) if code else {}
        found.append((check.anchor.label, {n: rows[n] for n in change.focus_after if n in rows}))
    if args.json:
        output.print_json([{"anchor": label, "lines": [*rows]} for label, rows in found])
        return
    for label, rows in found:
        output.say((one_line(label, 1000), "cyan"), ("" if rows else " has no focus", "dim"))
        for number, row in rows.items():
            output.say((f"{number:6} ", "dim"), row)
    output.say((f"`legendary focus {checked.memory.id} LINES` sets it.", "dim"))


def _lines(typed: str) -> list[int]:
    numbers: list[int] = []
    for part in filter(None, typed.split(",")):
        found = _LINES.fullmatch(part.strip())
        if not found or not 0 < int(found[1]) <= int(found[2] or found[1]):
            raise argparse.ArgumentTypeError(f"`{part[:40]}` is not a line or a range, like 14-16")
        numbers += range(int(found[1]), int(found[2] or found[1]) + 1)
    if not numbers:
        raise argparse.ArgumentTypeError("give a line or a range, like 14-16")
    return numbers
