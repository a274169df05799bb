"""Reviews a live agent's log: adds its encounters to the evidence, and drafts what they teach."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from legendary_engine.base.layout import Layout
from legendary_engine.capture import drafting, evidence, fix_anchors
from legendary_engine.capture.actions import actions_of
from legendary_engine.capture.encounters import encounters_in, first_run_time, still_needed
from legendary_engine.capture.fix_detector import FixDetector
from legendary_engine.capture.lesson_drafts import update_drafts
from legendary_engine.capture.open_failures import awaited_by
from legendary_engine.capture.session_log import SessionLog
from legendary_engine.index.memory_lookup import MemoryLookup
from legendary_engine.model.drafts import Draft

if TYPE_CHECKING:
    from legendary_engine.capture import LastRemarks

_EVIDENCE_TIMEOUT_SECONDS = 1.0


def review(
    layout: Layout, log: SessionLog, last_remarks: LastRemarks, *, is_own: bool = True
) -> Draft | None:
    """Review a log, and trim it. Returns the draft of a fix that its last action completed."""
    event, detector, fix = log.event, FixDetector(), None
    actions = log.read()
    for action in actions:
        fix = detector.feed(action)
    remarks = [a for each in last_remarks(event) for a in actions_of(each, lambda _: None)]
    told = sorted([*actions, *remarks], key=lambda action: action.time)
    found, open_failures = encounters_in(told, event)
    draft = None
    source = MemoryLookup.for_hook(layout, None)
    try:
        try:
            with evidence.changing(layout, _EVIDENCE_TIMEOUT_SECONDS) as known:
                known.replace_since(event.conversation, first_run_time(actions), found)
                update_drafts(source, known, {event.conversation})
        except TimeoutError:  # the log stays whole, for the next review
            raise
        except OSError:  # with no `.git` to write to, nothing is learned, but a fix is drafted
            known = evidence.Evidence({event.conversation: found})
        if fix and is_own and not (lesson := drafting.judged(fix, actions, known, event)).noise:
            locate = partial(fix_anchors.in_work_tree, layout)
            filing = drafting.file_lesson(source, lesson, event, fix.time, locate)
            draft = filing.draft if filing.is_news else None
    finally:
        source.close()
    awaited = [word for failure in open_failures for word in awaited_by(failure)]
    kept = still_needed(actions, [*open_failures, *detector.actions])
    log.replace(kept, [*awaited, *detector.awaited_words])
    return draft
