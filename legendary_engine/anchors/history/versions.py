"""Finds the version of a file that an anchor was made on."""

import os
import threading
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.history.revisions import Revisions
from legendary_engine.anchors.history.snapshots import Snapshots
from legendary_engine.anchors.sources import inside
from legendary_engine.anchors.verdicts.judging import is_fresh
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.anchors.verdicts.outline_cache import outline_cache
from legendary_engine.base.layout import MEMORIES, Layout
from legendary_engine.model.memory import Anchor

MAX_VERSIONS_TRIED = 60

_FIRST_FEW = 5
_CACHED_BYTES = 1_500_000
"""Of source. Its syntax trees and tokens take up to sixty times as much."""


class AnchoredVersion(NamedTuple):
    """A version of a file in which an anchor is fresh."""

    outline: Outline
    commit: str | None = None
    taken_ns: int | None = None
    """When it was saved, if it is a snapshot."""


class VersionFinder:
    def __init__(self, layout: Layout, snapshots: Snapshots) -> None:
        self._layout = layout
        self.snapshots = snapshots
        self._lock = threading.Lock()
        self._repositories = {"": Revisions(layout.root)}
        self.outline = outline_cache(_CACHED_BYTES)

    def close(self) -> None:
        for repository in list(self._repositories.values()):
            repository.close()

    def find(self, anchor: Anchor) -> AnchoredVersion | None:
        return self.in_snapshot(anchor) or self.in_git(anchor)

    def in_snapshot(self, anchor: Anchor) -> AnchoredVersion | None:
        if fingerprints.is_readable(anchor.fingerprint):
            for data, taken_ns in self.snapshots.of(anchor.file):
                if is_fresh(outline := self.outline(anchor.file, data), anchor):
                    return AnchoredVersion(outline, taken_ns=taken_ns)
        return None

    def in_git(self, anchor: Anchor) -> AnchoredVersion | None:
        """Finds the code in the recorded commit, or else in the last commit that still had it."""
        found = self.in_recorded_commit(anchor) or next(self.in_history(anchor), None)
        return found or self.first_after_recorded(anchor)

    def first_after_recorded(self, anchor: Anchor) -> AnchoredVersion | None:
        """Finds code that was anchored before it was committed, in the commits that followed."""
        since = self.recorded_commit(anchor)
        versions = list(self._versions(anchor.file, since)) if since else []
        return next(self._matching(anchor, reversed(versions)), None)

    def since_recorded(self, anchor: Anchor) -> list[Outline]:
        """Lists the file at the recorded commit and in the few that followed, oldest first."""
        if not (since := self.recorded_commit(anchor)):
            return []
        blobs = [blob for _, blob in self._versions(anchor.file, since)][::-1][:_FIRST_FEW]
        found = [self.at_commit(anchor.file, since), *(self.at_blob(anchor.file, b) for b in blobs)]
        return list(filter(None, found))

    def in_recorded_commit(self, anchor: Anchor) -> AnchoredVersion | None:
        commit = self.recorded_commit(anchor) if _is_hashed(anchor) else None
        outline = self.at_commit(anchor.file, commit) if commit else None
        return AnchoredVersion(outline, commit) if outline and is_fresh(outline, anchor) else None

    def in_history(self, anchor: Anchor) -> Iterator[AnchoredVersion]:
        """Yields the versions in which the anchor is fresh, newest first."""
        return self._matching(anchor, self._versions(anchor.file))

    def recorded_commit(self, anchor: Anchor) -> str | None:
        repository = self.repository(anchor.file)
        own = repository.commit(anchor.commit)
        if own or not repository.prefix:
            return own
        outer = self._repositories[""]
        commit = outer.commit(anchor.commit)
        pinned = commit and outer.submodule_commit(commit, repository.prefix.rstrip("/"))
        return repository.commit(pinned)

    def commit_before(self, anchor: Anchor) -> str | None:
        """Finds a commit from just before the anchor was made, for code that git never saw."""
        if recorded := self.recorded_commit(anchor):
            return recorded
        repository = self.repository(anchor.file)
        head, mention = repository.head(), anchor.fingerprint or anchor.content_hash
        if not (head and mention) or repository.prefix:
            return None
        return repository.before_hashes(MEMORIES, head).get(fingerprints.without_hints(mention))

    def repository(self, file: str) -> Revisions:
        """Returns the submodule that holds a file, or else the repository itself."""
        folder = os.path.dirname(inside(self._layout, file) or "") if "/" in file else ""
        while folder and not os.path.exists(self._layout.path(f"{folder}/.git")):
            folder = os.path.dirname(folder)
        prefix = folder and f"{folder}/"
        with self._lock:
            if prefix not in self._repositories:
                self._repositories[prefix] = Revisions(self._layout.path(folder), prefix)
            return self._repositories[prefix]

    def at_commit(self, file: str, commit: str) -> Outline | None:
        return self.at_blob(file, self.repository(file).blob(commit, file))

    def at_blob(self, file: str, blob: str | None) -> Outline | None:
        data = self.repository(file).read(blob)
        return None if data is None else self.outline(file, data)

    def _matching(
        self, anchor: Anchor, versions: Iterable[tuple[str, str]]
    ) -> Iterator[AnchoredVersion]:
        for commit, blob in islice(versions, MAX_VERSIONS_TRIED if _is_hashed(anchor) else 0):
            outline = self.at_blob(anchor.file, blob)
            if outline and is_fresh(outline, anchor):
                yield AnchoredVersion(outline, commit)

    def _versions(self, file: str, since: str | None = None) -> Iterator[tuple[str, str]]:
        """Yields each blob of a file, with the last commit that is known to hold it."""
        repository = self.repository(file)
        head = repository.head()
        if head is None:
            return
        changes = repository.changes(file, head, since)
        held = [(head, repository.blob(head, file))]
        for change in changes:
            held += [(change.commit.sha, change.new_blob), (change.parent or "", change.old_blob)]
        wanted = {change.new_blob for change in changes} if since else {blob for _, blob in held}
        for commit, blob in held:
            if blob and blob in wanted:
                wanted.remove(blob)
                yield commit, blob


def _is_hashed(anchor: Anchor) -> bool:
    return bool(anchor.content_hash) or fingerprints.is_readable(anchor.fingerprint)
