# PYTHON_ARGCOMPLETE_OK
"""The `legendary` command. Only the module of the command that was asked for is imported."""

from __future__ import annotations

import argparse
import gc
import importlib
import os
import sys

from legendary_engine.base import __version__
from legendary_engine.base.errors import LegendaryError
from legendary_tui import output

COMMANDS = {
    "demo": "Build a sample repository, and open the workbench on it",
    "init": "Create the store, and wire hooks and MCP into your agents",
    "uninstall": "Remove the wiring; the memories stay",
    "hosts": "Show whether each agent is wired and working",
    "status": "Count the memories in each state",
    "remember": "Record a decision, an episode or a procedure",
    "list": "List memories",
    "show": "Show a memory, and how its code has changed",
    "search": "Find memories by their words, symbols, files or triggers",
    "edit": "Change a memory",
    "deprecate": "Retire memories, with a reason",
    "restore": "Bring deprecated memories back",
    "pin": "Put memories into every brief",
    "unpin": "Take memories out of the brief",
    "tag": "Add or remove tags",
    "undo": "Take back the last change",
    "doctor": "List stale, orphaned and broken memories",
    "reanchor": "Confirm that a memory still holds, or move it",
    "duplicates": "List and settle memories that look alike",
    "match": "Say what guard would deliver for the output on stdin",
    "brief": "Print what an agent is told when it starts",
    "inbox": "List the drafts that await a decision",
    "accept": "Turn a draft into a memory",
    "dismiss": "Discard a draft for good",
    "mine": "Find drafts in past agent transcripts",
    "log": "Show what was delivered to agents",
    "stats": "Show what memories cost, and which failures recur",
    "reindex": "Rebuild the cache",
    "mcp": "Serve the MCP tools over stdio",
    "guard": "The failure hook, as legendary-mcp 0.2.1 wired it",
    "surface": "The file hook, as legendary-mcp 0.2.1 wired it",
    "completion": "Print the script that completes commands and ids in a shell",
}
_NOTHING_TO_REPORT = ("mcp", "guard", "surface", "completion")


def build_parser(only: str | None = None) -> argparse.ArgumentParser:
    """With `only`, the other commands are listed but get no arguments."""
    parser = argparse.ArgumentParser(
        prog="legendary",
        description="Memory for coding agents that knows when it has gone out of date."
        " With no command, opens the workbench.",
    )
    parser.add_argument("--version", action="version", version=f"legendary {__version__}")
    _add_common_options(parser, None)
    commands = parser.add_subparsers(dest="command_name", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        if only not in (None, name) and only in COMMANDS:
            continue
        command = commands.add_parser(name, help=summary, description=summary + ".")
        if only in (None, name):
            _add_common_options(command, name)
            module = importlib.import_module(f"legendary_tui.commands.{name}")
            module.configure(command)
            command.set_defaults(run=module.run, usage_error=command.error)
    return parser


def _add_common_options(parser: argparse.ArgumentParser, name: str | None) -> None:
    # A command's own default must not overwrite an option given before its name.
    repo, as_json = (argparse.SUPPRESS, argparse.SUPPRESS) if name else (".", False)
    parser.add_argument(
        "--repo", metavar="DIR", default=repo, help="the repository (default: the enclosing one)"
    )
    if name not in _NOTHING_TO_REPORT:
        parser.add_argument("--json", action="store_true", default=as_json, help="print JSON")


def main(arguments: list[str] | None = None) -> int:
    if "_ARGCOMPLETE" in os.environ:
        import argcomplete

        typed = os.environ.get("COMP_LINE", "").split(" ")[1:-1]
        argcomplete.autocomplete(build_parser(_command_in(typed)))
    arguments = sys.argv[1:] if arguments is None else arguments
    args = build_parser(_command_in(arguments)).parse_args(arguments)
    output.prepare_streams()
    if args.command_name not in (None, "demo"):
        gc.set_threshold(50_000)  # a large store is many objects and next to no cycles
    try:
        if args.command_name is None:
            from legendary_tui.launch import open_workbench

            return open_workbench(args.repo, args.json)
        status: int = args.run(args)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # `legendary list | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (LegendaryError, OSError) as error:
        output.complain(str(error), args.json)
        return 1
    except KeyboardInterrupt:
        return 130


def _command_in(arguments: list[str]) -> str:
    after = zip(["", *arguments], arguments, strict=False)
    return next((word for before, word in after if word in COMMANDS and before != "--repo"), "")
