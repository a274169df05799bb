"""Filters the rows of the list of memories."""

from __future__ import annotations

import re
from itertools import compress, repeat
from operator import contains

from legendary_engine.model.path_patterns import covers
from legendary_engine.workspace import Workspace
from legendary_tui.app.state.checked_store import CheckedStore, MemoryRow, by_view

_FIELD = re.compile(r'(?<!\S)(type|tag|is|file):(?:"([^"]*)"?|(\S*))', re.IGNORECASE)


def matching(workspace: Workspace, store: CheckedStore, query: str) -> dict[str, list[MemoryRow]]:
    """Returns each view's rows that meet every part of a query."""
    fields = [(name.lower(), (a or b).lower()) for name, a, b in _FIELD.findall(query) if a or b]
    words = _FIELD.sub("", query).strip().lower()
    rows = list(store.rows.values())
    if words:
        found = workspace.matching_ids(words)
        found.update(compress(store.rows, map(contains, store.titles, repeat(words))))
        by_key = rows if words.startswith("mem-") else store.views["broken"]
        found.update(row.key for row in by_key if words in row.key.lower())
        rows = list(compress(rows, map(found.__contains__, store.rows)))
    for name, value in fields:
        if name == "file":
            files = [file for file in store.by_file if _is_in(file, value)]
            keys = {key for file in files for key in store.by_file[file]}
            for row in store.views["deprecated"]:
                anchors = row.memory.anchors if row.memory else ()
                keys.update(row.key for anchor in anchors if _is_in(anchor.file, value))
            rows = [row for row in rows if row.key in keys]
        else:
            start = f"\n{name}:{value}"
            rows = [row for row in rows if start in row.facets]
    return store.views if len(rows) == len(store.rows) else by_view(rows)


def _is_in(file: str, wanted: str) -> bool:
    file = file.lower()
    return wanted in file or ("*" in wanted and covers(f"**/{wanted}", file))
