"""Turns a standing rule in a user's prompt into a draft. Only a person can accept one."""

from __future__ import annotations

import time

from legendary_engine.base import standins
from legendary_engine.capture import corrections
from legendary_engine.capture.draft_folder import DraftFolder
from legendary_engine.capture.drafting import MAX_CONVERSATIONS, citation
from legendary_engine.index.catalogue import Catalogue
from legendary_engine.model.drafts import Draft, Meeting
from legendary_engine.model.events import Event
from legendary_engine.secrets import redact

_MEETINGS_SHOWN = 8


def file_correction(catalogue: Catalogue, event: Event) -> Draft | None:
    """Draft a prompt's rule, or count it towards its draft. Returns a new one. Raises OSError."""
    if not (rule := corrections.standing_rule(redact(event.text))):
        return None
    folder = DraftFolder(catalogue.layout)
    name = f"draft-{standins.digest('rule ' + corrections.rule_key(rule))[:8]}"
    if folder.settled_until(name) or _is_recorded(catalogue, rule):
        return None
    when = event.time if 1 < event.time < 2**33 else time.time()
    with folder.lock():
        waiting = (draft for draft in folder.all() if draft.kind == "correction")
        old = next((d for d in waiting if corrections.is_same_rule(d.lesson, rule)), None)
        if old and event.conversation in old.conversations:
            return None
        draft = old or Draft(name, corrections.title(rule), (), "", "", when, kind="correction")
        said = Meeting(when, rule.replace("\n", " "), citation(event))
        meetings = sorted((said, *draft.meetings), key=lambda each: each.time, reverse=True)
        draft = draft.replace(
            lesson=draft.lesson or rule,
            transcript=draft.transcript or said.transcript,
            conversations=(*draft.conversations, event.conversation)[-MAX_CONVERSATIONS:],
            times_met=draft.times_met + 1,
            meetings=tuple(meetings[:_MEETINGS_SHOWN]),
        )
        folder.save(draft)
    return None if old else draft


def _is_recorded(catalogue: Catalogue, rule: str) -> bool:
    """Tell whether the brief, where an accepted rule goes, says this already."""
    catalogue.refresh()
    texts = (text for memory in catalogue.in_brief() for text in (memory.title, memory.body))
    return any(corrections.is_same_rule(text, rule) for text in texts)
