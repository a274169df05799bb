"""`legendary show`: one memory in full, with the diff of any code that has changed."""

from __future__ import annotations

import argparse

from legendary_engine.base.sanitize import one_line, visible
from legendary_engine.model.diffs import unified_diff
from legendary_engine.model.json_shapes import review_json
from legendary_engine.model.memory import Change
from legendary_engine.model.results import Review
from legendary_engine.workspace import Workspace
from legendary_tui.cli import arguments, output
from legendary_tui.cli.memory_reports import print_check

_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim"}


def configure_show(parser: argparse.ArgumentParser) -> None:
    arguments.add_ids(parser, "id", None)


def run_show(workspace: Workspace, args: argparse.Namespace) -> None:
    review = workspace.review(args.id)
    if args.json:
        output.print_json(review_json(review))
        return
    _print_memory(review)
    for check, change in zip(review.checked.checks, review.changes, strict=True):
        output.say()
        print_check(check)
        if check.in_doubt:
            _print_change(change)
        for other in change.related:
            role = "" if other.is_watched else f", a {other.kind} that is no part of the verdict,"
            output.say("  ", (other.symbol, "cyan"), (f"{role} has changed", "dim"))
            if other.is_watched:
                _print_change(other.change)


def _print_memory(review: Review) -> None:
    memory = review.checked.memory
    about = [memory.id, memory.type, f"by {memory.source}", memory.created[:10]]
    about += ["pinned"] * memory.pinned + ["personal"] * memory.personal
    output.say((one_line(memory.title, 2000), "bold"))
    output.say(
        output.state(review.checked.verdict), (" · " + " · ".join(filter(None, about)), "dim")
    )
    facts = [
        ("deprecated", "" if memory.active else memory.deprecated_reason or "no reason given"),
        ("current", review.successor and f"{review.successor.id} {review.successor.title}"),
        *(("supersedes", f"{old.id} {old.title}") for old in review.supersedes),
        ("tags", ", ".join(memory.tags)),
        *(("trigger", trigger) for trigger in memory.triggers),
        *(("stops" if memory.stop else "command", rule) for rule in memory.commands),
        *(("avoid", rule) for rule in memory.avoid),
        *(("focus", line) for line in memory.focus),
        ("confirmed", memory.confirmed_reason),
        ("transcript", memory.transcript),
        *(
            ("warning", f"{memory.path}:{warning.line}: {warning.problem}")
            for warning in memory.warnings
        ),
    ]
    for name, value in facts:
        if value:
            output.say((f"{name:11}", "dim"), value)
    if memory.body and output.on_terminal():
        from rich.markdown import Markdown

        page = Markdown(visible(memory.body), hyperlinks=False)
        for token in (child for block in page.parsed for child in block.children or ()):
            token.content = visible(token.content)  # `&#x202e;` has only now become a character
        output.console().print("", page)
    elif memory.body:
        output.say("\n" + memory.body)


def _print_change(change: Change) -> None:
    for commit in change.commits:
        output.say(("  changed in ", "dim"), (commit.sha[:7], "cyan"), f" {commit.subject}")
    if change.note:
        output.say((f"  {change.note}", "dim"))
    if change.before is None and change.after:
        output.say(change.after.text)
    for line in unified_diff(change).splitlines():
        output.say((line, _DIFF_STYLES.get(line[:1], "")))
