"""Renders what the tester found: the memories that fire, and the near misses."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice

from rich.console import RenderableType
from rich.text import Text

from legendary_engine.model.matches import MatchResult, NearMiss, TriggerMatch
from legendary_engine.model.memory import Memory
from legendary_tui.app.rendering.text import clickable, facts, line, prose, with_keys
from legendary_tui.app.state.checked_store import MemoryRow
from legendary_tui.app.state.tester_modes import Mode

_MAX_LISTED = 50
_EXAMPLES = 3


def tally(result: MatchResult | None) -> str:
    if result is None:
        return "Matches"
    near = len(result.near_misses)
    missed = f", {near} near miss{'es' * (near > 1)}" if near else ""
    return f"{len(result.fired) or 'None'} would fire{missed}"


def marks(result: MatchResult) -> dict[int, str]:
    """Returns a style for each line that matched or nearly did."""
    missed = {miss.line_number: "missed" for _, miss in result.near_misses}
    return missed | {firing.match.line_number: "matched" for firing in result.fired}


def invitation(mode: Mode, rows: Iterable[MemoryRow]) -> list[RenderableType]:
    """Says what to type, with some of the store's own rules to try."""
    memories = (row.memory for row in rows if mode.field)
    rules = (rule for memory in memories for rule in getattr(memory, mode.field))
    examples = [line(f"• {rule}", "stale") for rule in islice(rules, _EXAMPLES)]
    lead = [Text(), Text("Some that memories here fire on:", "muted")] * bool(examples)
    return [with_keys(f"{mode.purpose} Nothing is recorded."), *lead, *examples]


def reasons(mode: Mode, result: MatchResult, warnings: Sequence[str] = ()) -> list[RenderableType]:
    blocks: list[RenderableType] = []
    for firing in result.fired[:_MAX_LISTED]:
        head = Text("● stops", "orphaned") if firing.stops else Text("● fires", "fresh")
        head.append(" learned" * (firing.channel == "learned"), "tag")
        blocks += _entry(head, firing.memory, mode, firing.match, firing.why)
    for warning in warnings:
        blocks += [prose(f"! {warning}", "warning"), Text()]
    for memory, miss in result.near_misses[:_MAX_LISTED]:
        blocks += _entry(Text("○ missed", "stale"), memory, mode, miss, miss.reason)
    return blocks[:-1] if result.fired else [*blocks, *map(with_keys, mode.if_silent)]


def _entry(
    head: Text, memory: Memory, mode: Mode, met: TriggerMatch | NearMiss, why: str
) -> list[RenderableType]:
    name = {"output": "trigger", "prompt": "words"}.get(mode.moment, "rule")
    rows: list[tuple[Text | str, Text]] = [(f"  {name}", line(met.trigger, "stale"))]
    if number := met.line_number:
        place = clickable(Text(f"  line {number}", "accent"), f"screen.go_to_line({number})")
        rows.append((place, line(met.line)))
    rows.append(("  why", line(why, "muted")))
    shown = (row for row in rows if row[1])
    return [Text.assemble(head, " ", line(memory.title, "bold")), facts(*shown), Text()]
