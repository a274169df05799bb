"""Keeps copies of anchored code, for when git never saw it or has since lost it.

A snapshot is a version of a whole file, since a method cannot be parsed without its class, and so
that all the anchors on a file share one. Anyone may have written it: callers check the fingerprint.
"""

import os
from collections.abc import Iterator

from legendary_engine.anchors.history.redaction import redacted
from legendary_engine.anchors.verdicts.judging import check
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.base import files, standins
from legendary_engine.base.layout import Layout
from legendary_engine.model.memory import Excerpt
from legendary_engine.secrets import redact

MAX_BYTES = 1_000_000
MAX_TOTAL_BYTES = 64_000_000
MAX_COUNT = 4_000
MAX_VERSIONS = 40
"""Of one file."""

_FOLDER = "snapshots"
_WRITES_BETWEEN_TRIMS = 50


class Snapshots:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._kept_whole: set[str] = set()
        self._writes = 0

    def keep(self, outline: Outline, excerpt: Excerpt) -> None:
        """Saves a snapshot, unless the disk refuses or the code itself holds a secret."""
        try:
            folder = self._layout.local(_FOLDER)
            whole = os.path.join(folder, _name(outline.file, outline.data))
            if whole in self._kept_whole and os.path.exists(whole):
                return
            data = _safe_copy(outline, excerpt)
            if data is None:
                return
            files.write(os.path.join(folder, _name(outline.file, data)), data, durable=False)
            if data is outline.data:
                self._kept_whole.add(whole)
            if self._writes % _WRITES_BETWEEN_TRIMS == 0:
                _trim(folder)
            self._writes += 1
        except OSError:
            pass

    def listed(self, file: str) -> list[tuple[int, int, str]]:
        """Lists the time, size and path of a file's snapshots, newest first."""
        try:
            folder = self._layout.local(_FOLDER, create=False)
            return _newest_first(folder, _prefix(file))[:MAX_VERSIONS]
        except OSError:
            return []

    def of(self, file: str) -> Iterator[tuple[bytes, int]]:
        """Yields the content of a file's snapshots and when each was taken, newest first."""
        for taken_ns, _, path in self.listed(file):
            try:
                yield files.read(path, MAX_BYTES), taken_ns
            except OSError:
                continue


def _safe_copy(outline: Outline, excerpt: Excerpt) -> bytes | None:
    """Returns the whole file if it is ordinary code, or else the least that still matches."""
    if outline.is_binary:
        return None
    fits = len(outline.data) <= MAX_BYTES
    safe = redact(outline.text, keep_lines=True) if fits else ""
    if fits and safe == outline.text and outline.language:
        return outline.data
    # The rules miss some secrets, and a file with one, or one like `.env`, is where those live.
    alone = "\n" * (excerpt.first_line - 1) + redacted(excerpt, outline.lines).text + "\n"
    for text in (alone, safe):
        data = text.encode()
        fits = 0 < len(data) <= MAX_BYTES
        if fits and check(Outline(outline.file, data), excerpt.anchor).verdict == "fresh":
            return data
    return None


def _prefix(file: str) -> str:
    return standins.digest(file)[:16]


def _name(file: str, data: bytes) -> str:
    return f"{_prefix(file)}-{standins.digest(data)}"


def _newest_first(folder: str, prefix: str = "") -> list[tuple[int, int, str]]:
    """Lists the time, size and path of each snapshot."""
    found = []
    for name in os.listdir(folder):
        if name.startswith(prefix):
            try:
                status = os.lstat(path := os.path.join(folder, name))
            except FileNotFoundError:
                continue
            found.append((status.st_mtime_ns, status.st_size, path))
    return sorted(found, reverse=True)


def _trim(folder: str) -> None:
    total = 0
    for rank, (_, size, path) in enumerate(_newest_first(folder)):
        total += size
        if rank >= MAX_COUNT or total > MAX_TOTAL_BYTES:
            files.remove(path)
