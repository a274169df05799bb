"""Opens the index's SQLite file. The work goes on even if that is damaged or locked."""

from __future__ import annotations

import _sqlite3 as sqlite3  # `sqlite3` loads `datetime` and more: 6 ms on each hook that speaks
import os
import time

from legendary_engine.base import __version__, files, standins
from legendary_engine.base.layout import Layout
from legendary_engine.index import CACHE_FORMAT
from legendary_engine.index.prefilter import Prefilter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, TypeVar

    Result = TypeVar("Result")

Connection = sqlite3.Connection
NAME = f"index-{__version__}-{CACHE_FORMAT}.db"

_SCHEMA = """
BEGIN IMMEDIATE;
-- `number` is never reused, and changes with the content, so derived tables can catch up by it.
CREATE TABLE IF NOT EXISTS files (
    number INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB UNIQUE, stamp TEXT, digest TEXT,
    id TEXT, id_hash INTEGER, gist TEXT, active INTEGER, in_brief INTEGER, superseded_by TEXT,
    problem TEXT, line INTEGER, keys BLOB, document TEXT);
CREATE INDEX IF NOT EXISTS files_by_id ON files (id);
CREATE INDEX IF NOT EXISTS files_by_hash ON files (id_hash);
CREATE INDEX IF NOT EXISTS files_by_gist ON files (gist);
CREATE INDEX IF NOT EXISTS files_by_successor ON files (superseded_by)
    WHERE superseded_by IS NOT NULL;
CREATE INDEX IF NOT EXISTS files_without_keys ON files (number) WHERE keys IS NULL AND active;
CREATE VIEW IF NOT EXISTS memories AS SELECT * FROM files AS own WHERE document IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM files WHERE id = own.id AND number != own.number);
CREATE TABLE IF NOT EXISTS verdicts (file TEXT, anchor TEXT, content TEXT,
    verdict TEXT, first INTEGER, last INTEGER, reason TEXT, bearing TEXT, bearing_reason TEXT,
    history TEXT,
    PRIMARY KEY (file, anchor)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS moves (id TEXT, anchor TEXT, target TEXT, PRIMARY KEY (id, anchor));
CREATE TABLE IF NOT EXISTS candidates (anchor TEXT PRIMARY KEY, inputs TEXT, result TEXT);
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value);
PRAGMA user_version = 1;
COMMIT;
"""
_UNWRITABLE = ("BUSY", "LOCKED", "READONLY", "FULL", "CANTOPEN", "IOERR", "PERM")
_BYPASS_SECONDS = 30
_CACHE_KILOBYTES = 32_000


