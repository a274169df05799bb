"""A query as terms, each weighed by how rare it is in the store."""

from __future__ import annotations

import math
import re
from sqlite3 import Connection

from legendary_engine.records import Record
from legendary_engine.search.stems import stems
from legendary_engine.search.tables import any_of
from legendary_engine.search.words import (
    HIRAGANA,
    STOP_WORDS,
    is_code,
    is_unspaced,
    names,
    parts,
    whole,
)

_MAX_CHARS = 200_000
_MAX_TERMS = 64
_MAX_COMPLETIONS = 24
_MAX_TYPED_WORDS = 8
"""A longer query was pasted rather than typed, so its words are whole."""
_UNSEEN_MEMORIES = 20
"""Rarity is judged as if the store had this many more, since a handful says little about it."""

_CHINESE_STOP_WORDS = re.compile("为什么|為什麼|什么|什麼|怎么|怎麼|如何|我们|我們|[的了吗嗎呢是]")
_GRAMMAR = re.compile(f"[{HIRAGANA}]+")


class Term(Record):
    word: str
    stem: str
    completions: tuple[str, ...]
    """The stems of longer words that it starts."""
    wholes: tuple[str, ...]
    """The stems of the query's names that it is part of: `syncworker` holds a `sync`."""
    count: int
    """How many memories hold it."""
    rarity: float
    is_extra: bool
    """A whole name beside its parts: it adds to a score, but nothing is missing without it."""

    @property
    def stems(self) -> tuple[str, ...]:
        return (self.stem, *self.completions)


class Query(Record):
    terms: tuple[Term, ...]
    """Those that some memory holds, rarest first."""
    weight: float
    """The rarity of all that was asked for, held or not."""
    size: int
    stems: frozenset[str]
    code: frozenset[str]
    """The stems of the identifiers in it."""
    usual_length: float


def parse(db: Connection, text: str) -> Query:
    if len(text) > _MAX_CHARS:
        text = f"{text[: _MAX_CHARS // 2]} {text[-_MAX_CHARS // 2 :]}"
    typed = names(text)
    asked = _asked(typed)
    extras = {name for within in asked.values() for name in within} - asked.keys()
    spelt = [*asked, *sorted(extras)]
    stem_of = dict(zip(spelt, stems(spelt), strict=True))
    total, length = db.execute("SELECT count(length), avg(length) FROM search_entries").fetchone()
    unfinished = _last_word(typed) if text[-1:].isalnum() else ""

    terms: dict[str, Term] = {}
    for word, stem in stem_of.items():
        if stem in terms:
            continue
        wholes = tuple(stem_of[name] for name in asked.get(word, ()))[:_MAX_COMPLETIONS]
        count = holders(db, (stem, *wholes))
        completions: tuple[str, ...] = ()
        shortest = 2 if len(asked) == 1 else 3 if word == unfinished else 4
        may_be_cut = word == unfinished or not count
        if may_be_cut and len(word) >= shortest and len(asked) <= _MAX_TYPED_WORDS:
            completions = _completions(db, word, stem)
            count = holders(db, (stem, *wholes, *completions)) if completions else count
        rarity = math.log((total + _UNSEEN_MEMORIES) / max(count, 1))
        terms[stem] = Term(word, stem, completions, wholes, count, rarity, word in extras)

    held = sorted((t for t in terms.values() if t.count), key=lambda t: (t.count, t.stem))
    needed = [t for t in terms.values() if not t.is_extra and not _straddles(t, held)]
    code = stems([whole(name) for name in set(typed) if is_code(name)])
    return Query(
        terms=tuple(held[:_MAX_TERMS]),
        weight=sum(term.rarity for term in needed),
        size=len(needed),
        stems=frozenset(terms),
        code=frozenset(code),
        usual_length=length or 1,
    )


def _last_word(typed: list[str]) -> str:
    return "".join(parts(typed[-1])[-1:]) if typed else ""


def holders(db: Connection, terms: tuple[str, ...]) -> int:
    count: int = db.execute("SELECT count(*) FROM search_stems(?)", (any_of(terms),)).fetchone()[0]
    return count


def _asked(typed: list[str]) -> dict[str, list[str]]:
    """The words that carry meaning, each with the longer names that it stands in."""
    asked: dict[str, list[str]] = {}
    for name in dict.fromkeys(typed):
        if not is_unspaced(name):
            words = parts(name)
            for word in [word for word in words if word not in STOP_WORDS] or words[1:]:
                asked.setdefault(word, []).extend([whole(name)] if len(words) > 1 else [])
        elif not _GRAMMAR.fullmatch(name):
            for run in _CHINESE_STOP_WORDS.sub(" ", name).split():
                asked.update((pair, []) for pair in parts(run))
    if not asked and len(typed) == 1:  # a function may well be called `get`
        return {word: [] for word in parts(typed[0])}
    return asked


def _completions(db: Connection, word: str, stem: str) -> tuple[str, ...]:
    rows = db.execute(
        "SELECT term FROM search_vocabulary WHERE term > ?1 AND term < ?1 || char(1114111)"
        " ORDER BY doc DESC, term LIMIT ?2",
        (word, _MAX_COMPLETIONS),
    )
    longer = [term for (term,) in rows if term not in STOP_WORDS]
    return tuple(sorted(set(stems(longer)) - {stem}))


def _straddles(term: Term, held: list[Term]) -> bool:
    """A pair of characters that is no word, only the end of one and the start of the next."""
    return (
        not term.count
        and is_unspaced(term.word)
        and any(
            term.word[0] == other.word[-1] or term.word[-1] == other.word[0]
            for other in held[:_MAX_TERMS]
        )
    )
