"""What each anchor becomes when a memory is confirmed, moved or merged from two branches."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from legendary_engine.base.errors import Conflict, Refused
from legendary_engine.base.text import TextFile
from legendary_engine.index.checker import Checker
from legendary_engine.model.memory import Anchor, AnchorCheck, CheckedMemory, Excerpt, Memory
from legendary_engine.model.results import Confirmation, Reanchoring
from legendary_engine.service.codebase import Codebase
from legendary_engine.store import merge_conflicts, writing
from legendary_engine.store.reading import read_memory
from legendary_engine.store.transaction import Transaction


def in_place(codebase: Codebase, checked: CheckedMemory) -> Confirmation:
    """Today's code for each anchor that is in doubt, or that has no fingerprint yet."""
    shown = {}
    for position, check in enumerate(checked.checks):
        if check.verdict == "fresh" and check.anchor.fingerprint:
            continue
        if check.verdict == "orphaned":
            today = codebase.certain_target(check)
        else:
            today = codebase.history.change(check).after
        if today and (today.anchor.fingerprint or check.in_doubt):
            shown[position] = today.anchor
        elif check.in_doubt:
            raise Refused(_needs_a_target(checked.memory, check))
    return Confirmation(checked.memory, shown)


def elsewhere(
    codebase: Codebase, checked: CheckedMemory, to: Anchor, old: str | None
) -> Confirmation:
    target = codebase.bind(to).anchor
    return Confirmation(checked.memory, {_position_for(checked, target, old): target})


def _position_for(checked: CheckedMemory, target: Anchor, old: str | None) -> int:
    """The anchor that is meant: the one named, or else the only one that it could be."""

    def short(anchor: Anchor) -> str:
        return (anchor.symbol or anchor.file).rpartition("." if anchor.symbol else "/")[2]

    places = list(enumerate(checked.checks))
    if old is not None:
        places = [(n, c) for n, c in places if old in (c.anchor.label, c.anchor.file, str(n + 1))]
    elif not places:
        return 0
    signs: tuple[Callable[[AnchorCheck], bool], ...] = (
        lambda check: check.anchor.label == target.label,
        lambda check: check.in_doubt,
        lambda check: any(c.place.label == target.label for c in check.candidates),
        lambda check: short(check.anchor) == short(target),
        lambda check: check.verdict == "orphaned",
    )
    for sign in signs:
        places = [(n, check) for n, check in places if sign(check)] or places
    if len(places) != 1:
        labels = ", ".join(anchor.label for anchor in checked.memory.anchors) or "none"
        raise Refused(f"say which anchor of {checked.memory.id} is to move, with --from: {labels}")
    return places[0][0]


def _needs_a_target(memory: Memory, check: AnchorCheck) -> str:
    likely = ", ".join(f"{c.place.label} ({c.confidence:.0%})" for c in check.candidates)
    hint = f"Candidates: {likely}" if likely else "If it is gone for good, deprecate the memory"
    return (
        f"{check.anchor.label} cannot be found, and no move is certain."
        f" Say where it went: `legendary reanchor {memory.id} --to ANCHOR`. {hint}"
    )


def confirm(
    codebase: Codebase, transaction: Transaction, confirmations: Sequence[Confirmation]
) -> list[Memory]:
    """Raises Conflict unless each memory, and its code, is still just as it was shown."""
    excerpts = [_as_shown(codebase, a) for c in confirmations for a in c.shown.values()]
    bound = iter(codebase.anchored(excerpts))
    confirmed = []
    for confirmation in confirmations:
        seen, now = confirmation.memory, transaction.load(confirmation.memory.path)
        if (now.title, now.body, now.anchors) != (seen.title, seen.body, seen.anchors):
            raise Conflict(f"{seen.id} was changed a moment ago; look at it again")
        anchors = dict(enumerate(now.anchors)) | {
            place: next(bound) for place in confirmation.shown
        }
        confirmed.append(transaction.replace(now.replace(anchors=tuple(anchors.values()))))
    return confirmed


