"""`legendary match` and `brief`: print what an agent would be told. They record nothing."""

from __future__ import annotations

import argparse
import sys

from legendary_engine.model.json_shapes import match_json
from legendary_engine.model.matches import MatchResult
from legendary_engine.workspace import Workspace
from legendary_tui.cli import output
from legendary_tui.text_input import read_text


def configure_match(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--command", default="", metavar="CMD", help="the command that printed it")
    parser.add_argument("--exit", type=int, metavar="N", help="its exit status")


def run_match(workspace: Workspace, args: argparse.Namespace) -> None:
    if sys.stdin.isatty():
        output.warn("Paste the output, then press Ctrl-D.")
    result = workspace.match(read_text("-"), args.command, args.exit)
    if args.json:
        output.print_json(match_json(result))
    else:
        _print(result)


def _print(result: MatchResult) -> None:
    for firing in result.fired:
        match = firing.match
        differed = f"; may differ: {', '.join(match.differences)}" if match.differences else ""
        output.say(("fires ", "green"), (firing.memory.id, "cyan"), f" {firing.memory.title}")
        _print_meeting(
            match.trigger, match.line_number, match.line, f"{match.tier} match{differed}"
        )
    for memory, miss in result.near_misses:
        output.say(("near miss ", "yellow"), (memory.id, "cyan"), f" {memory.title}")
        _print_meeting(miss.trigger, miss.line_number, miss.line, miss.reason)
    if result.context:
        output.say((f"\nThe agent would read ({len(result.context):,} characters):", "bold"))
        output.say(result.context)
    else:
        output.say("Guard would say nothing.")


def _print_meeting(trigger: str, number: int, line: str, why: str) -> None:
    for name, text in (("trigger", trigger), (f"line {number}", line), ("why", why)):
        output.say((f"  {name:9}", "dim"), text)


def run_brief(workspace: Workspace, args: argparse.Namespace) -> None:
    brief = workspace.brief()
    if not workspace.config.brief:
        output.warn("The brief is switched off in config.toml, so agents are not given this.")
    if args.json:
        ids = [entry.checked.memory.id for entry in brief.entries]
        output.print_json({"context": brief.text, "ids": ids, "left_out": brief.left_out})
    else:
        output.say(brief.text)
