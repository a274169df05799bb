"""Reads the work tree and its changes once, for all the anchors of a batch."""

import os
import posixpath
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, cached_property

from legendary_engine.anchors.history.revisions import Revisions
from legendary_engine.anchors.history.versions import VersionFinder
from legendary_engine.anchors.moves.vocabulary import Vocabularies
from legendary_engine.anchors.moves.word_index import WordIndex
from legendary_engine.anchors.sources import read_source
from legendary_engine.anchors.syntax.languages import language_of
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.base.errors import GitError
from legendary_engine.base.layout import STORE, Layout

MAX_UNCHANGED_FILES = 5_000
"""Past this many, a file is read only if it has changed or stands in an anchor's folder."""

_FAMILIES = {"typescript": "javascript", "tsx": "javascript", "cpp": "c"}


def family_of(file: str) -> str:
    """Names the group of languages within which a file's code may move."""
    language = language_of(file)
    if language is None:
        return posixpath.splitext(file)[1].lower()
    return _FAMILIES.get(language.name, language.name)


class WorkTree:
    def __init__(
        self, layout: Layout, origins: VersionFinder, repository: Revisions, words: Vocabularies
    ) -> None:
        self._layout = layout
        self._origins = origins
        self._vocabularies = words
        self.repository = repository
        self.head = repository.head()
        self.changed_since = cache(self._changed_since)
        self.continuity = cache(self._continuity)
        self.family = cache(lambda name: {file for file in self.files if family_of(file) == name})

    @cached_property
    def files(self) -> set[str]:
        """The files that git lists, on disk or not. Empty without git."""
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
        """Returns when a file or folder was last written or renamed; 0 if it is gone."""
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
        """Lists the names in a commit of those of the files that git saw renamed."""
        changed = self.changed_since(commit)
        if not (commit and self.head) or all(changed.get(file, "unchanged") for file in files):
            return []
        renames = self.repository.renames(commit, self.head)
        return [old for old, new in renames.items() if new in files]

    def outline(self, file: str) -> Outline | None:
        # A link is another name for a file, and would pass for a copy of it.
        data = None if os.path.islink(self._layout.path(file)) else read_source(self._layout, file)
        return None if data is None else self._origins.outline(file, data)

    def today(self, files: Iterable[str], wanted: frozenset[bytes]) -> WordIndex:
        present = (file for file in files if self.exists(file))
        return WordIndex(
            ((f, self._vocabularies.of_file(f)) for f in present), wanted, self.outline
        )

    def before(self, commit: str | None, families: set[str], wanted: frozenset[bytes]) -> WordIndex:
        """Indexes the files that have changed since a commit, as they were in it."""
        blobs = self.changed_since(commit)
        vocabularies = (
            (file, self._vocabularies.of_blob(self.repository, blob))
            for file, blob in blobs.items()
            if blob and family_of(file) in families
        )
        return WordIndex(vocabularies, wanted, lambda f: self._origins.at_blob(f, blobs.get(f)))

    def additions(self, commit: str | None, files: set[str], wanted: frozenset[bytes]) -> WordIndex:
        """Indexes only the lines that files have gained since a commit."""
        vocabularies = (
            (file, self._vocabularies.added_to(file, self.repository, blob))
            for file, blob in self.changed_since(commit).items()
            if blob and file in files
        )
        return WordIndex(vocabularies, wanted, self.outline)

    def _changed_since(self, commit: str | None) -> dict[str, str | None]:
        """Maps each changed file to its blob in that commit, or to None if it is new."""
        if not (commit and self.head):
            return dict.fromkeys(self.files)
        try:
            changed = self.uncommitted | self.repository.changed_between(commit, self.head)
        except GitError:  # then any of them may have changed
            return dict.fromkeys(self.files)
        return {file: blob for file, blob in changed.items() if not file.startswith(f"{STORE}/")}

    def _continuity(self, old: str, new: str, commit: str | None) -> float:
        """Rates from 0 to 1 how surely today's file `new` is the earlier file `old`."""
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
