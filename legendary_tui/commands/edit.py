"""`legendary edit`: change fields by flag, or with no flag the whole file in an editor."""

from __future__ import annotations

import argparse
import os
import tempfile
from pathlib import Path

from legendary_engine.base.errors import LegendaryError, Refused
from legendary_engine.base.text import TextFile
from legendary_engine.model.json_shapes import saved_json
from legendary_engine.model.memory import Memory
from legendary_engine.model.results import Saved
from legendary_engine.secrets import redact
from legendary_engine.workspace import Workspace
from legendary_tui import arguments, output
from legendary_tui.commands.remember import add_fields, report
from legendary_tui.editor import run_editor

_WAIT_HINT = (
    "The editor ended with the file unchanged. If its window is still open, what you type there"
    " will not be saved: make it wait, as with EDITOR='code --wait'."
)


def configure(parser: argparse.ArgumentParser) -> None:
    arguments.add_ids(parser, None)
    add_fields(parser)
    parser.add_argument("--add-anchor", action="append", metavar="ANCHOR")
    parser.add_argument("--add-trigger", action="append", metavar="TRIGGER")
    parser.epilog = "--anchor, --trigger and --tag replace the list. With no flag, opens $EDITOR."


def run(args: argparse.Namespace) -> int:
    with Workspace(args.repo) as workspace:
        memory = workspace.get(args.id)
        fields = {"type": args.type, "title": args.title, "tags": args.tag}
        fields["body"] = arguments.read_text("-") if args.body == "-" else args.body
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
    if args.json:
        output.print_json(saved_json(saved))
    else:
        report("Saved" if saved.is_new else "Nothing changed in", saved)
    return 0


def _edit_in_editor(workspace: Workspace, memory: Memory) -> Saved:
    """On a copy, so that agents never see a half-edited memory and a mistake replaces nothing."""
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
