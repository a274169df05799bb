"""Finding the version of a file that an anchor was made on."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.history.revisions import Revisions
from legendary_engine.anchors.history.snapshots import Snapshots
from legendary_engine.anchors.sources import inside
from legendary_engine.anchors.verdicts.judging import check
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.anchors.verdicts.outline_cache import OutlineCache
from legendary_engine.base.layout import MEMORIES, Layout
from legendary_engine.model.memory import Anchor

MAX_VERSIONS_TRIED = 60

_CACHED_BYTES = 3_000_000
"""Of source. Its syntax trees and tokens take up to sixty times as much."""


class Origin(NamedTuple):
    """A version of a file in which an anchor is fresh."""

    outline: Outline
    commit: str | None = None
    taken_ns: int | None = None
    """When it was saved, if it is a snapshot."""


class Origins:
    def __init__(self, layout: Layout, snapshots: Snapshots) -> None:
        self._layout = layout
        self._snapshots = snapshots
        self._lock = threading.Lock()
        self._repositories = {"": Revisions(layout.root)}
        self._outlines = OutlineCache(_CACHED_BYTES)

    def close(self) -> None:
        for repository in list(self._repositories.values()):
            repository.close()

    def find(self, anchor: Anchor) -> Origin | None:
        return self.in_snapshot(anchor) or self.in_git(anchor)

    def in_snapshot(self, anchor: Anchor) -> Origin | None:
        if fingerprints.is_readable(anchor.fingerprint):
            for data, taken_ns in self._snapshots.of(anchor.file):
                if _holds(outline := self.outline(anchor.file, data), anchor):
                    return Origin(outline, taken_ns=taken_ns)
        return None

    def in_git(self, anchor: Anchor) -> Origin | None:
        """The recorded commit, or else the last one in which the code still stood in its place."""
        found = self.in_recorded_commit(anchor) or next(self.in_history(anchor), None)
        return found or self.first_after_recorded(anchor)

    def first_after_recorded(self, anchor: Anchor) -> Origin | None:
        """Code that was anchored before it was committed arrives just after the recorded commit."""
        since = self.recorded_commit(anchor)
        versions = list(self._versions(anchor.file, since)) if since else []
        return next(self._matching(anchor, reversed(versions)), None)

    def in_recorded_commit(self, anchor: Anchor) -> Origin | None:
        commit = self.recorded_commit(anchor) if _is_hashed(anchor) else None
        outline = self.at_commit(anchor.file, commit) if commit else None
        return Origin(outline, commit) if outline and _holds(outline, anchor) else None

    def in_history(self, anchor: Anchor) -> Iterator[Origin]:
        """Newest first."""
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
        """For code that git never saw: a commit from just before the anchor was made."""
        if recorded := self.recorded_commit(anchor):
            return recorded
        repository = self.repository(anchor.file)
        head, mention = repository.head(), anchor.fingerprint or anchor.content_hash
        if not (head and mention) or repository.prefix:
            return None
        return repository.before_hashes(MEMORIES, head).get(fingerprints.without_hints(mention))

    def repository(self, file: str) -> Revisions:
        """The submodule that holds a file, or else the repository itself."""
        folder = os.path.dirname(inside(self._layout, file) or "") if "/" in file else ""
        while folder and not os.path.exists(self._layout.path(f"{folder}/.git")):
            folder = os.path.dirname(folder)
        prefix = folder and f"{folder}/"
        with self._lock:
            if prefix not in self._repositories:
                self._repositories[prefix] = Revisions(self._layout.path(folder), prefix)
            return self._repositories[prefix]

    def outline(self, file: str, data: bytes) -> Outline:
        return self._outlines.of(file, data)

    def at_commit(self, file: str, commit: str) -> Outline | None:
        return self.at_blob(file, self.repository(file).blob(commit, file))

    def at_blob(self, file: str, blob: str | None) -> Outline | None:
        if blob is None:
            return None
        if outline := self._outlines.get(file, blob):
            return outline
        data = self.repository(file).read(blob)
        return None if data is None else self._outlines.of(file, data, blob)

    def _matching(self, anchor: Anchor, versions: Iterable[tuple[str, str]]) -> Iterator[Origin]:
        for commit, blob in islice(versions, MAX_VERSIONS_TRIED if _is_hashed(anchor) else 0):
            outline = self.at_blob(anchor.file, blob)
            if outline and _holds(outline, anchor):
                yield Origin(outline, commit)

    def _versions(self, file: str, since: str | None = None) -> Iterator[tuple[str, str]]:
        """Each version of a file, with the last commit that is known to hold it."""
        repository = self.repository(file)
        head = repository.head()
        if head is None:
            return
        steps = repository.steps(file, head, since)
        held = [(head, repository.blob(head, file))]
        for step in steps:
            held += [(step.commit.sha, step.new_blob), (step.parent or "", step.old_blob)]
        wanted = {step.new_blob for step in steps} if since else {blob for _, blob in held}
        for commit, blob in held:
            if blob and blob in wanted:
                wanted.remove(blob)
                yield commit, blob


def _is_hashed(anchor: Anchor) -> bool:
    return bool(anchor.content_hash) or fingerprints.is_readable(anchor.fingerprint)


def _holds(outline: Outline, anchor: Anchor) -> bool:
    return check(outline, anchor).verdict == "fresh"
