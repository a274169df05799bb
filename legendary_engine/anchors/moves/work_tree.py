"""One look at a repository, shared by all the anchors of a batch."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property

from legendary_engine.anchors.history.origins import Origins
from legendary_engine.anchors.history.revisions import Revisions
from legendary_engine.anchors.moves.vocabulary import Vocabularies
from legendary_engine.anchors.moves.word_index import Tree
from legendary_engine.anchors.sources import read_source
from legendary_engine.anchors.syntax.languages import language_of
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.base.errors import GitError
from legendary_engine.base.layout import STORE, Layout

MAX_UNCHANGED_FILES = 5_000
"""Past this many, a file is read only if it has changed or stands in an anchor's folder."""

_FAMILIES = {"typescript": "javascript", "tsx": "javascript", "cpp": "c"}


def family_of(file: str) -> str:
    """Code moves between the files of one family."""
    language = language_of(file)
    if language is None:
        return posixpath.splitext(file)[1].lower()
    return _FAMILIES.get(language.name, language.name)


class Survey:
    def __init__(
        self, layout: Layout, origins: Origins, repository: Revisions, vocabularies: Vocabularies
    ) -> None:
        self._layout = layout
        self._origins = origins
        self._vocabularies = vocabularies
        self.repository = repository
        self.head = repository.head()
        self.changed_since = cache(self._changed_since)
        self.kinship = cache(self._kinship)
        self.family = cache(self._family)

    @cached_property
    def files(self) -> set[str]:
        """Listed by git, present or not; empty without git."""
        with suppress(GitError):
            return {file for file in self.repository.files() if not file.startswith(f"{STORE}/")}
        return set()

    @cached_property
    def uncommitted(self) -> dict[str, str | None]:
        if self.head:
            with suppress(GitError):
                return self.repository.uncommitted(self.head)
        return dict.fromkeys(self.files)

    def exists(self, file: str) -> bool:
        return os.path.lexists(self._layout.path(file))

    def written_ns(self, file: str) -> int:
        """When a file or folder was last written or renamed; 0 if it is gone."""
        try:
            status = os.stat(self._layout.path(file))
        except OSError:
            return 0
        return max(status.st_mtime_ns, status.st_ctime_ns)

    def renamed_to(self, file: str, commit: str | None) -> str | None:
        if not (commit and self.head) or self.exists(file):
            return None
        return self.repository.renames(commit, self.head).get(file)

    def former_names(self, files: set[str], commit: str | None) -> list[str]:
        """What those of the files that git saw renamed were called in a commit."""
        changed = self.changed_since(commit)
        if not (commit and self.head) or all(changed.get(file, "unchanged") for file in files):
            return []
        renames = self.repository.renames(commit, self.head)
        return [old for old, new in renames.items() if new in files]

    def outline(self, file: str) -> Outline | None:
        # A link is another name for a file, and would pass for a copy of it.
        data = None if os.path.islink(self._layout.path(file)) else read_source(self._layout, file)
        return None if data is None else self._origins.outline(file, data)

    def today(self, files: Iterable[str], wanted: frozenset[bytes]) -> Tree:
        present = (file for file in files if self.exists(file))
        return Tree(((f, self._vocabularies.of_file(f)) for f in present), wanted, self.outline)

    def before(self, commit: str | None, families: set[str], wanted: frozenset[bytes]) -> Tree:
        """The files that have changed since a commit, as they were in it."""
        blobs = self.changed_since(commit)
        vocabularies = (
            (file, self._vocabularies.of_blob(self.repository, blob))
            for file, blob in blobs.items()
            if blob and family_of(file) in families
        )
        return Tree(vocabularies, wanted, lambda f: self._origins.at_blob(f, blobs.get(f)))

    def additions(self, commit: str | None, files: set[str], wanted: frozenset[bytes]) -> Tree:
        """The files that a commit had already, known only by the lines added to them since."""
        vocabularies = (
            (file, self._vocabularies.added_to(file, self.repository, blob))
            for file, blob in self.changed_since(commit).items()
            if blob and file in files
        )
        return Tree(vocabularies, wanted, self.outline)

    def _family(self, name: str) -> set[str]:
        return {file for file in self.files if family_of(file) == name}

    def _changed_since(self, commit: str | None) -> dict[str, str | None]:
        """Each file with its blob in that commit, or None if it is new. With no commit, all are."""
        if not (commit and self.head):
            return dict.fromkeys(self.files)
        try:
            changed = self.uncommitted | self.repository.changed_between(commit, self.head)
        except GitError:  # then any of them may have changed
            return dict.fromkeys(self.files)
        return {file: blob for file, blob in changed.items() if not file.startswith(f"{STORE}/")}

    def _kinship(self, old: str, new: str, commit: str | None) -> float:
        """How far a file of today carries on one of the past, from 0 to 1."""
        if old == new or self.renamed_to(old, commit) == new:
            return 1
        changed = self.changed_since(commit)
        if self.exists(old) or changed.get(new, "unchanged"):
            return 0
        same_name = posixpath.basename(old) == posixpath.basename(new)
        if not (blob := changed.get(old)):
            return 0.6 * same_name
        # Git pairs only committed files, and only those that are more than half alike.
        then = set(self._vocabularies.of_blob(self.repository, blob) or ())
        now = set(self._vocabularies.of_file(new))
        return 0.8 * len(then & now) / max(1, len(then | now)) + 0.2 * same_name
