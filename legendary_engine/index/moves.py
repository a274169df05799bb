"""Certain moves that a search has found, so that hooks can follow them without searching."""

from __future__ import annotations

from legendary_engine.base import standins
from legendary_engine.index.database import Database
from legendary_engine.index.documents import decode_anchor
from legendary_engine.model.memory import Anchor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection


def record_moves(database: Database, found: list[tuple[str, Anchor, Anchor | None]]) -> bool:
    """For each (memory id, orphaned anchor, where it went for certain). True if any is news."""

    def job(db: Connection) -> bool:
        news = False
        for memory_id, anchor, target in found:
            if _target(db, memory_id, anchor) != target:
                key = (memory_id, _text(anchor))
                db.execute("DELETE FROM moves WHERE id = ? AND anchor = ?", key)
                if target:
                    db.execute("INSERT INTO moves VALUES (?, ?, ?)", (*key, _text(target)))
                news = True
        return news

    return database.run(job)


def known_move(database: Database, memory_id: str, anchor: Anchor) -> Anchor | None:
    """The anchor at its new place, as it was when found. It may have changed again since."""
    return database.run(lambda db: _target(db, memory_id, anchor))


def moved_files(db: Connection) -> list[tuple[str, str]]:
    """(memory id, the file that some of its code went to)"""
    rows = db.execute("SELECT id, target FROM moves")
    return [(memory_id, standins.json_loads(target)[0]) for memory_id, target in rows]


def _target(db: Connection, memory_id: str, anchor: Anchor) -> Anchor | None:
    query = "SELECT target FROM moves WHERE id = ? AND anchor = ?"
    row = db.execute(query, (memory_id, _text(anchor))).fetchone()
    return decode_anchor(standins.json_loads(row[0])) if row else None


def _text(anchor: Anchor) -> str:
    return standins.json_dumps(anchor.astuple())
