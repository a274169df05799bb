"""Fingerprints line ranges, and finds them after lines have shifted."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import filterfalse
from zlib import crc32

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.ranges.headings import Headings
from legendary_engine.anchors.ranges.token_runs import TokenRuns
from legendary_engine.anchors.syntax.parsed_file import ParsedFile
from legendary_engine.model.memory import Lines

_SKETCHED_LINES = 6
_MARK_LENGTH = 4
_LONG_FILE = 500
_MARGIN = 10
_LOST_WITH_A_MOVE = 3
_MOST_COPIES_OF_A_TRACE = 2


class RangeFinder:
    """Reads a range as code if it can, and otherwise as comments or as plain text."""

    def __init__(self, lines: list[str], syntax: ParsedFile | None) -> None:
        self._lines = lines
        self._syntax = syntax

    def fingerprint(self, place: Lines) -> str | None:
        """Fingerprints a range. Returns None if its lines are blank."""
        if self._code is None:
            rules = [self._text]
        else:
            rules = [self._code, self._text] if self._code.has_tokens(place) else [self._comments]
        for runs in rules:
            if fingerprint := runs.fingerprint(place, _sketch(self._lines, place)):
                above = self._headings.above(next(runs.find(fingerprint, place[0]), place))
                return fingerprints.with_hints(fingerprint, [above])
        return None

    def find(self, fingerprint: str, place: Lines) -> Iterator[Lines]:
        """Yields each place that holds the code of a range, nearest first."""
        above = "".join(fingerprints.hints_of(fingerprint)[-1:])
        copies = self._copies(fingerprint, place)
        return (copy for copy in copies if not self._headings.rule_out(copy, above))

    def _copies(self, fingerprint: str, place: Lines) -> Iterator[Lines]:
        # A long file need not be tokenised whole when the range has merely shifted.
        syntax = self._syntax if len(self._lines) >= _LONG_FILE else None
        if syntax and (guess := estimate(self._lines, place, fingerprint)):
            first, last = max(guess[0] - _MARGIN, 1), guess[1] + _MARGIN
            runs = TokenRuns.of_code(syntax.file_tokens((first, last)), syntax.source)
            nearby = runs.find(fingerprint, guess[0])
            yield from (found for found in nearby if first <= found[0] and found[1] <= last)
        if (code := self._code) is None:
            yield from self._text.find(fingerprint, place[0])
            return
        # The same words are not the same range once they are commented out, or in.
        yield from code.find(fingerprint, place[0])
        yield from filterfalse(code.has_tokens, self._comments.find(fingerprint, place[0]))
        yield from filter(code.has_tokens, self._text.find(fingerprint, place[0]))

    @cached_property
    def _headings(self) -> Headings:
        return Headings(self._lines, self._syntax is None or self._syntax.language.name == "toml")

    @cached_property
    def _code(self) -> TokenRuns | None:
        syntax = self._syntax
        return TokenRuns.of_code(syntax.file_tokens(), syntax.source) if syntax else None

    @cached_property
    def _comments(self) -> TokenRuns:
        return TokenRuns.of_comments(self._lines)

    @cached_property
    def _text(self) -> TokenRuns:
        return TokenRuns.of_text(self._lines)


def _sketch(lines: list[str], place: Lines) -> str:
    """Joins short hashes of some lines of a range, and of its two neighbours."""
    numbers = (place[0] + offset for offset in _sketched(place))
    return "".join(_mark(lines[n - 1] if 1 <= n <= len(lines) else "") for n in numbers)


def estimate(lines: list[str], place: Lines, fingerprint: str | None) -> Lines | None:
    """Estimates where a changed range stands now. Returns None if nothing is left of it."""
    first, last = place
    drawn = "".join(fingerprints.hints_of(fingerprint)[1:2])
    offsets = _sketched(place)
    if len(drawn) == _MARK_LENGTH * len(offsets):
        marks = [drawn[n : n + _MARK_LENGTH] for n in range(0, len(drawn), _MARK_LENGTH)]
        numbers: dict[str, list[int]] = {}
        for number, line in enumerate(lines, 1):
            if line.strip():
                numbers.setdefault(_mark(line), []).append(number)
        if _has_left(marks, numbers, lines, last - first + 1):
            return None
        # Each sketched line votes for the shifts that would explain it; a common line says little.
        ballots = [
            (offset, [number - first - offset for number in numbers[mark]])
            for offset, mark in zip(offsets, marks, strict=True)
            if mark in numbers
        ]
        votes: dict[int, float] = defaultdict(float)
        for _, shifts in ballots:
            for shift in shifts:
                votes[shift] += 1 / len(shifts)
        best = max(votes, key=lambda shift: (votes[shift], -abs(shift)), default=0)
        nearest = [min(shifts, key=lambda shift: abs(shift - best)) for _, shifts in ballots]
        agreed = [shift for shift in nearest if abs(shift - best) <= last - first + 10]
        if agreed:
            first, last = max(first + agreed[0], 1), last + agreed[-1]
    last = min(last, len(lines))
    return (first, last) if 1 <= first <= last else None


def _has_left(marks: list[str], numbers: dict[str, list[int]], lines: list[str], size: int) -> bool:
    """Whether several lines are gone without a trace, and no neighbours frame their place.

    One or two lines may well have been edited where they stand.
    """
    above, *inner, below = marks
    if len({*inner} - numbers.keys() - {_mark("")}) < _LOST_WITH_A_MOVE:
        return False
    # A bracket or a line that the file has many times may be anyone's.
    telling = {
        mark: found
        for mark in marks
        if 0 < len(found := numbers.get(mark, [])) <= _MOST_COPIES_OF_A_TRACE
        and any(map(str.isalnum, lines[found[0] - 1]))
    }
    if any(mark in telling for mark in inner):
        return False
    gaps = [
        *(n - top for top in telling.get(above, []) for n in numbers.get(below, [])),
        *(bottom - n for bottom in telling.get(below, []) for n in numbers.get(above, [])),
    ]
    return not any(1 < gap <= 2 * size for gap in gaps)


def _sketched(place: Lines) -> list[int]:
    span = place[1] - place[0]
    inner = {span * step // (_SKETCHED_LINES - 1) for step in range(_SKETCHED_LINES)}
    return [-1, *sorted(inner), span + 1]


def _mark(line: str) -> str:
    return f"{crc32(line.strip().encode()) & 0xFFFF:04x}"
