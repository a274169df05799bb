"""The files of a repository at one moment, searchable by word without parsing them."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from legendary_engine.anchors.moves.queries import Quest, Sighting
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


class Tree:
    def __init__(
        self,
        vocabularies: Iterable[tuple[str, list[bytes] | None]],
        wanted: frozenset[bytes],
        outline: Callable[[str], Outline | None],
    ) -> None:
        """Only the `wanted` words are indexed."""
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
        """Near 0 for a word that is everywhere, and 1 for one that a single file has."""
        most = len(self.files) + 2
        return math.log(most / max(1, len(self._holders.get(word, ())))) / math.log(most)

    def shortlist(self, quest: Quest, among: set[str]) -> Shortlist:
        """The few files that are likeliest to hold a quest's code, edited or not."""
        likeness = self._likeness(quest, among)
        named = _best(self._holding(quest.name_words, among), likeness) if quest.name_words else []
        if quest.model is None:
            # With only a hash to go by, renamed code could be in any of them.
            if quest.name and len(among) <= _MOST_PARSED_BLINDLY:
                return Shortlist(list(among), True)
            nearest = sorted(named or among, key=lambda f: (-shared_parts(quest.anchor.file, f), f))
            return Shortlist(nearest[:_WITH_EVERY_WORD], False)
        copies, complete = self.possible_copies(quest, among, _WITH_EVERY_WORD)
        if len(named) > _WITH_THE_NAME:
            named = [
                file for file, _ in self._by_phrasing(quest, named[:_MOST_SKIMMED])[:_WITH_THE_NAME]
            ]
        return Shortlist([*copies, *named, *_best(likeness, likeness)[:_MOST_ALIKE]], complete)

    def likeliest(self, quest: Quest, among: set[str]) -> list[str]:
        """The few files with most of a quest's words, and the few that also have its name."""
        likeness = self._likeness(quest, among)
        named = self._holding(quest.name_words, among) if quest.name_words else set()
        return _best(likeness, likeness)[:_MOST_ALIKE] + _best(named, likeness)[:_MOST_ALIKE]

    def possible_copies(self, quest: Quest, among: set[str], limit: int) -> Shortlist:
        holders = sorted(self._holding(quest.required, among))
        if len(holders) <= limit:
            return Shortlist(holders, True)
        # Short code is made of common words, but seldom in the same order.
        ranked = self._by_phrasing(quest, holders[:_MOST_SKIMMED])
        alike = sum(share >= _SAME_PHRASING for _, share in ranked)
        complete = alike <= limit and len(ranked) == len(holders)
        return Shortlist(
            [file for file, _ in ranked[: min(limit, max(alike, _MOST_ALIKE))]], complete
        )

    def search(
        self, plan: dict[Quest, list[str]], other: Tree | None = None
    ) -> dict[Quest, list[Sighting]]:
        """What each quest sights in its files. Each file is parsed once for all of them.

        What a file defines here and not in the `other` tree has come or gone, and so gets a look
        of its own: in a family of like functions, the rest would crowd it out.
        """
        seekers: dict[str, list[Quest]] = defaultdict(list)
        for quest, files in plan.items():
            for file in set(files):
                seekers[file].append(quest)
        found: dict[Quest, list[Sighting]] = {quest: [] for quest in plan}
        for file in sorted(seekers):
            if outline := self.outline(file):
                only_here: Counter[str] = Counter()
                if any(quest.anchor.symbol for quest in seekers[file]):
                    self._symbols[file] = _census(outline)
                    if other:
                        only_here = self._symbols[file] - other.symbols(file)
                for quest in seekers[file]:
                    seen = quest.look(outline)
                    places = {(s.symbol, s.lines) for s in seen}
                    more = quest.look_among(outline, only_here) if only_here else []
                    found[quest] += seen + [s for s in more if (s.symbol, s.lines) not in places]
        return found

    def symbols(self, file: str) -> Counter[str]:
        """How many definitions of each symbol a file has."""
        if file not in self._symbols:
            self._symbols[file] = _census(self.outline(file))
        return self._symbols[file]

    def _likeness(self, quest: Quest, among: set[str]) -> dict[str, float]:
        likeness: dict[str, float] = defaultdict(float)
        for word in sorted({*quest.words, *quest.name_words}):
            weight = self.rarity(word)
            for file in among.intersection(self._holders.get(word, ())):
                likeness[file] += weight
        return likeness

    def _holding(self, words: Collection[bytes], among: set[str]) -> set[str]:
        return among.intersection(*sorted((self._holders.get(w, set()) for w in words), key=len))

    def _by_phrasing(self, quest: Quest, files: list[str]) -> list[tuple[str, float]]:
        shares = [(file, self._phrasing(quest, file)) for file in files]
        return sorted(shares, key=lambda pair: -pair[1])

    def _phrasing(self, quest: Quest, file: str) -> float:
        """The share of a quest's pairs of adjacent words that a file has too."""
        text = self._phrases(file)
        pairs = quest.phrases
        return sum(pair in text for pair in pairs) / len(pairs) if pairs else 1

    def _read_phrases(self, file: str) -> bytes:
        outline = self.outline(file)
        return b" %s " % b" ".join(words_in(outline.data)) if outline else b""


def shared_parts(one: str, other: str) -> int:
    """How many folder and file names two paths have in common."""
    return len(set(one.split("/")) & set(other.split("/")))


def _best(files: Iterable[str], likeness: dict[str, float]) -> list[str]:
    return sorted(files, key=lambda file: (-likeness.get(file, 0), file))


def _census(outline: Outline | None) -> Counter[str]:
    return (
        Counter(definition.symbol for definition in outline.definitions) if outline else Counter()
    )
