"""What `init` ends on: the lessons in this repository's past conversations, or a way to begin."""

from __future__ import annotations

import sys
from collections.abc import Sequence

from rich.prompt import Prompt
from rich.text import Text

from legendary_engine.model.drafts import Draft
from legendary_engine.workspace import Workspace
from legendary_hooks.hosts import mining
from legendary_tui.cli import output
from legendary_tui.cli.commands.mine import warn_of_unread
from legendary_tui.cli.commands.workbench import open_workbench
from legendary_tui.wording import counted

_TRAPS_SHOWN = 5
_SEED = (
    "Your agent can write the first memories. Give it the `seed` prompt: a slash\n"
    "command where it has one, or the text that `legendary prompt seed` prints."
)


def offer_a_start(root: str) -> None:
    """Asks only in a terminal. A store that is in use and has nothing new to read gets no word."""
    with Workspace(root) as workspace:
        unread = mining.count_unread(workspace)
        found = f"Found {counted(unread, 'transcript')} of your agents' past work here."
        if not unread:
            if not (workspace.memories() or workspace.inbox.count()):
                output.say(f"\nFound nothing to learn from in past conversations here.\n{_SEED}")
            return
        if not (sys.stdin.isatty() and output.on_terminal()):
            output.say(f"\n{found}\n`legendary mine` drafts lessons from them.")
            return
        output.say(f"\n{found}\nReading them needs no model and no network.")
        if not _agrees("Look through them for mistakes that recur?"):
            output.say("`legendary mine` does that at any time.")
            return
        try:
            with output.ProgressBar() as progress:
                mined = mining.mine(workspace, progress=progress)
        except KeyboardInterrupt:
            output.say("Stopped. `legendary mine` goes on from there.")
            raise
        # An interrupted run, or a hook, may have drafted the commonest traps already.
        drafts = workspace.inbox.drafts()
    warn_of_unread(mined)
    if not mined.drafts:
        output.say(f"Found nothing new in them to keep.\n{_SEED}")
        return
    _report(drafts, len(mined.drafts))
    if _agrees("Open the inbox, where `a` accepts a lesson and `d` dismisses it?"):
        open_workbench(root, page="inbox")
    else:
        output.say("`legendary inbox` lists them, and `legendary` opens the workbench.")


def _report(drafts: Sequence[Draft], new: int) -> None:
    """Names the best few failures with how often they were met, and counts the new drafts."""
    traps = [draft for draft in drafts if draft.kind != "correction"][:_TRAPS_SHOWN]
    if traps:
        which = f"these {len(traps)} traps" if len(traps) > 1 else "this trap"
        total = counted(sum(map(_times_met, traps)), "time")
        output.say((f"\nYour agents hit {which} {total}:", "bold"))
        rows = [((f"{_times_met(trap):,}", "yellow"), trap.title) for trap in traps]
        output.table(("times", "lesson"), rows, flexible=("lesson",))
    output.say(f"\nThe inbox has {counted(new, 'new draft')} for you to review.")


def _times_met(draft: Draft) -> int:
    return max(draft.times_met, len(draft.conversations), 1)


def _agrees(question: str) -> bool:
    """Enter is yes. Ctrl+C and Ctrl+D are no, since `init` has done its work by now."""
    try:
        answer = Prompt.ask(
            Text(f"{question} [Y/n]"),
            choices=["y", "yes", "n", "no"],
            case_sensitive=False,
            default="y",
            show_default=False,
            show_choices=False,
        )
        return answer.startswith("y")
    except (KeyboardInterrupt, EOFError):
        output.say()
        return False
