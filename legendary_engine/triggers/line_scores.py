"""Scores each line of a failing output by how likely it is to state the cause."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, takewhile

from legendary_engine.commands import status_lines
from legendary_engine.triggers import line_patterns as patterns
from legendary_engine.triggers.boilerplate import LOCATION, NOISE, SCRIPT_FAILED, SUMMARY
from legendary_engine.triggers.failed_tests import DURATION, TestReports
from legendary_engine.triggers.log_lines import LogLine
from legendary_engine.triggers.trigger_text import message_of, names_something, shortened

_DETAIL_REACH = 12
_IN_REPORT = 30
_IN_FIRST_REPORT = 40
_IN_PASSING_TEST = -45
_FAR_FROM_THE_END = -25
_TEST_NAME = 66
"""A failing test's name is a better trigger than a stray complaint, and worse than its report."""
_REACH_OF_A_COMPLAINT, _REACH_OF_AN_ERROR = 12, 150
"""How many lines of further work may follow a cause, unless the run says that it failed."""
_CLEAR = patterns.COMPLAINT - 5
_FEW_LINES = _MOST_NAMES = 3
_ENDING = re.compile(r"(?i:fail|error|exit|abort)|\*\*\*|^npm ERR")
_EXPLAINED = re.compile(r"((?:FAILED|ERROR) \S+::.*?) - ")
_AROUND_A_NAME = re.compile(r"^\d+\) | +Time elapsed: .*| \[\S+:\d+\]:$")
_TYPED = re.compile(rf"{patterns.TYPE}: (?!Tests|Command)")
_LOCATED = re.compile(LOCATION)
_LABELLED = re.compile(r"(?:\[ERROR\] +)?(([^\s:：]+) ?[:：] *\S.*)")


@dataclass(frozen=True)
class ScoredLine:
    text: str
    score: int
    at: int
    is_exception: bool = False


def scored_lines(lines: list[LogLine], tests: TestReports) -> list[ScoredLine]:
    """The lines that may state a cause, best first, judged by their words and their place."""
    texts = [line.message for line in lines]
    noise = {at for at, text in enumerate(texts) if not text or NOISE.search(text)}
    noise.update(_usage_text(lines))
    endings = {at for at, text in enumerate(texts) if _is_ending(text)}
    work = [at for at in range(len(lines)) if at not in noise and at not in endings]
    work_below = {at: len(work) - index for index, at in enumerate(work, 1)}
    first_report = min(tests.failing.values(), default=-1)
    named = {at for at in tests.name_lines if not _EXPLAINED.match(texts[at])}
    found = [*_test_names(texts, tests), *_last_words(texts, work, endings)]
    for line in chain(_by_words(lines, texts, noise | named, tests), _root_causes(lines)):
        at, score = line.at, line.score
        is_weak = score < patterns.DIAGNOSTIC
        reach = _REACH_OF_A_COMPLAINT if is_weak else _REACH_OF_AN_ERROR
        report = tests.failing.get(at)
        if report is not None and score > patterns.WARNING and at - report < 2 * reach:
            score += _IN_REPORT + _IN_FIRST_REPORT * (report == first_report and score >= _CLEAR)
        elif at in tests.passing:
            score += _IN_PASSING_TEST
        elif at and work_below.get(at, 0) > reach and endings.isdisjoint(range(at, at + reach)):
            score += _FAR_FROM_THE_END
        found.append(replace(line, score=score))
    kept = (line for line in found if line.at not in tests.excused)
    return sorted(kept, key=lambda line: (-line.score, line.at))


def _usage_text(lines: list[LogLine]) -> Iterator[int]:
    """The help that a misused program prints: what is indented under `Usage:` and its like."""
    in_usage = False
    for at, line in enumerate(lines):
        is_part = not line.text or line.raw[0].isspace() or line.text.endswith(":")
        in_usage = line.raw.lower().startswith("usage:") or (in_usage and is_part)
        if in_usage:
            yield at


def _test_names(texts: list[str], tests: TestReports) -> Iterator[ScoredLine]:
    for at in tests.name_lines[:_MOST_NAMES]:
        name = _AROUND_A_NAME.sub("", DURATION.sub("", texts[at]))
        if explained := _EXPLAINED.match(name):  # its message has a score of its own
            yield ScoredLine(explained[1], patterns.WARNING, at)
        else:
            yield ScoredLine(shortened(name), _TEST_NAME, at)


def _last_words(texts: list[str], work: list[int], endings: set[int]) -> Iterator[ScoredLine]:
    """If a run printed hardly anything before it failed, that says why, whatever its words."""
    if 0 < len(work) <= _FEW_LINES and not status_lines.reports_pass(line := texts[work[0]]):
        is_followed = not endings.isdisjoint(range(work[-1], work[-1] + _FEW_LINES))
        score = _capped(patterns.WARNING if is_followed else patterns.GUESS, line)
        yield ScoredLine(message_of(line), score, work[0])


