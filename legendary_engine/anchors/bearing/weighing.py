"""Adds to the verdict on an anchor its watched constants and, if it is stale, its bearing."""

from __future__ import annotations

import re

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.history.confirmed_code import ConfirmedCode
from legendary_engine.anchors.verdicts import judging
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import FIX_UNDONE, STATED, Anchor, AnchorCheck, Memory
from legendary_engine.words.stop_words import STOP_WORDS

OLD_CODE_LOST = "the code as last confirmed is not in this clone"
NOT_WEIGHED = "it has not been weighed"
_NAMES_LISTED = 3
_TOO_SHORT_LINES = 2
"""A heading and one statement have no elsewhere."""


def weigh(memory: Memory, check: AnchorCheck, today: Outline, old: ConfirmedCode) -> AnchorCheck:
    """The slower modules load only when there is a change to weigh, since a hook may be waiting."""
    if check.verdict not in ("fresh", "stale"):
        return check
    if check.verdict == "stale":
        check = _with_bearing(memory, check, today, old)
    if check.bearing_reason == FIX_UNDONE:
        return check
    # Once it is direct, the history is not worth searching for constants.
    is_direct = check.bearing == "direct"
    watched = (
        check.anchor.constants if is_direct else watched_constants(memory, check.anchor, today, old)
    )
    if not watched:
        return check
    from legendary_engine.anchors.bearing import constants

    if not (changed := constants.changed(today, watched)):
        return check
    listed = ", ".join(changed[:_NAMES_LISTED]) + " and more" * (len(changed) > _NAMES_LISTED)
    reason = f"{listed}{STATED}{'has' if len(changed) == 1 else 'have'} changed"
    if check.verdict == "fresh":
        check = check.replace(reason="its own code is the same")
    return check.replace(verdict="stale", bearing="direct", bearing_reason=reason)


def watched_constants(
    memory: Memory, anchor: Anchor, today: Outline, old: ConfirmedCode
) -> str | None:
    """Gives an anchor's `constants`. Earlier releases wrote none, so theirs come from old code."""
    if anchor.constants or not anchor.lines or fingerprints.is_current(anchor.fingerprint):
        return anchor.constants
    if old.recorded(anchor, today) is today:
        return None
    then = old.when_saved(memory, anchor, today)
    return constants_in(memory, then, anchor, today) if then and then.text != today.text else None


def constants_in(
    memory: Memory, outline: Outline, anchor: Anchor, today: Outline | None = None
) -> str | None:
    """Records the constants that a memory states, as one version of its anchor's file has them."""
    from legendary_engine.anchors.bearing import constants
    from legendary_engine.anchors.bearing.note import Note
    from legendary_engine.anchors.bearing.stated_constants import stated_constants

    lines = judging.check(outline, anchor).lines
    return constants.record(outline, stated_constants(Note(memory), outline, anchor, lines, today))


def _with_bearing(
    memory: Memory, check: AnchorCheck, today: Outline, old: ConfirmedCode
) -> AnchorCheck:
    if check.anchor.lines and not check.lines:
        return check.replace(bearing="unknown", bearing_reason=check.reason)
    if not (old.is_thorough or _may_change_the_notice(memory, check, today)):
        return check.replace(bearing="unknown", bearing_reason=NOT_WEIGHED)
    if (then := next(old.versions(check.anchor, today), None)) is None:
        return check.replace(bearing="unknown", bearing_reason=OLD_CODE_LOST)
    from legendary_engine.anchors.bearing.comparison import Comparison

    comparison = Comparison(memory, check.anchor, then, today, check.anchor, check.lines)
    if comparison.undoes_a_fix(old.recorded(check.anchor, today)):
        return check.replace(bearing="direct", bearing_reason=FIX_UNDONE)
    found = comparison.finding()
    return check.replace(bearing=found.bearing, bearing_reason=found.reason)


def _may_change_the_notice(memory: Memory, check: AnchorCheck, today: Outline) -> bool:
    """Whether it could be `elsewhere` or an undone fix. The rest read alike to an agent."""
    if memory.focus or memory.type == "episode":
        return True
    first, last = check.lines or (1, len(today.lines))
    code = "\n".join(today.lines[first - 1 : last]).lower()
    words = set(re.findall(r"\w+", f"{memory.title} {memory.body}".lower())) - STOP_WORDS
    return last - first >= _TOO_SHORT_LINES and any(word[:4] in code for word in words)
