"""Scores how plainly a prompt is about a memory, by the terms that they share.

The numbers were set on real prompts: `python -m bench moments` scores them.
"""

from __future__ import annotations

from math import log

from legendary_engine.base.standins import Record
from legendary_engine.prompts import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from legendary_engine.model.memory import Memory

LEAST_SHARED = 0.7
"""The weight that a prompt must share with a memory's title and subject, whatever its body says."""

_EVERYDAY_WEIGHT = 0.35
_MOST_LOST_TO_COMMONNESS = 0.3
_BODY_SHARE, _MOST_FROM_BODY = 0.7, 1.5
_COVERAGE_WEIGHT = 1.5
_FLOOR = 1.7
# A longer prompt, and a larger store, share more by chance.
_FLOOR_PER_TERM, _FLOOR_PER_STORE_GROWTH = 0.04, 0.5
_SMALL_STORE = 30


class Query(Record):
    """A prompt's terms, weighed against a store."""

    weights: dict[str, float]
    store_size: int


class StrongMatch(Record):
    memory: Memory
    score: float
    shared: tuple[str, ...]


def weigh(memories_by_term: dict[str, int], store_size: int) -> Query:
    """Weigh each term by how few memories are filed under it."""
    scale = _MOST_LOST_TO_COMMONNESS / log(max(store_size, _SMALL_STORE))
    weights = {
        term: _plain_weight([term]) * (1 - scale * log(count or 1))
        for term, count in memories_by_term.items()
    }
    return Query(weights, store_size)


def strong_matches(query: Query, memories: list[Memory]) -> list[StrongMatch]:
    """Give the memories that pass the floor, best first."""
    length = _plain_weight(query.weights)
    growth = log(max(query.store_size / _SMALL_STORE, 1))
    floor = _FLOOR + _FLOOR_PER_TERM * length + _FLOOR_PER_STORE_GROWTH * growth
    scored = [_scored(query.weights, length, memory) for memory in memories]
    # One word, such as "retry" or "clear", is an order and not a subject.
    strong = [each for each in scored if each.score >= floor and len(each.shared) > 1]
    return sorted(strong, key=lambda each: -each.score)


def _scored(weights: dict[str, float], length: float, memory: Memory) -> StrongMatch:
    """Add up the shared weight, with more for covering much of the title or of the prompt."""
    title = set(terms.of_title(memory))
    subject = set(terms.of_subject(memory, in_order := terms.of_body(memory))) - title
    body = set(in_order) - title - subject
    parts = (title, subject, body)
    in_title, in_subject, in_body = (
        sum(weights[t] for t in weights.keys() & part) for part in parts
    )
    if in_title + in_subject < LEAST_SHARED:
        return StrongMatch(memory, 0, ())
    coverage = in_title / (_plain_weight(title) or 1) + (in_title + in_subject + in_body) / length
    score = in_title + in_subject + min(_BODY_SHARE * in_body, _MOST_FROM_BODY)
    shared = tuple(filter((title | subject | body).__contains__, weights))
    return StrongMatch(memory, score + _COVERAGE_WEIGHT * coverage, shared)


def _plain_weight(found: Iterable[str]) -> float:
    return sum(_EVERYDAY_WEIGHT if terms.is_everyday(term) else 1 for term in found)
