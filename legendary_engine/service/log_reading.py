"""Reads the logs that hooks write. Rows that are torn or foreign are left out."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from functools import lru_cache
from typing import TypeVar

from legendary_engine.base import files
from legendary_engine.base.layout import Layout
from legendary_engine.base.standins import Record
from legendary_engine.model.activity import Delivery
from legendary_engine.secrets import redact
from legendary_engine.store import logs

_MAX_FILES = 2 * logs.KEPT_DAYS
_MAX_CHARS = 1_000_000
# An earlier release, which knew fewer secrets, may have written a row.
_redacted = lru_cache(2_000)(redact)

LogFile = tuple[str, int, int]
"""A log file's path, size and time of change, which key the caches below."""


class LoggedFailure(Record):
    time: float = 0.0
    host: str = ""
    agent: str = ""
    command: str = ""
    output: str = ""


Row = TypeVar("Row", Delivery, LoggedFailure)


def deliveries(layout: Layout) -> list[Delivery]:
    """Lists all deliveries, newest first."""
    return _newest_first([row for file in _log_files(layout) for row in _deliveries_in(file)])


def history_of(layout: Layout, memory_id: str) -> list[Delivery]:
    """Lists one memory's deliveries, newest first. Only a changed file is read again."""
    by_file = (_by_memory(file).get(memory_id, ()) for file in _log_files(layout))
    return _newest_first([row for rows in by_file for row in rows])


def failures(layout: Layout, limit: int) -> list[LoggedFailure]:
    """Lists the latest failures, newest first."""
    found: list[LoggedFailure] = []
    for path, _, _ in reversed(_log_files(layout, logs.FAILURES)):
        if len(found) < limit:
            found += _rows(path, LoggedFailure)
    return [
        row.replace(command=_redacted(row.command), output=_redacted(row.output))
        for row in _newest_first(found)[:limit]
    ]


def failures_since(layout: Layout, time: float) -> list[LoggedFailure]:
    """Lists failures for counting, newest first. They are not redacted again, so never show one."""
    logged = _log_files(layout, logs.FAILURES)
    rows = (row for path, _, _ in logged for row in _rows(path, LoggedFailure))
    return _newest_first([row for row in rows if row.time >= time])


def _log_files(layout: Layout, name: str = logs.DELIVERIES) -> list[LogFile]:
    """Lists a log's files, oldest first, each with what tells that it has grown."""
    try:
        with os.scandir(layout.main_work_tree().local(name, create=False)) as entries:
            found = [(entry.path, entry.stat(follow_symlinks=False)) for entry in entries]
    except OSError:
        return []
    return sorted((path, about.st_size, about.st_mtime_ns) for path, about in found)[-_MAX_FILES:]


@lru_cache(2 * _MAX_FILES)
def _deliveries_in(file: LogFile) -> tuple[Delivery, ...]:
    rows = (row for row in _rows(file[0], Delivery) if 0 <= row.chars < _MAX_CHARS)
    return tuple(r if (cue := _redacted(r.cue)) == r.cue else r.replace(cue=cue) for r in rows)


@lru_cache(2 * _MAX_FILES)
def _by_memory(file: LogFile) -> dict[str, list[Delivery]]:
    found: dict[str, list[Delivery]] = {}
    for row in _deliveries_in(file):
        found.setdefault(row.memory, []).append(row)
    return found


def _rows(path: str, kind: type[Row]) -> Iterator[Row]:
    try:
        lines = files.read(path, 2 * logs.MAX_BYTES_A_DAY).splitlines()
    except OSError:
        return
    types = {name: type(default) for name, default in kind._defaults.items()}
    for line in lines:
        try:
            row = json.loads(line)
            row["time"] = float(row["time"])
        except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
            continue
        if 0 < row["time"] < 2**33:
            yield kind(**{name: row[name] for name in types if type(row.get(name)) is types[name]})


def _newest_first(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: row.time)[::-1]
