"""Builds the gate from the catalogue."""

from __future__ import annotations

from legendary_engine.index import documents
from legendary_engine.index.catalogue import Catalogue
from legendary_engine.index.database import fact, set_fact
from legendary_engine.index.gate import ANY_COMMAND, Cue, Gate, anchor_words, cue
from legendary_engine.index.moves import moved_files
from legendary_engine.model.memory import Memory
from legendary_engine.triggers.signatures import key_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlite3 import Connection

_BATCH = 500
_LATECOMERS = 50


def current_gate(catalogue: Catalogue) -> Gate:
    """Brings the catalogue up to date, as far as its deadline allows, and returns its gate."""
    catalogue.refresh()
    while catalogue.database.run(_add_cues) and not catalogue.out_of_time:
        pass

    def build(db: Connection) -> Gate:
        # Once more, since the database may have been replaced by one with no cues yet.
        while _add_cues(db) and not catalogue.out_of_time:
            pass
        done = fact(db, "cued up to", 0)
        cues = db.execute(
            "SELECT first, second, third, cues.token FROM cues JOIN files USING (number)"
        ).fetchall()
        # Asked after the cues, so a row that another process has just replaced is not missed.
        unfinished = db.execute(
            "SELECT document FROM files WHERE number > ? AND active ORDER BY number DESC LIMIT ?",
            (done, _LATECOMERS),
        ).fetchall()
        cues += [late for (row,) in unfinished for late in _cues(documents.decode(row))]
        moved = [cue(anchor_words(file), memory_id) for memory_id, file in moved_files(db)]
        gate, survey = Gate.build(cues + moved), catalogue.survey
        # Saved while the database is held, and only if its rows are those of our survey.
        is_whole = survey and not unfinished and fact(db, "signature", "") == survey.signature
        if survey and survey.signature and is_whole and catalogue.database.on_disk:
            gate.save(catalogue.layout, survey)
        return gate

    return catalogue.database.run(build)


def _add_cues(db: Connection) -> bool:
    """For the next batch of memories that have none yet. True if more are waiting."""
    done = fact(db, "cued up to", 0)
    rows = db.execute(
        "SELECT number, document FROM files WHERE number > ? AND active ORDER BY number LIMIT ?",
        (done, _BATCH),
    ).fetchall()
    if not rows:
        return False
    cues = [(number, *cue) for number, row in rows for cue in _cues(documents.decode(row))]
    last = rows[-1][0]
    db.execute("DELETE FROM cues WHERE number > ? AND number <= ?", (done, last))
    db.executemany("INSERT INTO cues VALUES (?, ?, ?, ?, ?)", cues)
    set_fact(db, "cued up to", last)
    if len(rows) < _BATCH:
        db.execute("DELETE FROM cues WHERE number NOT IN (SELECT number FROM files)")
    return len(rows) == _BATCH


def _cues(memory: Memory) -> set[Cue]:
    places = [anchor_words(anchor.file) for anchor in memory.anchors]
    failures = [key_words(trigger) or [ANY_COMMAND] for trigger in memory.triggers]
    return {cue(words, memory.id) for words in [*places, *failures]}
