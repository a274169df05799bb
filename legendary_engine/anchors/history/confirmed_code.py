"""Finds the versions of a file in which an anchor is fresh, trying the cheapest source first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from legendary_engine.anchors.verdicts.judging import is_fresh
from legendary_engine.anchors.verdicts.old_fingerprints import OldCode
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.base.errors import GitError
from legendary_engine.base.layout import Layout
from legendary_engine.model.memory import Anchor, Memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.anchors.history.committed_code import CommittedCode
    from legendary_engine.anchors.history.versions import VersionFinder

_SAVING_SECONDS = 60
_NEAR_VERSIONS = 5
_LISTING_SECONDS = 1


class ConfirmedCode(OldCode):
    """Unless it is `thorough`, it tries only a few commits, and does not load GitPython."""

    def __init__(self, layout: Layout, anchors: Iterable[Anchor], *, thorough: bool) -> None:
        self._layout, self._anchors, self.is_thorough = layout, anchors, thorough

    @cached_property
    def committed(self) -> CommittedCode:
        from legendary_engine.anchors.history.committed_code import CommittedCode

        return CommittedCode(self._layout, self._anchors)

    def close(self) -> None:
        if "_finder" in vars(self):
            self._finder.close()

    @property
    def has_failed(self) -> bool:
        """Whether git was asked and could not answer."""
        return "committed" in vars(self) and self.committed.has_failed

    def recorded(self, anchor: Anchor, today: Outline) -> Outline | None:
        """Returns the file at the anchor's commit, whether or not the anchored code is in it."""
        return self.committed.recorded(anchor, today)

    def snapshots(self, anchor: Anchor) -> list[Outline]:
        return self.committed.snapshots(anchor)

    def later(self, anchor: Anchor) -> list[Outline]:
        return self.committed.later(anchor)

    def versions(self, anchor: Anchor, today: Outline) -> Iterator[Outline]:
        return (each for each in self._candidates(anchor, today) if is_fresh(each, anchor))

    def when_saved(self, memory: Memory, anchor: Anchor, today: Outline) -> Outline | None:
        """Finds the whole file as it was when a memory was saved, as far as that can be told."""
        from datetime import datetime

        saved = datetime.fromisoformat(memory.created).timestamp() if memory.created else 0
        for version, taken_ns in reversed([*self._snapshots(anchor)]):
            is_own = 0 <= taken_ns / 1e9 - saved < _SAVING_SECONDS
            if is_own and _is_whole(version) and is_fresh(version, anchor):
                return version
        # A snapshot that was taken for a later memory would hide what has changed since this one.
        if (recorded := self.recorded(anchor, today)) and is_fresh(recorded, anchor):
            return recorded
        later = self._near(anchor, today, since_recorded=True) if recorded else ()
        return next((version for version in later if is_fresh(version, anchor)), recorded)

    def _candidates(self, anchor: Anchor, today: Outline) -> Iterator[Outline]:
        if recorded := self.recorded(anchor, today):
            yield recorded
        yield from (version for version, _ in self._snapshots(anchor))
        if recorded or not self.is_thorough:
            yield from self._near(anchor, today, since_recorded=bool(recorded))
        if self.is_thorough and (found := self._finder.in_git(anchor)):
            yield found.outline

    def _near(self, anchor: Anchor, today: Outline, *, since_recorded: bool) -> Iterator[Outline]:
        """Yields the first few versions after the anchor's commit, or else the latest few.

        Code is often anchored before it is committed, and a squash or a rebase loses the commit.
        """
        from legendary_engine.anchors.history.committed_code import CommittedCode
        from legendary_engine.base import git

        span = ("--reverse", f"^{anchor.commit}") if since_recorded else (f"-{_NEAR_VERSIONS}",)
        request = "rev-list", *span, "HEAD", "--", anchor.file
        try:
            commits = git.ask(self._layout.root, *request, timeout=_LISTING_SECONDS).decode()
        except GitError:
            return
        near = [anchor.replace(commit=commit) for commit in commits.split()[:_NEAR_VERSIONS]]
        code = CommittedCode(self._layout, near)
        yield from filter(None, (code.recorded(each, today) for each in near))

    @cached_property
    def _finder(self) -> VersionFinder:
        from legendary_engine.anchors.history.snapshots import Snapshots
        from legendary_engine.anchors.history.versions import VersionFinder

        return VersionFinder(self._layout, Snapshots(self._layout))

    def _snapshots(self, anchor: Anchor) -> Iterator[tuple[Outline, int]]:
        from legendary_engine.anchors.history.snapshots import Snapshots

        # Capture keeps its snapshots in the main work tree.
        main = self._layout.main_work_tree()
        for layout in (self._layout,) if main is self._layout else (self._layout, main):
            for data, taken_ns in Snapshots(layout).of(anchor.file):
                yield self.committed.outline(anchor.file, data), taken_ns


def _is_whole(snapshot: Outline) -> bool:
    """A file with a secret is kept redacted, or as one excerpt beneath blank lines."""
    return not snapshot.text.startswith("\n\n") and "[redacted" not in snapshot.text
