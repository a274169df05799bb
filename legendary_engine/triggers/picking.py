"""Picks from a failure's output the line or two by which to know it again."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, takewhile

from legendary_engine.model.events import Run
from legendary_engine.triggers import line_patterns as patterns
from legendary_engine.triggers.lint import lint
from legendary_engine.triggers.matching import match
from legendary_engine.triggers.output_views import output_views
from legendary_engine.triggers.signatures import STOCK_WORDS, WILDCARD, signature

_LONGEST_TRIGGER = 200
_LONGEST_LINE = 600
_LONG_CHAIN = 110
_CANDIDATES_CHECKED = 12
_DETAIL_REACH = 12
_LINES_AT_EACH_END = 1500


@dataclass(frozen=True)
class _Candidate:
    text: str
    score: int
    is_exception: bool = False


def pick_triggers(output: str) -> list[str]:
    """The line that best identifies a failure and, if an exception wraps another, that one too."""
    lines = _lines(output)
    candidates = dict.fromkeys(chain(_candidates(lines), _root_causes(lines)))
    ranked = sorted(candidates, key=lambda candidate: -candidate.score)
    usable = (each for each in ranked[:_CANDIDATES_CHECKED] if _works(each.text, output))
    best = next(usable, None)
    if best is None:
        return []
    if best.is_exception and any(map(patterns.CHAINED.search, lines)):
        for other in usable:
            overlaps = match([best.text], Run(other.text)) or match([other.text], Run(best.text))
            if other.is_exception and _names_something(other.text) and not overlaps:
                return [best.text, other.text]
    return [best.text]


def _lines(output: str) -> list[str]:
    """The lines without log prefixes, and with the text inside JSON logs in place of the logs."""
    plain, *others = output_views(output)
    escaped: dict[int, list[str]] = {}
    for view in others:
        if view.undone == "JSON escapes":
            for number, row in zip(view.numbers, view.rows, strict=True):
                escaped.setdefault(number, []).append(patterns.JSON_TAIL.sub("", row))
    lines: list[str] = []
    for number, row in zip(plain.numbers, plain.rows, strict=True):
        row = patterns.LOG_PREFIX.sub("", row[:_LONGEST_LINE].rstrip(), count=1)
        if not patterns.RECORD.search(row):
            lines.append(row)
        elif number in escaped and ("\\n" in row or not _record_message(row)):
            lines += escaped.pop(number)
        elif not patterns.QUIET_RECORD.search(row):
            lines += _record_message(row) or ([] if row.startswith("{") else [row])
    if len(lines) > 2 * _LINES_AT_EACH_END:
        del lines[_LINES_AT_EACH_END:-_LINES_AT_EACH_END]
    return [line[:_LONGEST_LINE] for line in lines]


def _record_message(row: str) -> list[str]:
    """What a structured log's record says, under a heading if it reports an error."""
    found = next(filter(None, (field.search(row) for field in patterns.FIELDS)), None)
    if found is None:
        return []
    heading = ["error:"] if patterns.SEVERE_RECORD.search(row) else []
    return [*heading, re.sub(r'\\(["\\/])', r"\1", found[1])]


def _root_causes(lines: list[str]) -> Iterator[_Candidate]:
    """The last of each list of causes, and the last list first."""
    for at in reversed(range(len(lines))):
        if not patterns.CAUSES.match(lines[at]):
            continue
        below = list(takewhile(str.strip, lines[at + 1 : at + 1 + _DETAIL_REACH]))
        causes = [row[mark.end() :] for row in below if (mark := patterns.CAUSE.match(row))]
        for cause in causes[-1:] or below[:1]:
            if not patterns.SUMMARY.search(cause.strip()):
                yield _Candidate(_message(cause.strip()), patterns.EXCEPTION + 4)


