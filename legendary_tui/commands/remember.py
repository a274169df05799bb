"""`legendary remember`: one memory from flags, or many from JSON lines."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterator
from typing import Any, BinaryIO

from legendary_engine.base.errors import LegendaryError, Refused
from legendary_engine.model import limits
from legendary_engine.model.json_shapes import saved_json
from legendary_engine.model.memory import MEMORY_TYPES, NewMemory
from legendary_engine.model.results import Saved
from legendary_engine.secrets import redact
from legendary_engine.workspace import Workspace
from legendary_tui import arguments, output


def configure(parser: argparse.ArgumentParser) -> None:
    add_fields(parser)
    parser.add_argument("--pin", action="store_true", help="put it into every brief")
    parser.add_argument("--supersedes", metavar="ID", help="deprecate this memory in its favour")
    parser.add_argument(
        "--from-output",
        metavar="FILE",
        help="pick the triggers from a failure's output (- is stdin)",
    )
    parser.add_argument("--jsonl", metavar="FILE", help="read one memory a line (- is stdin)")


def add_fields(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--type",
        type=str.lower,
        choices=MEMORY_TYPES,
        help="default: episode if it has a trigger, else decision",
    )
    parser.add_argument("--title", help="one line that states the point")
    parser.add_argument("--body", help="Markdown (- is stdin)")
    parser.add_argument(
        "--anchor", action="append", help="file, file::Class.method, file:10-20, a folder or a glob"
    )
    parser.add_argument("--trigger", action="append", help="a line of the error that it answers")
    parser.add_argument("--tag", action="append")


def run(args: argparse.Namespace) -> int:
    flags = ("type", "title", "body", "anchor", "trigger", "tag", "pin", "supersedes")
    if args.jsonl and (args.from_output or any(getattr(args, flag) for flag in flags)):
        args.usage_error("--jsonl takes the fields from its input; drop the other flags")
    if not args.jsonl and args.title is None:
        args.usage_error("give --title, or --jsonl")
    if args.body == args.from_output == "-":
        args.usage_error("only one of --body and --from-output can read stdin")
    with Workspace(args.repo) as workspace:
        if args.jsonl:
            with sys.stdin.buffer if args.jsonl == "-" else open(args.jsonl, "rb") as stream:
                return _remember_lines(workspace, stream)
        saved = workspace.remember(_request(workspace, args))
    if args.json:
        output.print_json({**saved_json(saved), "triggers": saved.memory.triggers})
    else:
        report("Saved" if saved.is_new else "Kept", saved)
    return 0


def report(verb: str, saved: Saved) -> None:
    memory = saved.memory
    output.say(f"{verb} ", (memory.id, "cyan"), f": {memory.title}")
    for anchor in memory.anchors:
        output.say(("  anchor   ", "dim"), anchor.label)
    for trigger in memory.triggers:
        output.say(("  trigger  ", "dim"), trigger)
    for note in (*saved.notes, *saved.trigger_warnings):
        output.warn(note)
    for other in saved.similar:
        output.warn(
            f"Similar to {other.id}: {other.title}\n  If the new one supersedes it:"
            f" legendary duplicates --keep {memory.id} --drop {other.id}"
        )


def _request(workspace: Workspace, args: argparse.Namespace) -> NewMemory:
    triggers = args.trigger or []
    if args.from_output:
        from legendary_engine.triggers.picking import pick_triggers

        picked = pick_triggers(arguments.read_text(args.from_output))
        if not picked and not triggers:
            raise Refused("no line of that output identifies a failure; give one with --trigger")
        triggers += picked
    return NewMemory(
        type=args.type or ("episode" if triggers else "decision"),
        title=args.title,
        body=arguments.read_text("-") if args.body == "-" else args.body or "",
        anchors=tuple(arguments.anchor(workspace, typed) for typed in args.anchor or ()),
        tags=tuple(args.tag or ()),
        triggers=tuple(triggers),
        supersedes=args.supersedes,
        pinned=args.pin,
        source="human",
    )


def _remember_lines(workspace: Workspace, stream: BinaryIO) -> int:
    """A bad line is answered with an error, and the rest go on. All are one step for `undo`."""
    failed = False
    for line in _lines(stream):
        try:
            reply = saved_json(workspace.remember(_parsed(line), joined=True))
        except LegendaryError as error:
            reply, failed = {"error": redact(str(error))}, True
        print(json.dumps(reply), flush=True)
    return int(failed)


def _lines(stream: BinaryIO) -> Iterator[bytes | None]:
    """None for a line too long to hold a memory, which is skipped without being kept."""
    longest = 6 * limits.MAX_FILE_BYTES  # JSON may spell a byte in six
    while line := stream.readline(longest):
        if len(line) < longest:
            if line.strip():
                yield line
            continue
        while line and not line.endswith(b"\n"):
            line = stream.readline(longest)
        yield None


def _parsed(line: bytes | None) -> Any:
    if line is None:
        raise Refused(f"a memory is limited to {limits.MAX_FILE_BYTES:,} bytes; shorten it")
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        raise Refused(f"not JSON ({error}); give one object a line") from None
