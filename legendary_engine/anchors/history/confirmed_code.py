"""Finds the versions of a file in which an anchor is fresh, trying the cheapest source first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cached_property
from typing import TYPE_CHECKING

from legendary_engine.anchors.verdicts.judging import is_fresh
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.base.layout import Layout
from legendary_engine.model.memory import Anchor, Memory

if TYPE_CHECKING:
    from legendary_engine.anchors.history.committed_code import CommittedCode

_SAVING_SECONDS = 60


class ConfirmedCode:
    """Unless it is `thorough`, it reads no history past the first commits after the anchor's."""

    def __init__(self, layout: Layout, anchors: Iterable[Anchor], *, thorough: bool) -> None:
        self._layout, self._anchors, self._is_thorough = layout, anchors, thorough

    @cached_property
    def committed(self) -> CommittedCode:
        from legendary_engine.anchors.history.committed_code import CommittedCode

        return CommittedCode(self._layout, self._anchors)

    @property
    def has_failed(self) -> bool:
        """Whether git was asked and could not answer."""
        return "committed" in vars(self) and self.committed.has_failed

    def recorded(self, anchor: Anchor, today: Outline) -> Outline | None:
        """Returns the file at the anchor's commit, whether or not the anchored code is in it."""
        return self.committed.recorded(anchor, today)

    def versions(self, anchor: Anchor, today: Outline) -> Iterator[Outline]:
        return (each for each in self._candidates(anchor, today) if is_fresh(each, anchor))

    def when_saved(self, memory: Memory, anchor: Anchor, today: Outline) -> Outline | None:
        """Finds the whole file as it was when a memory was saved, as far as that can be told."""
        from datetime import datetime

        saved = datetime.fromisoformat(memory.created).timestamp() if memory.created else 0
        for version, taken_ns in reversed([*self._snapshots(anchor)]):
            if 0 <= taken_ns / 1e9 - saved < _SAVING_SECONDS and is_fresh(version, anchor):
                return version
        # A snapshot that was taken for a later memory would hide what has changed since this one.
        if (recorded := self.recorded(anchor, today)) and is_fresh(recorded, anchor):
            return recorded
        later = self.committed.later(anchor) if anchor.commit else []
        return next((version for version in later if is_fresh(version, anchor)), recorded)

    def _candidates(self, anchor: Anchor, today: Outline) -> Iterator[Outline]:
        if recorded := self.recorded(anchor, today):
            yield recorded
        yield from (version for version, _ in self._snapshots(anchor))
        if recorded:
            yield from self.committed.later(anchor)
        if self._is_thorough:
            from legendary_engine.anchors.history.snapshots import Snapshots
            from legendary_engine.anchors.history.versions import VersionFinder

            with closing(VersionFinder(self._layout, Snapshots(self._layout))) as finder:
                found = finder.in_git(anchor)
            yield from [found.outline] if found else []

    def _snapshots(self, anchor: Anchor) -> Iterator[tuple[Outline, int]]:
        from legendary_engine.anchors.history.snapshots import Snapshots

        # Capture keeps its snapshots in the main work tree.
        for layout in {
            each.root: each for each in (self._layout, self._layout.main_work_tree())
        }.values():
            for data, taken_ns in Snapshots(layout).of(anchor.file):
                yield Outline(anchor.file, data), taken_ns
