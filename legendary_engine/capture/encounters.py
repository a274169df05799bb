"""Follows each failure in one agent's actions to its end: what was tried, and what got round it."""

from __future__ import annotations

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from legendary_engine.capture import cures, remarks
from legendary_engine.capture.actions import Action
from legendary_engine.capture.drafting import citation
from legendary_engine.capture.edit_analysis import is_aside
from legendary_engine.capture.failure_identity import causes_of
from legendary_engine.capture.open_failures import MAX_CALLS_BETWEEN
from legendary_engine.capture.setup_steps import (
    is_everyday_git,
    step_name,
)
from legendary_engine.commands.calls import Call, calls_in
from legendary_engine.commands.git_reverts import runs_without_the_edits
from legendary_engine.model.encounters import Cure, Encounter
from legendary_engine.model.events import Event, FileEdit, Run
from legendary_engine.triggers.matching import match

_MAX_KEPT_ACTIONS = 250
_MAX_KEPT_CHARS = 250_000
_MAX_KEPT_PATHS = 200
_MAX_CAUSES = 8
_KEPT_OUTPUT_LINES, _KEPT_LINE_CHARS = 12, 240
_NO_SUCH_FILE = re.compile(r"no such file|cannot access|can.t read|not a directory", re.I)


@dataclass
class _Course:
    """What became of one cause, from the run that first showed it."""

    runs: list[Action]
    ending: str = "left"
    cure: Cure | None = None
    failed_cures: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    effort: int = 0
    end: int = 0
    """The position of the last action that belongs to it."""
    is_open: bool = False


def encounters_in(actions: Sequence[Action], event: Event) -> tuple[list[Encounter], list[Action]]:
    """Find the encounters of the event's agent, and the failures that may still end otherwise."""
    agent = Encounter(
        event.replace(agent="").conversation, event.conversation, citation(event), time.time()
    )
    found: list[Encounter] = []
    open_failures: list[Action] = []
    followed_until: dict[str, int] = {}
    harmless = _printed_by_passes(actions)
    for at, action in enumerate(actions):
        courses: dict[tuple[str, int], tuple[_Course, list[tuple[str, str]]]] = {}
        for key, trigger in _causes(action):
            if followed_until.get(key, -1) >= at or _is_a_wrong_guess(action, trigger):
                continue
            if trigger in harmless:
                course = _Course([action], "harmless", end=len(actions))
            else:
                course = _follow(actions, at, key, trigger)
            followed_until[key] = course.end
            # Causes that come and go together are one failure.
            courses.setdefault((course.ending, course.end), (course, []))[1].append((key, trigger))
        for course, causes in courses.values():
            harmful = [cause for cause in _causes(action) if cause[1] not in harmless]
            found.append(_encounter(agent, actions, at, course, causes, harmful))
            open_failures += [action] * course.is_open
    return found, open_failures


def _printed_by_passes(actions: Sequence[Action]) -> set[str]:
    """Find the triggers of an agent's failures that its passing runs match too."""
    triggers = {trigger for action in actions for _, trigger in _causes(action)}
    lines = dict.fromkeys(line for action in actions for line in action.alarms.splitlines())
    found = match(triggers, Run("\n".join(lines), exit_code=1)) if triggers and lines else ()
    return {each.trigger for each in found if not each.held_back}


def still_needed(actions: list[Action], unfinished: list[Action]) -> list[Action]:
    """Trim actions to those from the first unfinished one on. Of earlier edits, the paths stay."""
    since = min((action.time for action in unfinished), default=float("inf"))
    recent = actions[-_MAX_KEPT_ACTIONS:]
    sizes = accumulate(len(a.command + a.output + a.old + a.new + a.alarms) for a in recent[::-1])
    fitting = zip(recent[::-1], sizes, strict=True)
    count = sum(action.time >= since and size < _MAX_KEPT_CHARS for action, size in fitting)
    earlier = actions[: len(actions) - count]
    paths = {
        a.place: Action("edited", a.time, a.place) for a in earlier if a.kind.startswith("edit")
    }
    return [*list(paths.values())[-_MAX_KEPT_PATHS:], *actions[len(earlier) :]]


def first_run_time(actions: Sequence[Action]) -> float:
    """Return the time from which a review of these actions replaces earlier reviews."""
    return next((action.time for action in actions if action.command), float("inf"))


def _causes(action: Action) -> list[tuple[str, str]]:
    return causes_of(action.output)[:_MAX_CAUSES] if action.kind == "fail" else []


