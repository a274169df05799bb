"""Fingerprints a run of a file's tokens, and finds it again.

The hints of such a fingerprint are the length of the run, a sketch of its lines, a hash of what
touches it at either end and, if the file holds the same run twice, a hash of what precedes it.
`range_finder` adds one more.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import accumulate
from zlib import crc32

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.syntax.dialect import DEDENT, INDENT, UNREADABLE, Token
from legendary_engine.anchors.syntax.plain_text import TEXT_RULE, trimmed
from legendary_engine.anchors.syntax.tokens import NOWHERE
from legendary_engine.model.memory import Lines

MAX_BYTES_SEARCHED = 50_000_000
_EDGE_BYTES = 8
_COMMENT_RULE = "\0comment"


class TokenRuns:
    """A file's tokens in one string, with the lines and the depth of each."""

    def __init__(self, tokens: Iterable[tuple[str, int, int]], rule: str = "") -> None:
        """Takes each token with its first and last line."""
        self._rule = rule
        self._starts: list[int] = []
        self._depths: list[int] = []
        self._ends: list[int] = []
        encoded, firsts, lasts, offset, depth = [], [], [], 0, 0
        for text, first, last in tokens:
            encoded.append(piece := fingerprints.encode(text))
            if first == NOWHERE:
                depth += (text == INDENT) - (text == DEDENT)
            else:
                self._starts.append(offset)
                self._ends.append(offset + len(piece))
                self._depths.append(depth)
                firsts.append(first)
                lasts.append(last)
            offset += len(piece)
        self._bytes = b"".join(encoded)
        # Sorted imports are out of order; this makes a run over any of them take in all.
        self._firsts = list(accumulate(reversed(firsts), min))[::-1]
        self._lasts = list(accumulate(lasts, max))

    @classmethod
    def of_code(cls, tokens: list[Token], source: bytes) -> TokenRuns:
        ends = list(accumulate(len(line) + 1 for line in source.split(b"\n")))
        return cls(
            (text, NOWHERE, NOWHERE)
            if start == NOWHERE
            else (text, bisect_right(ends, start) + 1, bisect_left(ends, end) + 1)
            for text, start, end in tokens
        )

    @classmethod
    def of_text(cls, lines: list[str]) -> TokenRuns:
        numbered = enumerate(map(trimmed, lines), 1)
        return cls(((line, number, number) for number, line in numbered if line), TEXT_RULE)

    @classmethod
    def of_comments(cls, lines: list[str]) -> TokenRuns:
        """Makes a token of each line's words, for a range that holds only comments."""
        numbered = enumerate((" ".join(line.split()) for line in lines), 1)
        return cls(((line, number, number) for number, line in numbered if line), _COMMENT_RULE)

    def has_tokens(self, lines: Lines) -> bool:
        return bisect_left(self._lasts, lines[0]) < bisect_right(self._firsts, lines[1])

    def fingerprint(self, lines: Lines, sketch: str) -> str | None:
        """Fingerprints those lines. Returns None if they hold no token, or a syntax error."""
        first = bisect_left(self._lasts, lines[0])
        last = bisect_right(self._firsts, lines[1]) - 1
        if first > last:
            return None
        while not self._begins_line(first):
            first -= 1
        while not self._begins_line(last + 1):
            last += 1
        start = self._starts[first]
        length = self._ends[last] - start
        if self._bytes.find(fingerprints.encode(UNREADABLE), start, start + length) >= 0:
            return None
        edges = self._edges(start, length)
        hints = [str(length), sketch, edges]
        if reach := self._reach_to_tell_apart(first, length, edges):
            hints += [str(reach), fingerprints.short_hash(self._lead(start, reach))]
        return fingerprints.with_hints(self._hash(first, length), hints)

    def find(self, fingerprint: str, near: int) -> Iterator[Lines]:
        """Yields the lines of each run that has this fingerprint, nearest first."""
        hints = fingerprints.hints_of(fingerprint)
        try:
            length, edges = int(hints[0]), hints[2]
            reach = int(hints[3]) if len(hints) > 4 else 0
        except (IndexError, ValueError):
            return
        if length < 1 or reach < 0:
            return
        allowance = MAX_BYTES_SEARCHED
        middle = bisect_left(self._firsts, near)
        after, before = range(middle, len(self._starts)), reversed(range(middle))
        for first in merge(after, before, key=lambda token: abs(token - middle)):
            last = self._end_of_run(first, length, edges)
            if last is None:
                continue
            if fingerprints.same_code(self._hash(first, length), fingerprint) and (
                not reach
                or fingerprints.short_hash(self._lead(self._starts[first], reach)) == hints[4]
            ):
                yield self._firsts[first], self._lasts[last]
            if (allowance := allowance - length - reach) < 0:
                return

    def _begins_line(self, token: int) -> bool:
        return token in (0, len(self._starts)) or self._firsts[token] > self._lasts[token - 1]

    def _end_of_run(self, first: int, length: int, edges: str) -> int | None:
        """Returns the last token of a run that could be the range, or None.

        It must fill its lines, or `x = a` would be found in `x = a + 1`. If a formatter has joined
        it to its neighbours, those must be the neighbours that it had before.
        """
        start = self._starts[first]
        last = bisect_left(self._ends, start + length, first)
        if last == len(self._ends) or self._ends[last] != start + length:
            return None
        fills_lines = self._begins_line(first) and self._begins_line(last + 1)
        return last if fills_lines or self._edges(start, length) == edges else None

    def _reach_to_tell_apart(self, first: int, length: int, edges: str) -> int:
        """Counts the bytes before a run that tell it from all its copies; 0 if it has none."""
        start = self._starts[first]
        run = self._bytes[start : start + length]
        twins: list[int] = []
        other = -1
        while (other := self._bytes.find(run, other + 1)) >= 0:
            if len(twins) * length > MAX_BYTES_SEARCHED:
                return start + 1
            token = bisect_left(self._starts, other)
            if (
                other != start
                and self._starts[token : token + 1] == [other]
                and self._depths[token] == self._depths[first]
                and self._end_of_run(token, length, edges) is not None
            ):
                twins.append(other)
        reach = 0
        while twins:
            reach = reach * 2 or 16
            if len(twins) * reach > MAX_BYTES_SEARCHED:
                return start + 1
            lead = self._lead(start, reach)
            twins = [other for other in twins if self._lead(other, reach) == lead]
        return reach

    def _hash(self, first: int, length: int) -> str:
        start = self._starts[first]
        heading = fingerprints.encode(f"{self._rule}\0depth {self._depths[first]}")
        return fingerprints.of_bytes(heading + self._bytes[start : start + length])

    def _lead(self, start: int, reach: int) -> bytes:
        return self._bytes[max(start - reach, 0) : start]

    def _edges(self, start: int, length: int) -> str:
        after = self._bytes[start + length : start + length + _EDGE_BYTES]
        return f"{crc32(self._lead(start, _EDGE_BYTES) + after):08x}"
