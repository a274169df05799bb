"""Finds the store's other forms of a word that is not English: `Миграции` for `миграция`.

A title is often too short to tell its language. So the index stems only English, and a query
compares its words with the store's vocabulary by each stemmer that might apply.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Set
from functools import cache
from sqlite3 import Connection

from legendary_engine.search.languages import ENGLISH, LATIN, stop_words
from legendary_engine.words.stems import stems
from legendary_engine.words.word_splitting import is_latin

_BY_SCRIPT = {
    "ARABIC": ("arabic", "persian"),
    "ARMENIAN": ("armenian",),
    "CYRILLIC": ("russian",),
    "DEVANAGARI": ("hindi", "nepali"),
    "GREEK": ("greek",),
    "HEBREW": ("hebrew",),
    "TAMIL": ("tamil",),
}
_WITH_PREFIXES = {"arabic": ("\u0621", "\u06ff"), "hebrew": ("א", "ת"), "indonesian": ("a", "z")}
"""The languages in which a form may start differently, each with its first and last letter."""
_SHORTEST = 3
_SHORTEST_GUESS = 5
"""Where the language is only guessed, a shorter root is too often an English word's."""
_MAX_FORMS = 24

_AS_RUSSIAN = str.maketrans("ієґ", "иег")
"""Snowball has no Ukrainian, whose endings are near enough to Russian's."""
_FLEETING_VOWEL = re.compile("(?<=[^аеиоуыэюя])[оеи](?=[кцж]$)")
_LAST_VOWELS = re.compile("(?<=.{5})[aeiouyаеиоуыьюяαεηιουω]+$")
_HEBREW_ENDING = re.compile("(?<=.{3})(?:יות|ות|ימ|ית|ה|ת)$")
_HEBREW_PREFIX = re.compile("^ו?(?:[שמ]?ה|[בל])?(?=.{3})")


def inflections(
    db: Connection, word: str, asked_in: Set[str], stored_in: Set[str], *, is_known: bool
) -> tuple[str, ...]:
    """Give the stems of a word's other forms, by the query's and the store's languages."""
    algorithms = _algorithms(word, asked_in, stored_in, is_known)

    def roots_of(form: str) -> set[str]:
        pairs = ((root, least) for name, least in algorithms.items() for root in _roots(name, form))
        return {root for root, least in pairs if len(root) >= least}

    roots = roots_of(word)
    # Roots in other scripts are respelt, so only the word's own start is sure to be in the store.
    starts = {
        root[: max(_SHORTEST, len(root) - 3)] if is_latin(word) else word[:2] for root in roots
    }
    ranges = {(start, start, "") for start in starts}
    for name in algorithms.keys() & _WITH_PREFIXES:
        if algorithms[name] == _SHORTEST:
            ranges.update((*_WITH_PREFIXES[name], root[1:]) for root in roots)
    others = {other for bounds in ranges for other in _vocabulary(db, *bounds)}
    found = {other for other in others if roots & roots_of(other)} - stop_words(asked_in)
    return tuple(sorted(set(stems(found)) - set(stems([word])))[:_MAX_FORMS])


def _algorithms(
    word: str, asked_in: Set[str], stored_in: Set[str], is_known: bool
) -> dict[str, int]:
    """Choose the stemmers to try, each with the length of the shortest root to believe."""
    if not is_latin(word):
        script = unicodedata.name(word[0], "").partition(" ")[0]
        return dict.fromkeys(_BY_SCRIPT.get(script, ()), _SHORTEST)
    may_be_foreign = ENGLISH not in asked_in and not (is_known and asked_in.isdisjoint(LATIN))
    guessed = filter(None, LATIN.values()) if may_be_foreign else ()
    likely = filter(None, map(LATIN.get, asked_in | stored_in))
    return dict.fromkeys(guessed, _SHORTEST_GUESS) | dict.fromkeys(likely, _SHORTEST)


def _vocabulary(db: Connection, first: str, last: str, part: str) -> list[str]:
    rows = db.execute(
        "SELECT term FROM search_vocabulary"
        " WHERE term >= ? AND term < ? || char(1114111) AND instr(term, ?)",
        (first, last, part),
    )
    return [term for (term,) in rows]


def _roots(algorithm: str, word: str) -> set[str]:
    """Give what a word may come down to. Snowball alone parts `transação` from `transações`."""
    if algorithm == "hebrew":  # Snowball has none
        return {_HEBREW_ENDING.sub("", form) for form in (word, _HEBREW_PREFIX.sub("", word))}
    word = word.translate(_AS_RUSSIAN)
    forms = {word, _stemmer(algorithm)(word)}
    return {_FLEETING_VOWEL.sub("", _LAST_VOWELS.sub("", form)) for form in forms}


@cache
def _stemmer(algorithm: str) -> Callable[[str], str]:
    from Stemmer import Stemmer

    stem: Callable[[str], str] = Stemmer(algorithm, 0).stemWord
    return stem
