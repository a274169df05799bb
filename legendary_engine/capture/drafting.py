"""From a lesson to a draft in the inbox, unless the store or the inbox has it already."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from legendary_engine.base.standins import Record
from legendary_engine.capture import draft_wording, fix_anchors
from legendary_engine.capture.draft_folder import FOR_GOOD, DraftFolder
from legendary_engine.capture.edit_lessons import FIRST_TRY, OWN_WORK, EditLesson, lesson_of
from legendary_engine.capture.failure_identity import (
    causes_of,
    covering,
    draft_id,
    ids_of_whole_lines,
)
from legendary_engine.index.memory_lookup import MemoryLookup
from legendary_engine.model.drafts import Draft
from legendary_engine.secrets import redact

if TYPE_CHECKING:
    from legendary_engine.capture.actions import Action
    from legendary_engine.capture.evidence import Evidence
    from legendary_engine.capture.fix_detector import FixSequence
    from legendary_engine.model.events import Event

DISMISSED = "it was dismissed"
RECORDED = "it was recorded before"

MAX_CONVERSATIONS = 200

_MAX_DEAD_ENDS = 8
_MAX_EDITS = 6


class FilingResult(Record):
    """The draft that a lesson became, or why it became none."""

    draft: Draft | None = None
    is_new: bool = False
    is_news: bool = False
    """Whether this conversation had not met the draft before."""
    held_back: str = ""


def judged(
    fix: FixSequence, actions: Sequence[Action], known: Evidence, event: Event
) -> EditLesson:
    """Work out what a fix teaches. An easy one counts if another conversation needed it too."""
    lesson = lesson_of(fix, actions)
    if lesson.noise in (FIRST_TRY, OWN_WORK):
        keys = {key for key, _ in causes_of(lesson.failure.output)[:1]}
        paths, conversation = (
            {edit.path for edit in lesson.fix},
            event.replace(agent="").conversation,
        )
        alike = [
            e for e in known.encounters if e.causes[0][0] in keys and e.conversation != conversation
        ]
        same = [each for each in alike if paths.intersection(each.files)]
        if same and 2 * len(same) >= len(alike) and not lesson.is_slip:
            return lesson.replace(noise="")
    return lesson


def why_not_drafted(source: MemoryLookup, ids: Sequence[str], output: str, time: float) -> str:
    """Say what decision a failure from some time has had already. Empty if it has had none."""
    settled = max(
        map(DraftFolder(source.catalogue.layout).settled_until, [*ids, *ids_of_whole_lines(output)])
    )
    if settled == FOR_GOOD:
        return DISMISSED
    if known := covering(source, output):
        return f"{known[0].id} already covers it"
    return RECORDED if time <= settled else ""


def file_lesson(
    source: MemoryLookup, lesson: EditLesson, event: Event, time: float, locate: fix_anchors.Locate
) -> FilingResult:
    """Save a lesson as a draft. Of two fixes for a failure, the later stays. Raises OSError."""
    drafts, name = DraftFolder(source.catalogue.layout), draft_id(lesson.triggers[0])
    if reason := why_not_drafted(source, [name], lesson.failure.output, time):
        return FilingResult(held_back=reason)
    old, conversation = drafts.load(name), event.conversation
    if old and old.lesson:
        return FilingResult(held_back=f"{name} already covers it")
    draft = old if old and old.time >= time else _drafted(name, lesson, event, time, locate)
    with drafts.lock():
        old = drafts.load(name)
        met = old.conversations if old else ()
        if old and (old.time >= time or conversation in met) and old.attempts >= lesson.attempts:
            draft = old
        draft = draft.replace(
            conversations=tuple(dict.fromkeys((*met, conversation)))[-MAX_CONVERSATIONS:],
            attempts=max(old.attempts if old else 0, lesson.attempts),
        )
        if draft != old:
            drafts.save(draft)
    return FilingResult(draft, is_new=old is None, is_news=conversation not in met)


def _drafted(
    name: str, lesson: EditLesson, event: Event, time: float, locate: fix_anchors.Locate
) -> Draft:
    anchors = fix_anchors.anchors_for(lesson.fix, locate)
    dead_ends = lesson.dead_ends[-_MAX_DEAD_ENDS:]
    return Draft(
        name,
        draft_wording.title(lesson.triggers[0], anchors),
        lesson.triggers,
        lesson.failure.command,
        lesson.failure.output,
        time,
        tuple(end.replace(edits=end.edits[-_MAX_EDITS // 2 :]) for end in dead_ends),
        lesson.fix[:_MAX_EDITS],
        anchors,
        citation(event),
    )


def citation(event: Event) -> str:
    """Name the transcript. This may be committed, so the home folder is written as `~`."""
    home = os.path.join(os.path.expanduser("~"), "")
    path = event.transcript
    path = "~/" + path.removeprefix(home) if path.startswith(home) and len(home) > 1 else path
    return redact((path or f"{event.host} conversation {event.session}")[:1000])
