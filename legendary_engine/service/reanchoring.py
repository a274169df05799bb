"""Confirms that memories hold for today's code, and moves their anchors."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from legendary_engine.base import git
from legendary_engine.base.errors import Conflict, Refused
from legendary_engine.base.text import plain
from legendary_engine.model.memory import (
    Anchor,
    AnchorCheck,
    BrokenFile,
    CheckedMemory,
    Excerpt,
    Memory,
)
from legendary_engine.model.results import AutoResult, Confirmation, Reanchoring
from legendary_engine.secrets import redact
from legendary_engine.service import arguments
from legendary_engine.service.anchor_conflicts import SettledFile, settle_all
from legendary_engine.service.checkout import Checkout, undo_label
from legendary_engine.service.focus import followed_focus
from legendary_engine.store.transaction import Transaction

if TYPE_CHECKING:
    from legendary_engine.model.memory import Progress


class Reanchorer:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._codebase = checkout.codebase

    def reanchor(
        self, ids: object, to: object, old: str | None, note: str | None = None
    ) -> list[Memory]:
        if old and not to:
            raise Refused("say where that anchor is to move, with `to`")
        settled = {file.memory: file for file in settle_all(self._checkout)}
        names = arguments.texts("ids", ids)
        memories = list(dict.fromkeys(self._checkout.get(name, [*settled]) for name in names))
        place = self._codebase.locate(arguments.anchor(to)) if to else None
        target = self._codebase.bind(place).anchor if place else None
        confirmations = [
            Confirmation(checked.memory, {_position_for(checked, target, old): target})
            if target
            else self._in_place(checked)
            for checked in self._checkout.check(memories, follow=True)
        ]
        if note is not None:
            confirmations = [c.replace(note=arguments.text("note", note)) for c in confirmations]
        return self.confirm(confirmations, [settled[m] for m in memories if m in settled])

    def confirm(
        self, confirmations: Sequence[Confirmation], settled: Sequence[SettledFile] = ()
    ) -> list[Memory]:
        """Re-anchors to the code that was shown. Raises Conflict if it or a memory has changed."""
        label = undo_label("re-anchor", *(confirmation.memory for confirmation in confirmations))
        confirmed = []
        focuses = [followed_focus(self._checkout, each) for each in confirmations]
        with self._checkout.changing(label) as transaction:
            _write_settled(transaction, settled)
            shown = [self._as_shown(a) for each in confirmations for a in each.shown.values()]
            bound = iter(self._codebase.anchored(shown))
            for confirmation, focus in zip(confirmations, focuses, strict=True):
                seen, now = confirmation.memory, transaction.load(confirmation.memory.path)
                if (now.title, now.body, now.anchors) != (seen.title, seen.body, seen.anchors):
                    raise Conflict(f"{seen.id} was changed a moment ago; look at it again")
                anchors = dict(enumerate(now.anchors))
                anchors |= {
                    n: self._watching(now, next(bound), a) for n, a in confirmation.shown.items()
                }
                # An earlier reason was given for other code.
                earlier = None if confirmation.shown else now.confirmed_reason
                reason = redact(plain(confirmation.note)).strip() or earlier
                now = now.replace(anchors=(*anchors.values(),), confirmed_reason=reason)
                confirmed.append(
                    transaction.replace(
                        now.replace(focus=focus) if now.focus == seen.focus else now
                    )
                )
        return confirmed

    def auto(
        self, *, dry_run: bool = False, moves_only: bool = False, progress: Progress | None = None
    ) -> AutoResult:
        """Applies certain moves, adds missing fingerprints, and settles conflicts about anchors."""
        checkout = self._checkout
        settled = [] if moves_only else settle_all(checkout)
        merged = tuple(file.memory for file in settled)
        memories = [*checkout.memories(progress=progress), *(m for m in merged if m.active)]
        with git.recording_failures() as failures:
            checked = checkout.check(memories, progress=progress)
            changes = self._certain_changes(checked, fingerprints=not moves_only)
        if (changes or settled) and not dry_run:
            label = undo_label("re-anchor", *dict.fromkeys(change.memory for change in changes))
            with checkout.changing("settle merge conflicts" if settled else label) as transaction:
                _write_settled(transaction, settled)
                self._apply(transaction, changes)
        notes = [f"Some moves or fingerprints may be missing; {reason}" for reason in failures[:1]]
        return AutoResult(tuple(changes), merged, tuple(notes))

    def with_cures(self, broken: Sequence[BrokenFile]) -> list[BrokenFile]:
        """Names, for each conflict between two confirmations, the one command that ends it."""
        cures = {}
        for checked in self._checkout.check([file.memory for file in settle_all(self._checkout)]):
            cure = "`legendary reanchor --auto` settles it"
            if checked.verdict == "stale":
                command = f"`legendary reanchor {checked.memory.id}`"
                cure = f"neither saw the merged code; if the memory holds for it, run {command}"
            cures[checked.memory.path] = f"merge conflict between two confirmations; {cure}"
        return [file.replace(problem=cures.get(file.path, file.problem)) for file in broken]

    def _in_place(self, checked: CheckedMemory) -> Confirmation:
        """Finds today's code for each anchor that is in doubt, or that is not complete."""
        shown = {}
        for position, check in enumerate(checked.checks):
            if check.verdict == "fresh" and self._is_complete(checked.memory, check.anchor):
                continue
            if check.verdict == "orphaned":
                today = self._codebase.following.certain_target(check)
            else:
                today = self._codebase.history.change(check).after
            if today and (today.anchor.fingerprint or check.in_doubt):
                shown[position] = today.anchor
            elif check.in_doubt:
                raise Refused(_needs_a_target(checked.memory, check))
        return Confirmation(checked.memory, shown)

    def _is_complete(self, memory: Memory, anchor: Anchor) -> bool:
        """Whether a fresh anchor has its fingerprint, and records the constants that are stated."""
        return (
            bool(anchor.fingerprint) and self._codebase.constants.extended(memory, anchor) == anchor
        )

    def _watching(self, memory: Memory, bound: Anchor, shown: Anchor) -> Anchor:
        anchor = self._codebase.constants.as_today(memory, bound)
        if shown.constants and shown.constants != anchor.constants:
            raise Conflict(f"a constant in {shown.file} has changed since it was shown; look again")
        return anchor

    def _as_shown(self, shown: Anchor) -> Excerpt:
        try:
            today = self._codebase.binder.bind(shown)
        except Refused:
            today = None
        if today is None or today.anchor.fingerprint != shown.fingerprint:
            raise Conflict(f"{shown.label} has changed since it was shown; look at it again")
        return today

    def _certain_changes(
        self, memories: Sequence[CheckedMemory], *, fingerprints: bool
    ) -> list[Reanchoring]:
        """Finds what needs no decision: certain moves, and fingerprints of code as anchored."""
        orphans = [checked for checked in memories if checked.verdict == "orphaned"]
        # Searched twice, so that code edited just after the first search is not taken as the same.
        first, second = (
            {
                check.anchor: self._codebase.following.certain_target(check)
                for checked in self._codebase.follow(orphans)
                for check in checked.checks
            }
            for _ in range(2)
        )
        anchors = (anchor for checked in memories for anchor in checked.memory.anchors)
        upgrades = self._codebase.history.upgrades(anchors if fingerprints else ())
        changes = []
        for memory in (checked.memory for checked in memories):
            for position, old in enumerate(memory.anchors):
                if (target := first.get(old)) and target == second.get(old):
                    changes.append(Reanchoring("moved", memory, position, old, target.anchor))
                elif upgraded := upgrades.get(old):
                    changes.append(Reanchoring("fingerprinted", memory, position, old, upgraded))
        return changes

    def _apply(self, transaction: Transaction, changes: Sequence[Reanchoring]) -> None:
        moves = [self._as_shown(change.new) for change in changes if change.kind == "moved"]
        moved = iter(self._codebase.anchored(moves))
        for change in changes:
            memory = transaction.load(change.memory.path)
            if memory.anchors[change.position : change.position + 1] != (change.old,):
                raise Conflict(f"{memory.id} was changed a moment ago; try again")
            anchors = list(memory.anchors)
            new = next(moved) if change.kind == "moved" else change.new
            anchors[change.position] = self._codebase.constants.carried_over(
                memory, change.old, new
            )
            transaction.replace(memory.replace(anchors=tuple(anchors)))


