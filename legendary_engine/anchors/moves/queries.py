"""Describes the code to look for on behalf of one orphaned anchor, and the matches found."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

from rapidfuzz.distance import Indel

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.moves.vocabulary import words_of
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import Anchor, Lines

OWN_NAME = "\0"
"""Stands for a definition's name among its tokens, so that renaming it changes none."""

Phrase = tuple[bytes, bytes]
"""Two words, one after the other."""

_MAX_TOKENS_COMPARED = 20_000
_MAX_PHRASES = 32


@dataclass(frozen=True)
class CodeMatch:
    """A definition, range or file that may be the moved code, with its surroundings."""

    file: str
    symbol: str | None
    lines: Lines | None
    tokens: tuple[str, ...]
    name: str = ""
    scope: str = ""
    kind: str = ""
    exact: bool = False
    """Whether it is the anchored code, at most renamed."""
    context: str = ""
    """The hash of the conditions that it stands under."""
    copies: int = 1
    """How often a range occurs in its file."""
    neighbours: tuple[str, ...] = ()
    """The names of the definitions above and below it."""
    siblings: frozenset[str] = frozenset()

    @property
    def place(self) -> tuple[str, str | None]:
        return self.file, self.symbol


class MoveQuery(ABC):
    def __init__(self, anchor: Anchor, old: Outline | None) -> None:
        self.anchor = anchor
        self.fingerprint = anchor.fingerprint
        self.is_provable = fingerprints.is_readable(anchor.fingerprint)
        """Whether a match is with the anchor's own fingerprint, and so beyond doubt."""
        self.original: CodeMatch | None = None
        """The anchored code, if it is known."""
        self.words: dict[bytes, float] = {}
        """Its words other than its own names, with weights that add up to 1."""
        self.required: frozenset[bytes] = frozenset()
        """The words that any copy must have, however it is formatted."""
        self.phrases: frozenset[Phrase] = frozenset()
        self.size = 0
        """How many names and literals it has. The more, the less likely a match by chance."""
        self.name_words = frozenset(words_of(self.name))
        if old and (original := self.find_original(old)):
            self.set_original(original, old)

    @property
    def name(self) -> str:
        return ""

    @abstractmethod
    def find_original(self, old: Outline) -> CodeMatch | None:
        """Finds the anchored code in a version where it is fresh."""

    @abstractmethod
    def find_in(self, outline: Outline) -> list[CodeMatch]:
        """Finds every copy of the code in a file, and the few things that resemble it most."""

    def find_more(
        self, outline: Outline, seen: list[CodeMatch], is_wanted: Callable[[str], bool]
    ) -> list[CodeMatch]:
        """Finds, besides those seen, the few wanted symbols that resemble the code most."""
        return []

    def set_original(self, original: CodeMatch, holder: Outline) -> None:
        """Takes a match of the very same code as the original, and notes its words."""
        self.original = replace(original, file=self.anchor.file, symbol=self.anchor.symbol)
        if not fingerprints.is_first_version(self.fingerprint):
            self.original = replace(
                self.original, context=fingerprints.context_of(self.fingerprint)
            )
        self.size = sum(any(map(str.isalnum, t)) and t[0] != "\0" for t in original.tokens)
        own = {*words_of(self.anchor.symbol or ""), *words_of(original.symbol or "")}
        first, last = original.lines or (1, len(holder.lines))
        # A token may be spelt otherwise than the source is, as a normalised string is.
        source = words_of("\n".join(holder.lines[first - 1 : last]))
        written = set(source) - own
        spoken = [word for token in original.tokens for word in words_of(token) or _gap(token)]
        words = sorted(written.intersection(spoken))
        self.words = dict.fromkeys(words, 1 / max(1, len(words)))
        self.required = frozenset(
            written & {t.encode() for t in original.tokens if t.isidentifier()}
        )
        # Two words that a comment parts are no phrase, or a plain copy would lack it.
        adjacent = {pair for pair in pairwise(source) if written.issuperset(pair)}
        pairs = dict.fromkeys(filter(adjacent.__contains__, pairwise(spoken)))
        self.phrases = frozenset(list(pairs)[:: len(pairs) // _MAX_PHRASES + 1])

    def weigh_words(self, rarity: Callable[[bytes], float]) -> None:
        total = sum(map(rarity, self.words))
        self.words = {word: rarity(word) / total for word in self.words}

    def recall(self, words: frozenset[bytes]) -> float:
        """Returns the weighted share of the code's words that are among these."""
        if not self.words:
            return 1
        return sum(map(self.words.__getitem__, words.intersection(self.words)))


def scope_and_name(symbol: str) -> tuple[str, str]:
    """Splits a symbol at its last dot. A name that holds a dot is in quotes."""
    if symbol.endswith('"') and symbol.count('"') > 1:
        scope, _, name = symbol[:-1].rpartition('"')
        return scope.removesuffix("."), name
    scope, _, name = symbol.rpartition(".")
    return scope, name


def similarity(one: CodeMatch, other: CodeMatch) -> float:
    limit = _MAX_TOKENS_COMPARED
    return Indel.normalized_similarity(one.tokens[:limit], other.tokens[:limit])


def _gap(token: str) -> list[bytes]:
    return [b""] if token == OWN_NAME else []
