"""Indexes the files of one state of a repository by word, without parsing them."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from legendary_engine.anchors.moves.queries import CodeMatch, MoveQuery
from legendary_engine.anchors.moves.vocabulary import words_in
from legendary_engine.anchors.verdicts.outline import Outline

_MOST_ALIKE = 5
_WITH_THE_NAME = 8
_WITH_EVERY_WORD = 30
_MOST_SKIMMED = 1_000
_MOST_PARSED_BLINDLY = 200
_SAME_PHRASING = 0.7


class Shortlist(NamedTuple):
    files: list[str]
    complete: bool
    """Whether it has every file that could hold the very same code."""


class WordIndex:
    def __init__(
        self,
        vocabularies: Iterable[tuple[str, list[bytes] | None]],
        wanted: frozenset[bytes],
        outline: Callable[[str], Outline | None],
    ) -> None:
        """Indexes only the `wanted` words."""
        self.outline = outline
        self.files: set[str] = set()
        self.is_readable = True
        """False if the content of some file is missing, as in a partial clone."""
        self._holders: dict[bytes, set[str]] = defaultdict(set)
        self._symbols: dict[str, Counter[str]] = {}
        self._phrases = lru_cache(512)(self._read_phrases)
        for file, words in vocabularies:
            self.files.add(file)
            self.is_readable &= words is not None
            for word in wanted.intersection(words or ()):
                self._holders[word].add(file)

    def rarity(self, word: bytes) -> float:
        """Rates a word from near 0, if it is everywhere, to 1, if a single file has it."""
        most = len(self.files) + 2
        return math.log(most / max(1, len(self._holders.get(word, ())))) / math.log(most)

    def shortlist(self, query: MoveQuery, among: set[str]) -> Shortlist:
        """Picks the few files that are likeliest to hold a query's code, edited or not."""
        likeness = self._likeness(query, among)
        named = _best(self._holding(query.name_words, among), likeness) if query.name_words else []
        if query.original is None:
            # With only a hash to go by, renamed code could be in any of them.
            if query.name and len(among) <= _MOST_PARSED_BLINDLY:
                return Shortlist(list(among), True)
            nearest = sorted(named or among, key=lambda f: (-shared_parts(query.anchor.file, f), f))
            return Shortlist(nearest[:_WITH_EVERY_WORD], False)
        copies, complete = self.possible_copies(query, among, _WITH_EVERY_WORD)
        if len(named) > _WITH_THE_NAME:
            named = [
                file for file, _ in self._by_phrasing(query, named[:_MOST_SKIMMED])[:_WITH_THE_NAME]
            ]
        return Shortlist([*copies, *named, *_best(likeness, likeness)[:_MOST_ALIKE]], complete)

    def likeliest(self, query: MoveQuery, among: set[str]) -> list[str]:
        """Picks the files with most of a query's words, and those that also have its name."""
        likeness = self._likeness(query, among)
        named = self._holding(query.name_words, among) if query.name_words else set()
        return _best(likeness, likeness)[:_MOST_ALIKE] + _best(named, likeness)[:_MOST_ALIKE]

    def possible_copies(self, query: MoveQuery, among: set[str], limit: int) -> Shortlist:
        holders = sorted(self._holding(query.required, among))
        if len(holders) <= limit:
            return Shortlist(holders, True)
        # Short code is made of common words, but seldom in the same order.
        ranked = self._by_phrasing(query, holders[:_MOST_SKIMMED])
        alike = sum(share >= _SAME_PHRASING for _, share in ranked)
        complete = alike <= limit and len(ranked) == len(holders)
        return Shortlist(
            [file for file, _ in ranked[: min(limit, max(alike, _MOST_ALIKE))]], complete
        )

    def search(
        self, plan: dict[MoveQuery, list[str]], other: WordIndex | None = None
    ) -> dict[MoveQuery, list[CodeMatch]]:
        """Finds each query's matches in its files. Each file is parsed once for all of them.

        What a file defines here and not in the `other` tree has come or gone, and so gets a look
        of its own: in a family of like functions, the rest would crowd it out.
        """
        by_file: dict[str, list[MoveQuery]] = defaultdict(list)
        for query, files in plan.items():
            for file in set(files):
                by_file[file].append(query)
        found: dict[MoveQuery, list[CodeMatch]] = {query: [] for query in plan}
        for file in sorted(by_file):
            if outline := self.outline(file):
                only_here: Counter[str] = Counter()
                if any(query.anchor.symbol for query in by_file[file]):
                    self._symbols[file] = _symbol_counts(outline)
                    if other:
                        only_here = self._symbols[file] - other.symbols(file)
                for query in by_file[file]:
                    seen = query.find_in(outline)
                    places = {(s.symbol, s.lines) for s in seen}
                    more = query.find_among(outline, only_here) if only_here else []
                    found[query] += seen + [s for s in more if (s.symbol, s.lines) not in places]
        return found

    def symbols(self, file: str) -> Counter[str]:
        """Counts a file's definitions of each symbol."""
        if file not in self._symbols:
            self._symbols[file] = _symbol_counts(self.outline(file))
        return self._symbols[file]

    def _likeness(self, query: MoveQuery, among: set[str]) -> dict[str, float]:
        likeness: dict[str, float] = defaultdict(float)
        for word in sorted({*query.words, *query.name_words}):
            weight = self.rarity(word)
            for file in among.intersection(self._holders.get(word, ())):
                likeness[file] += weight
        return likeness

    def _holding(self, words: Collection[bytes], among: set[str]) -> set[str]:
        return among.intersection(*sorted((self._holders.get(w, set()) for w in words), key=len))

    def _by_phrasing(self, query: MoveQuery, files: list[str]) -> list[tuple[str, float]]:
        shares = [(file, self._phrasing(query, file)) for file in files]
        return sorted(shares, key=lambda pair: -pair[1])

    def _phrasing(self, query: MoveQuery, file: str) -> float:
        """Returns the share of a query's pairs of adjacent words that a file has too."""
        text = self._phrases(file)
        pairs = query.phrases
        return sum(pair in text for pair in pairs) / len(pairs) if pairs else 1

    def _read_phrases(self, file: str) -> bytes:
        outline = self.outline(file)
        return b" %s " % b" ".join(words_in(outline.data)) if outline else b""


def shared_parts(one: str, other: str) -> int:
    """Counts the folder and file names that two paths have in common."""
    return len(set(one.split("/")) & set(other.split("/")))


def _best(files: Iterable[str], likeness: dict[str, float]) -> list[str]:
    return sorted(files, key=lambda file: (-likeness.get(file, 0), file))


def _symbol_counts(outline: Outline | None) -> Counter[str]:
    return Counter(d.symbol for d in outline.definitions) if outline else Counter()
