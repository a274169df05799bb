"""Turns a memory into the JSON that the index keeps, and back, so that hooks need no YAML."""

from __future__ import annotations

from _sqlite3 import DatabaseError

from legendary_engine.base import standins
from legendary_engine.model.memory import Anchor, FileWarning, Memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_ANCHORS, _WARNINGS = map(Memory._fields.index, ("anchors", "warnings"))
_LIST_FIELDS = ("tags", "triggers", "distinct_from", "focus", "fix", "commands", "avoid")
_LISTS = tuple(map(Memory._fields.index, _LIST_FIELDS))


def encode(memory: Memory) -> str:
    import json  # only called after parsing YAML, so its cost no longer matters

    return json.dumps(memory, default=lambda record: record.astuple(), separators=(",", ":"))


def decode(document: str) -> Memory:
    """Read a memory. Within a job of the database, a damaged row makes that rebuild itself."""
    try:
        values = standins.json_loads(document)
        values[_ANCHORS] = tuple(map(decode_anchor, values[_ANCHORS]))
        values[_WARNINGS] = tuple(FileWarning(*warning) for warning in values[_WARNINGS])
        for place in _LISTS:
            values[place] = tuple(values[place])
        return Memory(*values)
    except (ValueError, TypeError, LookupError) as error:  # SQLite keeps no checksums
        raise DatabaseError("a row of the index is damaged") from error


def decode_anchor(values: list[Any]) -> Anchor:
    file, symbol, lines, *hashes = values
    return Anchor(file, symbol, lines and tuple(lines), *hashes)


def gist(memory: Memory) -> str:
    """Digest what a memory says and is about, whatever its id, date and spacing."""
    words = f"{memory.title}\0{memory.body}".split()
    places = sorted(anchor.label for anchor in memory.anchors)
    rules = [sorted(memory.triggers), sorted(memory.commands), sorted(memory.avoid), memory.stop]
    return standins.digest(repr((memory.type, words, places, rules)))
