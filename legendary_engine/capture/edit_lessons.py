"""Works out what a fix by editing teaches: the failure, the edits that failed, and the fix."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise, starmap

from legendary_engine.base.standins import Record
from legendary_engine.base.word_sets import word_set
from legendary_engine.capture import edit_analysis
from legendary_engine.capture.actions import Action
from legendary_engine.capture.failure_identity import persists, triggers_of
from legendary_engine.capture.fix_detector import FixSequence
from legendary_engine.commands.invocations import invocations
from legendary_engine.model.drafts import DeadEnd
from legendary_engine.model.events import FileEdit

NO_EDIT = "it passed with no edit, so it may be flaky"
UNDONE = "it passed once the edits were undone"
TEST_FIRST = "a test written to fail first"
TYPO = "a typo fixed at the first try"
FIRST_TRY = "fixed at the first try"
ONE_BY_ONE = "separate faults, each fixed at the first try"
SWITCHED_OFF = "it passed once the test was switched off"
THROWAWAY = "only a throwaway script was edited"
OWN_WORK = "it mended what the same conversation had just written"
MERGE = "it was a merge conflict"
NO_TRIGGER = "no line of the output identifies the failure"

_RUNS_THAT_SHOW_EFFORT = 3
_CALLS_THAT_SHOW_EFFORT = 10
_UNPARSABLE = re.compile(r"SyntaxError|IndentationError|TabError|syntax error|[Pp]arse error")
_SLIP = re.compile(
    rf"{_UNPARSABLE.pattern}|NameError|is not defined|undefined: |[Cc]annot find (?:name|symbol"
    r"|value)|undeclared|not used|unused|[Dd]id you mean|expected ['`]?[;,)}]"
)
_LINTERS = word_set("""
    ruff flake8 pylint black isort eslint prettier biome stylelint gofmt golangci-lint rubocop lint
    clippy fmt format shellcheck
""")
_FAILED_TEST = re.compile(
    r"(?:FAILED \S+::|FAIL: |ERROR: (?=test)|● |✕ |^---- )(\S.*?)(?: - | \(|$)", re.M
)
_SKIP = re.compile(
    r"mark\.(?:skip|xfail)\b|unittest\.skip\(|@skip\b|\b(?:it|test|describe)\.(?:skip|todo)\("
    r"|\bx(?:it|test|describe)[( ]|\bt\.Skip|#\[ignore|@Disabled\b|@Ignore\b"
)
_SCRATCH = re.compile(
    r"(?:^|/)(?:[^/]*[_.-])?(?:debug|dbg|repro|reproduce|scratch|tmp|temp|probe|investigate)"
    r"\d*(?:[_.-][^/]*)?$|^(?:scratch|tmp)/"
)
_TEST_NAME = re.compile(
    r"(?:def|func|void) ([Tt]est\w+)|#\[test\]\s*fn (\w+)|\b(?:it|test)[( ]['\"`]([^'\"`\n]+)"
)


class EditLesson(Record):
    """A failure, with the edits that did not cure it and those that did."""

    failure: Action
    dead_ends: tuple[DeadEnd, ...]
    fix: tuple[FileEdit, ...]
    attempts: int
    noise: str
    """Why it is not worth a draft; empty if it is."""

    @property
    def triggers(self) -> tuple[str, ...]:
        return triggers_of(self.failure.output)

    @property
    def is_slip(self) -> bool:
        """Whether a compiler or a linter said all that there is to say."""
        return _is_slip(_Try(self.failure, self.fix))


class _Try(Record):
    failure: Action
    edits: tuple[FileEdit, ...]


def lesson_of(sequence: FixSequence, actions: Sequence[Action] = ()) -> EditLesson:
    """Work out a fix's lesson. The agent's `actions` tell what it wrote before, and its effort."""
    runs, scratch = sequence.attempts, _throwaway_scripts(sequence)
    tries = _tries(sequence, scratch)
    last = _real_edits(runs[-1].edits, runs[-1].failure)
    if not tries or scratch.issuperset(edit.path for edit in last):
        return EditLesson(runs[0].failure, (), (), len(tries), THROWAWAY if last else NO_EDIT)
    lasting = edit_analysis.lasting(edit for each in tries for edit in each.edits)
    dead_ends: list[DeadEnd] = []
    fix = [edit for edit in tries[-1].edits if edit in lasting]
    for at, (this, following) in enumerate(pairwise(tries)):
        if _is_dead_end(this, tries[at + 1 :]):
            result = triggers_of(following.failure.output) or ("it still failed",)
            dead_ends.append(DeadEnd(this.edits, result[0]))
        else:
            fix += [edit for edit in this.edits if edit in lasting]
    tried = [edit for end in dead_ends for edit in end.edits]
    fix = [edit_analysis.from_the_start(edit, tried) for edit in fix]
    fix = [edit for edit in fix if edit.old != edit.new or not edit.old]
    lesson = EditLesson(_main_failure(tries), tuple(dead_ends), tuple(fix), len(tries), "")
    began = runs[0].failure.time
    calls = sum(a.time > began and a.kind in ("look", "pass", "fail") for a in actions)
    written = {a.place for a in actions if a.time < began and a.kind.startswith("edit")}
    noise = _why_noise(lesson, tries, sequence, calls)
    is_own_work = any(edit.path in written for edit in fix) and not dead_ends
    return lesson.replace(noise=noise or (OWN_WORK if is_own_work else ""))


def _throwaway_scripts(sequence: FixSequence) -> set[str]:
    """Find the files named like scratch scripts that are new, or are the program that failed."""
    return {
        action.place
        for attempt in sequence.attempts
        for action in attempt.edits
        if _SCRATCH.search(action.place)
        and ((action.new and not action.old) or _is_script_of(attempt.failure, action.place))
    }


def _is_script_of(failure: Action, path: str) -> bool:
    names = [run.name[0] for run in invocations(failure.command, failure.place)]
    return path.rpartition("/")[2].lower() in names


def _tries(sequence: FixSequence, scratch: set[str]) -> list[_Try]:
    """Group edits into tries. A rerun, a print or mending the last one's syntax is no new try."""
    tries: list[_Try] = []
    written: dict[str, str] = {}
    for attempt in sequence.attempts:
        actions = [
            _against_last_writing(n, written) for n in attempt.edits if n.place not in scratch
        ]
        edits, failure = _real_edits(actions, attempt.failure), attempt.failure
        if tries and _is(_UNPARSABLE, failure) and not _is(_UNPARSABLE, tries[-1].failure):
            tries[-1] = tries[-1].replace(edits=tries[-1].edits + edits)
        elif edits:
            tries.append(_Try(failure, edits))
    return tries


