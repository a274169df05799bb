"""Finds the files that a prompt names with `@`, as in `@src/app.py` or `@src/app.py#L10-20`."""

from __future__ import annotations

import os
from itertools import pairwise

from legendary_engine.base.layout import Layout, native_path
from legendary_engine.model.events import FileRead

_MAX_FILES = 20
_MAX_PATH_CHARS = 500


def named_files(prompt: str, layout: Layout, folder: str) -> tuple[FileRead, ...]:
    """List those that are in the repository, with paths from its root."""
    found = []
    for name in _names_after_at(prompt):
        path, lines = _without_lines(name)
        places = (os.path.join(start, native_path(path)) for start in (folder, layout.root))
        place = next(filter(os.path.exists, places), "") if path else ""
        if place and (relative := layout.relative(place)):
            found.append(FileRead(relative, lines))
    return tuple(found)


def _names_after_at(prompt: str) -> list[str]:
    pieces, names = f" {prompt}".split("@"), []
    for before, after in pairwise(pieces):
        after = after[:_MAX_PATH_CHARS]
        if not after[:1].strip() or before[-1:].isalnum():  # an address, or a version
            continue
        if after[0] in "\"'":
            names.append(after[1:].partition(after[0])[0])
        else:
            word = after.replace("\\ ", "\0").split()[0].replace("\0", " ")
            names.append(word.rstrip(".,;:!?)]`'\""))
    return names[:_MAX_FILES]


def _without_lines(name: str) -> tuple[str, tuple[int, int] | None]:
    for mark in "#:":
        path, _, after = name.rpartition(mark)
        numbers = after.replace("L", "").split("-")
        if path and all(number.isdecimal() for number in numbers):
            return path, (int(numbers[0]), int(numbers[-1]))
    return name, None
