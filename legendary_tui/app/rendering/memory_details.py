"""Gathers all that is shown of the selected row, and says what confirming it would save."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from rich.console import RenderableType
from rich.text import Text

from legendary_engine.model.activity import Delivery
from legendary_engine.model.memory import AnchorCheck, BrokenFile, Change, CheckedMemory, Memory
from legendary_engine.model.results import Confirmation
from legendary_engine.workspace import Workspace
from legendary_tui.app.rendering.code_diff import CodeDiff, NumberedCode
from legendary_tui.app.rendering.memory_text import named_facts, note, origin_line
from legendary_tui.app.rendering.text import dotted, line, prose, with_keys
from legendary_tui.wording import counted

_LINES_AROUND_A_PROBLEM = 6
_DELIVERIES_LISTED = 3


@dataclass(frozen=True)
class AnchorDiff:
    """One anchor's verdict, and its code then against now."""

    position: int
    check: AnchorCheck
    change: Change
    diff: CodeDiff
    candidate: int = 0
    """Which of an orphan's candidates the old code is compared with."""
    constants: tuple[CodeDiff, ...] = ()
    """The changes to constants that the memory states."""

    @classmethod
    def of(cls, position: int, check: AnchorCheck, change: Change, candidate: int = 0) -> Self:
        is_unchanged = check.verdict == "fresh" and not change.before
        diff = CodeDiff.preview(change.after) if is_unchanged and change.after else CodeDiff(change)
        constants = [CodeDiff(other.change, 0) for other in change.related if other.is_watched]
        return cls(position, check, change, diff, candidate, tuple(constants))


@dataclass(frozen=True)
class Sharer:
    """Another memory that is in doubt over the very same changes as the selected one."""

    checked: CheckedMemory
    changes: dict[str, Change]
    """By `diff_key`, with the focus and terms of this memory."""
    note: list[RenderableType]

    @classmethod
    def beside(
        cls, workspace: Workspace, checked: CheckedMemory, diffs: Sequence[AnchorDiff]
    ) -> Self | None:
        """Returns None unless `diffs` show all that there is to see for that memory."""
        on_show, changes = {one.check.diff_key: one for one in diffs}, {}
        for check in (check for check in checked.checks if check.in_doubt):
            if not (shown := on_show.get(check.diff_key)):
                return None
            offered = shown.check.candidates
            place = offered[shown.candidate].place if offered else None
            change = workspace.codebase.change(checked.memory, check, place)
            if not _code_in(change) <= _code_in(shown.change):
                return None
            changes[check.diff_key] = change
        return cls(checked, changes, note(checked.memory, _terms(changes.values())))

    @property
    def terms(self) -> list[str]:
        return _terms(self.changes.values())

    @property
    def confirmation(self) -> Confirmation:
        found = {at: self.changes.get(c.diff_key) for at, c in enumerate(self.checked.checks)}
        shown = {at: c.after.anchor for at, c in found.items() if c and c.after}
        return Confirmation(self.checked.memory, shown)


