"""`legendary remember` and `edit`: save a memory from flags, JSON lines or an editor."""

from __future__ import annotations

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from legendary_engine.base.errors import LegendaryError, Refused
from legendary_engine.base.text import TextFile
from legendary_engine.model import limits
from legendary_engine.model.json_shapes import saved_json
from legendary_engine.model.memory import MEMORY_TYPES, Memory, NewMemory
from legendary_engine.model.results import Saved
from legendary_engine.secrets import redact
from legendary_engine.workspace import Workspace
from legendary_tui.cli import arguments
from legendary_tui.cli.memory_reports import print_saved
from legendary_tui.editor import run_editor
from legendary_tui.text_input import read_text

_WAIT_HINT = (
    "The editor ended with the file unchanged. If its window is still open, what you type there"
    " will not be saved: make it wait, as with EDITOR='code --wait'."
)


def configure_remember(parser: argparse.ArgumentParser) -> None:
    _add_fields(parser)
    parser.add_argument("--pin", action="store_true", help="put it into every brief")
    parser.add_argument("--personal", action="store_true", help="keep it out of git")
    parser.add_argument("--supersedes", metavar="ID", help="deprecate this memory in its favour")
    parser.add_argument(
        "--from-output",
        metavar="FILE",
        help="pick the triggers from a failure's output (- is stdin)",
    )
    parser.add_argument("--jsonl", metavar="FILE", help="read one memory a line (- is stdin)")


def _add_fields(parser: argparse.ArgumentParser) -> None:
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
    parser.add_argument(
        "--command",
        action="append",
        dest="commands",
        metavar="CMD",
        help="the start of a command that it is about",
    )
    parser.add_argument(
        "--stop", action=argparse.BooleanOptionalAction, help="refuse that command once"
    )
    parser.add_argument(
        "--avoid", action="append", metavar="TEXT", help="text that should not be written"
    )
    parser.add_argument("--tag", action="append")


def run_remember(workspace: Workspace, args: argparse.Namespace) -> int:
    flags = ["type", "title", "body", "anchor", "trigger", "tag", "pin", "personal", "supersedes"]
    flags += ["commands", "avoid", "stop"]
    if args.jsonl and (args.from_output or any(getattr(args, flag) for flag in flags)):
        args.usage_error("--jsonl takes the fields from its input; drop the other flags")
    if not args.jsonl and args.title is None:
        args.usage_error("give --title, or --jsonl")
    if args.body == args.from_output == "-":
        args.usage_error("only one of --body and --from-output can read stdin")
    if args.jsonl:
        with sys.stdin.buffer if args.jsonl == "-" else open(args.jsonl, "rb") as stream:
            return _remember_lines(workspace, stream)
    saved = workspace.remember(_request(workspace, args))
    print_saved("Saved" if saved.is_new else "Kept", saved, args.json)
    return 0


def _request(workspace: Workspace, args: argparse.Namespace) -> NewMemory:
    triggers = args.trigger or []
    if args.from_output:
        picked = workspace.pick_triggers(read_text(args.from_output))
        if not picked and not triggers:
            raise Refused("no line of that output identifies a failure; give one with --trigger")
        triggers = [*triggers, *picked]
    return NewMemory(
        type=args.type or ("episode" if triggers else "decision"),
        title=args.title,
        body=arguments.text_or_stdin(args.body) or "",
        anchors=tuple(arguments.anchor(workspace, typed) for typed in args.anchor or ()),
        tags=tuple(args.tag or ()),
        triggers=tuple(triggers),
        commands=tuple(args.commands or ()),
        avoid=tuple(args.avoid or ()),
        stop=bool(args.stop),
        supersedes=args.supersedes,
        pinned=args.pin,
        personal=args.personal,
        source="human",
    )


def _remember_lines(workspace: Workspace, stream: BinaryIO) -> int:
    """Saves a memory from each line, as one step for `undo`. A bad line gets an error reply."""
    failed = False
    for line in _lines(stream):
        try:
            reply = saved_json(workspace.remember(_parsed(line), joined=True))
        except LegendaryError as error:
            reply, failed = {"error": redact(str(error))}, True
        print(json.dumps(reply), flush=True)
    return int(failed)


def _lines(stream: BinaryIO) -> Iterator[bytes | None]:
    """Yields the lines that are not blank; None for one too long to hold a memory."""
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


def configure_edit(parser: argparse.ArgumentParser) -> None:
    arguments.add_ids(parser, "id", None)
    _add_fields(parser)
    parser.add_argument("--add-anchor", action="append", metavar="ANCHOR")
    parser.add_argument("--add-trigger", action="append", metavar="TRIGGER")
    parser.epilog = (
        "--anchor, --trigger, --command, --avoid and --tag replace the list."
        " With no flag, opens $EDITOR."
    )


def run_edit(workspace: Workspace, args: argparse.Namespace) -> None:
    memory = workspace.get(args.id)
    fields = {"type": args.type, "title": args.title, "tags": args.tag}
    fields |= {"commands": args.commands, "avoid": args.avoid, "stop": args.stop}
    fields["body"] = arguments.text_or_stdin(args.body)
    if args.trigger or args.add_trigger:
        fields["triggers"] = [*(args.trigger or memory.triggers), *(args.add_trigger or ())]
    if args.anchor or args.add_anchor:
        typed = [*(args.anchor or ()), *(args.add_anchor or ())]
        kept = () if args.anchor else memory.anchors
        fields["anchors"] = [*kept, *(arguments.anchor(workspace, text) for text in typed)]
    given = {name: value for name, value in fields.items() if value is not None}
    if given:
        saved = workspace.edit(memory.id, seen=memory, **given)
    else:
        saved = _edit_in_editor(workspace, memory)
    print_saved("Saved" if saved.is_new else "Nothing changed in", saved, args.json)


def _edit_in_editor(workspace: Workspace, memory: Memory) -> Saved:
    """Edits a copy, so that agents never see a half-edited memory and a mistake loses nothing."""
    original = Path(workspace.root, memory.path).read_bytes()
    descriptor, name = tempfile.mkstemp(".md", "edit-", workspace.layout.local("edits"))
    os.close(descriptor)
    copy = Path(name)
    copy.write_bytes(original)
    try:
        run_editor(name)
        if (typed := copy.read_bytes()) == original:
            saved = Saved(memory, is_new=False, notes=(_WAIT_HINT,))
        else:
            saved = workspace.editing.rewrite(memory.path, original, typed)
    except LegendaryError as error:
        if (typed := copy.read_bytes()) != original:
            file = TextFile.decode(typed)
            copy.write_bytes(file.replace(text=redact(file.text)).encode())
            raise Refused(f"{error}\nWhat you typed is kept in {copy}") from None
        copy.unlink()
        raise
    copy.unlink()
    return saved
