"""Settles a merge conflict in a memory file whose two sides differ only in what was confirmed."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from legendary_engine.base import files
from legendary_engine.base.errors import Refused
from legendary_engine.base.text import TextFile
from legendary_engine.index.anchor_checker import AnchorChecker
from legendary_engine.model import limits
from legendary_engine.model.memory import Anchor, Memory
from legendary_engine.service.checkout import Checkout
from legendary_engine.store import merge_conflicts
from legendary_engine.store.reading import read_memory
from legendary_engine.store.writing import edited_file

_BEST_FIRST = ("fresh", "stale", "orphaned", "unverified")


class SettledFile(NamedTuple):
    memory: Memory
    before: bytes
    after: bytes


def settle_all(checkout: Checkout) -> list[SettledFile]:
    """Works out what each such file would become, and writes nothing."""
    checkout.refresh(thorough=True)
    settled = []
    for file in checkout.catalogue.broken():
        if "merge conflict" in file.problem:
            with suppress(Refused, OSError):  # an odd file stays broken, and stops no other
                data = files.read(checkout.layout.path(file.path), limits.MAX_FILE_BYTES)
                settled.append(_settle(checkout.checker, file.path, data))
    return [file for file in settled if file]


def _settle(checker: AnchorChecker, path: str, data: bytes) -> SettledFile | None:
    file = TextFile.decode(data)
    sides = [file.replace(text=side).encode() for side in merge_conflicts.sides(file.lines())]
    ours, theirs = (read_memory(path, side) for side in sides)
    if not isinstance(ours, Memory) or not isinstance(theirs, Memory):
        return None
    if _unconfirmed(sides[0], ours) != _unconfirmed(sides[1], theirs):
        return None
    reasons = dict.fromkeys(filter(None, (ours.confirmed_reason, theirs.confirmed_reason)))
    merged = ours.replace(
        anchors=_best_anchors(checker, ours, theirs),
        focus=tuple(dict.fromkeys((*ours.focus, *theirs.focus)))[: limits.MAX_FOCUS_LINES],
        confirmed_reason=" / ".join(reasons) or None,
    )
    return SettledFile(merged, data, edited_file(sides[0], ours, merged))


def _best_anchors(checker: AnchorChecker, ours: Memory, theirs: Memory) -> tuple[Anchor, ...]:
    """Takes each anchor from the side that suits the merged code best, even if that is stale."""
    rivals = {anchor.label: [anchor] for anchor in ours.anchors}
    labels = [anchor.label for anchor in ours.anchors]
    their_labels = {anchor.label for anchor in theirs.anchors}
    for position, anchor in enumerate(theirs.anchors):
        same_slot = labels[position] if len(ours.anchors) == len(theirs.anchors) else None
        label = anchor.label
        if label not in rivals and same_slot and same_slot not in their_labels:
            # Either one side moved the anchor, or each added its own: then both are sound.
            checks = checker.check_anchors([rivals[same_slot][0], anchor])
            if any(check.in_doubt for check in checks) or checks[0].lines == checks[1].lines:
                label = same_slot
        rivals.setdefault(label, []).append(anchor)
    checked = checker.check([ours.replace(anchors=tuple(each)) for each in rivals.values()])
    return tuple(
        min(each.checks, key=lambda check: _BEST_FIRST.index(check.verdict)).anchor
        for each in checked
    )


def _unconfirmed(data: bytes, memory: Memory) -> bytes:
    """Takes out of a file all that re-anchoring may change."""
    return edited_file(data, memory, memory.replace(anchors=(), focus=(), confirmed_reason=None))
