"""Keeps the likely moves that a search has found, so that hooks can follow them without one."""

from __future__ import annotations

from legendary_engine.base.standins import json_dumps, json_loads
from legendary_engine.index.database import Connection, Database
from legendary_engine.index.memory_json import decode_anchor
from legendary_engine.model.memory import Anchor


def record_moves(database: Database, found: list[tuple[str, Anchor, Anchor | None]]) -> bool:
    """Save each (memory id, orphaned anchor, its new place if known). True if any is news."""
    news = [
        (memory_id, json_dumps(anchor.astuple()), target and json_dumps(target.astuple()))
        for memory_id, anchor, target in found
        if known_move(database, memory_id, anchor) != target
    ]
    if news:
        database.run(lambda db: db.executemany("REPLACE INTO moves VALUES (?, ?, ?)", news))
    return bool(news)


def known_move(database: Database, memory_id: str, anchor: Anchor) -> Anchor | None:
    """Give the anchor at its new place, as it was when found. It may have changed again since."""
    query = "SELECT target FROM moves WHERE id = ? AND anchor = ? AND target IS NOT NULL"
    rows = database.rows(query, memory_id, json_dumps(anchor.astuple()))
    return decode_anchor(json_loads(rows[0][0])) if rows else None


def moved_files(db: Connection) -> list[tuple[str, str]]:
    """List each memory's id with a file that some of its code went to."""
    rows = db.execute("SELECT id, target FROM moves WHERE target IS NOT NULL")
    return [(memory_id, json_loads(target)[0]) for memory_id, target in rows]
