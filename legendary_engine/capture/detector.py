"""Finds fail, edit, pass in the notes of one agent. Hooks and mining both come through here. Light.

It only recognises the shape. Whether a struggle deserves a draft is for `lessons` to say.
"""

from __future__ import annotations

from legendary_engine.base.standins import Record
from legendary_engine.capture.notes import Note
from legendary_engine.commands import git_reverts as reverts
from legendary_engine.commands.invocations import Invocation, at_fault, invocations, tests_behind

MAX_NOTES = 120
MAX_SECONDS = 12 * 3600

_TEST_CUES = ("test", "spec", "jest", "mocha", "tox", "check")


class Attempt(Record):
    """A failure, and the edits between it and the next run of its command."""

    failure: Note
    edits: tuple[Note, ...]


class Struggle(Record):
    attempts: tuple[Attempt, ...]
    """The command passed after the last."""
    new_tests: tuple[Note, ...]
    """Edits to tests that had not passed yet when the command first failed."""
    time: float


class Detector:
    """Its whole state is `notes`, so a hook can put it down and pick it up again."""

    def __init__(self, notes: list[Note] | None = None) -> None:
        self.notes = notes or []

    def feed(self, note: Note) -> Struggle | None:
        self.notes = [old for old in self.notes[-MAX_NOTES:] if note.time - old.time < MAX_SECONDS]
        if note.kind == "pass":
            self._drop_untried_edits(note.command)
            return self._settle(note)
        if note.kind == "fail" or note.is_on_test or self._failures:
            self.notes.append(note)
        return None

    @property
    def cues(self) -> set[str]:
        """A passing command that holds none of these words changes nothing."""
        return {cue for note in self.notes for cue in cues_of(note)}

    @property
    def _failures(self) -> list[Note]:
        return [note for note in self.notes if note.kind == "fail"]

    def _drop_untried_edits(self, line: str) -> None:
        """Those that git takes back. One that was tried first stays, as a dead end."""
        for at, note in reversed(list(enumerate(self.notes))):
            if note.kind == "fail":
                return
            if reverts.takes_back(line, note.place):
                del self.notes[at]

    def _settle(self, passed: Note) -> Struggle | None:
        runs = invocations(passed.command, passed.place)
        runs = [*runs, *tests_behind(runs, passed.output)]
        settled = [at for at, note in enumerate(self.notes) if _is_settled(note, passed, runs)]
        struggle = self._struggle(settled, passed.time) if settled else None
        kept, is_open = [], False
        for at, note in enumerate(self.notes):
            if at not in settled:
                is_open = is_open or note.kind == "fail"
                if is_open or (note.is_on_test and not settled and not _is_run_by(note, runs)):
                    kept.append(note)
        self.notes = kept
        return struggle

    def _struggle(self, settled: list[int], time: float) -> Struggle:
        attempts = tuple(
            Attempt(self.notes[at], tuple(n for n in self.notes[at:end] if n.kind == "edit"))
            for at, end in zip(settled, [*settled[1:], len(self.notes)], strict=True)
        )
        new_tests = tuple(note for note in self.notes[: settled[0]] if note.is_on_test)
        return Struggle(attempts, new_tests, time)


def cues_of(note: Note) -> tuple[str, ...]:
    if note.kind == "fail":
        failed = at_fault(note.command, note.place, note.output)
        wrappers = ("test", "npm") if any(run.runs_tests for run in failed) else ()
        return (*(run.name[-1].lower() for run in failed), *wrappers, *reverts.CUES)
    return _TEST_CUES if note.is_on_test else ()


def _is_settled(note: Note, passed: Note, runs: list[Invocation]) -> bool:
    if note.kind != "fail" or _is_cured_by_a_variable(note, passed):
        return False
    failed = at_fault(note.command, note.place, note.output)
    return any(run.settles(one, note.output) for one in failed for run in runs)


def _is_cured_by_a_variable(failure: Note, passed: Note) -> bool:
    """`DB_URL=x pytest` after `KeyError: 'DB_URL'` says nothing for the edits between them."""
    names = (word.partition("=")[0] for word in passed.command.split() if "=" in word)
    # Where the output spells out an assignment it is a hint, as for `RUST_BACKTRACE=1`.
    before = f"{failure.command}\n{failure.output}"
    return any(
        "_" in name and name.isupper() and name in failure.output and f"{name}=" not in before
        for name in names
    )


def _is_run_by(test: Note, runs: list[Invocation]) -> bool:
    return any(
        not run.targets or any(t in test.place or test.place in t for t in run.targets)
        for run in runs
        if any(cue in " ".join(run.name) for cue in _TEST_CUES) and run.name[0] != "ruff"
    )
