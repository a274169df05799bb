# PYTHON_ARGCOMPLETE_OK
"""Parses the command line, runs the command, and turns errors into messages."""

from __future__ import annotations

import argparse
import gc
import importlib
import os
import sys

from legendary_engine.base import __version__
from legendary_engine.base.errors import LegendaryError
from legendary_tui.cli import output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

COMMANDS = {
    "demo": ("demo", "Build a sample repository, and open the workbench on it"),
    "init": ("wiring", "Create the store, and wire hooks and MCP into your agents"),
    "uninstall": ("wiring", "Remove the wiring; the memories stay"),
    "hosts": ("wiring", "Show whether each agent is wired and working"),
    "status": ("listing", "Count the memories in each state"),
    "remember": ("writing", "Record a decision, an episode or a procedure"),
    "list": ("listing", "List memories"),
    "show": ("show", "Show a memory, and how its code has changed"),
    "search": ("search", "Find memories by their words, symbols, files or triggers"),
    "edit": ("writing", "Change a memory"),
    "deprecate": ("changing", "Retire memories, with a reason"),
    "restore": ("changing", "Bring deprecated memories back"),
    "pin": ("changing", "Put memories into every brief"),
    "unpin": ("changing", "Take memories out of the brief"),
    "tag": ("changing", "Add or remove tags"),
    "undo": ("changing", "Take back the last change"),
    "doctor": ("doctor", "List stale, orphaned and broken memories"),
    "reanchor": ("reanchor", "Confirm that a memory still holds, or move it"),
    "focus": ("focus", "Show or set the lines that a memory is about"),
    "duplicates": ("duplicates", "List and settle memories that look alike"),
    "match": ("previews", "Say what fires on output, a command, a prompt or code"),
    "brief": ("previews", "Print what an agent is told when it starts"),
    "prompt": ("previews", "Print a task for your agent: seed, triage or inbox"),
    "inbox": ("inbox", "List the drafted and learned lessons, with their evidence"),
    "accept": ("inbox", "Turn a draft into a memory"),
    "dismiss": ("inbox", "Discard a draft for good"),
    "mine": ("mine", "Find drafts in past agent transcripts"),
    "log": ("activity", "Show what was delivered to agents"),
    "stats": ("activity", "Show what memories cost, and which failures recur"),
    "reindex": ("upkeep", "Rebuild the cache"),
    "mcp": ("serving", "Serve the MCP tools over stdio"),
    "guard": ("serving", "The failure hook, as legendary-mcp 0.2.1 wired it"),
    "surface": ("serving", "The file hook, as legendary-mcp 0.2.1 wired it"),
    "completion": ("upkeep", "Print the script that completes commands and ids in a shell"),
}
"""For each command: its module in `commands`, and its summary.

The module has `run_NAME(workspace, args)`, which may return an exit status; and, if the command
takes arguments, `configure_NAME(parser)`.
"""
_WITHOUT_JSON = ("mcp", "guard", "surface", "completion")
_WITHOUT_WORKSPACE = (*_WITHOUT_JSON, "demo", "init", "uninstall", "hosts")


def build_parser(only: str | None = None) -> argparse.ArgumentParser:
    """Builds the parser. With `only`, no other command's module is imported."""
    parser = argparse.ArgumentParser(
        prog="legendary",
        description="Memory for coding agents that knows when it has gone out of date."
        " With no command, opens the workbench.",
    )
    parser.add_argument("--version", action="version", version=f"legendary {__version__}")
    _add_common_options(parser, None)
    commands = parser.add_subparsers(dest="command_name", metavar="COMMAND")
    for name, (module_name, summary) in COMMANDS.items():
        if only not in (None, name) and only in COMMANDS:
            continue
        command = commands.add_parser(name, help=summary, description=summary + ".")
        if only in (None, name):
            _add_common_options(command, name)
            module = importlib.import_module(f"legendary_tui.cli.commands.{module_name}")
            if configure := getattr(module, f"configure_{name}", None):
                configure(command)
            command.set_defaults(run=getattr(module, f"run_{name}"), usage_error=command.error)
    return parser


def _add_common_options(parser: argparse.ArgumentParser, name: str | None) -> None:
    # A command's own default must not overwrite an option given before its name.
    repo, as_json = (argparse.SUPPRESS, argparse.SUPPRESS) if name else (".", False)
    parser.add_argument(
        "--repo", metavar="DIR", default=repo, help="the repository (default: the enclosing one)"
    )
    if name not in _WITHOUT_JSON:
        parser.add_argument("--json", action="store_true", default=as_json, help="print JSON")


def main(arguments: list[str] | None = None) -> int:
    if "_ARGCOMPLETE" in os.environ:
        import argcomplete

        typed = os.environ.get("COMP_LINE", "").split(" ")[1:-1]
        argcomplete.autocomplete(build_parser(_command_in(typed)))
    arguments = sys.argv[1:] if arguments is None else arguments
    args = build_parser(_command_in(arguments)).parse_args(arguments)
    output.prepare_streams()
    try:
        status: int = _run(args) or 0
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


def _run(args: argparse.Namespace) -> Any:
    if args.command_name is None:
        from legendary_tui.cli.commands.workbench import open_workbench

        return open_workbench(args.repo, args.json)
    if args.command_name in _WITHOUT_WORKSPACE:
        return args.run(args)
    from legendary_engine.workspace import Workspace

    gc.set_threshold(50_000)  # a large store is many objects and next to no cycles
    with Workspace(args.repo) as workspace:
        return args.run(workspace, args)


def _command_in(arguments: list[str]) -> str:
    """Finds the command's name before parsing, so that only its module need be imported."""
    after = zip(["", *arguments], arguments, strict=False)
    return next((word for before, word in after if word in COMMANDS and before != "--repo"), "")
