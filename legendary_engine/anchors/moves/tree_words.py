"""Indexes by word the files that a batch of move queries may look in, then and now."""

import posixpath
from collections.abc import Collection, Iterable
from functools import cache, partial
from typing import NamedTuple

from legendary_engine.anchors.moves.queries import MoveQuery
from legendary_engine.anchors.moves.vocabulary import words_in
from legendary_engine.anchors.moves.word_index import WordIndex
from legendary_engine.anchors.moves.word_table import Versions, WordTable
from legendary_engine.anchors.moves.work_tree import WorkTree, family_of

MAX_UNCHANGED_FILES = 5_000
"""Past this many, a file is read only if it has changed or stands in the anchor's folder."""


class Changes(NamedTuple):
    """The files of one family that have changed since a commit."""

    today: Versions
    before: WordIndex
    additions: WordIndex
    """Only the lines that they have gained."""
    new: Versions
    """Those of today that did not exist."""
    gone: Versions
    """Those of before that no longer do."""


class TreeWords:
    """What it gives for one anchor does not depend on the others, so results can be kept singly."""

    def __init__(self, work_tree: WorkTree, queries: Collection[MoveQuery]) -> None:
        self._work_tree = work_tree
        self._table = WordTable(
            frozenset(word for query in queries for word in (*query.words, *query.name_words)),
            frozenset(phrase for query in queries for phrase in query.phrases),
        )
        self.changes = cache(self._changes)
        self._in_family = cache(lambda family: self._present(work_tree.family(family)))

    def today(self, file: str, commit: str | None) -> WordIndex:
        """Indexes the files to which code may have gone that was in this file at that commit."""
        family = family_of(file)
        if self.is_partial(family):
            beside = self._work_tree.folders(family).get(posixpath.dirname(file), ())
            members = self.changes(family, commit).today | self._present(beside)
        else:
            members = self._in_family(family)
        return WordIndex(self._table, members, self._words_today)

    def is_partial(self, family: str) -> bool:
        return len(self._work_tree.family(family)) > MAX_UNCHANGED_FILES

    def _changes(self, family: str, commit: str | None) -> Changes:
        work_tree, table = self._work_tree, self._table
        blobs, vocabularies = work_tree.changed_since(commit), work_tree.vocabularies
        today = before = additions = new = gone = 0
        for file, blob in blobs.items():
            if family_of(file) != family:
                continue
            today |= (now := self._present([file] if file in work_tree.files else []))
            if not blob:
                new |= now
                continue
            before |= (then := table.version(file, blob, partial(vocabularies.of_blob, blob)))
            if now:
                added = partial(vocabularies.added_to, file, blob)
                additions |= table.version(file, f"since {blob}", added)
            else:
                gone |= then

        def old_words(file: str) -> list[bytes]:
            return words_in(work_tree.repository.read(blobs[file]) or b"")

        return Changes(
            today,
            WordIndex(table, before, old_words),
            WordIndex(table, additions, self._words_today),
            new,
            gone,
        )

    def _present(self, files: Iterable[str]) -> Versions:
        found, vocabularies = 0, self._work_tree.vocabularies
        for file in filter(self._work_tree.exists, files):
            found |= self._table.version(file, None, partial(vocabularies.of_file, file))
        return found

    def _words_today(self, file: str) -> list[bytes]:
        return words_in(self._work_tree.read(file) or b"")