@dataclass(frozen=True)
class MemoryDetails:
    memory: Memory
    note: list[RenderableType]
    particulars: list[RenderableType]
    """What is said of it besides its title and body."""
    diffs: tuple[AnchorDiff, ...]
    """One for each anchor, those in doubt first."""
    current: int = 0
    """The index of the diff that the keys for one anchor apply to."""
    sharers: tuple[Sharer, ...] = ()

    @classmethod
    def gather(cls, workspace: Workspace, memory_id: str) -> MemoryDetails:
        review = workspace.review(memory_id)
        memory = review.checked.memory
        more = [("supersedes", _named(old)) for old in review.supersedes]
        if review.successor:
            more.append(("replaced by", _named(review.successor)))
        pairs = zip(review.checked.checks, review.changes, strict=True)
        diffs = [AnchorDiff.of(at, *pair) for at, pair in enumerate(pairs)]
        diffs.sort(key=lambda one: (not one.check.in_doubt, one.check.verdict != "orphaned"))
        history = workspace.activity.deliveries(memory.id)
        if history:
            more.append(
                ("delivered", Text("\n").join(map(_delivered, history[:_DELIVERIES_LISTED])))
            )
        usage = f"delivered {counted(len(history), 'time')}" if history else "not delivered yet"
        particulars = [origin_line(memory, usage), *named_facts(memory, *more)]
        return cls(memory, note(memory, _terms(review.changes)), particulars, tuple(diffs))

    def shared_with(self, workspace: Workspace, others: Sequence[CheckedMemory]) -> MemoryDetails:
        found = (Sharer.beside(workspace, other, self.diffs) for other in others)
        return replace(self, sharers=tuple(filter(None, found)))

    @property
    def in_doubt(self) -> bool:
        return any(one.check.in_doubt for one in self.diffs)

    @property
    def terms(self) -> list[str]:
        return _terms(one.change for one in self.diffs)

    @property
    def selected(self) -> AnchorDiff | None:
        return self.diffs[self.current] if self.diffs else None

    @property
    def summary(self) -> str:
        doubted = sum(one.check.in_doubt for one in self.diffs)
        if len(self.diffs) > 1 and doubted:
            return f"{doubted} of {len(self.diffs)} anchors in doubt"
        return "Then and now" if doubted else "Code"

    @property
    def confirmation(self) -> Confirmation:
        """The code as shown, for each anchor that is in doubt or has no fingerprint."""
        shown = {
            one.position: after.anchor
            for one in self.diffs
            if (after := one.change.after)
            and (
                one.check.in_doubt
                or (after.anchor.fingerprint and not one.check.anchor.fingerprint)
            )
        }
        return Confirmation(self.memory, shown)

    @property
    def lost(self) -> list[AnchorDiff]:
        """The anchors that are in doubt and have no code to confirm."""
        return [one for one in self.diffs if one.check.in_doubt and not one.change.after]

    def against(self, workspace: Workspace, current: int, candidate: int) -> MemoryDetails:
        """Returns these details with one anchor compared to another of its candidates."""
        old = self.diffs[current]
        place = old.check.candidates[candidate].place
        change = workspace.codebase.change(self.memory, old.check, place)
        new = AnchorDiff.of(old.position, old.check, change, candidate)
        diffs = tuple(new if one is old else one for one in self.diffs)
        others = [sharer.checked for sharer in self.sharers]
        lit = note(self.memory, _terms(one.change for one in diffs))
        return replace(self, note=lit, diffs=diffs, current=current).shared_with(workspace, others)

    def with_choices_of(self, workspace: Workspace, earlier: MemoryDetails) -> MemoryDetails:
        """Keeps the candidates that were chosen before a refresh, where they are still on offer."""
        details = self
        chosen = {
            one.check.anchor: one.check.candidates[one.candidate].place.label
            for one in earlier.diffs
            if one.candidate
        }
        for at, one in enumerate(self.diffs):
            labels = [candidate.place.label for candidate in one.check.candidates]
            if (label := chosen.get(one.check.anchor)) in labels:
                details = details.against(workspace, at, labels.index(label))
        same_anchors = earlier.memory.anchors == self.memory.anchors
        return replace(details, current=earlier.current if same_anchors else 0)


@dataclass(frozen=True)
class BrokenFileDetails:
    """What is shown of a broken file."""

    about: list[RenderableType]
    source: NumberedCode

    @classmethod
    def gather(cls, workspace: Workspace, file: BrokenFile) -> BrokenFileDetails:
        lines = workspace.codebase.redacted_text(file.path)
        first = max(1, (file.line or 1) - _LINES_AROUND_A_PROBLEM)
        shown = "\n".join(lines.split("\n")[first - 1 : first + 100])
        about: list[RenderableType] = [
            prose(f"Line {file.line}: {file.problem}" if file.line else file.problem, "broken"),
            with_keys("Agents are not told of it until it is mended. `e` opens it in your editor."),
        ]
        return cls(about, NumberedCode(shown, "yaml", first, file.line))


RowDetails = MemoryDetails | BrokenFileDetails


def _terms(changes: Iterable[Change]) -> list[str]:
    return [term for change in changes for term in change.terms]


def _code_in(change: Change) -> set[str]:
    """Collects today's text of an anchor, and of the constants that made it stale."""
    changes = (change, *(other.change for other in change.related if other.is_watched))
    return {one.after.text if one.after else "" for one in changes}


def _delivered(delivery: Delivery) -> Text:
    return dotted(_ago(delivery.time), delivery.host, delivery.channel, delivery.verdict)


def _ago(moment: float) -> str:
    seconds = time.time() - moment
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= length:
            return f"{int(seconds // length)} {unit}{'s' * (seconds >= 2 * length)} ago"
    return "just now"


def _named(memory: Memory) -> Text:
    return Text.assemble(line(memory.title), " ", line(memory.id, "muted"))