def _candidates(lines: list[str]) -> Iterator[_Candidate]:
    announced = in_traceback = False
    previous = ""
    texts = [patterns.GUTTER.sub("", raw, count=1).strip() for raw in lines]
    for at, (raw, line) in enumerate(zip(lines, texts, strict=True)):
        if not line:
            continue
        for score, pattern in patterns.FALLBACKS:
            if found := pattern.match(line):
                yield _Candidate(_shortened(found[1]), score)
        is_quoted_code = patterns.PYTHON_FRAME.match(previous) and raw.startswith("    ")
        previous = line
        if patterns.PYTHON_FRAME.match(line):
            in_traceback = True
        if is_quoted_code or patterns.NOISE.search(line):
            continue
        score = next((score for score, pattern in patterns.SCORES if pattern.search(line)), 0)
        if (in_traceback or raw.startswith("E  ")) and patterns.RAISED.match(line):
            score, in_traceback = patterns.EXCEPTION, False
        elif raw.startswith("E  "):
            score = max(score, patterns.DIAGNOSTIC)
        is_exception = score == patterns.EXCEPTION
        if announced:
            score = max(score + 5, patterns.ANNOUNCED)
        announced = patterns.HEADING.search(line) is not None
        score = next((min(score, most) for most, kind in patterns.CAPS if kind.search(line)), score)
        below = texts[at + 1 : at + 1 + _DETAIL_REACH]
        if assertion := patterns.ASSERTION.search(line):
            compared = islice(filter(patterns.COMPARED.search, below), 2)
            text = "\n".join([_message(line[assertion.start() :]), *map(_shortened, compared)])
            yield _Candidate(text, patterns.ERROR)
        elif score:
            text = _detail(line, below) or _message(line)
            score += 4 * line.startswith(("Caused by", "[cause]"))
            score -= 25 * (not _names_something(text) and score > patterns.COMPLAINT)
            yield _Candidate(text, score, is_exception)


def _detail(headline: str, below: list[str]) -> str:
    for pattern, detail in patterns.DETAILS:
        if pattern.search(headline) and (found := detail.search("\n".join(below))):
            return _shortened(found[0])
    return ""


def _message(line: str) -> str:
    """The line without what belongs to this occurrence or is advice, if enough is left."""
    for pattern in patterns.TRIMMINGS:
        shorter = pattern.sub("", line, count=1).strip()
        if shorter != line and not signature(shorter).generic:
            line = shorter
    return _shortened(_without_test_names(_innermost(line)))


def _innermost(line: str) -> str:
    """Of a long `doing this: doing that: cause`, the last clauses that can stand alone.

    Each layer that passes an error on adds what it was working on, which the next run changes.
    """
    cuts = [mark.end() for mark in patterns.CLAUSE.finditer(line)]
    if len(line) < _LONG_CHAIN or len(cuts) < 3:
        return patterns.PLAIN_CONTEXT.sub("", line)
    for cut in reversed(cuts[1:]):
        context, cause = line[:cut], _shortened(line[cut:])
        if len(cause.split()) < 4 or not _names_something(cause) or cause.startswith("{"):
            continue
        if patterns.QUOTED.search(cause) or not patterns.IDENTIFYING.search(context):
            return cause
    return line


def _without_test_names(line: str) -> str:
    general = patterns.TEST_NAME.sub(WILDCARD, line)
    return general if general != line and _names_something(general) else line


def _shortened(line: str) -> str:
    if len(line) <= _LONGEST_TRIGGER:
        return line
    return line[:_LONGEST_TRIGGER].rpartition(" ")[0] or line


def _names_something(text: str) -> bool:
    """Whether it says more than "permission denied" or "TypeError" do."""
    phrases = signature(text).phrases
    found = (word for phrase in phrases for rule in phrase.rules for word in rule.words)
    return patterns.QUOTED.search(text) is not None or not STOCK_WORDS.issuperset(found)


def _works(trigger: str, output: str) -> bool:
    if lint(trigger).refusal:
        return False
    return any(not found.held_back for found in match([trigger], Run(output, exit_code=1)))
