"""Works out what cured a failure: which call was tried again, and what had changed by then."""

from __future__ import annotations

import re

from legendary_engine.capture.actions import Action
from legendary_engine.capture.cure_safety import risk_among
from legendary_engine.capture.setup_steps import (
    is_everyday_git,
    may_prepare,
    sets_environment,
    step_name,
    surely_prepares,
)
from legendary_engine.commands.calls import Call, calls_in
from legendary_engine.commands.retries import Retry, compare
from legendary_engine.model.encounters import Cure

_MAX_STEPS = 3
_AT_ONCE, _SOON = 3, 8
"""Numbers of calls between a failure and its next try."""
_NOT_FOUND = re.compile(r"not ?found|no module|no such|n.t (?:find|load|resolve)|missing", re.I)

SecondTry = tuple[Call, Call, Retry]
"""A call that failed, its next try, and how they differ."""


def suspects_in(failure: Action, trigger: str) -> list[Call]:
    """Narrow a line down to the calls that may have printed the message."""
    calls = calls_in(failure.command, failure.place)
    speaker = trigger.partition(":")[0].rpartition("/")[2]
    is_missing = "not found" in trigger or "no such file" in trigger.lower()
    named = [c for c in calls if c.program == speaker or (is_missing and c.words[0] in trigger)]
    working = [call for call in calls if not call.only_shows_text]
    return named[:1] or working or [call for call in calls if not call.is_filter]


def second_try(suspects: list[Call], calls: list[Call], trigger: str) -> SecondTry | None:
    """Pair a suspect with its next try. Unless that answers the message, all need one."""
    pairs = []
    for failed in suspects:
        tries = [(failed, c, retry) for c in calls if (retry := compare(failed, c, trigger))]
        pairs += sorted(
            tries, key=lambda each: (each[1].program != failed.program, bool(each[2].change))
        )[:1]
    answers = [pair for pair in pairs if pair[2].is_answer]
    # What only prepares for the last call, as `git add` does, need not be done again.
    needed = suspects[-1:] if all(_is_no_check(call) for call in suspects[:-1]) else suspects
    if not answers and not {*needed} <= {pair[0] for pair in pairs}:
        return None
    changed = [pair for pair in pairs if pair[2].change and pair[0] in needed]
    return next(iter(answers or changed or pairs[::-1]), None)


def _is_no_check(call: Call) -> bool:
    return call.program in ("git", "mkdir", "rm", "cp", "export", "source", ".")


def got_further(failure: Action, later: Action, retry: Retry, edited: list[str]) -> bool:
    """Whether a run that could not even start was changed, and now fails in another way."""
    is_changed = retry.is_answer or (retry.change.startswith("+") and not edited)
    new_words = [word[1:] for word in retry.change.split() if word[0] == "+"]
    is_refused = later.is_short and any(word in later.output for word in new_words)
    return is_changed and failure.is_short and not is_refused


def ending_of(
    failure: Action, tried: SecondTry, steps: list[Call], edited: list[str], calls_between: int
) -> tuple[str, Cure | None]:
    """Give the credit to an edit, a changed command or some steps, in that order."""
    failed, later, retry = tried
    is_named = any(path.rpartition("/")[2] in failure.output for path in edited)
    # A command that could not start is seldom cured by the work that went on meanwhile.
    is_other_work = failure.is_short and not is_named and (retry.is_answer or calls_between > _SOON)
    if edited and not is_other_work:
        return "edit", None
    if retry.change.startswith("cd ") and not (
        failure.is_short or _NOT_FOUND.search(failure.output)
    ):
        return "left", None  # in another folder, other tests ran
    settings = {step_name(step): step.shown() for step in steps if sets_environment(step)}
    steps = list(filter(surely_prepares, steps)) or steps
    steps = _of_the_same_program(steps, failed)
    if retry.change and (retry.is_answer or not steps):
        shown = "cd .. && " * (retry.change == "cd ..") + _step_shown(later, failed)
        shown = " && ".join([*settings.values(), shown])
        name = " ".join([retry.change, *settings])
        is_plain = retry.is_answer or (failure.is_short and calls_between <= _AT_ONCE)
        is_plain = is_plain and (retry.is_answer or not is_everyday_git(later))
        told = _is_suggested(failure, later, failed)
        return "command", Cure((name,), (shown,), failed.shown(), is_plain, told)
    if steps:
        last = dict(list({step_name(step): step for step in steps}.items())[-_MAX_STEPS:])
        commands = tuple(_step_shown(step, later) for step in last.values())
        is_plain = len(last) == 1 and surely_prepares(steps[0]) and not edited
        told = any(_is_suggested(failure, step, failed) for step in last.values())
        return "setup", Cure(tuple(last), commands, failed.shown(), is_plain, told)
    return "edit" if edited else "rerun", None


def _of_the_same_program(steps: list[Call], failed: Call) -> list[Call]:
    """Prefer the steps of the program that failed, with the settings that they may need."""
    if all(step.program != failed.program for step in steps):
        return steps
    return [step for step in steps if step.program == failed.program or sets_environment(step)]


def risk_in(tried: SecondTry, steps: list[Call], ran: list[Call]) -> str:
    """Judge what was new between a failure and its end: changed words, steps and other calls."""
    failed, later, retry = tried
    new = later.replace(typed=tuple(word for word in later.typed if word not in failed.typed))
    own = [*filter(surely_prepares, steps), *[new] * bool(retry.change)]
    return risk_among(own, [call for call in ran if not call.only_shows_text])


def _is_suggested(failure: Action, cure: Call, failed: Call) -> bool:
    """Whether the failure's output spelled the cure out, as far as it is new."""
    start = " ".join(cure.words[:3])
    if start in " ".join(failed.words) or not set(cure.words) - set(failed.words):
        start = " ".join(cure.words)
    return start not in " ".join(failed.words) and start in " ".join(failure.output.split())


def steps_among(calls: list[Call], suspects: list[Call]) -> list[Call]:
    return [c for c in calls if may_prepare(c) and all(c.typed != s.typed for s in suspects)]


def _step_shown(step: Call, later: Call) -> str:
    below = step.folder.removeprefix(later.folder + "/")
    return step.shown() if below == step.folder else f"cd {below} && {step.shown()}"
