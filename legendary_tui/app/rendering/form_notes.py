"""Words what the form says under its fields: what each is for, and what is wrong with it."""

from __future__ import annotations

from collections.abc import Sequence

from rich.text import Text

from legendary_engine.model.memory import NewMemory
from legendary_engine.workspace import Workspace
from legendary_tui.app.rendering.text import line, prose
from legendary_tui.app.state.anchor_hints import AnchorHint
from legendary_tui.broad_rules import BroadRules

GUIDANCE = {
    "type": "`←` `→` A decision says why, an episode answers a failure, a procedure says how.",
    "personal": "`←` `→` A personal memory is true of this machine only, and stays out of git.",
    "title": "One line that states the point.",
    "body": "What could not be guessed from the code. Markdown.",
    "anchors": "One a line: file, file::Class.method or file:10-20.",
    "triggers": "One a line: the part of the error that will look the same next time.",
    "commands": "One a line: the first words of a command that this is about. <*> is anything.",
    "stop": "`←` `→` Tell the agent beside the command's result, or refuse the command once.",
    "avoid": "One a line: text not to write in the anchored files, or anywhere if there are none.",
    "tags": "Separated by commas.",
}


def on_anchor(hint: AnchorHint, chosen: int) -> list[Text]:
    offers = [
        Text.assemble(("→ " if at == chosen else "  ", "accent"), line(place))
        for at, place in enumerate(hint.completions)
    ]
    remark = f"{'✓' if hint.is_valid else '×'} {hint.remark}"
    return offers or [prose(remark, "fresh" if hint.is_valid else "warning")]


def on_triggers(workspace: Workspace, triggers: Sequence[str]) -> list[Text]:
    notes = []
    for found in map(workspace.lint_trigger, triggers):
        if found.refusal:
            notes.append(prose(f"× {found.refusal}", "orphaned"))
        elif found.advice:
            better = f" Try: {found.suggestion}" if found.suggestion else ""
            notes.append(prose(f"! {found.advice}{better}", "warning"))
    return notes or [Text("✓ Specific enough to tell this failure from others.", "fresh")]


def on_rules(workspace: Workspace, broad_rules: BroadRules, typed: NewMemory) -> list[Text]:
    """Judges a memory's `commands` and `avoid`."""
    if refusals := workspace.lint_rules(typed.commands, typed.avoid):
        return [prose(f"× {refusal}", "orphaned") for refusal in refusals]
    warnings = broad_rules.among(typed.commands, typed.avoid, typed.anchors)
    fine = Text("✓ Nothing here suggests that it would fire too often.", "fresh")
    return [prose(f"! {warning}", "warning") for warning in warnings] or [fine]
