"""Keeps every memory file, parsed, in the index, and answers named queries about them."""

from __future__ import annotations

import os
import time

from legendary_engine.base import files, standins
from legendary_engine.base.layout import Layout
from legendary_engine.index import memory_json
from legendary_engine.index.database import Connection, Database, among, fact, set_fact
from legendary_engine.index.prefilter import Prefilter
from legendary_engine.index.store_listing import UNSETTLED, StoreListing, folder_stamps, list_store
from legendary_engine.model import limits
from legendary_engine.model.memory import BrokenFile, Memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from legendary_engine.index.file_rows import FileRow
    from legendary_engine.model.memory import Progress


class Catalogue:
    """The indexed memories of one checkout.

    A hook gives a `deadline`, on the monotonic clock: a refresh stops there, and a later one goes
    on. Without one, the catalogue may be shared between threads.
    """

    def __init__(self, layout: Layout, timeout: float = 3, deadline: float | None = None) -> None:
        self.layout = layout
        self.database = Database(layout, timeout, self._list_and_load, shared=deadline is None)
        self.deadline = deadline
        self.listing: StoreListing | None = None
        """The state of the files that the rows are known to match in full."""
        self._folders_as_we_left_them: dict[str, str] | None = None

    # Keeping up with the files

    def refresh(self, progress: Progress | None = None, *, thorough: bool = False) -> None:
        """Index what has changed. Unless `thorough`, a large store's edits in place may wait."""
        if not self.database.reopen_if_outdated() and self.listing and not thorough:
            self.listing = self.listing.confirmed(self.layout)
            if self.listing:
                return
        self._list_and_load(progress)

    def refresh_for_saving(self) -> None:
        """Refresh, without listing a large store again after each of our own writes."""
        if self.listing and self.listing.is_recent and not self.database.reopen_if_outdated():
            folders = folder_stamps(self.layout, self.listing.folders, settled=False)
            if folders == self._folders_as_we_left_them:
                return
        self._list_and_load()

    def note_written(self, paths: list[str]) -> None:
        """Index the files that this process has just written or removed."""
        from legendary_engine.index.file_rows import read_rows

        present = [path for path in paths if os.path.lexists(self.layout.path(path))]
        rows = read_rows(self.layout.root, [(path, UNSETTLED, None) for path in present])
        self._apply(rows, removed=set(paths) - set(present))
        if self.listing:
            self.listing = self.listing.replace(signature=UNSETTLED)
            self._folders_as_we_left_them = folder_stamps(self.layout, self.listing.folders, False)

    @property
    def is_complete(self) -> bool:
        """False for a new database, and while any process is still filling one."""
        return bool(self.database.run(indexed_signature))

    @property
    def out_of_time(self) -> bool:
        return self.deadline is not None and time.monotonic() > self.deadline

    # Queries that answer from the index alone

    def memories(self, *, deprecated: bool = False) -> list[Memory]:
        return self._select("1" if deprecated else "active")

    def by_ids(self, ids: Iterable[str]) -> list[Memory]:
        return self._select(*among("id", ids))

    def superseded_by(self, memory_id: str) -> list[Memory]:
        return self._select("superseded_by = ?", memory_id)

    def versions(self) -> dict[str, str]:
        """Give the digest of each readable memory's file, by id."""
        return dict(self.database.rows("SELECT id, digest FROM memories"))

    def broken(self) -> list[BrokenFile]:
        """List the files that cannot be read, or that share an id."""
        rows = self.database.rows("SELECT path, problem, line FROM files WHERE problem IS NOT NULL")
        twins = self.database.rows("""
            SELECT own.path, id, min(other.path) FROM files AS own JOIN files AS other USING (id)
            WHERE own.number != other.number AND id IN (
                SELECT id FROM files GROUP BY id HAVING count(*) > 1) GROUP BY own.number""")
        rows += [
            (path, f"has the same id, {shared}, as {os.fsdecode(other)}; change or delete one", 1)
            for path, shared, other in twins
        ]
        return [BrokenFile(os.fsdecode(path), *about) for path, *about in sorted(rows)]

    # Queries that never give a text that the disk no longer holds

    def with_id(self, memory_id: str) -> list[Memory]:
        return self._current("id = ?", memory_id)

    def with_id_starting(self, start: str) -> list[Memory]:
        """Give the first few, which is enough to tell that a start is ambiguous."""
        few = "SELECT id FROM files WHERE id BETWEEN ?1 AND ?1 || char(65535) LIMIT 6"
        return self._current(f"id IN ({few})", start)

    def active_by_ids(self, ids: Iterable[str]) -> list[Memory]:
        return self._current(*among("active AND id", ids))

    def in_brief(self) -> list[Memory]:
        """Give the active memories that are pinned, or are procedures."""
        return self._current("active AND in_brief")

    def saying_the_same(self, memory: Memory) -> list[Memory]:
        """Give the active memories with the same text, places and triggers."""
        return self._current("active AND gist = ?", memory_json.gist(memory))

    def first_in_doubt(self, limit: int) -> list[Memory]:
        """Give some active memories without listing the store, those in stale files first."""
        first = """number IN (
            SELECT number FROM (SELECT number, json_extract(document, ?) AS file FROM files
                WHERE active) ORDER BY file IS NULL, file NOT IN (
                SELECT json_extract(file, '$') FROM verdicts WHERE verdict = 'stale'), file
            LIMIT ?)"""
        return self._verified(first, f"$[{Memory._fields.index('anchors')}][0][0]", limit) or []

    def unchanged_by_ids(self, ids: Iterable[str], *, reread: bool) -> list[Memory] | None:
        """Give None if a file has changed, or with `reread`, what that file says now."""
        return self._verified(*among("id", ids), reread=reread)

    def unchanged_by_hashes(self, hashes: Iterable[int], *, reread: bool) -> list[Memory] | None:
        """Do as `unchanged_by_ids`, for the active memories that a prefilter names."""
        return self._verified(*among("active AND id_hash", hashes), reread=reread)

    def _select(self, condition: str, *values: object) -> list[Memory]:
        return [memory for _, memory in self._with_digests(condition, values)]

    def _with_digests(self, condition: str, values: tuple[object, ...]) -> list[tuple[str, Memory]]:
        query = f"SELECT digest, document FROM memories WHERE {condition} ORDER BY id"
        return self.database.run(
            lambda db: [(row[0], memory_json.decode(row[1])) for row in db.execute(query, values)]
        )

    def _verified(self, where: str, *values: object, reread: bool = False) -> list[Memory] | None:
        """Select, and compare with the files, which others may change faster than we index them."""
        memories = []
        for digest, memory in self._with_digests(where, values):
            try:
                data = files.read(self.layout.path(memory.path), limits.MAX_FILE_BYTES)
            except OSError:
                data = b""
            if standins.digest(data) == digest:
                memories.append(memory)
            elif not reread:
                return None
            else:
                from legendary_engine.store.reading import read_memory

                now = read_memory(memory.path, data)
                if isinstance(now, Memory) and (now.id, now.active) == (memory.id, memory.active):
                    memories.append(now)
        return memories

    def _current(self, condition: str, *values: object) -> list[Memory]:
        if (memories := self._verified(condition, *values)) is not None:
            return memories
        self.refresh(thorough=True)
        return self._verified(condition, *values, reread=True) or []

    def _list_and_load(self, progress: Progress | None = None) -> None:
        self.listing = None
        listing, stamps = list_store(self.layout)
        self._folders_as_we_left_them = folder_stamps(self.layout, listing.folders, settled=False)
        if not listing.signature or listing.signature != self.database.run(indexed_signature):
            if not self._load(stamps, progress):
                return
            if listing.signature:
                self.database.run(lambda db: _mark_indexed(db, listing.signature, stamps))
        self.listing = listing

    def _load(self, stamps: dict[str, str], progress: Progress | None) -> bool:
        """Read the files whose stamps differ from their rows'. False if time ran out."""
        from legendary_engine.index.file_rows import read_in_batches

        rows = self.database.rows("SELECT path, stamp, digest FROM files")
        known = {os.fsdecode(path): (stamp, digest) for path, stamp, digest in rows}
        pending = []
        for path, stamp in stamps.items():
            old_stamp, digest = known.get(path, (None, None))
            if stamp == UNSETTLED or stamp != old_stamp:
                pending.append((path, stamp, digest))
        if removed := known.keys() - stamps.keys():
            # Listed again, since another process may have saved and indexed one meanwhile.
            self._apply([], removed - list_store(self.layout)[1].keys())
        done = 0
        for batch in read_in_batches(self.layout.root, pending, self.deadline):
            self._apply(batch)
            done += len(batch)
            if progress:
                progress("Reading memories", done, len(pending))
            if self.out_of_time and done < len(pending):
                return False
        return True

    def _apply(self, rows: list[FileRow], removed: Iterable[str] = ()) -> None:
        from legendary_engine.index.file_rows import INSERT, RESTAMP

        restamped = [row for row in rows if len(row) == 3]
        changed = [row for row in rows if len(row) > 3]
        gone = [(os.fsencode(path),) for path in removed]

        def job(db: Connection) -> None:
            set_fact(db, "signature", None)
            db.executemany("DELETE FROM files WHERE path = ?", gone)
            db.executemany(RESTAMP, restamped)
            db.executemany(INSERT, changed)

        self.database.run(job)
        if changed or gone:
            Prefilter.discard(self.layout)


def indexed_signature(db: Connection) -> str:
    """Give the signature of the listing that the rows match in full; empty if there is none."""
    return fact(db, "signature", "")


def _mark_indexed(db: Connection, signature: str, stamps: dict[str, str]) -> None:
    """Record the signature, unless another process has written rows from other files meanwhile."""
    set_fact(db, "signature", None)  # takes the write lock before looking
    rows = db.execute("SELECT path, stamp FROM files")
    if {os.fsdecode(path): stamp for path, stamp in rows} == stamps:
        set_fact(db, "signature", signature)
