"""`legendary dismiss`: discard drafts, and never draft their failures again."""

from __future__ import annotations

import argparse

from legendary_engine.workspace import Workspace
from legendary_tui import output
from legendary_tui.commands.inbox import add_draft_ids


def configure(parser: argparse.ArgumentParser) -> None:
    add_draft_ids(parser, "ids", "+")


def run(args: argparse.Namespace) -> int:
    with Workspace(args.repo) as workspace:
        drafts = workspace.inbox.dismiss(args.ids)
    if args.json:
        output.print_json([{"id": draft.id, "title": draft.title} for draft in drafts])
    else:
        for draft in drafts:
            output.say("Dismissed ", (draft.id, "cyan"), f": {draft.title}")
    return 0
