"""Gathers all that is shown of the selected row, and says what confirming it would save."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace

from rich.console import RenderableType
from rich.text import Text

from legendary_engine.model.activity import Delivery
from legendary_engine.model.memory import AnchorCheck, BrokenFile, Change, Memory
from legendary_engine.model.results import Confirmation
from legendary_engine.workspace import Workspace
from legendary_tui.app.rendering.code_diff import CodeDiff, NumberedCode
from legendary_tui.app.rendering.memory_text import describe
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


@dataclass(frozen=True)
class MemoryDetails:
    memory: Memory
    about: list[RenderableType]
    diffs: tuple[AnchorDiff, ...]
    """One for each anchor, those in doubt first."""
    current: int = 0
    """The index of the diff that the keys for one anchor apply to."""

    @classmethod
    def gather(cls, workspace: Workspace, memory_id: str) -> MemoryDetails:
        review = workspace.review(memory_id)
        memory = review.checked.memory
        more = [("supersedes", _named(old)) for old in review.supersedes]
        if review.successor:
            more.append(("replaced by", _named(review.successor)))
        pairs = zip(review.checked.checks, review.changes, strict=True)
        diffs = [AnchorDiff(at, *pair, _diff(*pair)) for at, pair in enumerate(pairs)]
        diffs.sort(key=lambda one: (not one.check.in_doubt, one.check.verdict != "orphaned"))
        history = workspace.activity.deliveries(memory.id)
        if history:
            more.append(
                ("delivered", Text("\n").join(map(_delivered, history[:_DELIVERIES_LISTED])))
            )
        usage = f"delivered {counted(len(history), 'time')}" if history else "not delivered yet"
        return cls(memory, describe(memory, *more, usage=usage), tuple(diffs))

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
        change = workspace.codebase.history.change(old.check, old.check.candidates[candidate].place)
        new = AnchorDiff(old.position, old.check, change, CodeDiff(change), candidate)
        diffs = tuple(new if one is old else one for one in self.diffs)
        return replace(self, diffs=diffs, current=current)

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


def _diff(check: AnchorCheck, change: Change) -> CodeDiff:
    if check.verdict == "fresh" and change.after and not change.before:
        return CodeDiff.preview(change.after)
    return CodeDiff(change)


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