def _against_last_writing(action: Action, written: dict[str, str]) -> Action:
    """Treat a file that is written whole for the second time as an edit to its first text."""
    last = written.pop(action.place, "")
    if action.old or not action.new:
        return action
    written[action.place] = action.new
    return action.replace(old=last)


def _real_edits(actions: Sequence[Action], failure: Action) -> tuple[FileEdit, ...]:
    edits = (FileEdit(action.place, action.old, action.new) for action in actions)
    return tuple(edit for edit in edits if not edit_analysis.is_aside(edit, failure.output))


def _is_dead_end(this: _Try, later: list[_Try]) -> bool:
    """Whether a try was useless. One that only uncovered the next failure is part of the fix."""
    return persists(this.failure.output, later[0].failure.output) or any(
        edit_analysis.rewrites(edit, earlier)
        for each in later
        for edit in each.edits
        for earlier in this.edits
    )


def _main_failure(tries: list[_Try]) -> Action:
    """Pick the failure that lasted longest; of equals, the first that was more than a slip."""
    failures = [each.failure for each in tries]
    known = [action for action in failures if triggers_of(action.output)] or failures

    def weight(action: Action) -> tuple[int, bool]:
        lines = [triggers_of(other.output)[:1] for other in failures]
        return lines.count(triggers_of(action.output)[:1]), not _is(_SLIP, action)

    return max(known, key=weight)


def _why_noise(lesson: EditLesson, tries: list[_Try], sequence: FixSequence, calls: int) -> str:
    if not lesson.fix:
        return UNDONE
    if not lesson.triggers:
        return NO_TRIGGER
    if "CONFLICT (" in lesson.failure.output:
        return MERGE
    if _switches_the_test_off(tries[-1]):
        return SWITCHED_OFF
    if any(_is_new_test_failing(test, lesson.failure) for test in sequence.new_tests):
        return TEST_FIRST
    if len(tries) == 1:
        if edit_analysis.is_respelling(lesson.fix):
            return TYPO
        took_effort = _took_debugging(sequence) or calls >= _CALLS_THAT_SHOW_EFFORT
        return "" if took_effort and not _is_slip(tries[0]) else FIRST_TRY
    outputs = (one.failure.output for one in tries)
    if all(map(_is_slip, tries)) and not any(starmap(persists, pairwise(outputs))):
        return ONE_BY_ONE
    if lesson.dead_ends:
        return ""
    # Each edit cured its failure. That is still one job, unless different tests failed.
    deep = [set(_FAILED_TEST.findall(one.failure.output)) for one in tries if not _is_slip(one)]
    is_one_job = any(one == other or not (one and other) for one, other in pairwise(deep))
    return "" if is_one_job else ONE_BY_ONE


def _switches_the_test_off(last: _Try) -> bool:
    """Whether the try marks the failing test as skipped, or deletes it with no replacement."""
    old = "\n".join(edit.old for edit in last.edits)
    new = "\n".join(edit.new for edit in last.edits)
    before, after = _test_names(old), _test_names(new)
    is_deleted = after < before and any(name in last.failure.output for name in before - after)
    return is_deleted or len(_SKIP.findall(new)) > len(_SKIP.findall(old))


def _took_debugging(sequence: FixSequence) -> bool:
    """Whether the cause took debugging output or many runs to find."""
    runs = [each for each in sequence.attempts if not _is(_UNPARSABLE, each.failure)]
    return len(runs) >= _RUNS_THAT_SHOW_EFFORT or any(each.edits for each in runs[:-1])


def _is_new_test_failing(test: Action, failure: Action) -> bool:
    """Whether the failure is that of a test that had just been written."""
    names = _test_names(test.new) - _test_names(test.old)
    if any(name in failure.output for name in names):
        return True
    is_named = test.place.rpartition("/")[2] in f"{failure.command}\n{failure.output}"
    # A new test that cannot be collected or compiled fails without its name; an old one has one.
    is_another = names and _FAILED_TEST.search(failure.output)
    return is_named and not is_another


def _test_names(code: str) -> set[str]:
    return {"".join(groups) for groups in _TEST_NAME.findall(code)}


def _is_slip(one: _Try) -> bool:
    runs = invocations(one.failure.command, one.failure.place)
    is_lint = any(not _LINTERS.isdisjoint([*run.name, *run.targets[:2]]) for run in runs)
    return is_lint or _is(_SLIP, one.failure) or edit_analysis.is_respelling(one.edits)


def _is(kind: re.Pattern[str], failure: Action) -> bool:
    return any(map(kind.search, triggers_of(failure.output)))