def _write_settled(transaction: Transaction, settled: Sequence[SettledFile]) -> None:
    for memory, before, after in settled:
        if transaction.read(memory.path) != before:
            raise Conflict(f"{memory.path} was changed a moment ago; try again")
        transaction.put(memory.path, after)


def _position_for(checked: CheckedMemory, target: Anchor, old: str | None) -> int:
    """Picks the anchor that is to move: the one named, or else the only one that it could be."""

    def last_name(anchor: Anchor) -> str:
        return (anchor.symbol or anchor.file).rpartition("." if anchor.symbol else "/")[2]

    places = list(enumerate(checked.checks))
    if old:
        places = [(n, c) for n, c in places if old in (c.anchor.label, c.anchor.file, str(n + 1))]
    elif not places:
        return 0
    signs: tuple[Callable[[AnchorCheck], bool], ...] = (
        lambda check: check.anchor.label == target.label,
        lambda check: check.in_doubt,
        lambda check: any(c.place.label == target.label for c in check.candidates),
        lambda check: last_name(check.anchor) == last_name(target),
        lambda check: check.verdict == "orphaned",
    )
    for sign in signs:
        places = [(n, check) for n, check in places if sign(check)] or places
    if len(places) != 1:
        labels = ", ".join(anchor.label for anchor in checked.memory.anchors) or "none"
        which = f"which anchor of {checked.memory.id} is to move"
        raise Refused(f"say {which}, with --from (in MCP, `old`): {labels}")
    return places[0][0]


def _needs_a_target(memory: Memory, check: AnchorCheck) -> str:
    likely = ", ".join(f"{c.place.label} ({c.confidence:.0%})" for c in check.candidates)
    hint = f"Candidates: {likely}" if likely else "If it is gone for good, deprecate the memory"
    why = f" ({check.reason})" if check.reason else ""
    return (
        f"{check.anchor.label} cannot be found, and no move is certain{why}."
        f" Say where it went: `legendary reanchor {memory.id} --to ANCHOR`. {hint}"
    )
