"""Prints memories, their verdicts and their problems, as several commands do."""

from __future__ import annotations

from legendary_engine.base.sanitize import one_line
from legendary_engine.model.json_shapes import memory_json, saved_json
from legendary_engine.model.memory import (
    DIRECT_FIRST,
    AnchorCheck,
    BrokenFile,
    CheckedMemory,
    Memory,
)
from legendary_engine.model.results import Saved
from legendary_engine.workspace import Workspace
from legendary_tui.cli import output
from legendary_tui.wording import counted


def print_findings(memories: list[CheckedMemory], broken: list[BrokenFile], total: int) -> None:
    for checked in memories:
        memory = checked.memory
        output.say(
            output.state(checked.verdict), " ", (memory.id, "cyan"), f" {one_line(memory.title)}"
        )
        for check in checked.checks:
            if check.in_doubt or check.reason:
                print_check(check, indent="    ")
        for warning in memory.warnings:
            output.say(("    warning ", "yellow"), _at(memory.path, warning.line, warning.problem))
    for file in broken:
        output.say(output.state("broken"), " ", _at(file.path, file.line, file.problem))
    output.say((tally(memories, broken) or f"Nothing in doubt among {counted(total)}.", "bold"))
    if any(check.certain_move for checked in memories for check in checked.checks):
        output.say(("`legendary reanchor --auto` applies the certain moves.", "dim"))
    if any(checked.in_doubt for checked in memories):
        output.say(
            ("`legendary show ID` has the diff; `legendary reanchor ID` confirms it.", "dim")
        )


def _at(path: str, line: int | None, problem: str) -> str:
    """Words a problem on one line, since a CI runner obeys a line that starts with `::`."""
    return one_line(f"{path}:{line or 1}: {problem}", 1000)


def tally(memories: list[CheckedMemory], broken: list[BrokenFile]) -> str:
    """Counts the problems of each kind, in words. Empty if there are none."""
    verdicts = [checked.verdict for checked in memories]
    counts = {
        "stale": verdicts.count("stale"),
        "orphaned": verdicts.count("orphaned"),
        "broken": len(broken),
        "with warnings": sum(bool(checked.memory.warnings) for checked in memories),
    }
    bearings = [checked.bearing for checked in memories]
    split = ", ".join(f"{bearings.count(name)} {name}" for name in DIRECT_FIRST if name in bearings)
    details = {"stale": f" ({split})"}
    return ", ".join(f"{n} {name}{details.get(name, '')}" for name, n in counts.items() if n)


def print_check(check: AnchorCheck, indent: str = "") -> None:
    where = f" (line {check.lines[0]})" if check.lines and check.anchor.symbol else ""
    why = f": {check.reason}" if check.reason else ""
    label = one_line(check.anchor.label, 1000)
    output.say(indent, output.state(check.verdict), f" {label}", (where + why, "dim"))
    if check.bearing:
        bearing = check.bearing, "yellow" if check.needs_review else "dim"
        output.say(f"{indent}  ", bearing, (f": {one_line(check.bearing_reason, 1000)}", "dim"))
    for candidate in check.candidates:
        sure = "certain" if candidate.certain else f"{candidate.confidence:.0%}"
        output.say(f"{indent}  -> {one_line(candidate.place.label, 1000)}", (f" ({sure})", "dim"))


def print_changed(workspace: Workspace, verb: str, memories: list[Memory], as_json: bool) -> None:
    """Prints the memories that a command changed. As JSON: an object, or a list for several."""
    changed = workspace.check(memories)
    if as_json:
        shapes = [memory_json(checked) for checked in changed]
        output.print_json(shapes[0] if len(shapes) == 1 else shapes)
        return
    for checked in changed:
        memory, state = checked.memory, output.state(checked.verdict)
        output.say(f"{verb} ", (memory.id, "cyan"), f": {one_line(memory.title)} (", state, ")")


def print_saved(verb: str, saved: Saved, as_json: bool) -> None:
    """Prints a memory that was just saved, with any notes and look-alikes."""
    memory = saved.memory
    if as_json:
        output.print_json({**saved_json(saved), "triggers": memory.triggers})
        return
    output.say(f"{verb} ", (memory.id, "cyan"), f": {memory.title}")
    if memory.personal:
        output.say(("  personal ", "dim"), "kept out of git")
    for anchor in memory.anchors:
        output.say(("  anchor   ", "dim"), anchor.label)
    for trigger in memory.triggers:
        output.say(("  trigger  ", "dim"), trigger)
    for rule in memory.commands:
        output.say(("  stops    " if memory.stop else "  command  ", "dim"), rule)
    for rule in memory.avoid:
        output.say(("  avoid    ", "dim"), rule)
    for note in (*saved.notes, *saved.trigger_warnings):
        output.warn(note)
    for other in saved.similar:
        output.warn(f"Similar to {other.id}: {other.title}")
        if other.personal or not memory.personal:
            command = f"legendary duplicates --keep {memory.id} --drop {other.id}"
            output.warn(f"  If the new one supersedes it: {command}")
