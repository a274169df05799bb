"""Words a draft's evidence and its learned state, for the commands and the workbench alike."""

from __future__ import annotations

from datetime import datetime

from legendary_engine.model.drafts import Draft
from legendary_tui.wording import counted


def day(time: float) -> str:
    return f"{datetime.fromtimestamp(time):%Y-%m-%d}"


def evidence(draft: Draft) -> str:
    """Says how often the lesson was met, in how many conversations, and when last."""
    verb = "Said" if draft.kind == "correction" else "Met"
    conversations = max(len(draft.conversations), 1)
    times = f" {draft.times_met:,} times" if draft.times_met > conversations else ""
    return f"{verb}{times} in {counted(conversations, 'conversation')}, last on {day(draft.time)}."


def learned_state(draft: Draft) -> str:
    """Says whether hooks give the lesson unreviewed, or why not. Empty if they never would."""
    if draft.learning == "learned":
        return "Learned: agents on this machine are told it, marked as not reviewed."
    start = "Withdrawn" if draft.learning == "withdrawn" else "Not learned"
    return f"{start}: {draft.why_not_learned}." if draft.why_not_learned else ""
