"""Orders the memories that come nearest to a query which none of them answers."""

from __future__ import annotations

from legendary_engine.search.query import Query
from legendary_engine.search.rough_ranking import IndexedMemory
from legendary_engine.search.scoring import TextScore
from legendary_engine.words.stems import stems
from legendary_engine.words.word_splitting import is_code, names, spellings

MAX_TITLES = 3
LEAST = 0.1
"""The `nearness` below which a title is not worth its tokens."""

_WITHIN_A_NAME = 0.5


def nearness(query: Query, entry: IndexedMemory, text: TextScore) -> float:
    """Give the share of the query that a memory holds, wherever it holds it.

    A question in other words meets its answer in one rare word, as often in the body as in the
    title. But the `callback` in `_check_callback` is seldom what a question's "callback" means.
    """
    held = [term for term in query.terms if term.is_needed and term.stem in text.words]
    if sum(term.weight for term in held) < LEAST * query.expected:
        return 0
    memory = entry.memory
    prose = {name for name in names(f"{memory.title} {memory.body}") if not is_code(name)}
    said = set(stems([word for name in prose for word in spellings(name)]))
    weights = (t.weight * (_WITHIN_A_NAME if said.isdisjoint(t.stems) else 1) for t in held)
    return sum(weights) / query.expected
