"""The SQLite file behind the index. Whatever is wrong with it, the caller gets a working one."""

from __future__ import annotations

import _sqlite3 as sqlite3  # the package around it would load datetime, which hooks never use
import os
import time
from _thread import RLock

from legendary_engine.base import __version__, files
from legendary_engine.base.layout import Layout
from legendary_engine.index import CACHE_FORMAT
from legendary_engine.index.gate import Gate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Result = TypeVar("Result")

NAME = f"index-{__version__}-{CACHE_FORMAT}.db"

_SCHEMA = """
BEGIN IMMEDIATE;
-- `number` is never reused, and changes with the content, so derived tables can catch up by it.
CREATE TABLE IF NOT EXISTS files (
    number INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB UNIQUE, stamp TEXT, digest TEXT,
    id TEXT, token INTEGER, gist TEXT, active INTEGER, in_brief INTEGER, superseded_by TEXT,
    problem TEXT, line INTEGER, document TEXT);
CREATE INDEX IF NOT EXISTS files_by_id ON files (id);
CREATE INDEX IF NOT EXISTS files_by_token ON files (token);
CREATE INDEX IF NOT EXISTS files_by_gist ON files (gist);
CREATE INDEX IF NOT EXISTS files_by_successor ON files (superseded_by)
    WHERE superseded_by IS NOT NULL;
CREATE VIEW IF NOT EXISTS memories AS SELECT * FROM files AS own WHERE document IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM files WHERE id = own.id AND number != own.number);
CREATE TABLE IF NOT EXISTS cues (number INTEGER, first, second, third, token);
CREATE TABLE IF NOT EXISTS verdicts (file TEXT, anchor TEXT, content TEXT,
    verdict TEXT, first INTEGER, last INTEGER, reason TEXT,
    PRIMARY KEY (file, anchor)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS moves (id TEXT, anchor TEXT, target TEXT, PRIMARY KEY (id, anchor));
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value);
PRAGMA user_version = 1;
COMMIT;
"""
_UNWRITABLE = ("BUSY", "LOCKED", "READONLY", "FULL", "CANTOPEN", "IOERR", "PERM")
_BYPASS_SECONDS = 30
_CACHE_KILOBYTES = 32_000


class Database:
    """One connection, shared between threads. `timeout` is how long to wait for a lock."""

    def __init__(self, layout: Layout, timeout: float) -> None:
        self._layout = layout
        self._timeout = timeout
        self._lock = RLock()
        self._connection: sqlite3.Connection | None = None
        self._file: tuple[str, int] | None = None
        self._retry_disk = False
        self._not_before = 0.0
        self.on_replaced: Callable[[], object] = lambda: None
        """Called to refill the database after it had to be replaced in the middle of a job."""

    @property
    def on_disk(self) -> bool:
        return self._file is not None

    @property
    def _is_deleted(self) -> bool:
        return self._file is not None and self._file != _identity(self._file[0])

    def run(self, job: Callable[[sqlite3.Connection], Result]) -> Result:
        """Do a job as one transaction, and again on a sound database if this one fails it.

        A damaged file is deleted. One that is locked or read-only is bypassed: the work goes on
        with a copy in memory.
        """
        with self._lock:
            for last_try in (False, False, True):
                try:
                    if self._connection is None:
                        self._connection = self._connect()
                    with self._connection as connection:
                        result = job(connection)
                    # A deleted file shares its journal's name with its successor, and so may have
                    # been given that one's pages.
                    if last_try or not self._is_deleted:
                        return result
                    self.close()
                    self.on_replaced()
                except sqlite3.DatabaseError as error:
                    if last_try or not self.on_disk:
                        raise
                    self._recover(getattr(error, "sqlite_errorname", ""))
                    self.on_replaced()
        raise AssertionError("the last try returns or raises")

    def check_file(self) -> bool:
        """Let go of a file that has been deleted, or of a stand-in. True if it did."""
        with self._lock:
            is_due = self._retry_disk and time.monotonic() >= self._not_before
            if self._is_deleted or (is_due and self._layout.has_store):
                self.close()
                return True
            return False

    def delete(self) -> None:
        with self._lock:
            self.close()
            Gate.discard(self._layout)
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

    def _connect(self) -> sqlite3.Connection:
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
            own = os.path.basename(path).removesuffix(NAME)
            for entry in os.scandir(os.path.dirname(path)):
                if not entry.name.startswith((own, ".")):
                    files.remove(entry.path)  # built in another checkout
        os.close(files.open_regular(path, os.O_RDONLY | os.O_CREAT))
        return path

    def _open(self, path: str) -> sqlite3.Connection:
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
        if self.check_file():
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
            except sqlite3.DatabaseError:
                copy = self._open(":memory:")
        self.close()
        self._connection = copy
        self._retry_disk = "BUSY" in error_name
        self._not_before = time.monotonic() + _BYPASS_SECONDS  # or each step would wait anew


def fact(connection: sqlite3.Connection, name: str, default: Result) -> Result:
    row = connection.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
    return row[0] if row else default


def set_fact(connection: sqlite3.Connection, name: str, value: object) -> None:
    connection.execute("INSERT OR REPLACE INTO facts VALUES (?, ?)", (name, value))


def _identity(path: str) -> tuple[str, int]:
    try:
        return path, os.lstat(path).st_ino
    except OSError:
        return path, -1
