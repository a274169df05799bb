"""Keeps the full-text tables. They are made on first use, so hooks and checks never pay."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from sqlite3 import Connection
from typing import TYPE_CHECKING, TypeVar

from legendary_engine.base import standins
from legendary_engine.index import memory_json
from legendary_engine.index.catalogue import Catalogue
from legendary_engine.index.database import fact, set_fact
from legendary_engine.model.memory import Memory
from legendary_engine.search import languages
from legendary_engine.words.stems import stems
from legendary_engine.words.word_splitting import names, whole, words

if TYPE_CHECKING:
    from legendary_engine.model.memory import Progress

Result = TypeVar("Result")

FIELDS = ("title", "body", "tags", "triggers", "symbols", "paths", "id")
ITEM_END = " | "
"""Stands between the triggers, symbols or paths within one field."""
NOWHERE = "§"
"""The place of a memory that has no anchor. Each place starts so, and no word does."""

_BATCH = 250
_LEAST_SHARE = 0.02
_DONE = "searchable up to"
_TOKENIZER = "tokenize = \"ascii tokenchars '.+#'\""  # the text arrives already cut and stemmed
_SCHEMA = (
    # One row for each row of `files`, so that comparing two counts tells whether any has gone.
    "TABLE IF NOT EXISTS search_entries"
    " (number INTEGER PRIMARY KEY, id TEXT, length INTEGER, languages TEXT)",
    "INDEX IF NOT EXISTS search_languages ON search_entries (languages) WHERE languages != ''",
    # Active memories, for ranking.
    "VIRTUAL TABLE IF NOT EXISTS search_stems"
    f" USING fts5({', '.join(FIELDS)}, places, {_TOKENIZER})",
    # All memories, with words as they are spelt too: a half-typed `runn` starts no stem.
    "VIRTUAL TABLE IF NOT EXISTS search_words"
    f" USING fts5(words, detail = none, prefix = '1 2', {_TOKENIZER})",
    "VIRTUAL TABLE IF NOT EXISTS search_vocabulary USING fts5vocab(search_words, row)",
)


class _Entry(standins.Record):
    id: str | None
    ranked: dict[str, str]
    spelt: str
    languages: str


def catch_up(catalogue: Catalogue, progress: Progress | None = None) -> None:
    """Bring the tables level with the catalogue, in steps that each survive an interruption."""
    total = 0
    while waiting := catalogue.database.run(_step):
        total = max(total, waiting + _BATCH)
        if progress:
            progress("Indexing words", total - waiting, total)
    if progress and total:
        progress("Indexing words", total, total)


def read(catalogue: Catalogue, job: Callable[[Connection], Result]) -> Result:
    """Do a job on one consistent state of tables that have caught up."""

    def on_whole_tables(db: Connection) -> Result:
        while _step(db):  # the database may have been replaced since `catch_up`
            db.commit()
        db.commit()
        db.execute("BEGIN")
        return job(db)

    catch_up(catalogue)
    return catalogue.database.run(on_whole_tables)


def any_of(terms: Iterable[str]) -> str:
    """Join terms into an FTS5 expression. They come from `words`, which lets no quote through."""
    return "(" + " OR ".join(f'"{term}"' for term in terms) + ")"


def place(path: str) -> str:
    """Make one term of a file or a folder; of a glob, that of the folder where it starts."""
    fixed = path.replace("?", "*").partition("*")[0]
    folder = fixed if fixed == path else fixed.rpartition("/")[0]
    return NOWHERE + standins.digest(ascii(folder.rstrip("/") or "."))[:12]


def stemmed_fields(memory: Memory) -> dict[str, str]:
    return _stemmed(_words_by_field(memory))


def languages_of(memory: Memory) -> str:
    """Name the languages of a memory other than English. Its title may differ from its body."""
    found = languages.detect(memory.title) | languages.detect(memory.body)
    return " ".join(sorted(found - {languages.ENGLISH}))


def stored_languages(db: Connection) -> frozenset[str]:
    """Name the store's languages. A rare one is more likely a quotation, or a wrong guess."""
    counts: Counter[str] = Counter()
    query = "SELECT languages, count(*) FROM search_entries WHERE languages != '' GROUP BY 1"
    for named, count in db.execute(query):
        counts.update(dict.fromkeys(named.split(), count))
    [(total,)] = db.execute("SELECT count(*) FROM search_entries")
    return frozenset(name for name in counts if counts[name] >= _LEAST_SHARE * total)


