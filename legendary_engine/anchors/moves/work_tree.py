"""Reads the work tree and its changes once, for all the anchors of a batch."""

import os
import posixpath
from collections import Counter, defaultdict
from contextlib import suppress
from functools import cache, cached_property, lru_cache

from legendary_engine.anchors.history.revisions import Revisions
from legendary_engine.anchors.history.versions import VersionFinder
from legendary_engine.anchors.moves.vocabulary import words_in
from legendary_engine.anchors.sources import inside, read_resolved
from legendary_engine.anchors.syntax.languages import language_of
from legendary_engine.anchors.syntax.plain_text import decode, split_lines
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.base.errors import GitError
from legendary_engine.base.layout import STORE, Layout

_FAMILIES = {"typescript": "javascript", "tsx": "javascript", "cpp": "c"}


def family_of(file: str) -> str:
    """Names the group of languages within which a file's code may move."""
    language = language_of(file)
    if language is None:
        return posixpath.splitext(file)[1].lower()
    return _FAMILIES.get(language.name, language.name)


class WorkTree:
    def __init__(self, layout: Layout, origins: VersionFinder, repository: Revisions) -> None:
        self._layout = layout
        self._origins = origins
        self.repository = repository
        self.head = repository.head()
        self.exists = cache(lambda file: os.path.lexists(layout.path(file)))
        self.changed_since = cache(self._changed_since)
        self.continuity = cache(self._continuity)
        self.family = cache(lambda name: {file for file in self.files if family_of(file) == name})
        self.gained_lines = cache(self._gained_lines)
        self._words = lru_cache(256)(lambda *version: set(words_in(self._read_version(*version))))
        self.folders = cache(self._folders)
        self._added_by_stem = cache(self._added_since)
        self._resolved = cache(lambda folder: inside(layout, folder or "."))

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

    def added_namesakes(self, file: str, commit: str | None) -> list[str]:
        """Lists the files that are new since a commit and have this one's name, suffix aside."""
        return self._added_by_stem(commit).get(stem_of(file), [])

    def read(self, file: str) -> bytes | None:
        """Reads a file, but no link: that is another name for a file, and would pass for a copy."""
        folder, name = posixpath.split(file)
        resolved = self._resolved(folder)
        return read_resolved(self._layout, f"{resolved}/{name}") if resolved else None

    def outline(self, file: str, blob: str | None = None) -> Outline | None:
        """Opens a file as it is today, or as that blob."""
        data = self._read_version(file, blob)
        return None if data is None else self._origins.outline(file, data)

    def _read_version(self, file: str, blob: str | None) -> bytes | None:
        return self.repository.read(blob) if blob else self.read(file)

    def _gained_lines(self, file: str, blob: str) -> dict[int, str]:
        """Gives by number today's lines of which the file has more copies than that blob has."""
        now, then = (
            [line.strip() for line in split_lines(decode(data or b"") or "")]
            for data in (self.read(file), self.repository.read(blob))
        )
        gained = Counter(now) - Counter(then)
        return {number: line for number, line in enumerate(now, 1) if line in gained}

    def _folders(self, family: str) -> dict[str, list[str]]:
        found = defaultdict(list)
        for file in self.family(family):
            found[posixpath.dirname(file)].append(file)
        return found

    def _added_since(self, commit: str | None) -> dict[str, list[str]]:
        found = defaultdict(list)
        for file, blob in self.changed_since(commit).items():
            if not blob:
                found[stem_of(file)].append(file)
        return found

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
        then, now = self._words(old, blob), self._words(new, None)
        return 0.8 * len(then & now) / max(1, len(then | now)) + 0.2 * same_name


def stem_of(file: str) -> str:
    return file.rpartition("/")[2].partition(".")[0]