def _follow(actions: Sequence[Action], start: int, key: str, trigger: str) -> _Course:
    course = _Course([actions[start]], end=start)
    suspects = cures.suspects_in(actions[start], trigger)
    steps: list[Call] = []
    ran: list[Call] = []
    edited: list[str] = []
    between = 0
    for at in range(start + 1, len(actions)):
        action = actions[at]
        if action.kind == "edit":
            if not is_aside(FileEdit(action.place, action.old, action.new), trigger):
                edited.append(action.place)
            continue
        if action.kind in ("remark", "edited"):
            continue
        between += 1
        if between > MAX_CALLS_BETWEEN:
            return course
        calls = calls_in(action.command, action.place)
        persists = key in dict(_causes(action))
        tried = (
            None
            if runs_without_the_edits(action.command)
            else cures.second_try(suspects, calls, trigger)
        )
        ran += calls[: calls.index(tried[1])] if tried else calls
        if tried:
            steps += cures.steps_among(calls[: calls.index(tried[1])], suspects)
        if persists:
            course.runs.append(action)
            course.failed_cures += map(step_name, steps)
            course.failed_cures += [tried[2].change] if tried and tried[2].change else []
            course.effort, course.end = course.effort + between, at
            suspects, between = cures.suspects_in(action, trigger), 0
            steps, ran, edited = [], [], []
        elif tried and (
            action.kind == "pass" or cures.got_further(course.runs[-1], action, tried[2], edited)
        ):
            course.effort, course.end = course.effort + between, at
            course.files = list(dict.fromkeys(edited))
            course.ending, cure = cures.ending_of(course.runs[-1], tried, steps, edited, between)
            if cure:
                risk = cures.risk_in(tried, steps, [call for call in ran if call not in suspects])
                course.cure = cure.replace(passed=action.kind == "pass", risk=risk)
            return course
        elif action.kind == "pass":
            steps += cures.steps_among(calls, suspects)
        elif tried and tried[2].change and action.is_short:
            course.failed_cures.append(tried[2].change)
        elif action.is_short and not tried:  # a step that could not be run
            course.failed_cures += map(step_name, cures.steps_among(calls[-1:], suspects))
    course.is_open = True
    return course


def _is_a_wrong_guess(failure: Action, trigger: str) -> bool:
    """Whether the agent only looked for a file that is not there."""
    is_looking = all(call.only_shows_text for call in cures.suspects_in(failure, trigger))
    return is_looking and bool(_NO_SUCH_FILE.search(trigger))


def _encounter(
    agent: Encounter,
    actions: Sequence[Action],
    start: int,
    course: _Course,
    causes: list[tuple[str, str]],
    harmful: list[tuple[str, str]],
) -> Encounter:
    failure, trigger = actions[start], causes[0][1]
    calls = cures.suspects_in(failure, trigger)
    is_old = any(runs_without_the_edits(run.command) for run in course.runs)
    said = remarks.about(actions, start, course.end, trigger, course.cure)
    return agent.replace(
        times=tuple(run.time for run in course.runs),
        causes=tuple(causes),
        is_main=causes[0] == next(iter(harmful), None),
        command=" && ".join(call.shown() for call in calls[-3:]) or failure.command[:200],
        output=_around(failure.output, trigger),
        is_refusal=failure.is_short and not any(map(is_everyday_git, calls)),
        ending=course.ending,
        cure=course.cure,
        failed_cures=tuple(dict.fromkeys(course.failed_cures)),
        files=tuple(course.files[:_MAX_CAUSES]),
        effort=course.effort,
        went_on=_went_on(failure, actions[course.end + 1 :]),
        remark=said.conclusion or said.explanation,
        was_there_before=is_old or bool(said.conclusion),
    )


def _went_on(failure: Action, later: Sequence[Action]) -> bool:
    """Whether the agent did more, and none of it to a file that the failure named."""
    edited = (action.place.rpartition("/")[2] for action in later if action.kind == "edit")
    has_more = any(action.kind != "remark" for action in later)
    return has_more and not any(name in failure.output for name in edited)


def _around(output: str, trigger: str) -> str:
    """Keep the few lines of an output that lead up to the trigger and follow it."""
    lines = [line[:_KEPT_LINE_CHARS] for line in output.split("\n") if line.strip()]
    words = set(trigger.partition("\n")[0].split())
    at = max(range(len(lines)), key=lambda n: len(words.intersection(lines[n].split())))
    start = max(at - _KEPT_OUTPUT_LINES // 3, 0)
    return "\n".join(lines[start : start + _KEPT_OUTPUT_LINES])
