"""Maps a range of lines in one text to the corresponding lines of an edited version."""

from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher

from legendary_engine.model.memory import Lines

_CONTEXT = 8
_CONTEXT_WEIGHT = 0.3
_COMMON = 20
"""A line that occurs more often than this says nothing about where it is."""


def realign(old: Sequence[str], lines: Lines, new: Sequence[str]) -> Lines | None:
    """Finds `lines` of `old` in `new`. Returns None if nothing is left at their place."""
    top = max(0, lines[0] - 1 - _CONTEXT)
    wanted = [_key(line) for line in old[top : lines[1] + _CONTEXT]]
    first, last = lines[0] - 1 - top, min(lines[1], len(old)) - 1 - top
    keys = [_key(line) for line in new]
    slack = max(_CONTEXT, last - first)
    offset = _best_offset(wanted, range(first, last + 1), keys, slack, top)
    if offset is None:
        return None
    start = max(0, offset - slack)
    matcher = SequenceMatcher(None, wanted, keys[start : offset + len(wanted) + slack])
    pairs = [
        (block.a + step, start + block.b + step)
        for block in matcher.get_matching_blocks()
        for step in range(block.size)
        if wanted[block.a + step]
    ]
    low = _edge(pairs, first, last)
    high = _edge([(-a, -b) for a, b in reversed(pairs)], -last, -first)
    if low is None or high is None:
        return None
    filled = [row for row in range(max(0, low), min(-high + 1, len(keys))) if keys[row]]
    return (filled[0] + 1, filled[-1] + 1) if filled else None


def _key(line: str) -> str:
    return "".join(line.split()).replace("'", '"')


def _best_offset(
    wanted: list[str], inside: range, keys: list[str], slack: int, expected: int
) -> int | None:
    """Estimates where the passage begins. Each line votes; long and rare ones count most."""
    rows = defaultdict(list)
    for row, key in enumerate(keys):
        rows[key].append(row)
    votes: dict[int, float] = defaultdict(float)
    for index, key in enumerate(wanted):
        if key and len(found := rows.get(key, [])) <= _COMMON:
            weight = min(len(key), 40) * (1 if index in inside else _CONTEXT_WEIGHT)
            for row in found:
                votes[row - index] += weight / len(found)
    strongest = sorted(votes, key=votes.__getitem__, reverse=True)[:100]

    def support(offset: int) -> tuple[float, int]:
        near = sum(votes[o] / (1 + abs(o - offset) / slack) ** 2 for o in strongest)
        return round(near, 6), -abs(offset - expected)

    return max(strongest, key=support, default=None)


def _edge(pairs: list[tuple[int, int]], first: int, last: int) -> int | None:
    """Estimates where line `first` went, from the nearest matched lines on either side."""
    above = next(((a, b) for a, b in reversed(pairs) if a < first), None)
    below = next(((a, b) for a, b in pairs if a >= first), None)
    if below is None or below[0] > last:  # the whole range was rewritten
        if above:
            return above[1] + 1
        return below[1] - (below[0] - first) if below else None
    lost = below[0] - first
    if above is None:
        return below[1] - lost
    # What replaced the lost lines is taken in, but not a long insertion that merely precedes them.
    if below[1] - above[1] <= 3 * (below[0] - above[0]) and lost:
        return min(below[1], above[1] + first - above[0])
    return max(above[1] + 1, below[1] - lost)