class Database:
    """One connection to the index, which is replaced whenever it fails.

    `timeout` is how long to wait for another process, and `refill` fills a new database in the
    middle of a job. Only a `shared` one is safe between threads: a hook cannot afford `threading`.
    """

    def __init__(
        self, layout: Layout, timeout: float, refill: Callable[[], None], *, shared: bool
    ) -> None:
        self._layout = layout
        self._timeout = timeout
        self._refill = refill
        self._lock: Any = _NoLock()
        if shared:
            import threading

            self._lock = threading.RLock()
        self._connection: Connection | None = None
        self._file: tuple[str, int] | None = None
        self._retry_disk = False
        self._not_before = 0.0

    @property
    def on_disk(self) -> bool:
        return self._file is not None

    @property
    def _is_deleted(self) -> bool:
        return self._file is not None and self._file != _identity(self._file[0])

    def run(self, job: Callable[[Connection], Result]) -> Result:
        """Do a job as one transaction, and again on a sound database if this one fails it.

        A damaged file is deleted. One that is locked, read-only or lost a second time is bypassed:
        the work goes on with a copy in memory.
        """
        with self._lock:
            for has_failed_before in (False, True, True):
                try:
                    if self._connection is None:
                        self._connection = self._connect()
                    with self._connection as connection:
                        result = job(connection)
                    # A deleted file shares its journal's name with its successor, and so may have
                    # been given that one's pages.
                    if not self._is_deleted:
                        return result
                    self.close()
                except sqlite3.DatabaseError as error:
                    if not self.on_disk:
                        raise
                    self._recover(getattr(error, "sqlite_errorname", ""))
                if has_failed_before and self._connection is None:
                    self._connection, self._retry_disk = self._open(":memory:"), True
                self._refill()
        raise AssertionError("the last try is in memory, so it returns or raises")

    def rows(self, query: str, *values: object) -> list[Any]:
        return self.run(lambda db: db.execute(query, values).fetchall())

    def reopen_if_outdated(self) -> bool:
        """Close a deleted file, or a copy in memory that has had its time. True if it did."""
        with self._lock:
            is_due = self._retry_disk and time.monotonic() >= self._not_before
            if self._is_deleted or (is_due and self._layout.has_store):
                self.close()
                return True
            return False

    def delete(self) -> None:
        with self._lock:
            self.close()
            Prefilter.discard(self._layout)
            try:
                path = self._layout.cache_file(NAME, create=False)
            except OSError:
                return
            files.remove(path)
            files.remove(path + "-journal")

    def close(self) -> None:
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection, self._file, self._retry_disk = None, None, False

    def _connect(self) -> Connection:
        self._retry_disk = not self._layout.has_store
        path = ":memory:"
        try:
            if self._layout.has_store:
                path = self._create_file()
                self._file = _identity(path)
        except OSError:
            pass
        return self._open(path)

    def _create_file(self) -> str:
        path = self._layout.cache_file(NAME)
        if not os.path.lexists(path):
            for entry in os.scandir(os.path.dirname(path)):
                if not entry.name.startswith(".") and not entry.path.startswith(path):
                    files.remove(entry.path)  # of another checkout or release
        os.close(files.open_regular(path, os.O_RDONLY | os.O_CREAT))
        return path

    def _open(self, path: str) -> Connection:
        connection = sqlite3.connect(
            path, timeout=self._timeout, isolation_level="IMMEDIATE", check_same_thread=False
        )
        try:
            connection.execute("PRAGMA synchronous = OFF")  # a damaged cache is simply rebuilt
            connection.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
            if not connection.execute("PRAGMA user_version").fetchone()[0]:
                connection.executescript(_SCHEMA)
        except sqlite3.DatabaseError:
            connection.close()
            raise
        return connection

    def _recover(self, error_name: str) -> None:
        unwritable = error_name.removeprefix("SQLITE_").startswith(_UNWRITABLE)
        if self.reopen_if_outdated():
            return
        if not unwritable:
            path = self._file[0] if self._file else ""
            self.delete()
            if not os.path.lexists(path):
                return
        copy = self._open(":memory:")
        if unwritable and self._connection:
            try:
                # Holding a read lock first keeps the backup from waiting for ever.
                self._connection.executescript("BEGIN; SELECT 1 FROM facts;")
                self._connection.backup(copy)
                is_sound = not self._is_deleted
            except sqlite3.DatabaseError:
                is_sound = False
            copy = copy if is_sound else self._open(":memory:")
        self.close()
        self._connection = copy
        self._retry_disk = "BUSY" in error_name
        self._not_before = time.monotonic() + _BYPASS_SECONDS  # or each step would wait anew


class _NoLock:
    def __enter__(self) -> None: ...
    def __exit__(self, *_: object) -> None: ...


def among(column: str, values: Iterable[object]) -> tuple[str, str]:
    """Give an SQL condition and its one parameter, for any number of values."""
    return f"{column} IN (SELECT value FROM json_each(?))", standins.json_dumps(list(values))


def fact(connection: Connection, name: str, default: Result) -> Result:
    row = connection.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
    return row[0] if row else default


def set_fact(connection: Connection, name: str, value: object) -> None:
    connection.execute("REPLACE INTO facts VALUES (?, ?)", (name, value))


def _identity(path: str) -> tuple[str, int]:
    try:
        return path, os.lstat(path).st_ino
    except OSError:
        return path, -1
