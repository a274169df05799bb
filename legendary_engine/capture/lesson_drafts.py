"""Brings the inbox and the learned lessons into line with the evidence."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection

from legendary_engine.base.layout import Layout
from legendary_engine.capture import learning, lesson_wording
from legendary_engine.capture.draft_folder import DraftFolder
from legendary_engine.capture.drafting import MAX_CONVERSATIONS, why_not_drafted
from legendary_engine.capture.evidence import Evidence
from legendary_engine.capture.failure_identity import causes_of, draft_id
from legendary_engine.capture.lessons import Lesson, lessons_of
from legendary_engine.index.memory_lookup import MemoryLookup
from legendary_engine.model.drafts import Draft, Meeting
from legendary_engine.store import learned
from legendary_engine.triggers.signatures import key_words

_MAX_LESSONS = 100
_MAX_LEARNED = 40
_MEETINGS_SHOWN = 8
_LEADING_WORDS = 2


def update_drafts(source: MemoryLookup, evidence: Evidence, agents: Collection[str]) -> list[str]:
    """Redraft the lessons that some agents have met, and return the new ids. Raises OSError."""
    layout = source.catalogue.layout
    folder, new_ids = DraftFolder(layout), []
    earlier, current = dict(evidence.draft_ids), set()
    proved: list[learned.LearnedLesson] = []
    for lesson in lessons_of(evidence.encounters)[:_MAX_LESSONS]:
        causes = _usual_causes(lesson)
        known_as = (earlier[key] for key in causes if key in earlier)
        name = next((n for n in known_as if n not in current), draft_id(lesson.triggers[0]))
        if name in current:
            continue
        current.add(name)
        evidence.draft_ids.update(dict.fromkeys(causes, name))
        standing = learning.standing_of(lesson)
        is_met = any(each.agent in agents for each in lesson.encounters)
        if is_met and _save(source, _drafted(name, lesson, standing), causes.values()):
            new_ids.append(name)
        if standing.state == "learned":
            proved.append(_as_learned(name, lesson, evidence))
    for name in set(earlier.values()) - current:
        folder.withdraw(name)
    learned.save(layout, proved[:_MAX_LEARNED])
    return new_ids


def count_meetings(layout: Layout, evidence: Evidence) -> None:
    """Give each draft of a fix every conversation that met its failure, fixed or not."""
    met = defaultdict(list)
    for each in evidence.encounters:
        met[each.causes[0][0]].append(each.conversation)
    folder = DraftFolder(layout)
    for name in folder.ids():
        with folder.lock():
            if (draft := folder.load(name)) and draft.kind == "edit":
                others = [c for key, _ in causes_of(draft.output)[:1] for c in met[key]]
                known = tuple(dict.fromkeys((*draft.conversations, *others)))[:MAX_CONVERSATIONS]
                if known != draft.conversations:
                    folder.save(draft.replace(conversations=known))


def _usual_causes(lesson: Lesson) -> dict[str, str]:
    """Map the key of each line that the failure mostly comes with to its trigger."""
    counts = Counter(key for each in lesson.encounters for key, _ in each.causes)
    triggers = {key: trigger for each in lesson.encounters for key, trigger in each.causes}
    usual = [key for key, count in counts.most_common() if 2 * count > len(lesson.encounters)]
    return {key: triggers[key] for key in (*lesson.keys, *usual)}


def _save(source: MemoryLookup, draft: Draft, triggers: Collection[str]) -> bool:
    """Save a draft, unless its failure has had its decision. Returns whether it is new."""
    folder = DraftFolder(source.catalogue.layout)
    if why_not_drafted(source, [draft.id, *map(draft_id, triggers)], draft.output, draft.time):
        folder.withdraw(draft.id)
        return False
    with folder.lock():
        # Once another command has proved to be the cure, an edit that came between was chance.
        is_proved = draft.kind == "command" and len(draft.conversations) > 2
        if (old := folder.load(draft.id)) and not is_proved:
            draft = draft.replace(fix=old.fix, dead_ends=old.dead_ends, anchors=old.anchors)
        folder.save(draft)
    return old is None


def _drafted(name: str, lesson: Lesson, standing: learning.Standing) -> Draft:
    has_cure = lesson.kind != "known"
    example = (lesson.cures[0] if has_cure else lesson).encounters[-1]
    meetings = [
        Meeting(each.times[0], lesson_wording.outcome(each), each.transcript)
        for each in lesson.encounters[-_MEETINGS_SHOWN:]
    ]
    return Draft(
        name,
        lesson_wording.title(lesson),
        lesson.triggers,
        lesson.cures[0].example[0] if has_cure else example.command,
        example.output,
        max(each.times[-1] for each in lesson.encounters),
        transcript=example.transcript,
        conversations=lesson.conversations[-MAX_CONVERSATIONS:],
        attempts=max(len(each.times) for each in lesson.encounters),
        kind=lesson.kind,
        lesson=lesson_wording.body(lesson),
        cure=lesson.cures[0].example[1] if has_cure else "",
        times_met=len({time for each in lesson.encounters for time in each.times}),
        meetings=tuple(reversed(meetings)),
        worth=lesson.worth,
        learning=standing.state,
        why_not_learned=standing.reason,
    )


def _as_learned(name: str, lesson: Lesson, evidence: Evidence) -> learned.LearnedLesson:
    failed = [each.command.lower().split() for each in lesson.encounters]
    shared = [word for word in failed[0][:_LEADING_WORDS] if all(word in one for one in failed)]
    return learned.LearnedLesson(
        name,
        lesson_wording.title(lesson),
        lesson_wording.advice(lesson),
        list(lesson.triggers),
        shared if lesson.kind == "command" else [],
        [[word.decode() for word in key_words(trigger)] for trigger in lesson.triggers],
        learning.lapses_at(lesson),
        learning.briefed_until(lesson, evidence.encounters),
    )
