"""`legendary inbox`: the drafts that await a decision, or one of them in full."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from typing import Any

from legendary_engine.base.layout import Layout
from legendary_engine.base.sanitize import one_line
from legendary_engine.capture.draft_folder import DraftFolder
from legendary_engine.capture.edit_analysis import changed_lines
from legendary_engine.model.drafts import CODE_CHANGED, Waiting
from legendary_engine.model.events import FileEdit
from legendary_engine.model.json_shapes import memory_json
from legendary_engine.workspace import Workspace
from legendary_tui import output

NEXT_STEPS = "`legendary inbox ID` shows one; then `legendary accept ID` or `legendary dismiss ID`."


def configure(parser: argparse.ArgumentParser) -> None:
    add_draft_ids(parser, "id", "?")


def add_draft_ids(parser: argparse.ArgumentParser, name: str, count: str | None) -> None:
    ids = parser.add_argument(
        name, nargs=count, metavar="ID", help="a draft's id, or a unique start of one"
    )
    ids.completer = _complete_id  # type: ignore[attr-defined]


def _complete_id(parsed_args: argparse.Namespace, **_: object) -> dict[str, str]:
    layout = Layout.find(getattr(parsed_args, "repo", "."))
    return (
        {draft.id: one_line(draft.title, 60) for draft in DraftFolder(layout).all()}
        if layout
        else {}
    )


def run(args: argparse.Namespace) -> int:
    with Workspace(args.repo) as workspace:
        inbox = workspace.inbox
        waiting = inbox.waiting([inbox.get(args.id)] if args.id else None)
    if args.json:
        output.print_json(list(map(waiting_json, waiting)))
    elif args.id:
        _show(waiting[0])
    elif waiting:
        table(waiting)
    else:
        output.warn("No drafts; `legendary mine` looks for some in past conversations.")
    return 0


def waiting_json(waiting: Waiting) -> dict[str, Any]:
    draft = waiting.draft
    return {
        **memory_json(waiting.checked),
        "status": "draft",
        "command": draft.command,
        "output": draft.output,
        "attempts": draft.attempts,
        "conversations": len(draft.conversations),
        "dead_ends": [
            {"edits": list(map(vars, end.edits)), "result": end.result} for end in draft.dead_ends
        ],
        "fix": list(map(vars, draft.fix)),
        **({"note": CODE_CHANGED} if waiting.checked.in_doubt else {}),
    }


def table(waiting: Sequence[Waiting]) -> None:
    rows = (
        (
            output.state(one.checked.verdict),
            (one.draft.id, "cyan"),
            str(len(one.draft.conversations)),
            str(one.draft.attempts),
            one.draft.title,
            (", ".join(anchor.label for anchor in one.draft.anchors), "dim"),
        )
        for one in waiting
    )
    columns = ("state", "id", "seen", "attempts", "title", "anchors")
    output.table(columns, rows, flexible=("title", "anchors"))
    if changed := sum(one.checked.in_doubt for one in waiting):
        output.warn(f"The code has changed since the fix in {output.counted(changed, 'draft')}.")
    output.warn(NEXT_STEPS)


def _show(waiting: Waiting) -> None:
    draft = waiting.draft
    output.say((draft.id, "cyan"), "  ", (one_line(draft.title), "bold"))
    for check in waiting.checked.checks:
        output.say(("  anchor   ", "dim"), check.anchor.label, "  ", output.state(check.verdict))
    for trigger in draft.triggers:
        output.say(("  trigger  ", "dim"), trigger)
    if draft.transcript:
        output.say(("  from     ", "dim"), draft.transcript)
    if waiting.checked.in_doubt:
        output.say((CODE_CHANGED, "yellow"))
    output.say((f"\n$ {draft.command}\n", "bold"), draft.output)
    for end in draft.dead_ends:
        output.say(("\nDid not work: ", "bold"), end.result)
        _show_edits(end.edits)
    if draft.fix:
        output.say(("\nThe fix", "bold"))
        _show_edits(draft.fix)


def _show_edits(edits: Sequence[FileEdit]) -> None:
    for edit in edits:
        output.say((edit.path, "dim"))
        for sign, style, lines in zip("-+", ("red", "green"), changed_lines(edit), strict=True):
            for line in lines:
                output.say((sign + line, style))
