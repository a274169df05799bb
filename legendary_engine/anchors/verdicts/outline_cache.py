"""Outlines kept by content, so that one version of a file is not parsed over and over."""

from __future__ import annotations

import threading

from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.base import standins


class OutlineCache:
    """Drops the least recently used past a budget in bytes of source. Safe between threads."""

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._lock = threading.Lock()
        self._outlines: dict[tuple[str, str], Outline] = {}
        self._bytes = 0

    def get(self, file: str, version: str) -> Outline | None:
        with self._lock:
            if outline := self._outlines.pop((file, version), None):
                self._outlines[file, version] = outline
            return outline

    def of(self, file: str, data: bytes, version: str | None = None) -> Outline:
        """A `version`, such as a blob's id, lets `get` find it without the data."""
        key = file, version or standins.digest(data)
        with self._lock:
            outline = self._outlines.pop(key, None)
            if outline is None:
                outline = Outline(file, data)
                self._bytes += len(data)
            while self._outlines and self._bytes > self._budget:
                self._bytes -= len(self._outlines.pop(next(iter(self._outlines))).data)
            self._outlines[key] = outline
        return outline
