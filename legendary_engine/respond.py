"""From an agent's event to what it is told. Most events are dismissed here, by the gate alone.

This is the hook's silent path: everything that it imports is paid for after every tool call.
"""

from __future__ import annotations

from legendary_engine.base.layout import Layout
from legendary_engine.capture import observe
from legendary_engine.delivery.ledger import BRIEF_OWED, Ledger
from legendary_engine.index.gate import ANY_COMMAND, Gate, file_words, token
from legendary_engine.model.events import Event, Run


def respond(layout: Layout, event: Event, max_bytes: int) -> str:
    """The text for the agent, or nothing. The event's paths are relative to the layout's root."""
    ledger = Ledger(layout, event)
    if event.kind in ("restart", "compact"):
        ledger.reset()
    if event.kind == "compact":
        ledger.add([BRIEF_OWED])
        return ""
    nudge = observe(layout, event)
    gate = Gate.open(layout)
    if gate and event.kind == "tool" and not _may_concern(gate, ledger, event):
        return nudge

    from legendary_engine.delivery.courier import deliver

    return deliver(layout, event, gate, ledger, max_bytes, nudge)


def _may_concern(gate: Gate, ledger: Ledger, event: Event) -> bool:
    def is_news(tokens: set[int], channel: str) -> bool:
        return bool(tokens and tokens - set(map(token, ledger.delivered(channel))))

    if (
        ledger.owes_brief
        or tokens_for_files(gate, [edit.path for edit in event.edits])
        or is_news(tokens_for_files(gate, [read.path for read in event.reads]), "surface")
    ):
        return True
    if event.run is None or not is_news(tokens_for_run(gate, event.run), "guard"):
        return False
    from legendary_engine.commands.outcome import outcome
    from legendary_engine.commands.program_kinds import only_shows_text

    return not only_shows_text(event.run.command) or outcome(event.run) == "failed"


def tokens_for_files(gate: Gate, paths: list[str]) -> set[int]:
    return {found for path in set(paths) for found in gate.tokens(file_words(path))}


def tokens_for_run(gate: Gate, run: Run) -> set[int]:
    from legendary_engine.triggers.output_words import words

    return gate.tokens([ANY_COMMAND, *words(run.output)]) if run.output else set()
