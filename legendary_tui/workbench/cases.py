"""The case for doubting a memory: all that is shown of it, and what confirming that would mean."""

from __future__ import annotations

import time
from dataclasses import dataclass, replace

from rich.console import RenderableType
from rich.text import Text

from legendary_engine.anchors.sources import read_source
from legendary_engine.base.text import TextFile
from legendary_engine.model.activity import Delivery
from legendary_engine.model.memory import AnchorCheck, BrokenFile, Change, Memory
from legendary_engine.model.results import Confirmation
from legendary_engine.secrets import redact
from legendary_engine.workspace import Workspace
from legendary_tui.output import counted
from legendary_tui.widgets.diff import Code, Diff
from legendary_tui.widgets.memory_text import describe
from legendary_tui.workbench.text import dotted, line, prose, with_keys

_LINES_AROUND_A_PROBLEM = 6
_DELIVERIES_LISTED = 3


@dataclass(frozen=True)
class Exhibit:
    """One anchor's code, then against now."""

    position: int
    check: AnchorCheck
    change: Change
    diff: Diff
    candidate: int = 0
    """Which of an orphan's candidates stands for now."""


@dataclass(frozen=True)
class Case:
    memory: Memory
    about: list[RenderableType]
    exhibits: tuple[Exhibit, ...]
    """Those in doubt come first."""
    current: int = 0
    """The exhibit that the keys for one anchor apply to."""

    @classmethod
    def gather(cls, workspace: Workspace, memory_id: str) -> Case:
        review = workspace.review(memory_id)
        memory = review.checked.memory
        more = [("supersedes", _named(old)) for old in review.supersedes]
        if review.successor:
            more.append(("replaced by", _named(review.successor)))
        pairs = zip(review.checked.checks, review.changes, strict=True)
        exhibits = [Exhibit(at, *pair, _diff(*pair)) for at, pair in enumerate(pairs)]
        exhibits.sort(key=lambda one: (not one.check.in_doubt, one.check.verdict != "orphaned"))
        history = workspace.activity.deliveries(memory.id)
        if history:
            more.append(
                ("delivered", Text("\n").join(map(_delivered, history[:_DELIVERIES_LISTED])))
            )
        usage = f"delivered {counted(len(history), 'time')}" if history else "not delivered yet"
        return cls(memory, describe(memory, *more, usage=usage), tuple(exhibits))

    @property
    def exhibit(self) -> Exhibit | None:
        return self.exhibits[self.current] if self.exhibits else None

    @property
    def summary(self) -> str:
        doubted = sum(one.check.in_doubt for one in self.exhibits)
        if len(self.exhibits) > 1 and doubted:
            return f"{doubted} of {len(self.exhibits)} anchors in doubt"
        return "Then and now" if doubted else "Code"

    @property
    def confirmation(self) -> Confirmation:
        """Today's code, as it is shown, for each anchor that is in doubt or has no fingerprint."""
        shown = {
            one.position: after.anchor
            for one in self.exhibits
            if (after := one.change.after)
            and (
                one.check.in_doubt
                or (after.anchor.fingerprint and not one.check.anchor.fingerprint)
            )
        }
        return Confirmation(self.memory, shown)

    @property
    def lost(self) -> list[Exhibit]:
        """In doubt, and with no code to confirm."""
        return [one for one in self.exhibits if one.check.in_doubt and not one.change.after]

    def against(self, workspace: Workspace, current: int, candidate: int) -> Case:
        """With one exhibit compared to another of its candidates."""
        old = self.exhibits[current]
        change = workspace.codebase.history.change(old.check, old.check.candidates[candidate].place)
        new = Exhibit(old.position, old.check, change, Diff(change), candidate)
        exhibits = tuple(new if one is old else one for one in self.exhibits)
        return replace(self, exhibits=exhibits, current=current)

    def with_choices_of(self, workspace: Workspace, earlier: Case) -> Case:
        """Keeps the candidates that were chosen before a refresh, where they are still on offer."""
        case = self
        chosen = {
            one.check.anchor: one.check.candidates[one.candidate].place.label
            for one in earlier.exhibits
            if one.candidate
        }
        for at, one in enumerate(self.exhibits):
            labels = [candidate.place.label for candidate in one.check.candidates]
            if (label := chosen.get(one.check.anchor)) in labels:
                case = case.against(workspace, at, labels.index(label))
        same_anchors = earlier.memory.anchors == self.memory.anchors
        return replace(case, current=earlier.current if same_anchors else 0)


@dataclass(frozen=True)
class Fault:
    """What is shown of a broken file."""

    about: list[RenderableType]
    source: Code

    @classmethod
    def gather(cls, workspace: Workspace, file: BrokenFile) -> Fault:
        text = TextFile.decode(read_source(workspace.layout, file.path) or b"").unix_text
        lines = redact(text, keep_lines=True)
        first = max(1, (file.line or 1) - _LINES_AROUND_A_PROBLEM)
        shown = "\n".join(lines.split("\n")[first - 1 : first + 100])
        about: list[RenderableType] = [
            prose(f"Line {file.line}: {file.problem}" if file.line else file.problem, "broken"),
            with_keys("Agents are not told of it until it is mended. `e` opens it in your editor."),
        ]
        return cls(about, Code(shown, "yaml", first, file.line))


def _diff(check: AnchorCheck, change: Change) -> Diff:
    if check.verdict == "fresh" and change.after and not change.before:
        return Diff.preview(change.after)
    return Diff(change)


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
