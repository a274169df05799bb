"""Renders a memory's anchors, each with its commits, its candidates and its diff."""

from __future__ import annotations

from collections.abc import Iterator
from copy import copy

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from legendary_tui.app.rendering.code_diff import WHOLE
from legendary_tui.app.rendering.memory_details import AnchorDiff, MemoryDetails
from legendary_tui.app.rendering.text import clickable, line, prose, spread, symbol, tail, with_keys
from legendary_tui.wording import counted

_CONTEXTS = (WHOLE, 20, 10, 6, 3, 2, 1)
_MAX_COMMITS = 3


class AnchorDiffsText:
    """A renderable that gives each diff as much context as keeps every doubted anchor in view."""

    def __init__(self, details: MemoryDetails) -> None:
        self._details = details
        self.lines_to_see = 0
        """The line on which the code of the last of several doubted anchors starts."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        details, width = self._details, options.max_width
        if not details.diffs:
            yield with_keys("It has no anchor, so nothing can tell when it goes out of date.")
            yield with_keys("`a` anchors it to a file or a symbol.")
            return
        heads = [list(self._head(at, width)) for at in range(len(details.diffs))]
        vital = [one for one in details.diffs if one.check.in_doubt] or details.diffs
        room = options.max_height - sum(len(head) + 1 for head in heads[: len(vital)]) + 1
        fitting = (
            c
            for c in _CONTEXTS
            if sum(e.diff.height(c, width, max(0, room)) for e in vital) <= room
        )
        context = next(fitting, 0 if len(vital) > 1 else 1 if options.max_height < 12 else 3)
        if len(vital) > 1 and vital[0].check.in_doubt:
            above = sum(one.diff.height(context, width, WHOLE) + 1 for one in vital[:-1])
            texts = (text for head in heads[: len(vital)] for text in head)
            self.lines_to_see = above + sum(len(text.wrap(console, width)) for text in texts) + 1
        for at, (one, head) in enumerate(zip(details.diffs, heads, strict=True)):
            if at:
                yield Text("─" * width, "faint")
            yield from head
            diff = copy(one.diff)
            diff.context = context if one.diff.differs or len(details.diffs) > 1 else WHOLE
            yield diff

    def _head(self, at: int, width: int) -> Iterator[Text]:
        details, one = self._details, self._details.diffs[at]
        check, change = one.check, one.change
        is_one_of_several = len(details.diffs) > 1
        name = Text.assemble(symbol(check.verdict), " ")
        style = "chosen" if is_one_of_several and at == details.current else "bold"
        name.append(tail(check.anchor.label, width - len(check.verdict) - 4), style)
        head = spread(name, Text(check.verdict, check.verdict), width)
        yield clickable(head, f"screen.show_anchor({at})") if is_one_of_several else head
        if check.reason and change.after and not check.candidates:
            yield prose(f"  {check.reason}", "muted")
        for number, candidate in enumerate(check.candidates):
            is_shown = number == one.candidate
            sure = "certain" if candidate.certain else f"{candidate.confidence:.0%}"
            place = tail(candidate.place.label, width - len(sure) - 6)
            row = Text.assemble(("  → " if is_shown else "    ", "accent"))
            row.append(place, "chosen" if is_shown else "muted")
            row = spread(row, Text(sure, "fresh" if candidate.certain else "stale"), width)
            yield clickable(row, f"screen.show_candidate({at}, {number})")
        if check.in_doubt:
            yield from _commits(one, width)
        if change.note:
            yield prose(f"  {change.note}", "warning")
        elif check.in_doubt and change.after and not one.diff.differs:
            yield Text("  The code is the same.", "muted")


def _commits(one: AnchorDiff, width: int) -> Iterator[Text]:
    commits = one.change.commits
    for commit in commits[:_MAX_COMMITS]:
        what = Text.assemble("  ", (commit.sha[:7], "tag"), " ", line(commit.subject))
        who = f"{commit.author}, " if width > 90 else ""
        yield spread(what, line(f"{who}{commit.date[:10]}" if width > 60 else "", "muted"), width)
    if len(commits) > _MAX_COMMITS:
        yield Text(f"  and {counted(len(commits) - _MAX_COMMITS, 'older commit')}", "muted")
