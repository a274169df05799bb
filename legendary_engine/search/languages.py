"""Tells which languages other than English a text is in, by its stop words."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Set
from functools import cache

from legendary_engine.base.word_sets import word_set
from legendary_engine.words.stems import stems
from legendary_engine.words.stop_words import STOP_WORDS, UNLISTED_STOP_WORDS, VAGUE_WORDS
from legendary_engine.words.word_splitting import (
    folded,
    is_code,
    is_latin,
    is_unspaced,
    names,
    whole,
)

LATIN = {
    "ca": "catalan", "cs": "czech", "da": "danish", "de": "german", "es": "spanish",
    "et": "estonian", "fi": "finnish", "fr": "french", "hu": "hungarian", "id": "indonesian",
    "it": "italian", "lt": "lithuanian", "nl": "dutch", "no": "norwegian", "pl": "polish",
    "pt": "portuguese", "ro": "romanian", "sv": "swedish", "tr": "turkish",
    "hr": "serbian", "sk": "czech", "vi": None,
}  # fmt: skip
"""The languages that share English's alphabet, each with the name of its Snowball stemmer."""
OTHER_SCRIPT = "other"
"""Stands for all the rest, whose words nobody could take for English ones."""
ENGLISH = "en"

_IN_OTHER_SCRIPTS = ("ar", "bg", "el", "fa", "he", "hi", "hy", "ru", "uk")
_ENOUGH_TO_TELL = 600
_SURELY_ENGLISH = 3
"""Text with no accents and more English stop words than this is English."""
_LEAST_SHARE = 0.15
"""Of the words of any prose, more than this are stop words."""
_SHORT = 4
_JARGON = word_set("ai app bin ci cd com data dev id io net ok os per pod start stop tag ui vi")
"""Stop words of some language, which a programmer more often means otherwise."""
_ACCENTED = re.compile("[À-ÖØ-öø-ɏḀ-ỿ]")
_DOTTED = re.compile(r"[./@\\]\w")


def detect(text: str, expected: Set[str] = frozenset()) -> frozenset[str]:
    """Name the languages of a text; none if it does not tell, as bare keywords do not.

    `war` and `die` are German too, so one such word counts only where that language is `expected`.
    """
    pieces = text[:_ENOUGH_TO_TELL].split()
    if text.isascii() and len(STOP_WORDS.intersection(pieces)) > _SURELY_ENGLISH:
        return frozenset({ENGLISH})
    # The `de` of a domain and the `os` of a module are no words.
    prose = names(" ".join(piece for piece in pieces if not _DOTTED.search(piece)))
    spelt = {
        name for name in prose if not (name[0].isdigit() or is_code(name) or is_unspaced(name))
    }
    words = set(map(whole, spelt))
    latin = set(filter(is_latin, words))
    found = _best_voted(latin, expected, has_accents=bool(_ACCENTED.search("".join(pieces))))
    return frozenset(found | ({OTHER_SCRIPT} if words - latin else set()))


def _best_voted(words: Set[str], expected: Set[str], *, has_accents: bool) -> set[str]:
    english = words & STOP_WORDS
    others = {word for word in words - english - VAGUE_WORDS - _JARGON if len(word) > 1}
    votes = defaultdict(list)
    if len(others) > (0 if expected or has_accents else 1):  # the lists are slow to load
        for word in others:
            for language in _owners().get(word, ()):
                votes[language].append(word)
    # `in` and `was` speak for German as much as for English, but `the` only for English.
    scores = {
        language: len(voters) + len(english & _listed(language))
        for language, voters in votes.items()
        if language in expected
        or has_accents
        or (len(voters) > 1 and min(map(len, voters)) <= _SHORT)  # `multiple possible` is no French
    }
    best = max(scores.values(), default=0)
    if best > len(english) and best >= _LEAST_SHARE * len(words):
        return {language for language in scores if scores[language] == best}
    return {ENGLISH} if english else set()


def stop_words(languages: Iterable[str]) -> frozenset[str]:
    """Give the stop words of these languages and of English, spelt as `words` spells them."""
    return _stop_words(frozenset(languages) - {ENGLISH})


@cache
def stop_stems(languages: frozenset[str]) -> frozenset[str]:
    return frozenset(stems(stop_words(languages)))


@cache
def _stop_words(languages: frozenset[str]) -> frozenset[str]:
    return frozenset(STOP_WORDS).union(*map(_listed, languages))


@cache
def _listed(language: str) -> frozenset[str]:
    from stopwordsiso import stopwords

    codes = [language] if language in LATIN else _IN_OTHER_SCRIPTS
    added = (word for code in codes for word in UNLISTED_STOP_WORDS.get(code, "").split())
    listed = folded("\n".join([*stopwords(codes), *added])).split("\n")
    return frozenset(word for word in listed if is_latin(word) == (language in LATIN))


@cache
def _owners() -> dict[str, list[str]]:
    owners = defaultdict(list)
    for language in LATIN:
        for word in _listed(language):
            owners[word].append(language)
    return dict(owners)
