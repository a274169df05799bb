"""Picks from a failure's output the line or two by which to know it again."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from legendary_engine.events import Run
from legendary_engine.triggers import line_patterns as patterns
from legendary_engine.triggers.lint import lint
from legendary_engine.triggers.matching import match
from legendary_engine.triggers.pages import pages
from legendary_engine.triggers.signatures import STOCK_WORDS, signature

_LONGEST_TRIGGER = 200
_LONGEST_LINE = 600
_CANDIDATES_CHECKED = 12
_DETAIL_REACH = 12
_LINES_AT_EACH_END = 1500


@dataclass(frozen=True)
class _Candidate:
    text: str
    score: int
    is_exception: bool


def pick_triggers(output: str) -> list[str]:
    """The line that best identifies a failure and, if an exception wraps another, that one too."""
    lines = _lines(output)
    ranked = sorted(dict.fromkeys(_candidates(lines)), key=lambda candidate: -candidate.score)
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
    plain, *others = pages(output)
    escaped: dict[int, list[str]] = {}
    for page in others:
        if page.undone == "JSON escapes":
            for number, row in zip(page.numbers, page.rows, strict=True):
                escaped.setdefault(number, []).append(patterns.JSON_TAIL.sub("", row))
    lines: list[str] = []
    for number, row in zip(plain.numbers, plain.rows, strict=True):
        row = patterns.LOG_PREFIX.sub("", row[:_LONGEST_LINE].rstrip(), count=1)
        if row.startswith('{"'):
            lines += escaped.pop(number, []) or patterns.JSON_MESSAGE.findall(row)
        else:
            lines.append(row)
    if len(lines) > 2 * _LINES_AT_EACH_END:
        del lines[_LINES_AT_EACH_END:-_LINES_AT_EACH_END]
    return [line[:_LONGEST_LINE] for line in lines]


def _candidates(lines: list[str]) -> Iterator[_Candidate]:
    announced = in_traceback = False
    previous = ""
    texts = [patterns.GUTTER.sub("", raw, count=1).strip() for raw in lines]
    for at, (raw, line) in enumerate(zip(lines, texts, strict=True)):
        if not line:
            continue
        if statement := patterns.FAILED_STATEMENT.match(line):
            yield _Candidate(statement[1], patterns.LAST_RESORT + 10, is_exception=False)
        is_quoted_code = patterns.PYTHON_FRAME.match(previous) and raw.startswith("    ")
        previous = line
        if patterns.PYTHON_FRAME.match(line):
            in_traceback = True
        if is_quoted_code or patterns.NOISE.search(line):
            continue
        score = next((score for score, pattern in patterns.SCORES if pattern.search(line)), 0)
        ends_traceback = in_traceback and patterns.RAISED.match(line) is not None
        if ends_traceback or (raw.startswith("E  ") and patterns.RAISED.match(line)):
            score, in_traceback = patterns.EXCEPTION, False
        elif raw.startswith("E  "):
            score = max(score, patterns.DIAGNOSTIC)
        is_exception = score == patterns.EXCEPTION
        if announced:
            score = max(score + 5, patterns.ANNOUNCED)
        announced = patterns.HEADING.search(line) is not None
        if announced or patterns.SUMMARY.search(line):
            score = min(score, patterns.LAST_RESORT)
        elif patterns.WARNING.search(line):
            score = min(score, patterns.LAST_RESORT + 5) if "arning" in line else 0
        if patterns.ASSERTION.search(line):
            compared = filter(patterns.COMPARED.search, texts[at + 1 : at + 1 + _DETAIL_REACH])
            text = "\n".join([_message(line), *map(_shortened, islice(compared, 2))])
            yield _Candidate(text, patterns.ERROR, is_exception=False)
        elif score:
            text = _detail(line, texts[at + 1 : at + 1 + _DETAIL_REACH]) or _message(line)
            score += 4 * line.startswith(("Caused by", "[cause]"))
            score -= 25 * (not _names_something(text) and score > patterns.COMPLAINT)
            yield _Candidate(text, score, is_exception)


def _detail(headline: str, below: list[str]) -> str:
    for pattern, detail in patterns.DETAILS:
        if pattern.search(headline) and (
            found := next(filter(None, map(detail.search, below)), None)
        ):
            return _shortened(found[0])
    return ""


def _message(line: str) -> str:
    """The line without what belongs to this occurrence or is advice, if enough is left."""
    for pattern in patterns.TRIMMINGS:
        shorter = pattern.sub("", line, count=1).strip()
        if shorter != line and not signature(shorter).generic:
            line = shorter
    return _shortened(line)


def _shortened(line: str) -> str:
    if len(line) <= _LONGEST_TRIGGER:
        return line
    return line[:_LONGEST_TRIGGER].rpartition(" ")[0] or line


def _names_something(text: str) -> bool:
    """Whether it says more than "permission denied" or "TypeError" do."""
    phrases = signature(text).phrases
    found = (word for phrase in phrases for step in phrase.steps for word in step.words)
    quotes_name = re.search(r"(?<!\w)['\"`‘]\w", text) is not None
    return quotes_name or not STOCK_WORDS.issuperset(found)


def _works(trigger: str, output: str) -> bool:
    if lint(trigger).refusal:
        return False
    return any(not found.held_back for found in match([trigger], Run(output, exit_code=1)))
