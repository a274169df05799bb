"""Gathers for a reviewer what a branch did to memories, and the lines that it should not add."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

from legendary_engine.anchors.history.redaction import redacted_change
from legendary_engine.anchors.sources import read_source
from legendary_engine.anchors.syntax.plain_text import decode
from legendary_engine.anchors.verdicts import judging
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.base.layout import Layout
from legendary_engine.model.memory import Anchor, AnchorCheck, Change, Memory
from legendary_engine.model.results import AvoidedLine, MemoryChange, described
from legendary_engine.rules.avoided_text import applies_to, occurrences
from legendary_engine.secrets import redact
from legendary_engine.service.checkout import Checkout

ReadAtFork = Callable[[str], bytes | None]


def memory_change(
    checkout: Checkout, old: Memory, new: Memory | None, at_fork: ReadAtFork
) -> MemoryChange:
    code = partial(_code_changes, checkout, old, new, at_fork)
    if new is None:
        return MemoryChange(("deleted",), old, None, code)
    successors = _successors(old, new)
    is_confirmed = any(_vouches_for_more(after, before) for before, after in successors.items())
    # Moving an anchor is confirming, and no edit.
    same_place = {after: before for before, after in successors.items()}
    compared = new.replace(anchors=tuple(same_place.get(a, a) for a in new.anchors))
    verbs = {
        "confirmed": is_confirmed,
        "edited": described(old) != described(compared),
        "deprecated": old.active and not new.active,
        "restored": new.active and not old.active,
    }
    return MemoryChange(tuple(verb for verb, is_done in verbs.items() if is_done), old, new, code)


def _successors(old: Memory, new: Memory | None) -> dict[Anchor, Anchor]:
    """Pairs each old anchor with the new one at its place, or else with the one in its position."""
    unclaimed = list(new.anchors if new else ())
    found: dict[Anchor, Anchor] = {}
    for key in (lambda a: a, lambda a: (a.file, a.symbol)):
        for before in (anchor for anchor in old.anchors if anchor not in found):
            if after := next((a for a in unclaimed if key(a) == key(before)), None):
                found[before] = after
                unclaimed.remove(after)
    left = [anchor for anchor in old.anchors if anchor not in found]
    return found | dict(zip(left, unclaimed, strict=True)) if len(left) == len(unclaimed) else found


def _vouches_for_more(after: Anchor, before: Anchor) -> bool:
    """False where an anchor only gained a fingerprint or a constant, for code that is the same."""
    if (after.file, after.symbol) != (before.file, before.symbol):
        return True
    constants = set((before.constants or "").split(", ")) - {""}
    if not constants <= set((after.constants or "").split(", ")):
        return True
    is_rehashed = before.fingerprint and after.fingerprint != before.fingerprint
    return bool(is_rehashed or (before.content_hash and after.content_hash != before.content_hash))


def _code_changes(
    checkout: Checkout, old: Memory, new: Memory | None, at_fork: ReadAtFork
) -> list[tuple[AnchorCheck, Change]]:
    codebase, successors = checkout.codebase, _successors(old, new)
    found = []
    for check in checkout.check([old])[0].checks:
        before, after = check.anchor, successors.get(check.anchor)
        is_moved = after and (after.file, after.symbol) != (before.file, before.symbol)
        if not (check.in_doubt or is_moved):
            continue
        change = codebase.change(old, check, after if is_moved else None)
        if new and after and after != before:
            [latest] = checkout.check([new.replace(anchors=(after,))])[0].checks
            if latest.in_doubt:  # what was confirmed is not today's code
                change = Change(change.before, codebase.history.change(latest).before)
        found.append((check, _from_the_fork(checkout, change, before, at_fork)))
    return found


def _from_the_fork(
    checkout: Checkout, change: Change, anchor: Anchor, at_fork: ReadAtFork
) -> Change:
    """Takes lost old code from the fork, which may be all the history that a shallow clone has."""
    if change.before or not change.after or (data := at_fork(anchor.file)) is None:
        return change
    then, binder = Outline(anchor.file, data), checkout.codebase.binder
    today = binder.outline(change.after.anchor.file)
    if not (
        today and judging.is_fresh(then, anchor) and judging.is_fresh(today, change.after.anchor)
    ):
        return change
    sides = (
        judging.current_excerpt(then, anchor),
        judging.current_excerpt(today, change.after.anchor),
    )
    return redacted_change(Change(*sides), then, today)


def avoided_lines(
    layout: Layout, memories: Sequence[Memory], paths: Collection[str], at_fork: ReadAtFork
) -> list[AvoidedLine]:
    """A line that was there already does not count, nor one that came from a deleted file."""
    ruled = {
        path: those for path in paths if (those := [m for m in memories if applies_to(m, path)])
    }
    deleted = [path for path in paths if ruled and not os.path.lexists(layout.path(path))]
    moved = "\n".join(decode(at_fork(path) or b"") or "" for path in deleted)
    found: list[AvoidedLine] = []
    for path in sorted(ruled.keys() - deleted):
        text = decode(read_source(layout, path) or b"") or ""
        rules = [(m, rule) for m in ruled[path] for rule in m.avoid if occurrences(rule, text)]
        if rules:
            old = at_fork(path)
            found += _added(rules, path, moved if old is None else decode(old) or "", text)
    return found


def _added(rules: list[tuple[Memory, str]], path: str, old: str, new: str) -> Iterator[AvoidedLine]:
    safe = redact(new, keep_lines=True).split("\n")
    for memory, rule in rules:
        kept = Counter(dict(occurrences(rule, old)).values())
        for number, line in dict(occurrences(rule, new)).items():
            kept[line] -= 1
            if kept[line] < 0:
                yield AvoidedLine(memory, rule, path, number, safe[number - 1].strip())
