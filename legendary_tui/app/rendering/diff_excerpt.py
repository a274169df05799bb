"""Chooses the lines of a long diff that matter most to a memory, to fit a given height."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, takewhile, zip_longest

from rapidfuzz import fuzz

from legendary_engine.model.memory import Change
from legendary_tui.app.rendering.code_diff import WHOLE, CodeDiff

_REACH = 12
"""How many rows away a changed line still counts as near."""
_CONTEXT_WEIGHT = 3
"""An unchanged line counts as this much further away than a changed one."""
_LEAST_LIKENESS = 60
_MAX_KEY_ROWS = 60


def key_rows(diff: CodeDiff, change: Change) -> list[int]:
    """Lists the rows to read first, in that order: the changes that bear on it, then its focus."""
    focus = diff.find(change.focus_before, change.focus_after)
    causes = diff.find(change.cause_before, change.cause_after)
    changed = [*_telling_first(diff, causes), *_telling_first(diff, focus)]
    changed = changed[:_MAX_KEY_ROWS] or _nearest_change(diff, focus)
    paired = [row for at in changed for row in (at, *_other_side(diff, at))]
    intact = [at for at in (*causes, *focus) if diff.rows[at].sign == " "]
    intact.sort(key=lambda at: abs(at - changed[0]) if changed else at)
    ordered = [*dict.fromkeys(paired)]
    return [*dict.fromkeys([*ordered[:3], *intact[:1], *ordered, *intact])][:_MAX_KEY_ROWS]


def excerpt(diff: CodeDiff, keys: Sequence[Sequence[int]], width: int, height: int) -> CodeDiff:
    """Keeps the key rows of each memory in turn, and then their neighbours, while they fit."""
    first = _in_turn(keys)
    first = first or [at for at, row in enumerate(diff.rows) if row.sign != " "][:1] or [0]
    chosen: set[int] = set()
    for at in dict.fromkeys([*first, *_neighbours(diff, first)]):
        if chosen and diff.only({*chosen, at}).height(WHOLE, width, height) > height:
            break
        chosen.add(at)
    # A gap of one row takes as much room as the row.
    return diff.only(chosen | {at + 1 for at in chosen if at + 2 in chosen})


def _in_turn(lists: Sequence[Sequence[int]]) -> list[int]:
    return [at for at in chain.from_iterable(zip_longest(*lists)) if at is not None]


def _telling_first(diff: CodeDiff, rows: list[int]) -> list[int]:
    """Keeps the changed rows, added and removed in turn. One that was only rewrapped comes late."""
    ordered = sorted(rows, key=lambda at: not diff.rows[at].has_changed_words)
    return _in_turn([[at for at in ordered if diff.rows[at].sign == sign] for sign in "+-"])


def _nearest_change(diff: CodeDiff, focus: list[int]) -> list[int]:
    changed = [at for at, row in enumerate(diff.rows) if row.sign != " "] if focus else []
    return sorted(changed, key=lambda at: abs(at - focus[0]))[:1]


def _neighbours(diff: CodeDiff, keys: list[int]) -> list[int]:
    distances: dict[int, int] = {}
    for key in keys:
        for step in (-1, 1):
            distance, at = 0, key + step
            while 0 <= at < len(diff.rows):
                distance += _cost(diff, at, step)
                if distance > _REACH:
                    break
                distances[at] = min(distance, distances.get(at, distance))
                at += step
    return sorted(distances, key=distances.__getitem__)


def _cost(diff: CodeDiff, at: int, step: int) -> int:
    """Says how much further away a row is than the one before it, going in one direction."""
    sign, passed = diff.rows[at].sign, diff.rows[at - step].sign
    if " " in (sign, passed) or sign == passed:
        return _CONTEXT_WEIGHT if sign == " " else 1
    # The last of many removed lines stands beside the first added one, and is unrelated to it.
    ahead = diff.rows[at::step][:_REACH]
    return 1 + len([*takewhile(lambda row: row.sign == sign, ahead)])


def _other_side(diff: CodeDiff, at: int) -> Iterator[int]:
    """Yields the row that a changed one most likely became, or came from."""
    rows, own = diff.rows, diff.rows[at]
    start = end = at
    while start and rows[start - 1].sign != " " and at - start < _MAX_KEY_ROWS:
        start -= 1
    while end < len(rows) and rows[end].sign != " " and end - at < _MAX_KEY_ROWS:
        end += 1
    likeness = {
        other: fuzz.ratio(own.text.plain.strip(), rows[other].text.plain.strip())
        for other in range(start, end)
        if rows[other].sign != own.sign
    }
    if likeness and likeness[best := max(likeness, key=likeness.__getitem__)] >= _LEAST_LIKENESS:
        yield best
