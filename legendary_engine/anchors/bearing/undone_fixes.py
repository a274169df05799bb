"""Tells whether a change takes back the fix that a memory records."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import product

from legendary_engine.anchors.bearing.note import Fix, Note, squeezed
from legendary_engine.model.memory import Memory


def fix_between(before: Iterable[str], after: Iterable[str]) -> Fix:
    """Takes the difference between two versions of some code as a fix."""
    old, new = _counted(before), _counted(after)
    return Fix(tuple(old - new), tuple(new - old))


def is_undone(fix: Fix, confirmed: Iterable[str], today: Iterable[str]) -> bool:
    """Whether lines of the fix have gone, and those that it replaced are back."""
    lost, gained = fix_between(confirmed, today)
    removed, added = ([squeezed(line) for line in side] for side in fix)
    if not added:
        return bool(removed) and all(line in gained for line in removed)
    # An edit, and so a recorded line, may be only a part of a line.
    taken_out = [(line, part) for line in lost for part in added if part in line]
    if removed:
        return any(
            old in gained or line.replace(part, old) in gained
            for line, part in taken_out
            for old in removed
        )
    is_rewritten = any(get_close_matches(line, gained, 1) for line, _ in taken_out)
    kept = _counted(today)
    is_partly_kept = any(part in kept and part not in lost for part in added)
    return bool(taken_out) and not is_rewritten and not is_partly_kept


def may_have_undone(memory: Memory, old: str, new: str) -> bool:
    """Whether replacing `old` by `new` could have done it. An edit of unknown text could."""
    fix = Note(memory).fix
    lost, gained = fix_between(old.split("\n"), new.split("\n"))
    pairs = [*product(map(squeezed, fix.added), lost), *product(map(squeezed, fix.removed), gained)]
    return not (old and any(fix)) or any(line in part or part in line for line, part in pairs)


def _counted(lines: Iterable[str]) -> Counter[str]:
    return Counter(squeezed(line) for line in lines if any(map(str.isalnum, line)))