def _as_shown(codebase: Codebase, shown: Anchor) -> Excerpt:
    try:
        today = codebase.binder.bind(shown)
    except Refused:
        today = None
    if today is None or today.anchor.fingerprint != shown.fingerprint:
        raise Conflict(f"{shown.label} has changed since it was shown; look at it again")
    return today


def certain_changes(
    codebase: Codebase, memories: Sequence[CheckedMemory], *, fingerprints: bool
) -> list[Reanchoring]:
    """What needs no decision: certain moves, and fingerprints of the code as it was anchored."""
    orphans = [checked for checked in memories if checked.verdict == "orphaned"]
    # Followed twice, so that code edited just after the first search is not taken as the same.
    first, second = (
        {
            check.anchor: codebase.certain_target(check)
            for checked in codebase.follow(orphans)
            for check in checked.checks
            if check.certain_move
        }
        for _ in range(2)
    )
    anchors = (anchor for checked in memories for anchor in checked.memory.anchors)
    upgrades = codebase.history.upgrades(anchors if fingerprints else ())
    changes = []
    for checked in memories:
        for position, check in enumerate(checked.checks):
            old = check.anchor
            if (target := first.get(old)) and target == second.get(old):
                changes.append(Reanchoring("moved", checked.memory, position, old, target.anchor))
            elif upgraded := upgrades.get(old):
                changes.append(
                    Reanchoring("fingerprinted", checked.memory, position, old, upgraded)
                )
    return changes


def apply(codebase: Codebase, transaction: Transaction, changes: Sequence[Reanchoring]) -> None:
    moves = [_as_shown(codebase, change.new) for change in changes if change.kind == "moved"]
    moved = iter(codebase.anchored(moves))
    for change in changes:
        memory = transaction.load(change.memory.path)
        if memory.anchors[change.position : change.position + 1] != (change.old,):
            raise Conflict(f"{memory.id} was changed a moment ago; try again")
        anchors = list(memory.anchors)
        anchors[change.position] = next(moved) if change.kind == "moved" else change.new
        transaction.replace(memory.replace(anchors=tuple(anchors)))


def settled_conflict(checker: Checker, path: str, data: bytes) -> tuple[Memory, bytes] | None:
    """The merged file, if its two sides differ only in anchors.

    Each anchor is taken from the side that suits the merged code best. Where neither confirmed
    that code it stays stale, for someone to look at.
    """
    file = TextFile.decode(data)
    versions = [file.replace(text=side).encode() for side in merge_conflicts.sides(file.lines())]
    ours, theirs = (read_memory(path, version) for version in versions)
    if not isinstance(ours, Memory) or not isinstance(theirs, Memory):
        return None
    try:
        if _without_anchors(versions[0], ours) != _without_anchors(versions[1], theirs):
            return None
        merged = ours.replace(anchors=_best_anchors(checker, ours, theirs))
        return merged, writing.edited_file(versions[0], ours, merged)
    except Refused:  # one odd file must not stop the rest from being settled
        return None


def _best_anchors(checker: Checker, ours: Memory, theirs: Memory) -> tuple[Anchor, ...]:
    rivals = {anchor.label: [anchor] for anchor in ours.anchors}
    labels = [anchor.label for anchor in ours.anchors]
    their_labels = {anchor.label for anchor in theirs.anchors}
    for position, anchor in enumerate(theirs.anchors):
        same_slot = labels[position] if len(ours.anchors) == len(theirs.anchors) else None
        label = anchor.label
        if label not in rivals and same_slot and same_slot not in their_labels:
            # One side moved it. Two sound anchors in one slot were added, and both stay.
            checks = checker.check_anchors([rivals[same_slot][0], anchor])
            if any(check.in_doubt for check in checks) or checks[0].lines == checks[1].lines:
                label = same_slot
        rivals.setdefault(label, []).append(anchor)
    order = ("fresh", "stale", "orphaned", "unverified")
    return tuple(
        min(checker.check_anchors(anchors), key=lambda check: order.index(check.verdict)).anchor
        for anchors in rivals.values()
    )


def _without_anchors(data: bytes, memory: Memory) -> bytes:
    return writing.edited_file(data, memory, memory.replace(anchors=()))
