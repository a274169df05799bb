"""Builds the prefilter from the catalogue's memories."""

from __future__ import annotations

import time
from array import array

from legendary_engine.index import memory_json
from legendary_engine.index.catalogue import Catalogue, indexed_signature
from legendary_engine.index.database import Connection
from legendary_engine.index.known_moves import moved_files
from legendary_engine.index.prefilter import (
    ANY_OUTPUT,
    IN_COMMAND,
    IN_EDIT,
    Prefilter,
    anchor_words,
    key,
    prompt_keys,
    rule_keys,
)
from legendary_engine.prompts import terms
from legendary_engine.rules import command_matching
from legendary_engine.rules.key_words import needed_by
from legendary_engine.triggers.signatures import key_words

_BATCH = 500
_BATCH_SECONDS = 0.25
"""Memories with many long rules would keep a whole batch going past a hook's time."""
_LATECOMERS = 50
_KEYS_OR_DOCUMENTS = """SELECT keys, CASE WHEN keys IS NULL THEN document END
    FROM files WHERE active ORDER BY number DESC"""


def current_prefilter(catalogue: Catalogue) -> Prefilter:
    """Bring the catalogue up to date, as far as its deadline allows, and build its prefilter."""
    catalogue.refresh()
    while catalogue.database.run(_add_keys) and not catalogue.out_of_time:
        pass

    def build(db: Connection) -> Prefilter:
        rows = db.execute(_KEYS_OR_DOCUMENTS).fetchall()
        # Another process may have replaced the database, or many of its rows, meanwhile.
        while sum(keys is None for keys, _ in rows) > _LATECOMERS and not catalogue.out_of_time:
            while _add_keys(db) and not catalogue.out_of_time:
                pass
            rows = db.execute(_KEYS_OR_DOCUMENTS).fetchall()
        # Another process may have saved a memory this very moment.
        late = [document for _, document in rows if document][:_LATECOMERS]
        numbers = array("I", b"".join([*(keys or b"" for keys, _ in rows), *map(_keys, late)]))
        moved = [key(anchor_words(file), memory_id) for memory_id, file in moved_files(db)]
        prefilter = Prefilter.build([*zip(*[iter(numbers)] * 4, strict=False), *moved])
        # Saved while the database is held, and only if its rows are those of our listing.
        listing, is_whole = catalogue.listing, not late and catalogue.database.on_disk
        if (
            is_whole
            and listing
            and listing.signature
            and listing.signature == indexed_signature(db)
        ):
            prefilter.save(catalogue.layout, listing)
        return prefilter

    return catalogue.database.run(build)


def _add_keys(db: Connection) -> bool:
    """Derive the keys of a batch of memories that have none, newest first. True if more wait."""
    query = (
        "SELECT number, document FROM files WHERE keys IS NULL AND active ORDER BY 1 DESC LIMIT ?"
    )
    waiting, end = db.execute(query, (_BATCH,)).fetchall(), time.process_time() + _BATCH_SECONDS
    rows = [(_keys(document), number) for number, document in waiting if time.process_time() < end]
    if rows:
        db.executemany("UPDATE files SET keys = ? WHERE number = ?", rows)
    return len(waiting) == _BATCH or len(rows) < len(waiting)


def _keys(document: str) -> bytes:
    memory = memory_json.decode(document)
    places = [anchor_words(anchor.file) for anchor in memory.anchors]
    failures = [key_words(trigger) or [ANY_OUTPUT] for trigger in memory.triggers]
    keys = {key(words, memory.id) for words in [*places, *failures]}
    subject = terms.of_subject(memory, terms.of_body(memory))
    keys.update(prompt_keys(terms.of_title(memory) + subject, memory.id))
    for rule in memory.commands:
        keys.update(rule_keys(IN_COMMAND, command_matching.key_words(rule), memory.id))
    for rule in memory.avoid:
        keys.update(rule_keys(IN_EDIT, needed_by(rule), memory.id))
    return array("I", [number for each in keys for number in each]).tobytes()