def _is_ending(text: str) -> bool:
    """Whether a line sums up a failure."""
    return bool(
        _ENDING.search(text) and (text.startswith(("npm ", "FAIL")) or SUMMARY.search(text))
    )


def _root_causes(lines: list[LogLine]) -> Iterator[ScoredLine]:
    """The last of each list of causes. Of several lists, the last is the deepest."""
    starts = [at for at, line in enumerate(lines) if patterns.CAUSES.match(line.raw)]
    for depth, at in enumerate(starts[-3:]):
        rows = (line.raw for line in lines[at + 1 : at + 1 + _DETAIL_REACH])
        below = list(takewhile(str.strip, rows))
        causes = [row[mark.end() :] for row in below if (mark := patterns.CAUSE.match(row))]
        for cause in causes[-1:] or below[:1]:
            if not SUMMARY.search(cause.strip()):
                yield ScoredLine(message_of(cause.strip()), patterns.EXCEPTION + 4 + depth, at)


def _by_words(
    lines: list[LogLine], texts: list[str], skipped: set[int], tests: TestReports
) -> Iterator[ScoredLine]:
    announced = in_traceback = False
    previous = ""
    script_failed = any(map(SCRIPT_FAILED.match, texts))
    for at, (row, line) in enumerate(zip(lines, texts, strict=True)):
        if not line or (script_failed and line.startswith(("npm ", "pnpm ", "yarn "))):
            continue
        for score, pattern in patterns.FALLBACKS:
            if found := pattern.match(line):
                yield ScoredLine(shortened(found[1]), score, at)
        is_quoted_code = patterns.PYTHON_FRAME.match(previous) and row.raw.startswith("    ")
        previous = line
        in_traceback |= patterns.PYTHON_FRAME.match(line) is not None
        if is_quoted_code or at in skipped or status_lines.reports_pass(line):
            continue
        score = _score(
            line, row, below_test=at - tests.failing[at] if at in tests.failing else None
        )
        if (in_traceback or row.raw.startswith("E  ")) and patterns.RAISED.match(line):
            score, in_traceback = patterns.EXCEPTION, False
        is_exception = score == patterns.EXCEPTION
        if announced:
            score = max(score + 5, patterns.ANNOUNCED)
        announced = patterns.HEADING.search(line) is not None
        below = texts[at + 1 : at + 1 + _DETAIL_REACH]
        if assertion := patterns.ASSERTION.search(line):
            compared = islice(filter(patterns.COMPARED.search, below), 2)
            text = "\n".join([message_of(line[assertion.start() :]), *map(shortened, compared)])
            yield ScoredLine(text, patterns.ERROR, at)
        elif score and (score := _capped(score, line)):
            text = _detail(line, below) or message_of(line)
            score += 4 * line.startswith(("Caused by", "[cause]"))
            score += 3 * (score == patterns.ERROR and bool(_LOCATED.match(line)))
            score -= 25 * (not names_something(text) and score > patterns.COMPLAINT)
            yield ScoredLine(text, score, at, is_exception)


def _score(line: str, row: LogLine, *, below_test: int | None) -> int:
    """What a line's words are worth. `below_test` is its place in a failing test's report."""
    prose = patterns.NAMES.sub("x", line)
    if patterns.TEST_LOG.match(line) and row.raw[:1].isspace():
        prose = re.sub(r"\(.*?\)", "", prose)
        is_check = patterns.ASSERTING.search(prose) is not None
        return is_check * (patterns.ERROR + 2 * bool(patterns.COMPARING.search(prose)))
    least = patterns.DIAGNOSTIC * row.text.startswith(("E  ", "× ", "✘ ", "❌ "))
    if below_test is not None and patterns.ASSERTING.search(prose):
        least = max(least, patterns.COMPLAINT + 10)
    elif below_test == 0 and (len(prose.split()) > 2 or ": " in prose):
        least = max(least, patterns.WARNING + 2)
    for score, pattern in patterns.SCORES:
        if score > least and pattern.search(prose if score == patterns.COMPLAINT else line):
            return score
    return least


def _capped(score: int, line: str) -> int:
    if SUMMARY.search(line):  # an exception's type may still tell it from other failures
        return min(score, patterns.LAST_RESORT) if _TYPED.search(line) else 0
    return next((min(score, most) for most, kind in patterns.CAPS if kind.search(line)), score)


def _detail(headline: str, below: list[str]) -> str:
    """The text under a stock headline that says which failure this is, if there is any."""
    for pattern, detail in patterns.DETAILS:
        if pattern.search(headline) and (found := detail.search("\n".join(below))):
            return shortened(found[0].strip())
    # In any language, `cannot find symbol` is followed by `symbol: ...` under the quoted code.
    message = re.split(r"[:\]] ", headline)[-1].casefold()
    if not re.search(r"['\"`‘_.]\w|error|fatal", message):
        for labelled in filter(None, map(_LABELLED.match, below[:3])):
            if len(labelled[2]) > 1 and labelled[2].casefold() in message:
                return shortened(labelled[1])
    return ""
