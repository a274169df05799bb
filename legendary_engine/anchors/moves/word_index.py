"""Picks by their words the few files of a tree that are worth parsing for a move query."""

import math
from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

from legendary_engine.anchors.moves.queries import MoveQuery
from legendary_engine.anchors.moves.word_table import Versions, WordTable

_MOST_ALIKE = 10
_OF_EDITED_FILES = 3
_WITH_THE_NAME = 8
_WITH_EVERY_WORD = 30
_MOST_SKIMMED = 1_000
_MOST_NAMED_SKIMMED = 50
_MOST_PARSED_BLINDLY = 200
_LEAST_RECALL = 0.3
_SAME_PHRASING = 0.7
_LEAST_PHRASING = 0.2
"""A file with a smaller share of the code's phrases has its words by chance."""
_FEWEST_PHRASES = 5
"""With fewer, one comment could break up most of them."""


class Shortlist(NamedTuple):
    files: list[str]
    complete: bool
    """Whether it has every file that could hold the very same code."""


class WordIndex(NamedTuple):
    """The files of one state of a repository."""

    table: WordTable
    members: Versions
    read_words: Callable[[str], list[bytes]]
    """Lists a file's words in their order."""

    def rarity(self, word: bytes) -> float:
        """Rates a word from near 0, if it is everywhere, to 1, if a single file has it."""
        most = self.members.bit_count() + 2
        holders = self.table.holding([word], self.members).bit_count()
        return math.log(most / max(1, holders)) / math.log(most)

    def shortlist(self, query: MoveQuery, among: Versions, whole: Versions) -> Shortlist:
        """Picks the few files that are likeliest to hold a query's code, edited or not.

        `whole` are the files that came or went as a whole, where moved code is likeliest to be.
        """
        named = self._named(query, among)
        if query.original is None:
            # With only a hash to go by, renamed code could be in any of them.
            if query.name and among.bit_count() <= _MOST_PARSED_BLINDLY:
                return Shortlist(self._files(self.table.ranked(among, [])), True)
            files = self._files(self.table.ranked(named or among, []))
            files.sort(key=lambda file: -shared_parts(query.anchor.file, file))
            return Shortlist(files[:_WITH_EVERY_WORD], False)
        likeness = self._likeness(query)
        copies, complete = self.possible_copies(query, among, _WITH_EVERY_WORD)
        # A file that came or went with that name in it is worth a look, however it is phrased.
        picked = self._namesakes(query, named & whole, likeness)[:_WITH_THE_NAME]
        others = self._namesakes(query, named & ~whole, likeness)[:_OF_EDITED_FILES]
        others += self._most_alike(query, whole, likeness)
        return Shortlist(copies + self._files(picked + self._akin(query, others)), complete)

    def likeliest(self, query: MoveQuery) -> list[str]:
        """Picks the files with most of a query's words, and those that also have its name."""
        likeness = self._likeness(query)
        alike = self._most_alike(query, self.members, likeness)
        named = self._best(self._named(query, self.members), likeness, _MOST_ALIKE)
        return self._files(self._akin(query, alike) + named[:1] + self._akin(query, named[1:]))

    def possible_copies(self, query: MoveQuery, among: Versions, limit: int) -> Shortlist:
        """Picks the files that could hold the very same code, or a few if those pass the limit."""
        holders = self.table.holding(query.required, among)
        skimmed = list(islice(self.table.ranked(holders, []), _MOST_SKIMMED))
        if len(skimmed) <= limit:
            return Shortlist(self._files(self._akin(query, skimmed)), True)
        # Short code is made of common words, but seldom in the same order.
        shares = self._by_phrasing(query, skimmed)
        alike = sum(share >= _SAME_PHRASING for share in shares.values())
        complete = alike <= limit and len(skimmed) == holders.bit_count()
        best = list(shares)[: min(limit, max(alike * complete, _MOST_ALIKE))]
        return Shortlist(self._files(self._akin(query, best)), complete)

    def _files(self, numbers: Iterable[int]) -> list[str]:
        return [self.table.files[number] for number in numbers]

    def _named(self, query: MoveQuery, among: Versions) -> Versions:
        return self.table.holding(query.name_words, among) if query.name_words else 0

    def _namesakes(self, query: MoveQuery, named: Versions, likeness: list[Versions]) -> list[int]:
        return list(self._by_phrasing(query, self._best(named, likeness, _MOST_NAMED_SKIMMED)))

    def _likeness(self, query: MoveQuery) -> list[Versions]:
        return self.table.totals({w: self.rarity(w) for w in (*query.words, *query.name_words)})

    def _best(self, among: Versions, likeness: list[Versions], count: int) -> list[int]:
        """Picks the versions that are most alike. One that shares no word is not alike at all."""
        alike = 0
        for digit in likeness:
            alike |= digit
        return list(islice(self.table.ranked(among & alike, likeness), count))

    def _most_alike(self, query: MoveQuery, among: Versions, likeness: list[Versions]) -> list[int]:
        def recall(number: int) -> float:
            held = (word for word in query.words if self.table.holding([word], 1 << number))
            return query.recall(frozenset(held))

        return [n for n in self._best(among, likeness, _MOST_ALIKE) if recall(n) >= _LEAST_RECALL]

    def _akin(self, query: MoveQuery, numbers: list[int]) -> list[int]:
        """Drops the versions whose phrasing is too unlike the code's to be worth a parse."""
        if len(query.phrases) < _FEWEST_PHRASES:
            return numbers
        shares = self._by_phrasing(query, numbers)
        return [number for number in numbers if shares[number] >= _LEAST_PHRASING]

    def _by_phrasing(self, query: MoveQuery, numbers: list[int]) -> dict[int, float]:
        """Maps versions to the share of a query's phrases that each has, the highest first."""
        if not (wanted := query.phrases):
            return dict.fromkeys(numbers, 1)
        held = ((n, len(wanted & self.table.phrases(n, self.read_words))) for n in numbers)
        return {n: count / len(wanted) for n, count in sorted(held, key=lambda pair: -pair[1])}


def shared_parts(one: str, other: str) -> int:
    """Counts the folder and file names that two paths have in common."""
    return len(set(one.split("/")) & set(other.split("/")))
