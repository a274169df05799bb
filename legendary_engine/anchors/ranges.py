"""Fingerprints of line ranges, and finding a range again after lines have shifted.

A range is a run of its file's tokens. Its hints are the length of that run, a sketch of its lines
for finding it once it has changed, and, if the file holds the same run twice, what precedes it.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from itertools import accumulate
from zlib import crc32

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.dialects import DEDENT, INDENT
from legendary_engine.anchors.text import TEXT_RULE, trimmed
from legendary_engine.anchors.tokens import NOWHERE
from legendary_engine.model import Lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from legendary_engine.anchors.dialects import Token

MAX_BYTES_SEARCHED = 50_000_000
_SKETCHED_LINES = 6
_MARK_LENGTH = 4


class Runs:
    """A file's tokens in one string, cut into pieces wherever a line breaks between two tokens."""

    def __init__(self, tokens: Iterable[tuple[str, int, int]], rule: str = "") -> None:
        """Each token comes with its first and last line."""
        self._rule = rule
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._firsts: list[int] = []
        self._lasts: list[int] = []
        self._depths: list[int] = []
        encoded, offset, depth = [], 0, 0
        for text, first, last in tokens:
            encoded.append(fingerprints.encode(text))
            end = offset + len(encoded[-1])
            if first == NOWHERE:
                depth += (text == INDENT) - (text == DEDENT)
            elif self._lasts and first <= self._lasts[-1]:
                self._ends[-1], self._lasts[-1] = end, max(last, self._lasts[-1])
            else:
                self._starts.append(offset)
                self._ends.append(end)
                self._firsts.append(first)
                self._lasts.append(last)
                self._depths.append(depth)
            offset = end
        self._bytes = b"".join(encoded)
        self._piece_ending_at = {end: piece for piece, end in enumerate(self._ends)}

    @classmethod
    def of_code(cls, tokens: list[Token], source: bytes) -> Runs:
        ends = list(accumulate(len(line) + 1 for line in source.split(b"\n")))
        return cls(
            (text, NOWHERE, NOWHERE)
            if start == NOWHERE
            else (text, bisect_right(ends, start) + 1, bisect_left(ends, end) + 1)
            for text, start, end in tokens
        )

    @classmethod
    def of_text(cls, lines: list[str]) -> Runs:
        numbered = enumerate(map(trimmed, lines), 1)
        return cls(((line, number, number) for number, line in numbered if line), TEXT_RULE)

    def fingerprint(self, lines: Lines, sketch: str) -> str | None:
        """None if those lines hold no token."""
        first = bisect_left(self._lasts, lines[0])
        last = bisect_right(self._firsts, lines[1]) - 1
        if first > last:
            return None
        start = self._starts[first]
        run = self._bytes[start : self._ends[last]]
        hints = [str(len(run)), sketch]
        twins = [
            other
            for piece, other in enumerate(self._starts)
            if piece != first
            and other + len(run) in self._piece_ending_at
            and self._depths[piece] == self._depths[first]
            and self._bytes.startswith(run, other)
        ]
        reach = 0
        while twins:
            reach = reach * 2 or 16
            lead = self._lead(start, reach)
            twins = [other for other in twins if self._lead(other, reach) == lead]
        if reach:
            hints += [str(reach), fingerprints.short_hash(self._lead(start, reach))]
        return fingerprints.with_hints(self._hash(first, len(run)), hints)

    def find(self, fingerprint: str, near: int) -> Lines | None:
        """The lines of the nearest run that has this fingerprint."""
        hints = fingerprints.hints_of(fingerprint)
        try:
            length, reach = int(hints[0]), int(hints[2]) if len(hints) > 3 else 0
        except (IndexError, ValueError):
            return None
        wanted = fingerprints.without_hints(fingerprint)
        fitting = [
            piece
            for piece, start in enumerate(self._starts)
            if start + length in self._piece_ending_at
        ]
        fitting.sort(key=lambda piece: abs(self._firsts[piece] - near))
        for piece in fitting[: MAX_BYTES_SEARCHED // max(length + reach, 1) + 1]:
            start = self._starts[piece]
            if self._hash(piece, length) == wanted and (
                not reach or fingerprints.short_hash(self._lead(start, reach)) == hints[3]
            ):
                return self._firsts[piece], self._lasts[self._piece_ending_at[start + length]]
        return None

    def _hash(self, piece: int, length: int) -> str:
        start = self._starts[piece]
        heading = fingerprints.encode(f"{self._rule}\0depth {self._depths[piece]}")
        return fingerprints.of_bytes(heading + self._bytes[start : start + length])

    def _lead(self, start: int, reach: int) -> bytes:
        return self._bytes[max(start - reach, 0) : start]


def sketch(lines: list[str], place: Lines) -> str:
    """Short hashes of some lines of a range, and of its two neighbours."""
    return "".join(_mark(lines, place[0] + offset) for offset in _sketched(place))


def estimate(lines: list[str], place: Lines, fingerprint: str | None) -> Lines | None:
    """Where a range that has changed seems to stand now, or None if nothing is left of it."""
    first, last = place
    drawn = "".join(fingerprints.hints_of(fingerprint)[1:2])
    offsets = _sketched(place)
    if len(drawn) == _MARK_LENGTH * len(offsets):
        numbers: dict[str, list[int]] = {}
        for number, line in enumerate(lines, 1):
            if line.strip():
                numbers.setdefault(_mark(lines, number), []).append(number)
        # Each sketched line votes for the shifts that would explain it; a common line says little.
        ballots = [
            (offset, [number - first - offset for number in found])
            for n, offset in enumerate(offsets)
            if (found := numbers.get(drawn[n * _MARK_LENGTH : (n + 1) * _MARK_LENGTH]))
        ]
        votes: dict[int, float] = {}
        for _, shifts in ballots:
            for shift in shifts:
                votes[shift] = votes.get(shift, 0) + 1 / len(shifts)
        best = max(votes, key=lambda shift: (votes[shift], -abs(shift)), default=0)
        nearest = [min(shifts, key=lambda shift: abs(shift - best)) for _, shifts in ballots]
        agreed = [shift for shift in nearest if abs(shift - best) <= last - first + 10]
        if agreed:
            first, last = max(first + agreed[0], 1), last + agreed[-1]
    last = min(last, len(lines))
    return (first, last) if 1 <= first <= last else None


def _sketched(place: Lines) -> list[int]:
    span = place[1] - place[0]
    inner = {span * step // (_SKETCHED_LINES - 1) for step in range(_SKETCHED_LINES)}
    return [-1, *sorted(inner), span + 1]


def _mark(lines: list[str], number: int) -> str:
    line = lines[number - 1].strip() if 1 <= number <= len(lines) else ""
    return f"{crc32(line.encode()) & 0xFFFF:04x}"
