"""Finds fail, edit, pass in the actions of one agent, for hooks and mining alike. Light.

It only recognises the shape. Whether a sequence deserves a draft is for `edit_lessons` to say.
"""

from __future__ import annotations

from legendary_engine.base.standins import Record
from legendary_engine.capture.actions import Action
from legendary_engine.commands import git_reverts as reverts
from legendary_engine.commands.invocations import Invocation, at_fault, invocations, tests_behind

MAX_ACTIONS = 120
MAX_SECONDS = 12 * 3600

TEST_WORDS = ("test", "spec", "jest", "mocha", "tox", "check")


class Attempt(Record):
    """A failure, and the edits between it and the next run of its command."""

    failure: Action
    edits: tuple[Action, ...]


class FixSequence(Record):
    """The failures of one command, and the edits after each, up to its pass."""

    attempts: tuple[Attempt, ...]
    """The command passed after the last."""
    new_tests: tuple[Action, ...]
    """Edits to tests that had not passed yet when the command first failed."""
    time: float


class FixDetector:
    """Watches one agent. `actions` holds its open failures, and the edits that bear on them."""

    def __init__(self) -> None:
        self.actions: list[Action] = []

    def feed(self, action: Action) -> FixSequence | None:
        if action.kind != "edit" and not _does_work(action):
            return None
        self.actions = [
            old for old in self.actions[-MAX_ACTIONS:] if action.time - old.time < MAX_SECONDS
        ]
        if action.kind == "pass":
            self._drop_untried_edits(action.command)
            return self._settle(action)
        if action.kind == "fail" or action.is_on_test or self._failures:
            self.actions.append(action)
        return None

    @property
    def awaited_words(self) -> set[str]:
        """The words of which a passing command must hold one to change anything."""
        return {cue for action in self.actions for cue in awaited_words_of(action)}

    @property
    def _failures(self) -> list[Action]:
        return [action for action in self.actions if action.kind == "fail"]

    def _drop_untried_edits(self, line: str) -> None:
        """Forget the edits that git takes back, unless they were tried first."""
        for at, action in reversed(list(enumerate(self.actions))):
            if action.kind == "fail":
                return
            if reverts.takes_back(line, action.place):
                del self.actions[at]

    def _settle(self, passed: Action) -> FixSequence | None:
        runs = invocations(passed.command, passed.place)
        runs = [*runs, *tests_behind(runs, passed.output)]
        settled = [
            at for at, action in enumerate(self.actions) if _is_settled(action, passed, runs)
        ]
        sequence = self._sequence(settled, passed.time) if settled else None
        kept, is_open = [], False
        for at, action in enumerate(self.actions):
            if at not in settled:
                is_open = is_open or action.kind == "fail"
                if is_open or (action.is_on_test and not settled and not _is_run_by(action, runs)):
                    kept.append(action)
        self.actions = kept
        return sequence

    def _sequence(self, settled: list[int], time: float) -> FixSequence:
        attempts = tuple(
            Attempt(self.actions[at], tuple(n for n in self.actions[at:end] if n.kind == "edit"))
            for at, end in zip(settled, [*settled[1:], len(self.actions)], strict=True)
        )
        new_tests = tuple(action for action in self.actions[: settled[0]] if action.is_on_test)
        return FixSequence(attempts, new_tests, time)


def fix_ending(actions: list[Action]) -> FixSequence | None:
    """Return the fix that the last of an agent's actions completes."""
    detector = FixDetector()
    return [None, *map(detector.feed, actions)][-1]


def _does_work(run: Action) -> bool:
    """Whether a run tells anything about the code as it has been edited."""
    has_work = bool(run.command and invocations(run.command, run.place))
    return has_work and not reverts.runs_without_the_edits(run.command)


def awaited_words_of(action: Action) -> tuple[str, ...]:
    if action.kind == "fail":
        failed = at_fault(action.command, action.place, action.output)
        wrappers = ("test", "npm") if any(run.runs_tests for run in failed) else ()
        return (*(run.name[-1].lower() for run in failed), *wrappers, *reverts.CUES)
    return TEST_WORDS if action.is_on_test else ()


def _is_settled(action: Action, passed: Action, runs: list[Invocation]) -> bool:
    if action.kind != "fail" or _is_cured_by_a_variable(action, passed):
        return False
    failed = at_fault(action.command, action.place, action.output)
    return any(run.settles(one, action.output) for one in failed for run in runs)


def _is_cured_by_a_variable(failure: Action, passed: Action) -> bool:
    """Whether the pass sets a variable that the failure named, so that no edit has the credit."""
    names = (word.partition("=")[0] for word in passed.command.split() if "=" in word)
    # Where the output spells out an assignment it is a hint, as for `RUST_BACKTRACE=1`.
    before = f"{failure.command}\n{failure.output}"
    return any(
        "_" in name and name.isupper() and name in failure.output and f"{name}=" not in before
        for name in names
    )


def _is_run_by(test: Action, runs: list[Invocation]) -> bool:
    return any(
        not run.targets or any(t in test.place or test.place in t for t in run.targets)
        for run in runs
        if any(cue in " ".join(run.name) for cue in TEST_WORDS) and run.name[0] != "ruff"
    )
