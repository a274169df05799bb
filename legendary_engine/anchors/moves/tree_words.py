"""Indexes by word the files that a batch of move queries may look in, then and now."""

import posixpath
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache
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
    new: Versions
    """Those of today that did not exist."""
    before: WordIndex
    gone: Versions
    """Those of before that no longer exist."""
    gains: WordIndex
    """The edited files of today, with only the words that they hold more often than they did."""
    losses: WordIndex
    """The edited files of before, with only the words that they now hold less often."""
    is_readable: bool
    """False if some old content is missing, as in a partial clone."""


class _Read(NamedTuple):
    number: int
    counts: Counter[bytes]
    """How often it holds each wanted word."""


class _OldRead(NamedTuple):
    number: int
    edits: tuple[int, int] | None
    """The numbers of its gains and its losses, if the file is still there."""


class TreeWords:
    """What it gives for one anchor does not depend on the others, so results can be kept singly."""

    def __init__(self, work_tree: WorkTree, queries: Collection[MoveQuery]) -> None:
        self._work_tree = work_tree
        # Maps each word to itself, so that the counts of all files share one copy of it.
        self._wanted = {w: w for query in queries for w in (*query.words, *query.name_words)}
        self._table = WordTable(frozenset(p for query in queries for p in query.phrases))
        # Each version is read once, however many commits share it.
        self._read_today = cache(self._read_file)
        self._read_old = cache(self._read_blob)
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
        blobs, members = work_tree.changed_since(commit), work_tree.family(family)
        today = new = before = gone = gains = losses = 0
        is_readable = True
        for file, blob in blobs.items():
            today |= (now := self._present([file]) if file in members else 0)
            if not blob:
                new |= now
            elif file not in members and family_of(file) != family:
                continue
            elif not (old := self._read_old(file, blob)):
                is_readable = False
            else:
                before |= 1 << old.number
                if old.edits:
                    gains, losses = gains | 1 << old.edits[0], losses | 1 << old.edits[1]
                else:
                    gone |= 1 << old.number

        def old_words(file: str) -> list[bytes]:
            return words_in(work_tree.repository.read(blobs[file]))

        then = WordIndex(table, before, old_words)
        gained = WordIndex(table, gains, self._words_today)
        return Changes(today, new, then, gone, gained, then._replace(members=losses), is_readable)

    def _present(self, files: Iterable[str]) -> Versions:
        return sum(1 << read.number for file in files if (read := self._read_today(file)))

    def _read_file(self, file: str) -> _Read | None:
        if (data := self._work_tree.read(file)) is None:
            return None
        counts = self._count(data)
        return _Read(self._table.add(file, counts), counts)

    def _read_blob(self, file: str, blob: str) -> _OldRead | None:
        if (data := self._work_tree.repository.read(blob)) is None:
            return None
        then = self._count(data)
        number = self._table.add(file, then)
        if (now := self._read_today(file)) is None:
            return _OldRead(number, None)
        changed = {word for word, _ in now.counts.items() ^ then.items()}
        gained = {word for word in changed if now.counts[word] > then[word]}
        edits = self._table.add(file, gained), self._table.add(file, changed - gained)
        return _OldRead(number, edits)

    def _count(self, data: bytes) -> Counter[bytes]:
        return Counter(filter(None, map(self._wanted.get, words_in(data))))

    def _words_today(self, file: str) -> list[bytes]:
        return words_in(self._work_tree.read(file))
