"""Reduces a command line to its programs and targets, so that two runs can be compared.

`uv run pytest -x tests/test_cart.py 2>&1 | tail` and `python -m pytest tests` run the same program,
and a pass of the second settles a failure of the first.
"""

from __future__ import annotations

import os

from legendary_engine.base.standins import Record, cached
from legendary_engine.base.word_sets import word_set
from legendary_engine.commands.launchers import PACKAGE_MANAGERS, launched, program_name, unwrapped
from legendary_engine.commands.program_kinds import shows_text
from legendary_engine.commands.shell_syntax import pipelines

_CHORES = word_set("""
    rm rmdir mkdir cp mv touch ln chmod source . kill pkill wait exit trap patch apply_patch
""")
_WITH_SUBCOMMANDS = word_set("""
    go cargo make gmake just task rake mvn mvnw gradle gradlew sbt dotnet swift mix deno docker git
    bazel terraform kubectl helm pip pip3 uv poetry ruff flutter dart zig rails manage.py composer
""")
_FILTERS = word_set("-k -run -t --grep --filter --tests --testNamePattern")
_EXCLUSIONS = word_set("""
    --deselect --ignore --ignore-glob --exclude --skip -skip --grep-invert --testPathIgnorePatterns
""")
_SETTINGS = word_set("""
    --tb --color --reporter --maxfail --timeout --log-level --format -W -o
    -n --numprocesses --dist --cov --cov-report --rootdir --config --junitxml
""")
_OPTIONS_WITH_VALUES = _FILTERS | _EXCLUSIONS | _SETTINGS
_SCRIPT_RUNNERS = PACKAGE_MANAGERS | word_set("make gmake just")
_ECHO_LINES = 6
_TEST_WORDS = ("test", "spec", "jest", "mocha", "tox")
_FAILED_TESTS = ("FAILED ", "FAIL: ", "FAIL ", "--- FAIL", "not ok ", "✕ ", "● ")
_ONLY_LOOKING = word_set("""
    -h --help --version --collect-only --co --dry-run --no-run --list --listTests -list
""")
_EVERYTHING = word_set(". ... all run discover")
_BLAME = ("fail", "error", "not ok", "file ", "___", "●", "✕")


class Invocation(Record):
    """One run of a program, apart from how it was launched."""

    name: tuple[str, ...]
    """The program or script, and its subcommand."""
    targets: tuple[str, ...]
    """Its arguments other than options. With none, it runs on everything."""
    folder: str
    filters: tuple[str, ...]
    """The patterns that select tests, as after `-k`."""
    excluded: tuple[str, ...]

    @property
    def runs_tests(self) -> bool:
        return any(word in " ".join(self.name).lower() for word in _TEST_WORDS)

    def settles(self, failed: Invocation, output: str) -> bool:
        """Whether a pass of this run shows that an earlier failure is gone.

        Running a part of what failed counts only if the output blames that part.
        """
        if self.name != failed.name or not _is_nested(self.folder, failed.folder):
            return False
        if (added := set(self.filters) - set(failed.filters)) and not _blames(output, added):
            return False
        if _blames(output, set(self.excluded) - set(failed.excluded)):
            return False
        covered = [self._covers(old, failed.folder) for old in failed.targets]
        if not self.targets or (covered and all(covered)):
            return True
        is_part = any(failed._covers(new, self.folder) for new in self.targets)
        return (is_part or not failed.targets) and _blames(output, set(self.targets))

    def _covers(self, target: str, folder: str) -> bool:
        located = os.path.join(folder, target)
        return any(
            _within(target, own) or _within(located, os.path.join(self.folder, own))
            for own in self.targets
        )


def echoed(line: str, output: str) -> str:
    """The command that a script runner echoed: `> jest` under `npm test`, or a make recipe."""
    runners = _SCRIPT_RUNNERS.intersection(map(program_name, line.split()))
    rows = [row for row in output.split("\n", _ECHO_LINES)[:_ECHO_LINES] if row] if runners else []
    if runners.isdisjoint(PACKAGE_MANAGERS):
        return "".join(rows[:1])
    return "".join([row[2:] for row in rows if row.startswith(("> ", "$ "))][-1:])


