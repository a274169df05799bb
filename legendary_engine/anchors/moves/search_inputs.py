"""Digests all that the search for an orphan depends on, so that its result can be kept."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from legendary_engine.anchors.history.revisions import Revisions
from legendary_engine.anchors.history.versions import VersionFinder
from legendary_engine.anchors.moves.work_tree import WorkTree, family_of, stem_of
from legendary_engine.base.layout import STORE, Layout
from legendary_engine.base.standins import digest
from legendary_engine.model.memory import Anchor


def input_digests(
    layout: Layout, origins: VersionFinder, anchors: Iterable[Anchor]
) -> dict[Anchor, str]:
    """Raises GitError where git cannot tell. Anchors with no hash are cheap, and are left out."""
    groups: dict[Revisions, list[Anchor]] = defaultdict(list)
    for anchor in anchors:
        if anchor.fingerprint or anchor.content_hash:
            groups[origins.repository(anchor.file)].append(anchor)
    found: dict[Anchor, str] = {}
    for repository, group in groups.items():
        inputs = _Inputs(WorkTree(layout, origins, repository), origins)
        found |= {anchor: inputs.digest(anchor) for anchor in group}
    return found


class _Inputs:
    """HEAD stands for the files that git vouches for. The others count by their content."""

    def __init__(self, work_tree: WorkTree, origins: VersionFinder) -> None:
        self._work_tree, self._origins = work_tree, origins
        repository = work_tree.repository
        self._history = work_tree.head, repository.history_held()
        self._families: dict[str, list[str]] = defaultdict(list)
        self._stems: dict[str, list[str]] = defaultdict(list)
        for file in sorted({*work_tree.uncommitted, *repository.unwatched()}):
            if not file.startswith(f"{STORE}/"):
                self._families[family_of(file)].append(file)
                self._stems[stem_of(file)].append(file)
        self._content = cache(self._read_content)
        self._family = cache(lambda name: self._contents(self._families.get(name, ())))

    def digest(self, anchor: Anchor) -> str:
        file = anchor.file
        # The search also looks in files that took this one's name with another suffix.
        namesakes = self._contents([file, *self._stems.get(stem_of(file), ())])
        past = self._origins.recorded_commit(anchor), self._origins.snapshots.listed(file)
        return digest(repr((self._history, past, self._family(family_of(file)), namesakes)))

    def _contents(self, files: Iterable[str]) -> str:
        return digest(repr([(file, self._content(file)) for file in files]))

    def _read_content(self, file: str) -> str | None:
        data = self._work_tree.read(file)
        return None if data is None else digest(data)
