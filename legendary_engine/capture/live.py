"""Capture inside a hook: logs each action, and has the log reviewed when a failure may have ended.

Only that review is slow. Logging, and deciding whether it is due, are light.
"""

from __future__ import annotations

import os

from legendary_engine.base.layout import CONFIG
from legendary_engine.capture.actions import Action, actions_of, text_in_work_tree
from legendary_engine.capture.session_log import SessionLog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.base.layout import Layout
    from legendary_engine.capture import LastRemarks
    from legendary_engine.model.drafts import Draft
    from legendary_engine.model.events import Event

_REVIEWED_FROM_BYTES = 400_000
_REVIEWED_AT_ONCE = 3


def follow(
    layout: Layout, event: Event, last_remarks: LastRemarks, is_awaited: bool
) -> Draft | None:
    """Log an event, and return the draft that it completes. `is_awaited`: it may end a failure."""
    if not _is_on(layout):
        return None
    try:
        if event.kind == "start":
            _review_left_failures(layout, last_remarks)
            return None
        if event.kind == "prompt":
            _draft_correction(layout, event)
            return None
        actions = actions_of(event, lambda path: text_in_work_tree(layout, path))
        return _log(layout, event, actions, last_remarks, is_awaited) if actions else None
    except OSError:  # where `local/` cannot be written, there is no capture
        return None


def _log(
    layout: Layout, event: Event, actions: list[Action], last_remarks: LastRemarks, is_awaited: bool
) -> Draft | None:
    log, last, awaited = SessionLog(layout, event), actions[-1], []
    if last.kind == "fail":
        from legendary_engine.capture.open_failures import awaited_by
        from legendary_engine.store import logs

        logs.append(
            layout, logs.FAILURES, event, [{"command": last.command, "output": last.output}]
        )
        awaited = awaited_by(last)
    if any(action.is_on_test for action in actions):
        from legendary_engine.capture.fix_detector import TEST_WORDS

        awaited += TEST_WORDS
    with log.lock():
        is_due = log.append(actions, awaited) > _REVIEWED_FROM_BYTES
        is_due = is_due or (is_awaited and last.kind == "fail")
        if is_awaited and last.kind == "pass" and not is_due:
            from legendary_engine.capture.open_failures import may_have_ended

            is_due = may_have_ended(log.read())
        if not is_due:
            return None
        from legendary_engine.capture.review import review

        draft = review(layout, log, last_remarks)
    _review_left_failures(layout, last_remarks)
    return draft


def _review_left_failures(layout: Layout, last_remarks: LastRemarks) -> None:
    """Review other agents' logs. No pass follows a failure that is left, so nothing else would."""
    for log in SessionLog.unreviewed(layout)[:_REVIEWED_AT_ONCE]:
        from legendary_engine.capture.review import review

        with log.lock():
            review(layout, log, last_remarks, is_own=False)


def _draft_correction(layout: Layout, event: Event) -> None:
    from legendary_engine.capture.corrections import standing_rule

    if standing_rule(event.text):
        from legendary_engine.capture.correction_drafts import file_correction
        from legendary_engine.index.memory_lookup import MemoryLookup

        source = MemoryLookup.for_hook(layout, None)
        try:
            file_correction(source.catalogue, event)
        finally:
            source.close()


def _is_on(layout: Layout) -> bool:
    if not os.path.lexists(layout.path(CONFIG)):
        return True
    from legendary_engine.settings.loading import load_config

    return load_config(layout).capture
