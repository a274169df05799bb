"""Renders a draft: its row, its failure, its evidence and its cure. Slow, so use a thread."""

from __future__ import annotations

from collections.abc import Sequence

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from legendary_engine.model.drafts import CODE_CHANGED, Draft, Waiting
from legendary_engine.model.events import FileEdit
from legendary_tui import draft_facts
from legendary_tui.app.rendering.code_diff import CodeDiff
from legendary_tui.app.rendering.memory_text import MarkdownBody
from legendary_tui.app.rendering.text import dotted, facts, line, prose, spread, symbol, with_code

Blocks = list[RenderableType]

_CONTEXT_LINES = 2
_LEARNING_STYLES = {"learned": "fresh", "withdrawn": "warning"}
_STYLES = {"+": ("added", "fresh"), "-": ("removed", "orphaned"), " ": ("none", "muted")}


def draft_row(waiting: Waiting, width: int) -> list[Text]:
    draft = waiting.draft
    doubt = symbol(waiting.checked.verdict) + " " if waiting.checked.in_doubt else ""
    title = Text.assemble((f"{draft.kind:11}", "tag"), doubt, with_code(draft.title))
    evidence = dotted(
        line(draft.learning, _LEARNING_STYLES.get(draft.learning, "")),
        "" if draft.fix or draft.lesson else "no fix yet",
        f"seen {len(draft.conversations)}×",
        draft_facts.day(draft.time) if width > 100 else "",
    )
    return [spread(title, evidence, width)]


def panes(waiting: Waiting) -> dict[str, tuple[str, Blocks]]:
    """Returns the title and the contents of each pane that a draft's kind has, by the pane's id."""
    draft, memory = waiting.draft, waiting.checked.memory
    evidence = "Evidence", _evidence(draft)
    if draft.kind == "correction":
        fate = Text("Accepting pins it to every brief.", "muted")
        return {
            "problem": ("What the user said", [prose(draft.lesson), fate]),
            "evidence": evidence,
        }
    problem = "The failure", _failure(draft)
    if draft.kind != "edit":
        title = "What is known" if draft.kind == "known" else "The cure"
        return {"problem": problem, "evidence": evidence, "cure": (title, _cure(draft))}
    saved: Blocks = [line(memory.title, "bold"), MarkdownBody(memory.body)]
    return {
        "problem": problem,
        "evidence": ("What did not work", _attempts(draft)),
        "cure": ("The fix", _fix(waiting)),
        "saved": ("The episode that accepting saves", saved),
    }


def _failure(draft: Draft) -> Blocks:
    output = prose(draft.output, "muted")
    lines = [part for trigger in draft.triggers for part in trigger.split("\n") if part.strip()]
    output.highlight_words(lines, "orphaned")
    rows = [("trigger", prose(trigger, "stale")) for trigger in draft.triggers]
    rows.append(("command", prose(draft.command)))
    origin = [line(draft_facts.evidence(draft), "muted")] if draft.kind == "edit" else []
    return [facts(*rows), Text(), output, Text(), *origin, line(draft.transcript, "muted")]


def _evidence(draft: Draft) -> Blocks:
    state = line(draft_facts.learned_state(draft), _LEARNING_STYLES.get(draft.learning, "muted"))
    meetings = facts(
        *((draft_facts.day(each.time), with_code(each.outcome)) for each in draft.meetings)
    )
    return [*filter(None, [state]), line(draft_facts.evidence(draft)), Text(), meetings]


def _cure(draft: Draft) -> Blocks:
    cure = prose(draft.cure, "fresh")
    if not cure:
        return [MarkdownBody(draft.lesson)]
    if draft.kind == "setup":
        steps = facts(("first", cure), ("then", prose(draft.command)))
    else:
        steps = facts(("run", cure), ("not", prose(draft.command, "orphaned")))
    return [steps, Text(), MarkdownBody(draft.lesson)]


def _attempts(draft: Draft) -> Blocks:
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
        for sign, number, text, *_ in CodeDiff.of_texts(edit.path, edit.old, edit.new).within(
            _CONTEXT_LINES
        ):
            sign = "+" if not edit.old else "-" if not edit.new else sign
            ground, ink = _STYLES[sign]
            grid.add_row(Text(sign if number else "⋯", ink), text, style=ground)
        unknown = Text("(its text was not recorded)", "faint")
        blocks += [line(edit.path, "muted"), grid if edit.old or edit.new else unknown]
    return blocks
