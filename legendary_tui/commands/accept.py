"""`legendary accept`: save a draft as an episode, or merge it into one."""

from __future__ import annotations

import argparse

from legendary_engine.model.drafts import BODY_BLANK, TITLE_BLANK
from legendary_engine.model.json_shapes import saved_json
from legendary_engine.workspace import Workspace
from legendary_tui import arguments, output
from legendary_tui.commands.inbox import add_draft_ids
from legendary_tui.commands.remember import report


def configure(parser: argparse.ArgumentParser) -> None:
    add_draft_ids(parser, "id", None)
    parser.add_argument("--title", help="one line that states the cause")
    parser.add_argument(
        "--body", help="the fix, and why (- is stdin); the attempts that failed are added to it"
    )
    parser.add_argument("--into", metavar="ID", help="merge it into this memory instead")


def run(args: argparse.Namespace) -> int:
    if args.into and args.title:
        args.usage_error("with --into, the memory keeps its own title; drop --title")
    why = arguments.read_text("-") if args.body == "-" else args.body
    with Workspace(args.repo) as workspace:
        if args.into:
            saved = workspace.inbox.merge(args.id, args.into, why=why)
        else:
            fields = {} if args.title is None else {"title": args.title}
            saved = workspace.inbox.accept(args.id, why=why, **fields)
    if args.json:
        output.print_json({**saved_json(saved), "triggers": saved.memory.triggers})
    else:
        report("Merged into" if args.into else "Saved", saved)
    if args.title == TITLE_BLANK or why == BODY_BLANK:
        output.warn("A placeholder was saved as it stood; `legendary undo`, and use your words.")
    return 0
