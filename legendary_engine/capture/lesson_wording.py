"""The words of a lesson: a title that states it, and a body that gives the cure."""

from __future__ import annotations

from itertools import groupby

from legendary_engine.base.sanitize import one_line
from legendary_engine.capture.cure_safety import risk_of
from legendary_engine.capture.draft_wording import as_code
from legendary_engine.capture.lessons import Lesson, Support, count_conversations
from legendary_engine.commands.calls import ELIDED, calls_in
from legendary_engine.commands.occasion_ids import without_ids
from legendary_engine.model.encounters import Encounter

_WHOLE_IN_A_TITLE = 56
_COMMAND_CHARS = 240
_OTHER_CURES = 2
_ENDINGS = {
    "edit": "went after an edit",
    "rerun": "went by itself",
    "left": "was left",
    "harmless": "also showed in a passing run",
}


def title(lesson: Lesson) -> str:
    if lesson.kind != "known":
        return _cure_title(lesson.cures[0])
    failure = one_line(lesson.triggers[0], 90)
    if any(each.was_there_before for each in lesson.encounters):
        return f"Known failure: {failure}"
    return f"Keeps coming back: {failure}"


def advice(lesson: Lesson) -> str:
    """Say what to do in our own words and the agent's commands, quoting no output or remark."""
    if lesson.kind == "known":
        left = count_conversations(each for each in lesson.encounters if each.was_left)
        old = count_conversations(each for each in lesson.encounters if each.was_there_before)
        met = f"Met in {_conversations(len(lesson.conversations))}"
        met += f", and left unfixed in {left}." if left else "."
        return met + f" In {old}, the agent found that its own work was not the cause." * bool(old)
    cure = lesson.cures[0]
    failed, worked = (as_code(without_ids(command), _COMMAND_CHARS) for command in cure.example)
    count = _conversations(count_conversations(cure.encounters))
    if cure.kind == "setup":
        return f"{failed} failed until {worked} was run ({count})."
    if cure.changes_subject:
        return f"{failed} failed, and agents went on with {worked} ({count}). It may not fit here."
    return f"{failed} failed, and {worked} did the job ({count})."


def body(lesson: Lesson) -> str:
    """Write the advice, what else has worked, and the agent's own words on the cause."""
    is_known = lesson.kind == "known"
    lines = [advice(lesson)]
    if is_known:
        command = min((each.command for each in lesson.encounters), key=len)
        lines[0] = f"Seen when running {as_code(without_ids(command))}. {lines[0]}"
    given = set() if is_known else lesson.cures[0].names
    others = [cure for cure in lesson.cures if cure.is_repeatable and cure.name not in given]
    # A changed command did the job itself. A step that only once came before a pass may be chance.
    likely = [
        without_ids(cure.example[1])
        for cure in others
        if cure.kind == "command" or count_conversations(cure.encounters) > 1
    ]
    if shown := [as_code(command) for command in likely if not risk_of(command)][:_OTHER_CURES]:
        lines.append(
            f"These have {'' if is_known else 'also '}cured it: {', '.join(dict.fromkeys(shown))}."
        )
    if remark := _best_remark(lesson):
        lines.append(f'In the agent\'s words: "{one_line(remark, 400)}"')
    return "\n\n".join(lines)


def outcome(encounter: Encounter) -> str:
    """Tell in a few words how one encounter ended."""
    if cure := encounter.cure:
        verb = "worked as" if encounter.ending == "command" else "went after"
        return f"{verb} {', '.join(map(as_code, cure.commands))}"
    return _ENDINGS[encounter.ending]


def _cure_title(cure: Support) -> str:
    failed, worked = map(without_ids, cure.example)
    if cure.kind == "setup":
        return f"Run {_outline(worked, '')} before {_outline(failed, '')}"
    return f"Run {_outline(worked, failed)}, not {_outline(failed, worked)}"


def _outline(command: str, other: str) -> str:
    """Shorten a long command to its start, and the options in which it differs from the other."""
    calls = calls_in(command, "")
    if len(command) <= _WHOLE_IN_A_TITLE or len(calls) != 1 or "&&" in command:
        return as_code(command, _COMMAND_CHARS // 2)
    words, others = calls[0].typed, other.split()
    start = next((at for at, word in enumerate(words) if at and word in others), 0)

    def is_kept(at: int, word: str) -> bool:
        is_name = word.replace("-", "").replace(":", "").isalpha() and word[0] != "-"
        is_leading = all(before[0] != "-" for before in words[start + 1 : at]) and at <= start + 2
        is_new = word not in others and (word[0] == "-" or words[at - 1] not in others)
        is_program = at == 0 or word == "-m" or "=" in words[at - 1].partition("-")[0]
        return is_program or (is_leading and is_name) or (is_new and len(word) < _WHOLE_IN_A_TITLE)

    kept = (word if is_kept(at, word) else ELIDED for at, word in enumerate(words))
    return as_code(" ".join(word for word, _ in groupby(kept)), 70)


def _best_remark(lesson: Lesson) -> str:
    """Pick the remark that shares the most words with the failure and with the other remarks."""
    is_known = lesson.kind == "known"
    remarks = [e.remark for e in lesson.encounters if e.remark and e.was_there_before == is_known]
    subject = " ".join([*lesson.triggers, *remarks]).lower().split()

    def agreement(remark: str) -> int:
        return sum(
            min(subject.count(word), 4) - 1 for word in {*remark.lower().split()} if word[4:]
        )

    return max(remarks[-20:], key=agreement, default="")


def _conversations(count: int) -> str:
    return f"{count} conversation{'s' * (count != 1)}"