def at_fault(line: str, folder: str, output: str) -> list[Invocation]:
    """The command of a line that failed, and what that ran in turn.

    Of several it is the last, which the line was run for, unless tests failed on the way there.
    """
    found = invocations(line, folder)
    if not any(row.lstrip().startswith(_FAILED_TESTS) for row in output.split("\n")):
        return found[-1:]
    last = ([run for run in found if run.runs_tests] or found)[-1:]
    return [*last, *tests_behind(last, echoed(line, output))]


def tests_behind(runs: list[Invocation], echo: str) -> list[Invocation]:
    """The test runner that a script's echo names. Anything else may be one step of many."""
    inner = invocations(echo, runs[-1].folder) if runs and echo else []
    return [run for run in inner[-1:] if run.runs_tests]


@cached(500)
def invocations(line: str, folder: str) -> list[Invocation]:
    """The commands of a line that do work, in order: not reading, tidying or asking for help."""
    found = []
    for stages in pipelines(line):
        for stage in stages:
            words = unwrapped(stage)
            if words[0] in ("cd", "pushd") and len(words) > 1:
                folder = os.path.normpath(os.path.join(folder, words[-1]))
            is_idle = words[0] in _CHORES or not _ONLY_LOOKING.isdisjoint(words)
            if not is_idle and not shows_text(stage):
                found.append(_invocation(launched(stage), stage.heredoc, folder))
                break
    return [each for each in found if each.name[0] != "git"] or found


def _invocation(words: list[str], script: str, folder: str) -> Invocation:
    words = ["-k" if word == "-m" else word for word in words]  # pytest's markers filter too
    name, targets = [program_name(words[0])], _operands(words[1:])
    if words[1:2] == ["--test"]:
        name.append("test")
    if name[0] in _WITH_SUBCOMMANDS and targets and targets[0] != "all":
        name.append(targets.pop(0))
    if name[0] in ("unittest", "manage.py"):  # these name tests as modules
        targets = [target.removesuffix(".py").replace(".", "/") for target in targets]
    paths = [target.replace("::", "/").removesuffix("...").rstrip("/") for target in targets]
    paths = [path.removeprefix("./") for path in (*paths, script) if path not in _EVERYTHING]
    excluded = (part.replace("::", "/").strip("*/") for part in _values(words, _EXCLUSIONS))
    filters = _values(words, _FILTERS)
    return Invocation(tuple(name), tuple(filter(None, paths)), folder, filters, tuple(excluded))


def _values(words: list[str], options: frozenset[str]) -> tuple[str, ...]:
    parts = [part for word in words for part in (word.split("=", 1) if word[:1] == "-" else [word])]
    return tuple(part for at, part in enumerate(parts[1:]) if parts[at] in options)


def _operands(words: list[str]) -> list[str]:
    return [
        word
        for before, word in zip(["", *words], words, strict=False)
        if not (word.startswith(("-", "no:")) or word.isdigit() or before in _OPTIONS_WITH_VALUES)
        and not (word.partition("=")[0].isupper() and "=" in word)
    ]


def _blames(output: str, parts: set[str]) -> bool:
    """Whether the output names one of the parts as having failed, not merely as having run."""
    names = [part.rpartition("/")[2] for part in parts]
    return any(
        name in line and (f"{name}:" in line or any(map(line.lower().__contains__, _BLAME)))
        for line in output.split("\n")
        for name in names
    )


def _within(path: str, other: str) -> bool:
    """Whether `path` is inside `other`, allowing that they start from different folders."""
    return f"/{other}/" in f"/{path}/" or other.endswith(f"/{path}")


def _is_nested(one: str, other: str) -> bool:
    one, other = os.path.join(one, ""), os.path.join(other, "")
    return one.startswith(other) or other.startswith(one)
