"""Collects the words of files, which is far cheaper than parsing them."""

import os
import time
from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from cachetools import LRUCache

from legendary_engine.anchors.syntax.plain_text import decode
from legendary_engine.base import standins
from legendary_engine.base.layout import Layout

MAX_FILE_BYTES = 2_000_000
MAX_KEPT_BYTES = 48_000_000

KeptWords = LRUCache[object, bytes]
"""The distinct words of files and blobs, kept from one search to the next."""

_SETTLED_NS = 3_000_000_000
"""A file written more recently could be written again with no change of timestamp."""
_WORDS_ONLY = bytes(c if c > 127 or chr(c).isalnum() or c == 95 else 32 for c in range(256))


def words_of(text: str) -> list[bytes]:
    return text.encode("utf-8", "replace").translate(_WORDS_ONLY).split()


def words_in(data: bytes) -> list[bytes]:
    """Splits a file into words. A binary or huge file has one word, its digest."""
    if len(data) > MAX_FILE_BYTES:
        text = None
    elif data.isascii() and b"\0" not in data:
        return data.translate(_WORDS_ONLY).split()
    else:
        text = decode(data)
    return [standins.digest(data).encode()] if text is None else words_of(text)


def kept_words() -> KeptWords:
    return LRUCache(MAX_KEPT_BYTES, lambda kept: len(kept) + 200)


class Vocabularies:
    """Lists the distinct words of one repository's files and blobs, during one search."""

    def __init__(
        self,
        layout: Layout,
        kept: KeptWords,
        read_file: Callable[[str], bytes | None],
        read_blob: Callable[[str], bytes | None],
    ) -> None:
        self._layout = layout
        self._kept = kept
        # The three lists of a changed file are asked for together.
        self._read_file = lru_cache(1)(read_file)
        self._read_blob = lru_cache(1)(read_blob)
        self._version = lru_cache(1)(self._stat_version)

    def of_file(self, file: str) -> list[bytes]:
        key = self._version(file)
        if key in self._kept:
            return self._kept[key].split()
        return self._learn(key, self._read_file(file))

    def of_blob(self, blob: str) -> list[bytes] | None:
        """Lists the words of a blob. Returns None if this clone lacks it."""
        if blob in self._kept:
            return self._kept[blob].split()
        data = self._read_blob(blob)
        return None if data is None else self._learn(blob, data)

    def added_to(self, file: str, blob: str) -> list[bytes]:
        """Lists the words of the lines that a file has gained since it was that blob."""
        version = self._version(file)
        key = version and (version, blob)
        if key in self._kept:
            return self._kept[key].split()
        now, then = self._read_file(file), self._read_blob(blob)
        if now is None or then is None or max(len(now), len(then)) > MAX_FILE_BYTES:
            return []
        new, old = (Counter(map(bytes.strip, data.splitlines())) for data in (now, then))
        gained = (line for line, count in new.items() - old.items() if count > old.get(line, 0))
        return self._learn(key, b"\n".join(gained))

    def _stat_version(self, file: str) -> tuple[object, ...] | None:
        """Makes a cache key for a file's content. None if it was written too recently to trust."""
        try:
            status = os.stat(self._layout.path(file))
        except (OSError, ValueError):
            return None
        if time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns) <= _SETTLED_NS:
            return None
        return file, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def _learn(self, key: object, data: bytes | None) -> list[bytes]:
        words = list(set(words_in(data))) if data else []
        if key and data is not None:
            self._kept[key] = b" ".join(words)
        return words
