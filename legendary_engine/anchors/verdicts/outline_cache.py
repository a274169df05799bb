"""Keeps outlines by content, so that one version of a file is parsed only once."""

from collections.abc import Callable
from threading import Lock

from cachetools import LRUCache, cached

from legendary_engine.anchors.verdicts.outline import Outline


def outline_cache(source_bytes: int) -> Callable[[str, bytes], Outline]:
    """Returns a thread-safe `Outline(file, data)` that keeps the latest, up to a total size."""
    kept: LRUCache[object, Outline] = LRUCache(source_bytes, lambda outline: len(outline.data))
    return cached(kept, lock=Lock())(lambda file, data: Outline(file, data))
