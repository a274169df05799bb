"""Tells which languages other than English a text is in, by its stop words."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Set
from functools import cache

from legendary_engine.words.stems import stems
from legendary_engine.words.stop_words import STOP_WORDS, UNLISTED_STOP_WORDS
from legendary_engine.words.word_splitting import folded, is_latin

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
_LEAST_SHARE = 0.15
"""Of the words of any prose, more than this are stop words."""


def detect(words: Collection[str], expected: Set[str] = frozenset()) -> frozenset[str]:
    """Name the languages of some words; none if they do not tell, as bare keywords do not.

    `bin` and `die` are German too, so one such word counts only where that language is `expected`.
    """
    latin = [word for word in words if is_latin(word)]
    found = {OTHER_SCRIPT} if any(not is_latin(word) for word in words) else set()
    english = {word for word in latin if word in STOP_WORDS}
    is_plain = all(map(str.isascii, latin))
    others = {word for word in latin if len(word) > 1} - english
    is_settled = is_plain and (len(english) > 3 or len(others) < (1 if expected else 2))
    owners = {} if is_settled else _owners()  # the lists are slow to load
    votes = Counter(language for word in others for language in owners.get(word, ()))
    # `in` and `was` speak for German as much as for English, but `the` only for English.
    shared = Counter(language for word in english for language in owners.get(word, ()))
    scores = {
        language: count + shared[language]
        for language, count in votes.items()
        if count > 1 or language in expected or not is_plain
    }
    best = max(scores.values(), default=0)
    if best > len(english) and best >= _LEAST_SHARE * len(set(latin)):
        return frozenset({*found, *(language for language in scores if scores[language] == best)})
    return frozenset({*found, ENGLISH} if english else found)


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