def _step(db: Connection) -> int:
    """Add the next batch, or drop what has gone. Returns how many memories still wait."""
    done = fact(db, _DONE, -1)
    rows = db.execute(
        "SELECT number, document FROM files WHERE number > ? ORDER BY number LIMIT ?",
        (done, _BATCH),
    ).fetchall()
    if done >= 0 and not rows and not _has_leftovers(db):
        return 0
    entries = [_entry(document) for _, document in rows]

    db.execute("BEGIN IMMEDIATE")  # only now, so that others wait for the writing alone
    done = fact(db, _DONE, -1)
    if done < 0:
        for statement in _SCHEMA:
            db.execute(f"CREATE {statement}")
    for (number, _), entry in zip(rows, entries, strict=True):
        if number > done:  # or else another process was quicker
            _insert(db, number, entry)
    done = max(done, rows[-1][0] if rows else 0)
    set_fact(db, _DONE, done)
    waiting: int = db.execute("SELECT count(*) FROM files WHERE number > ?", (done,)).fetchone()[0]
    if not waiting and _has_leftovers(db):
        _drop_leftovers(db)
    return waiting


def _entry(document: str | None) -> _Entry:
    if document is None:
        return _Entry(None, {}, "", "")
    memory = memory_json.decode(document)
    by_field = _words_by_field(memory)
    spelt = {word for items in by_field.values() for item in items for word in item}
    spelt.update(stems(spelt))
    ranked = {}
    if memory.active:
        places = " ".join({place(anchor.file) for anchor in memory.anchors})
        ranked = {**_stemmed(by_field), "places": places or NOWHERE}
    return _Entry(memory.id, ranked, " ".join(spelt), languages_of(memory))


def _words_by_field(memory: Memory) -> dict[str, list[list[str]]]:
    texts = {
        "title": [memory.title],
        "body": [memory.body],
        "tags": memory.tags,
        "triggers": [
            rule.removeprefix("exact:")
            for rule in (*memory.triggers, *memory.commands, *memory.avoid)
        ],
        "symbols": [anchor.symbol for anchor in memory.anchors if anchor.symbol],
        "paths": [anchor.file for anchor in memory.anchors],
    }
    by_field = {field: [words(text) for text in dict.fromkeys(texts[field])] for field in texts}
    return by_field | {"id": [[whole(name) for name in names(memory.id)]]}


def _stemmed(by_field: dict[str, list[list[str]]]) -> dict[str, str]:
    return {
        field: ITEM_END.join(" ".join(stems(item)) for item in items)
        for field, items in by_field.items()
    }


def _insert(db: Connection, number: int, entry: _Entry) -> None:
    ranked = entry.ranked
    length = ranked["body"].count(" ") + 1 if ranked else None
    db.execute(
        "INSERT INTO search_entries VALUES (?, ?, ?, ?)",
        (number, entry.id, length, entry.languages),
    )
    db.execute("INSERT INTO search_words (rowid, words) VALUES (?, ?)", (number, entry.spelt))
    if ranked:
        columns, slots = ", ".join(ranked), ", ?" * len(ranked)
        db.execute(
            f"INSERT INTO search_stems (rowid, {columns}) VALUES (?{slots})",
            (number, *ranked.values()),
        )


def _has_leftovers(db: Connection) -> bool:
    query = "SELECT (SELECT count(*) FROM search_entries) != (SELECT count(*) FROM files)"
    return bool(db.execute(query).fetchone()[0])


def _drop_leftovers(db: Connection) -> None:
    gone = db.execute(
        "SELECT number FROM search_entries"
        " WHERE number NOT IN (SELECT number FROM files INDEXED BY files_by_hash)"
    ).fetchall()
    for table in ("search_entries", "search_stems", "search_words"):
        db.executemany(f"DELETE FROM {table} WHERE rowid = ?", gone)
