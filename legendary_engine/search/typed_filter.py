"""Narrows a list as someone types. Nothing is ranked, and deprecated memories count too."""

from __future__ import annotations

import json
from collections.abc import Callable
from sqlite3 import Connection

from legendary_engine.index.catalogue import Catalogue
from legendary_engine.search import full_text
from legendary_engine.search.inflections import inflections
from legendary_engine.words.stems import stems
from legendary_engine.words.word_splitting import is_unspaced, names, parts, whole

_MAX_NAMES = 32
_MAX_PARTS = 32
_MATCHING = "search_words(?) CROSS JOIN search_entries ON number = search_words.rowid"


def matching_ids(catalogue: Catalogue, text: str) -> set[str]:
    """Find the memories that hold every word, the last perhaps half typed. With no word, all."""
    typed = names(text)[:_MAX_NAMES]
    if text.rstrip().lower().endswith("mem-"):  # how every id starts
        typed = typed[:-1]

    def job(db: Connection) -> set[str]:
        stored_in = full_text.stored_languages(db)

        def term(word: str, is_prefix: bool) -> str:
            forms = inflections(db, word, frozenset(), stored_in, is_known=True)
            any_form = full_text.any_of([*stems([word]), *forms])
            return f'({any_form} OR "{word}"*)' if is_prefix else any_form

        wanted = [_expression(name, at == len(typed) - 1, term) for at, name in enumerate(typed)]
        expression = " AND ".join(filter(None, wanted))
        source = _MATCHING if expression else "search_entries"
        query = f"SELECT json_group_array(id) FROM {source} WHERE id IS NOT NULL"
        [(ids,)] = db.execute(query, [expression] if expression else [])
        return set(json.loads(ids))  # far quicker than a row for each id

    return full_text.read(catalogue, job)


def _expression(name: str, is_last: bool, term: Callable[[str, bool], str]) -> str:
    words = parts(name)[:_MAX_PARTS]
    each = [term(word, is_last and at == len(words) - 1) for at, word in enumerate(words)]
    if len(words) < 2 or is_unspaced(name):
        return " AND ".join(each)
    return f"({' AND '.join(each)} OR {term(whole(name), is_last)})"
