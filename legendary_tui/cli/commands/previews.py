"""`legendary match`, `brief` and `prompt`: print what an agent would be told, recording nothing."""

from __future__ import annotations

import argparse
import sys

from legendary_engine.model.json_shapes import match_json
from legendary_engine.model.matches import MOMENTS, MatchResult
from legendary_engine.workspace import Workspace
from legendary_tui.broad_rules import BroadRules
from legendary_tui.cli import arguments, output
from legendary_tui.text_input import read_text


def configure_match(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--as", dest="moment", choices=MOMENTS, help="what stdin holds (default: output)"
    )
    parser.add_argument(
        "--command",
        default="",
        metavar="CMD",
        help="the command that printed it; with no output, a command about to run",
    )
    parser.add_argument("--exit", type=int, metavar="N", help="its exit status")
    parser.add_argument("--file", default="", help="with --as code: the file that it is added to")


def run_match(workspace: Workspace, args: argparse.Namespace) -> None:
    moment = args.moment or ("code" if args.file else "output")
    if args.file and moment != "code":
        args.usage_error("--file goes with --as code")
    if moment != "output" and (args.exit is not None or (args.command and moment != "command")):
        args.usage_error("--command and --exit describe output; drop them, or --as")
    text = args.command if args.command and moment == "command" else _pasted(moment)
    if not args.moment and args.command and not text.strip() and args.exit is None:
        moment, text = "command", args.command
    if moment == "output":
        result = workspace.match(text, args.command, args.exit)
    else:
        file = args.file and arguments.path_from_root(workspace, args.file)
        result = workspace.preview(moment, text, file)
    warnings = BroadRules(workspace).fired_in(result)
    if args.json:
        output.print_json({**match_json(result), "warnings": warnings})
        return
    _print(result, moment)
    for warning in warnings:
        output.warn(warning)


def _pasted(moment: str) -> str:
    if sys.stdin.isatty():
        output.warn(f"Paste the {moment}, then press Ctrl-D.")
    return read_text("-")


def _print(result: MatchResult, moment: str) -> None:
    label = "trigger" if moment == "output" else "rule"
    for firing in result.fired:
        match, verb = firing.match, ("stops ", "red") if firing.stops else ("fires ", "green")
        output.say(verb, (firing.memory.id, "cyan"), f" {firing.memory.title}")
        _print_meeting(label, match.trigger, match.line_number, match.line, firing.why)
    for memory, miss in result.near_misses:
        output.say(("near miss ", "yellow"), (memory.id, "cyan"), f" {memory.title}")
        _print_meeting(label, miss.trigger, miss.line_number, miss.line, miss.reason)
    if result.context:
        lead = (
            "The command would be refused once, with" if result.refuses else "The agent would read"
        )
        output.say((f"\n{lead} ({len(result.context):,} characters):", "bold"))
        output.say(result.context)
    else:
        output.say("Guard would say nothing." if moment == "output" else "Nothing would be said.")


def _print_meeting(label: str, rule: str, number: int, line: str, why: str) -> None:
    for name, text in ((label, rule), (f"line {number or ''}", line), ("why", why)):
        output.say((f"  {name:9}", "dim"), text)


def configure_prompt(parser: argparse.ArgumentParser) -> None:
    from legendary_hooks.mcp.prompts import PROMPTS

    tasks = "; ".join(f"{name}: {prompt.description}" for name, prompt in PROMPTS.items())
    parser.add_argument("name", choices=PROMPTS, metavar="NAME", help=tasks)


def run_prompt(workspace: Workspace, args: argparse.Namespace) -> None:
    from legendary_hooks.mcp.prompts import PROMPTS

    text = PROMPTS[args.name].text(workspace)
    if args.json:
        output.print_json({"name": args.name, "text": text})
    else:
        output.say(text)


def run_brief(workspace: Workspace, args: argparse.Namespace) -> None:
    brief = workspace.brief()
    if not workspace.config.brief:
        output.warn("The brief is switched off in config.toml, so agents are not given this.")
    if args.json:
        ids = [entry.checked.memory.id for entry in brief.entries]
        output.print_json({"context": brief.text, "ids": ids, "left_out": brief.left_out})
    else:
        output.say(brief.text)
