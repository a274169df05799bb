"""`legendary inbox`, `accept` and `dismiss`: list drafts, and decide on them."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from difflib import ndiff

from legendary_engine.base.sanitize import one_line
from legendary_engine.model.drafts import BODY_BLANK, CODE_CHANGED, TITLE_BLANK, Draft, Waiting
from legendary_engine.model.events import FileEdit
from legendary_engine.model.json_shapes import waiting_json
from legendary_engine.workspace import Workspace
from legendary_tui import draft_facts
from legendary_tui.cli import arguments, output
from legendary_tui.cli.memory_reports import print_saved
from legendary_tui.wording import counted

NEXT_STEPS = "`legendary inbox ID` shows one; then `legendary accept ID` or `legendary dismiss ID`."


def configure_inbox(parser: argparse.ArgumentParser) -> None:
    arguments.add_ids(parser, "id", "?", drafts=True)


def run_inbox(workspace: Workspace, args: argparse.Namespace) -> None:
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


def _cells(waiting: Waiting) -> dict[str, output.Styled]:
    draft = waiting.draft
    return {
        "state": output.state(waiting.checked.verdict),
        "id": (draft.id, "cyan"),
        "seen": str(len(draft.conversations)),
        "attempts": str(draft.attempts),
        "title": draft.title,
        "anchors": ", ".join(anchor.label for anchor in draft.anchors),
        "kind": draft.kind,
        "status": (draft.learning, _learning_style(draft)),
        "last": (draft_facts.day(draft.time), "dim"),
    }


def _learning_style(draft: Draft) -> str:
    return {"learned": "green", "withdrawn": "yellow"}.get(draft.learning, "dim")


def table(waiting: Sequence[Waiting]) -> None:
    """Prints a row for each draft. A terminal gets only the columns that help to decide."""
    rows = list(map(_cells, waiting))
    columns = ["id", "kind", "status", "seen", "last", "title"] if output.on_terminal() else rows[0]
    output.table([*columns], ([row[name] for name in columns] for row in rows), flexible=["title"])
    if learned := sum(one.draft.learning == "learned" for one in waiting):
        output.warn(f"Agents here are told {counted(learned, 'learned lesson')}, unreviewed.")
    if changed := sum(one.checked.in_doubt for one in waiting):
        output.warn(f"The code has changed since the fix in {counted(changed, 'draft')}.")
    output.warn(NEXT_STEPS)


def _show(waiting: Waiting) -> None:
    draft = waiting.draft
    output.say((draft.id, "cyan"), "  ", (one_line(draft.title), "bold"))
    output.say(("  kind     ", "dim"), draft.kind)
    if draft.cure:
        output.say(("  cure     ", "dim"), draft.cure)
    for check in waiting.checked.checks:
        output.say(("  anchor   ", "dim"), check.anchor.label, "  ", output.state(check.verdict))
    for trigger in draft.triggers:
        output.say(("  trigger  ", "dim"), trigger)
    if draft.transcript:
        output.say(("  from     ", "dim"), draft.transcript)
    if waiting.checked.in_doubt:
        output.say((CODE_CHANGED, "yellow"))
    if draft.lesson:
        output.say(f"\n{draft.lesson}")
    output.say((f"\n{draft_facts.evidence(draft)}", "bold"))
    for meeting in draft.meetings:
        output.say((f"  {draft_facts.day(meeting.time)}  ", "dim"), one_line(meeting.outcome))
    if state := draft_facts.learned_state(draft):
        output.say((state, _learning_style(draft)))
    if draft.command or draft.output:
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
        for line in ndiff(edit.old.splitlines(), edit.new.splitlines()):
            if line[0] in "-+" and line[2:].strip():
                output.say((line[0] + line[2:], "red" if line[0] == "-" else "green"))


def configure_accept(parser: argparse.ArgumentParser) -> None:
    arguments.add_ids(parser, "id", None, drafts=True)
    parser.add_argument("--title", help="one line that states the cause")
    parser.add_argument(
        "--body", help="the fix, and why (- is stdin); the attempts that failed are added to it"
    )
    parser.add_argument("--into", metavar="ID", help="merge it into this memory instead")
    parser.add_argument("--personal", action="store_true", help="keep the memory out of git")


def run_accept(workspace: Workspace, args: argparse.Namespace) -> None:
    if args.into and args.title:
        args.usage_error("with --into, the memory keeps its own title; drop --title")
    if args.into and args.personal:
        args.usage_error("with --into, the memory stays where it is; drop --personal")
    why = arguments.text_or_stdin(args.body)
    if args.into:
        saved = workspace.inbox.merge(args.id, args.into, why=why)
    else:
        fields = {} if args.title is None else {"title": args.title}
        saved = workspace.inbox.accept(args.id, why=why, personal=args.personal, **fields)
    print_saved("Merged into" if args.into else "Saved", saved, args.json)
    if args.title == TITLE_BLANK or why == BODY_BLANK:
        output.warn("A placeholder was saved as it stood; `legendary undo`, and use your words.")


def configure_dismiss(parser: argparse.ArgumentParser) -> None:
    arguments.add_ids(parser, "ids", "+", drafts=True)


def run_dismiss(workspace: Workspace, args: argparse.Namespace) -> None:
    drafts = workspace.inbox.dismiss(args.ids)
    if args.json:
        output.print_json([{"id": draft.id, "title": draft.title} for draft in drafts])
    else:
        for draft in drafts:
            output.say("Dismissed ", (draft.id, "cyan"), f": {draft.title}")
