"""Ranks roughly inside SQLite, so that only a few memories are scored closely."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from sqlite3 import Connection

from legendary_engine.index import memory_json
from legendary_engine.index.database import among
from legendary_engine.model.memory import Memory
from legendary_engine.search.full_text import FIELDS, any_of

FIELD_WEIGHTS = {"title": 3, "body": 1, "tags": 2, "triggers": 3, "symbols": 3, "paths": 2, "id": 3}

_RANK = f"bm25(search_stems, {', '.join(str(FIELD_WEIGHTS[field]) for field in FIELDS)}, 0)"


class IndexedMemory:
    """An active memory, with the stems of each of its fields."""

    def __init__(self, number: int, id: str, document: str, languages: str, *fields: str) -> None:
        self.number = number
        self.id = id
        self.languages = frozenset(languages.split())
        self.fields = dict(zip(FIELDS, fields, strict=True))
        self._document = document

    @cached_property
    def memory(self) -> Memory:
        return memory_json.decode(self._document)


def decode_now(entries: Iterable[IndexedMemory]) -> None:
    """Decode memories within the database's job, where a damaged row makes it rebuild itself."""
    for entry in entries:
        _ = entry.memory


def expression(terms: Sequence[tuple[Sequence[str], int]], budget: int) -> str:
    """Write an FTS5 expression for terms, each (stems, how many memories hold one), rarest first.

    Ranking costs time for each memory that matches. So where the rarer terms bring in enough, those
    that would go past the `budget` only add to the ranks of these.
    """
    rare: list[str] = []
    brought = 0
    for stems, count in terms:
        if brought + count > budget and brought > budget // 10:
            return f"{any_of(rare)} AND {any_of(stem for stems, _ in terms for stem in stems)}"
        rare += stems
        brought += count
    return any_of(rare)


def best_numbers(db: Connection, expression: str, limit: int, scanned: int = -1) -> list[int]:
    """Give the best matches' row numbers. `scanned` ranks only so many, the last indexed."""
    rows = db.execute(
        f"SELECT number FROM (SELECT rowid AS number, {_RANK} AS rank FROM search_stems(?)"
        " ORDER BY rowid DESC LIMIT ?) JOIN search_entries USING (number)"
        " ORDER BY rank, id LIMIT ?",
        (expression, scanned, limit),
    )
    return [number for (number,) in rows]


def entries(db: Connection, numbers: Sequence[int] | None = None) -> list[IndexedMemory]:
    """Load the memories with these row numbers, or all."""
    condition, *values = ("1",) if numbers is None else among("number", numbers)
    fields = ", ".join(f"search_stems.{field}" for field in FIELDS)
    rows = db.execute(
        f"SELECT number, memories.id, document, languages, {fields} FROM memories"
        " CROSS JOIN search_entries USING (number)"
        f" CROSS JOIN search_stems ON search_stems.rowid = number WHERE {condition}",
        values,
    )
    found = [IndexedMemory(*row) for row in rows]
    if numbers is None:
        decode_now(found)
    return found
