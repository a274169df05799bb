"""Stems English words with SQLite's Porter stemmer, which can only be called through a table."""

from __future__ import annotations

import sqlite3
import threading
from collections.abc import Collection
from functools import cache

from legendary_engine.words.stop_words import STOP_WORDS, VAGUE_WORDS
from legendary_engine.words.word_splitting import is_code, names, whole

_MAX_KNOWN = 200_000

_lock = threading.Lock()
_known: dict[str, str] = {}


def stems(words: Collection[str]) -> list[str]:
    """Give the stem of each word, in order."""
    with _lock:
        if len(_known) > _MAX_KNOWN:
            _known.clear()
        if new := {word for word in words if word not in _known}:
            english = [word for word in new if word.isascii() and word.isalpha()]
            found = dict(zip(english, _porter(english), strict=True))
            _known.update((word, found.get(word, word)) for word in new)
        return [_known[word] for word in words]


@cache
def stop_stems() -> frozenset[str]:
    return frozenset(stems(STOP_WORDS))


@cache
def vague_stems() -> frozenset[str]:
    return frozenset(stems(VAGUE_WORDS))


def identifiers(text: str) -> frozenset[str]:
    """Give the stems of the names in a text that are written as code, each taken whole."""
    return frozenset(stems([whole(name) for name in set(names(text)) if is_code(name)]))


def _porter(words: list[str]) -> list[str]:
    db = _stemmer()
    try:
        db.execute("INSERT INTO words VALUES (?)", (" ".join(words),))
        found = [stem for (stem,) in db.execute("SELECT term FROM stems ORDER BY offset")]
        # Porter makes `deploi` of "deploy" but `deploy` of "deployment"; so too "tried" and "try".
        return [stem[:-1] + "i" if stem[-1] == "y" and len(stem) > 2 else stem for stem in found]
    finally:
        db.rollback()


@cache
def _stemmer() -> sqlite3.Connection:
    db = sqlite3.connect(":memory:", check_same_thread=False)
    db.execute("CREATE VIRTUAL TABLE words USING fts5(text, tokenize = 'porter ascii')")
    db.execute("CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance)")
    return db
