"""Tells an agent that its fix has been drafted, and asks it to add the cause."""

from __future__ import annotations

from legendary_engine.base.layout import Layout
from legendary_engine.base.sanitize import defused, one_line
from legendary_engine.delivery.wording import CLOSING, OPENING
from legendary_engine.model.drafts import BODY_BLANK, TITLE_BLANK, Draft
from legendary_engine.model.events import Event
from legendary_engine.store import logs


def announce(layout: Layout, event: Event, draft: Draft) -> str:
    """Word the nudge, and log it. It is under 500 characters, the smallest budget of a reply."""
    place = f" on {defused(one_line(draft.anchors[0].label, 80))}" if draft.anchors else ""
    lines = (
        f"A draft episode{place} is ready, with the failure you just fixed and what you tried.",
        "If the cause could not have been guessed from the code, complete it (or call `remember`):",
        f"`legendary accept {draft.id} --title '{TITLE_BLANK}' --body '{BODY_BLANK}'`."
        " Otherwise leave it.",
    )
    text = "\n".join([OPENING, *lines, CLOSING])
    row = {"channel": "capture", "memory": draft.id, "cue": draft.triggers[0], "chars": len(text)}
    logs.append(layout, logs.DELIVERIES, event, [row])
    return text
