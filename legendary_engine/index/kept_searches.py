"""Keeps the result of each orphan's search, under a digest of all that it depended on."""

import json
from collections.abc import Mapping
from sqlite3 import DatabaseError
from typing import NamedTuple

from legendary_engine.index.database import Connection, Database, among
from legendary_engine.index.memory_json import decode_anchor
from legendary_engine.model.memory import Anchor, Candidate


class SearchResult(NamedTuple):
    candidates: tuple[Candidate, ...]
    target: Anchor | None
    """Where hooks should surface the orphan. Only a certain move has hashes."""


def kept_results(database: Database, inputs: Mapping[Anchor, str]) -> dict[Anchor, SearchResult]:
    """Gives the results that were found from exactly these inputs."""
    anchors = {_encode(anchor): anchor for anchor in inputs}
    condition, keys = among("anchor", anchors)

    def job(db: Connection) -> dict[Anchor, SearchResult]:
        rows = db.execute(
            f"SELECT anchor, inputs, result FROM candidates WHERE {condition}", [keys]
        )
        return {anchors[a]: _decode(result) for a, was, result in rows if was == inputs[anchors[a]]}

    return database.run(job)


def keep_results(
    database: Database, results: Mapping[Anchor, SearchResult], inputs: Mapping[Anchor, str]
) -> None:
    rows = [(_encode(a), inputs[a], _encode(results[a])) for a in results.keys() & inputs.keys()]
    database.run(lambda db: db.executemany("REPLACE INTO candidates VALUES (?, ?, ?)", rows))


def _encode(value: object) -> str:
    return json.dumps(value, default=lambda record: record.astuple())


def _decode(text: str) -> SearchResult:
    try:
        found, target = json.loads(text)
        candidates = (Candidate(f, s, at and tuple(at), *rest) for f, s, at, *rest in found)
        return SearchResult(tuple(candidates), target and decode_anchor(target))
    except (ValueError, TypeError, LookupError) as error:  # the database then rebuilds itself
        raise DatabaseError("a row of the index is damaged") from error
