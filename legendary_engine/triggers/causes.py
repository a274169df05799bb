"""Lists what a failing output gives as its causes, each as a trigger with a stable key."""

from collections.abc import Container
from dataclasses import dataclass

from legendary_engine.model.events import Run
from legendary_engine.triggers import line_patterns
from legendary_engine.triggers.failed_tests import TestReports
from legendary_engine.triggers.line_scores import ScoredLine, scored_lines
from legendary_engine.triggers.lint import lint
from legendary_engine.triggers.log_lines import log_lines
from legendary_engine.triggers.matching import match
from legendary_engine.triggers.trigger_text import key_of, with_wildcards

_MOST_CAUSES = 24
_LINES_TRIED = 400


@dataclass(frozen=True)
class Cause:
    trigger: str
    """Fires on the output that it came from, and passes lint. It is not yet redacted."""
    key: str
    """Equal whenever the same failure recurs."""
    score: int
    """29 is a guess, 50 a complaint, 80 an error, and over 100 a failing test's report."""
    is_exception: bool = False


@dataclass(frozen=True)
class FailureReport:
    causes: tuple[Cause, ...]
    """Best first."""
    tests: tuple[str, ...]
    """The names of the failing tests."""
    is_chained: bool
    """Whether one exception wraps another."""


def read_failure(output: str, dull: Container[str] = ()) -> FailureReport:
    """Finds the causes in an output, except those whose keys are in `dull`.

    Pass as `dull` the keys that the repository has shown in passing runs or unrelated failures.
    """
    lines = log_lines(output)
    tests = TestReports(lines)
    best: dict[str, ScoredLine] = {}
    for line in scored_lines(lines, tests)[:_LINES_TRIED]:
        if line.score < line_patterns.GUESS or len(best) == _MOST_CAUSES:
            break
        if (key := key_of(line.text)) not in dull and not lint(line.text).refusal:
            best.setdefault(key, line)
    causes = [
        Cause(with_wildcards(line.text), key, line.score, line.is_exception)
        for key, line in best.items()
    ]
    matches = match([cause.trigger for cause in causes], Run(output, exit_code=1))
    firing = {found.trigger for found in matches if not found.held_back}
    return FailureReport(
        tuple(cause for cause in causes if cause.trigger in firing),
        tuple(tests.names),
        any(line_patterns.CHAINED.search(line.raw) for line in lines),
    )
