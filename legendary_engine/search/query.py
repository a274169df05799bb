"""Parses a query into terms, each weighed by how rare it is in the store."""

from __future__ import annotations

import math
import re
from collections.abc import Set
from sqlite3 import Connection

from legendary_engine.base.standins import Record
from legendary_engine.search.full_text import any_of, stored_languages
from legendary_engine.search.inflections import inflections
from legendary_engine.search.languages import detect, stop_words
from legendary_engine.words.stems import identifiers, stems, vague_stems
from legendary_engine.words.stop_words import STOP_WORDS, UNSPACED_STOP_WORDS
from legendary_engine.words.word_splitting import (
    HIRAGANA,
    is_code,
    is_unspaced,
    names,
    parts,
    whole,
)

_MAX_CHARS = 200_000
_MAX_TERMS = 48
_MAX_COMPLETIONS = 24
_MAX_INFLECTED = 24
_COMMON_FROM = 20
"""A word that this many memories hold is not taken for half typed."""
_MAX_TYPED_WORDS = 8
"""A longer query was pasted rather than typed, so its words are whole."""
_PASTED_FROM = 30
"""In a query of more words, most numbers are line numbers and process ids."""
_UNSEEN_MEMORIES = 20
"""Rarity is judged as if the store had this many more, since a handful says little about it."""
_VAGUE = 0.5
_MAY_MEAN_SOMETHING = 5
"""The lists of other languages hold some nouns too, such as `время`. Those are seldom shorter."""
_TIE_BREAKER = 0.1
_SIZEABLE_STORE = 200
_SHORT_QUERY = 4

_UNSPACED_GRAMMAR = re.compile("|".join(sorted(UNSPACED_STOP_WORDS, key=len, reverse=True)))
_JAPANESE_GRAMMAR = re.compile(f"[{HIRAGANA}]+")


class Term(Record):
    word: str
    stem: str
    inflections: tuple[str, ...]
    """The stems of its other forms, in a language that the index does not stem."""
    completions: tuple[str, ...]
    """The stems of longer words that it starts."""
    wholes: tuple[str, ...]
    """The stems of the query's names that it is part of: `syncworker` holds a `sync`."""
    count: int
    """How many memories hold it, in any of these forms."""
    weight: float
    is_needed: bool
    """If not, it adds to a score, but a memory is no less relevant without it."""

    @property
    def stems(self) -> tuple[str, ...]:
        return (self.stem, *self.inflections, *self.completions, *self.wholes)


class Query(Record):
    terms: tuple[Term, ...]
    """Those that some memory holds, rarest first."""
    expected: float
    """The weight of the terms that a memory holds if it is about all that was asked."""
    breadth: float
    """From 0 for an empty store towards 1 for one that holds most everyday words somewhere."""
    stems: frozenset[str]
    forms: frozenset[str]
    """Every stem that counts for one of the terms."""
    code: frozenset[str]
    """The stems of the identifiers in it."""
    usual_length: float
    """Of a body in this store."""


class _WordUse:
    """What the text of a query says about one of its words."""

    def __init__(self) -> None:
        self.share = 0.0
        self.wholes: list[str] = []
        self.is_needed = False


def parse(db: Connection, text: str) -> Query:
    if len(text) > _MAX_CHARS:
        text = f"{text[: _MAX_CHARS // 2]} {text[-_MAX_CHARS // 2 :]}"
    typed = names(text)
    stored_in = stored_languages(db)
    asked_in = detect(text, stored_in)
    words = _words(typed, stop_words(asked_in))
    stem_of = dict(zip(words, stems(words), strict=True))
    total, length = db.execute("SELECT count(length), avg(length) FROM search_entries").fetchone()
    last = parts(typed[-1])[-1:] if typed and text[-1].isalnum() else []
    is_being_typed = len(typed) <= _MAX_TYPED_WORDS and "?" not in text
    breadth = total / (total + _SIZEABLE_STORE)

    terms: dict[str, Term] = {}
    for place, (word, use) in enumerate(words.items()):
        if (stem := stem_of[word]) in terms:
            continue
        wholes = tuple(stem_of[name] for name in use.wholes[:_MAX_COMPLETIONS])
        count = _holders(db, stem, *wholes)
        forms: tuple[str, ...] = ()
        if place < _MAX_INFLECTED and len(word) > 2:
            forms = inflections(db, word, asked_in, stored_in, is_known=bool(count))
        completions: tuple[str, ...] = ()
        shortest = 2 if len(words) == 1 else 3 if word in last else 4
        may_be_cut = len(word) >= shortest and count < (_COMMON_FROM if word in last else 1)
        if may_be_cut and is_being_typed:
            completions = _completions(db, word, {stem, *forms})
        if forms or completions:
            count = _holders(db, stem, *wholes, *forms, *completions)
        weight = use.share * math.log((total + _UNSEEN_MEMORIES) / max(count, 1))
        terms[stem] = Term(word, stem, forms, completions, wholes, count, weight, use.is_needed)

    held = sorted((t for t in terms.values() if t.count), key=lambda t: (t.count, t.stem))
    held = held[:_MAX_TERMS]
    return Query(
        terms=tuple(held),
        expected=_expected([t for t in terms.values() if not _straddles(t, held)], breadth),
        breadth=breadth,
        stems=frozenset(terms),
        forms=frozenset(stem for term in held for stem in term.stems),
        code=identifiers(text),
        usual_length=length or 1,
    )


