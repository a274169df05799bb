"""Decides which lessons are learned: given on this machine with nobody's approval."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from legendary_engine.capture.cure_safety import risk_of
from legendary_engine.capture.lessons import Lesson, count_conversations
from legendary_engine.capture.setup_steps import surely_prepares
from legendary_engine.commands.calls import ELIDED, calls_in
from legendary_engine.model.encounters import Encounter

PROVED_FROM = 2
"""In this many separate conversations."""
LAPSES_AFTER_DAYS = 30

_RECENT_CONVERSATIONS = 10
_BRIEFED_FROM = 3
_KNOWN_FROM = 3
_UNCLEAR_STEP_FROM = 3
_USUAL_ONE_IN = 3


class Standing(NamedTuple):
    """Whether a lesson is `learned`, `withdrawn` or neither, and why it is not learned."""

    state: str
    reason: str = ""


def standing_of(lesson: Lesson) -> Standing:
    if lesson.kind == "known":
        return _standing_of_known(lesson)
    cure = lesson.cures[0]
    worked = [each for each in cure.encounters if each.cure and each.cure.passed]
    if count_conversations(worked) < PROVED_FROM or cure.weight <= 1:
        return Standing("", "its cure has not yet worked in two conversations")
    if _USUAL_ONE_IN * count_conversations(cure.encounters) < len(lesson.conversations):
        return Standing("", "most agents got past it in other ways, or not at all")
    if any(each.cure and each.cure.was_suggested for each in worked):
        return Standing("", "its cure stands in the output of the failure")
    if not cure.is_repeatable or (cure.kind == "setup" and ELIDED in cure.example[1]):
        return Standing("", "its cure was different each time")
    # `pip install` cures each missing module, but with another argument each time.
    typed = {each.cure.commands for each in worked if each.cure}
    if cure.kind == "setup" and len(lesson.keys) > 1 and len(typed) == len(worked):
        return Standing("", "its cure was different each time")
    if risk := risk_of(cure.example[1]):
        return Standing("", risk)
    risks = [(each, each.cure.risk) for each in worked if each.cure]
    if count_conversations(each for each, risk in risks if not risk) < PROVED_FROM:
        return Standing("", next(risk for _, risk in risks if risk))
    if _may_be_chance(lesson, count_conversations(worked)):
        return Standing("", "the failure may have gone by itself")
    failed = [
        each
        for each in lesson.encounters
        if cure.names.issubset(each.failed_cures) or each.command == cure.example[1]
    ]
    if failed and failed[-1].times > worked[-1].times:
        return Standing("withdrawn", "its cure failed when it was last tried")
    return Standing("learned")


def _may_be_chance(lesson: Lesson, worked: int) -> bool:
    """Whether mere reruns do as well, or a step that is not named like setup has little proof."""
    reruns = count_conversations(each for each in lesson.encounters if each.ending == "rerun")
    steps = calls_in(lesson.cures[0].example[1], "")
    is_unclear = lesson.kind == "setup" and not any(map(surely_prepares, steps))
    return reruns >= worked or (is_unclear and worked < _UNCLEAR_STEP_FROM)


def _standing_of_known(lesson: Lesson) -> Standing:
    """An agent that is wrongly told "it is not you" ships a bug, so one real fix withdraws it."""
    # That others could not start a command either would tell an agent nothing.
    left = [each for each in lesson.encounters if each.was_left]
    old = [e for e in left if not e.is_refusal or e.was_there_before or "test" in e.command]
    if count_conversations(old) < _KNOWN_FROM:
        return Standing("", "fewer than three conversations have met it and left it")
    if any(each.ending == "edit" and each.times > old[-1].times for each in lesson.encounters):
        return Standing("withdrawn", "an edit has since cured it")
    return Standing("learned")


def lapses_at(lesson: Lesson) -> float:
    return max(each.recorded for each in lesson.encounters) + LAPSES_AFTER_DAYS * 86_400


def briefed_until(lesson: Lesson, everything: Sequence[Encounter]) -> float:
    """Return until when a lesson belongs in the brief, or 0 if it does not.

    It is judged as of its last meeting, since a brief that works keeps agents from meeting it.
    """
    last = lesson.encounters[-1].times[0]
    before = sorted((each.times[0], each.conversation) for each in everything)
    recent = [*dict.fromkeys(name for time, name in before[::-1] if time <= last)]
    recent = recent[:_RECENT_CONVERSATIONS]
    met = len(set(lesson.conversations).intersection(recent))
    is_common = lesson.kind != "known" and met >= _BRIEFED_FROM and 2 * met > len(recent)
    return last + LAPSES_AFTER_DAYS * 86_400 if is_common else 0
