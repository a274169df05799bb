"""The memories of a checkout, parsed once and kept current with the files."""

from __future__ import annotations

import os
import time

from legendary_engine.base import files, standins
from legendary_engine.base.layout import Layout
from legendary_engine.index import documents
from legendary_engine.index.database import Database, fact, set_fact
from legendary_engine.index.gate import Gate
from legendary_engine.index.survey import UNSETTLED, Survey, folder_stamps, take_survey
from legendary_engine.model import limits
from legendary_engine.model.memory import BrokenFile, Memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from sqlite3 import Connection

    from legendary_engine.index.loading import Row
    from legendary_engine.model.memory import Progress

_BATCH = 250
_PARALLEL_FROM = 1_500


class Catalogue:
    """With a `deadline` (on the monotonic clock), a refresh stops there and a later one goes on."""

    def __init__(self, layout: Layout, timeout: float = 3, deadline: float | None = None) -> None:
        self.layout = layout
        self.database = Database(layout, timeout)
        self.database.on_replaced = self._list_and_load
        self.deadline = deadline
        self.survey: Survey | None = None
        """The state of the files that the rows are known to match in full."""
        self._folders_as_we_left_them: dict[str, str] | None = None

    def refresh(self, progress: Progress | None = None, *, thorough: bool = False) -> None:
        """Without `thorough`, an edit in place within a large store may take a while to count."""
        if not self.database.check_file() and self.survey and not thorough:
            self.survey = self.survey.holds(self.layout)
            if self.survey:
                return
        self._list_and_load(progress)

    def refresh_for_saving(self) -> None:
        """As `refresh`, but does not list a large store again after each of our own writes."""
        survey = self.survey
        if (
            not survey
            or not survey.is_recent
            or self.database.check_file()
            or folder_stamps(self.layout, survey.folders, settled=False)
            != self._folders_as_we_left_them
        ):
            self._list_and_load()

    def note_written(self, paths: list[str]) -> None:
        from legendary_engine.index.loading import load_rows

        present = [path for path in paths if os.path.lexists(self.layout.path(path))]
        rows = load_rows(self.layout.root, [(path, UNSETTLED, None) for path in present])
        self._apply(rows, removed=set(paths) - set(present))
        if self.survey:
            self.survey = self.survey.replace(signature=UNSETTLED)
            self._folders_as_we_left_them = folder_stamps(self.layout, self.survey.folders, False)

    def select(self, condition: str = "1", *values: object) -> list[Memory]:
        """The readable memories that meet an SQL condition on the `memories` view."""
        query = f"SELECT document FROM memories WHERE {condition} ORDER BY id"
        return self.database.run(
            lambda db: [documents.decode(row[0]) for row in db.execute(query, values)]
        )

    def verified(
        self, condition: str, *values: object, reread: bool = False
    ) -> list[Memory] | None:
        """As `select`, but compared with the files byte for byte. None if one has changed.

        With `reread`, such a file is read directly: others may change it faster than we index it.
        """
        query = f"SELECT digest, document FROM memories WHERE {condition} ORDER BY id"
        rows = self.database.run(
            lambda db: [(row[0], documents.decode(row[1])) for row in db.execute(query, values)]
        )
        memories = []
        for digest, memory in rows:
            try:
                data = files.read(self.layout.path(memory.path), limits.MAX_FILE_BYTES)
            except OSError:
                data = b""
            if standins.digest(data) == digest:
                memories.append(memory)
            elif not reread:
                return None
            elif now := _read_again(memory, data):
                memories.append(now)
        return memories

    def current(self, condition: str, *values: object) -> list[Memory]:
        """As `select`, but never a text that the disk no longer holds."""
        if (memories := self.verified(condition, *values)) is not None:
            return memories
        self.refresh(thorough=True)
        return self.verified(condition, *values, reread=True) or []

    def versions(self) -> dict[str, str]:
        """The digest of each readable memory's file, by id."""
        query = "SELECT id, digest FROM memories"
        return self.database.run(lambda db: dict(db.execute(query).fetchall()))

    def by_ids(self, ids: Iterable[str]) -> list[Memory]:
        return self.select(*among("id", ids))

    def first_in_doubt(self, limit: int) -> list[Memory]:
        """Some active memories, without listing the store: first those in files last seen stale."""
        first = """number IN (
            SELECT number FROM (SELECT number, json_extract(document, ?) AS file FROM files
                WHERE active) ORDER BY file IS NULL, file NOT IN (
                SELECT json_extract(file, '$') FROM verdicts WHERE verdict = 'stale'), file
            LIMIT ?)"""
        return self.verified(first, f"$[{Memory._fields.index('anchors')}][0][0]", limit) or []

    def broken(self) -> list[BrokenFile]:
        def query(db: Connection) -> list[BrokenFile]:
            rows = db.execute("SELECT path, problem, line FROM files WHERE problem IS NOT NULL")
            found = [BrokenFile(os.fsdecode(path), problem, line) for path, problem, line in rows]
            repeated = "SELECT id FROM files WHERE id IS NOT NULL GROUP BY id HAVING count(*) > 1"
            for (memory_id,) in db.execute(repeated).fetchall():
                rows = db.execute("SELECT path FROM files WHERE id = ?", (memory_id,))
                paths = sorted(os.fsdecode(path) for (path,) in rows)
                for path in paths:
                    other = paths[1] if path == paths[0] else paths[0]
                    problem = f"has the same id, {memory_id}, as {other}; change or delete one"
                    found.append(BrokenFile(path, problem, 1))
            return sorted(found, key=lambda file: file.path)

        return self.database.run(query)

    @property
    def is_complete(self) -> bool:
        """False for a new database, and while any process is still filling one."""
        return bool(self.database.run(_indexed_signature))

    @property
    def out_of_time(self) -> bool:
        return self.deadline is not None and time.monotonic() > self.deadline

    def _list_and_load(self, progress: Progress | None = None) -> None:
        self.survey = None
        survey, stamps = take_survey(self.layout)
        self._folders_as_we_left_them = folder_stamps(self.layout, survey.folders, settled=False)
        if not survey.signature or survey.signature != self.database.run(_indexed_signature):
            if not self._load(stamps, progress):
                return
            if survey.signature:
                self.database.run(lambda db: _mark_indexed(db, survey.signature, stamps))
        self.survey = survey

    def _load(self, stamps: dict[str, str], progress: Progress | None) -> bool:
        """False if time ran out."""
        rows = self.database.run(
            lambda db: db.execute("SELECT path, stamp, digest FROM files").fetchall()
        )
        known = {os.fsdecode(path): (stamp, digest) for path, stamp, digest in rows}
        pending = []
        for path, stamp in stamps.items():
            old_stamp, digest = known.get(path, (None, None))
            if stamp == UNSETTLED or stamp != old_stamp:
                pending.append((path, stamp, digest))
        if removed := known.keys() - stamps.keys():
            # Listed again, since another process may have saved and indexed one meanwhile.
            self._apply([], removed - take_survey(self.layout)[1].keys())
        done = 0
        for batch in self._read_in_batches(pending):
            self._apply(batch)
            done += len(batch)
            if progress:
                progress("Reading memories", done, len(pending))
            if self.out_of_time and done < len(pending):
                return False
        return True

    def _read_in_batches(self, pending: list[tuple[str, str, str | None]]) -> Iterator[list[Row]]:
        from legendary_engine.index.loading import load_rows

        jobs = [
            (self.layout.root, pending[at : at + _BATCH]) for at in range(0, len(pending), _BATCH)
        ]
        if len(pending) < _PARALLEL_FROM or self.deadline is not None:
            return (load_rows(*job, self.deadline) for job in jobs)
        from legendary_engine.base.parallel import starmap

        return starmap(load_rows, jobs)

    def _apply(self, rows: list[Row], removed: Iterable[str] = ()) -> None:
        from legendary_engine.index.loading import COLUMNS

        restamped = [row[::-1] for row in rows if len(row) == 2]
        changed = [row for row in rows if len(row) > 2]
        gone = [(os.fsencode(path),) for path in removed]
        slots = ", ".join("?" for _ in COLUMNS.split(","))

        def job(db: Connection) -> None:
            set_fact(db, "signature", None)
            db.executemany("DELETE FROM files WHERE path = ?", gone)
            db.executemany("UPDATE files SET stamp = ? WHERE path = ?", restamped)
            db.executemany(f"INSERT OR REPLACE INTO files ({COLUMNS}) VALUES ({slots})", changed)

        self.database.run(job)
        if changed or gone:
            Gate.discard(self.layout)


def among(column: str, values: Iterable[object]) -> tuple[str, str]:
    """A condition and its one value, for any number of `values`."""
    return f"{column} IN (SELECT value FROM json_each(?))", standins.json_dumps(list(values))


def _read_again(memory: Memory, data: bytes) -> Memory | None:
    """None unless it is still the memory that was asked for."""
    from legendary_engine.store.reading import read_memory

    now = read_memory(memory.path, data)
    if isinstance(now, Memory) and (now.id, now.active) == (memory.id, memory.active):
        return now
    return None


def _indexed_signature(db: Connection) -> str:
    return fact(db, "signature", "")


def _mark_indexed(db: Connection, signature: str, stamps: dict[str, str]) -> None:
    """Unless another process has meanwhile written rows from another state of the files."""
    set_fact(db, "signature", None)  # takes the write lock before looking
    rows = db.execute("SELECT path, stamp FROM files")
    if {os.fsdecode(path): stamp for path, stamp in rows} == stamps:
        set_fact(db, "signature", signature)