def _words(typed: list[str], ignored: Set[str]) -> dict[str, _WordUse]:
    """Pick the words that carry meaning, the needed ones first."""
    words: dict[str, _WordUse] = {}
    doubtful: list[str] = []

    def add(word: str, share: float, is_needed: bool) -> _WordUse:
        use = words.setdefault(word, _WordUse())
        use.share, use.is_needed = max(use.share, share), use.is_needed or is_needed
        return use

    for name in dict.fromkeys(typed):
        if is_unspaced(name):
            runs = [] if _JAPANESE_GRAMMAR.fullmatch(name) else _UNSPACED_GRAMMAR.split(name)
            for pair in (pair for run in runs if run for pair in parts(run)):
                add(pair, 1, True)
        elif len(within := parts(name)) > 1:
            # The parts of an identifier count as one word together, and the whole as another.
            meaningful = [word for word in within if word not in ignored] or within
            share, joined = 1 / len(meaningful) if is_code(name) else 1, whole(name)
            for word in dict.fromkeys(meaningful):
                add(word, share, True).wholes.append(joined)
            add(joined, 1, False)
        elif within and within[0] not in ignored:
            is_volatile = within[0][0].isdigit() and len(typed) > _PASTED_FROM
            is_vague = is_volatile or stems(within)[0] in vague_stems()
            add(within[0], _VAGUE if is_vague else 1, not is_vague)
        elif within and within[0] not in STOP_WORDS and len(within[0]) >= _MAY_MEAN_SOMETHING:
            doubtful.append(within[0])
    if not words and len(typed) == 1:  # a function may well be called `get`
        for word in parts(typed[0]):
            add(word, 1, True)
    elif words or len(doubtful) == len(typed):  # and not a question of grammar alone
        for word in doubtful:
            add(word, _TIE_BREAKER, False)
    if not any(use.is_needed for use in words.values()):
        for use in words.values():
            use.is_needed = True
    return dict(sorted(words.items(), key=lambda item: not item[1].is_needed))


def _expected(terms: list[Term], breadth: float) -> float:
    # The larger a store, the more it means that none of its memories holds a word.
    needed = [term.weight * (1 if term.count else 1 + breadth) for term in terms if term.is_needed]
    # The more that is pasted, the less of it any one memory can hold.
    return sum(needed) * math.sqrt(_SHORT_QUERY / max(len(needed), _SHORT_QUERY))


def _holders(db: Connection, *terms: str) -> int:
    count: int = db.execute("SELECT count(*) FROM search_stems(?)", (any_of(terms),)).fetchone()[0]
    return count


def _completions(db: Connection, word: str, others: Set[str]) -> tuple[str, ...]:
    rows = db.execute(
        "SELECT term FROM search_vocabulary WHERE term > ?1 AND term < ?1 || char(1114111)"
        " ORDER BY doc DESC, term LIMIT ?2",
        (word, _MAX_COMPLETIONS),
    )
    longer = [term for (term,) in rows if term not in STOP_WORDS]
    return tuple(sorted(set(stems(longer)) - others))


def _straddles(term: Term, held: list[Term]) -> bool:
    """Tell a pair of characters that is only the end of one word and the start of the next."""
    if term.count or not is_unspaced(term.word):
        return False
    return any(term.word[0] == other.word[-1] or term.word[-1] == other.word[0] for other in held)
