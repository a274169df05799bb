"""Renders what the tester found: the episodes that fire, and the near misses."""

from __future__ import annotations

from rich.console import RenderableType
from rich.text import Text

from legendary_engine.model.matches import MatchResult
from legendary_engine.model.memory import Memory
from legendary_tui.app.rendering.text import clickable, facts, line, with_keys

_MAX_LISTED = 50


def tally(result: MatchResult | None) -> str:
    if result is None:
        return "Matches"
    near = len(result.near_misses)
    missed = f", {near} near miss{'es' * (near > 1)}" if near else ""
    return f"{len(result.fired) or 'None'} would fire{missed}"


def marks(result: MatchResult) -> dict[int, str]:
    """Returns a style for each line of the output that matched or nearly did."""
    missed = {miss.line_number: "missed" for _, miss in result.near_misses}
    return missed | {firing.match.line_number: "matched" for firing in result.fired}


def reasons(result: MatchResult | None) -> list[RenderableType]:
    if result is None:
        return [
            with_keys("Paste or type a failure's output, or load it from a file with `^o`."),
            with_keys("The episodes that guard would deliver appear here. Nothing is recorded."),
        ]
    blocks: list[RenderableType] = []
    for firing in result.fired[:_MAX_LISTED]:
        match = firing.match
        differed = f"; may differ: {', '.join(match.differences)}" if match.differences else ""
        why = f"{match.tier} match{differed}"
        head = Text("● fires", "fresh")
        blocks += _entry(head, firing.memory, match.trigger, match.line_number, match.line, why)
    for memory, miss in result.near_misses[:_MAX_LISTED]:
        head = Text("○ missed", "stale")
        blocks += _entry(head, memory, miss.trigger, miss.line_number, miss.line, miss.reason)
    if not result.fired:
        blocks.append(with_keys("No episode knows this failure. `^n` starts one from this output."))
        blocks.append(with_keys("`^t` adds the cursor's line to one that should have fired."))
        return blocks
    return blocks[:-1]


def _entry(
    head: Text, memory: Memory, trigger: str, number: int, text: str, why: str
) -> list[RenderableType]:
    place = clickable(Text(f"  line {number}", "accent"), f"screen.go_to_line({number})")
    rows = ("  trigger", line(trigger, "stale")), (place, line(text)), ("  why", line(why, "muted"))
    return [Text.assemble(head, " ", line(memory.title, "bold")), facts(*rows), Text()]
