"""A draft's failure, attempts and fix, as Rich renderables. Make them on a worker's thread."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from legendary_engine.model.drafts import CODE_CHANGED, Waiting
from legendary_engine.model.events import FileEdit
from legendary_tui.app.rendering.code_diff import CodeDiff
from legendary_tui.app.rendering.memory_text import MarkdownBody
from legendary_tui.app.rendering.text import dotted, facts, line, prose, spread, symbol, tail
from legendary_tui.wording import counted

Blocks = list[RenderableType]

_CONTEXT_LINES = 2
_STYLES = {"+": ("added", "fresh"), "-": ("removed", "orphaned"), " ": ("none", "muted")}


def draft_row(waiting: Waiting, width: int) -> list[Text]:
    draft = waiting.draft
    cost = dotted(
        tail(draft.anchors[0].file, 30) if draft.anchors and width > 120 else "",
        counted(draft.attempts, "attempt") if draft.attempts else "no fix yet",
        f"seen {len(draft.conversations)}×",
    )
    title = Text.assemble(symbol(waiting.checked.verdict), " ", line(draft.title))
    return [spread(title, cost, width)]


def panes(waiting: Waiting) -> list[Blocks]:
    memory = waiting.checked.memory
    episode: Blocks = [line(memory.title, "bold"), MarkdownBody(memory.body)]
    return [_failure(waiting), _attempts(waiting), _fix(waiting), episode]


def _failure(waiting: Waiting) -> Blocks:
    draft = waiting.draft
    output = prose(draft.output, "muted")
    lines = [part for trigger in draft.triggers for part in trigger.split("\n") if part.strip()]
    output.highlight_words(lines, "orphaned")
    rows = [("trigger", prose(trigger, "stale")) for trigger in draft.triggers]
    rows.append(("command", prose(draft.command)))
    origin = dotted(f"{datetime.fromtimestamp(draft.time):%Y-%m-%d}", draft.transcript)
    return [facts(*rows), Text(), output, Text(), origin]


def _attempts(waiting: Waiting) -> Blocks:
    draft = waiting.draft
    blocks: Blocks = []
    for end in draft.dead_ends:
        result = "the same failure" if end.result in draft.triggers else end.result
        blocks += [*_patches(end.edits), Text.assemble(("× ", "orphaned"), line(result)), Text()]
    return blocks[:-1] or [Text("None was seen.", "muted")]


def _fix(waiting: Waiting) -> Blocks:
    draft, checked = waiting.draft, waiting.checked
    if not draft.fix:
        return [Text("No fix has been seen yet. Edit the draft to say what to do.", "muted")]
    anchors = facts(*((symbol(c.verdict), line(c.anchor.label)) for c in checked.checks))
    doubt = [Text(CODE_CHANGED, "stale")] if checked.in_doubt else []
    return [*doubt, *_patches(draft.fix), Text(), anchors]


def _patches(edits: Sequence[FileEdit]) -> Blocks:
    """Renders edits as diffs, without line numbers, which an edit does not record."""
    blocks: Blocks = []
    for edit in edits:
        grid = Table.grid(expand=True)
        grid.add_column(width=2)
        grid.add_column(overflow="fold", ratio=1)
        for sign, number, text in CodeDiff.of_texts(edit.path, edit.old, edit.new).within(
            _CONTEXT_LINES
        ):
            sign = "+" if not edit.old else "-" if not edit.new else sign
            ground, ink = _STYLES[sign]
            grid.add_row(Text(sign if number else "⋯", ink), text, style=ground)
        unknown = Text("(its text was not recorded)", "faint")
        blocks += [line(edit.path, "muted"), grid if edit.old or edit.new else unknown]
    return blocks
