"""The files and symbols of a repository, and finding one from a few typed letters."""

from __future__ import annotations

import heapq
import os
import re
from collections.abc import Iterable

from rapidfuzz import fuzz

from legendary_engine.anchors.sources import read_source
from legendary_engine.anchors.syntax.languages import language_of
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.base import git
from legendary_engine.base.layout import STORE, Layout

_MAX_PARSED_BYTES = 500_000
_MAX_TYPED = 200
_MAX_NAMESAKES = 10


class Places:
    """Places are spelt as people type anchors. A file's symbols count once it has been read."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        listed = git.work_tree_files(layout.root)
        self.files = [
            file
            for file in listed
            if not file.startswith(f"{STORE}/") and os.path.isfile(layout.path(file))
        ]
        self._symbols: dict[str, list[str]] = {}

    def unread(self, near: str = "") -> list[str]:
        """The files whose symbols are not known yet, those beside `near` first."""
        files = [file for file in self.files if file not in self._symbols and language_of(file)]
        folder = near[: near.rfind("/") + 1]
        return sorted(files, key=lambda file: not file.startswith(folder))

    def read(self, files: Iterable[str]) -> None:
        for file in files:
            self.symbols_of(file)

    def symbols_of(self, file: str) -> list[str]:
        if file not in self._symbols:
            data = read_source(self._layout, file) if language_of(file) else None
            is_readable = data and len(data) <= _MAX_PARSED_BYTES
            found = Outline(file, data).definitions if data and is_readable else []
            self._symbols[file] = [
                # Only lines tell overloads apart.
                f"{file}::{one.symbol}" + ":{}-{}".format(*one.lines) * bool(one.signature)
                for one in found
            ]
        return self._symbols[file]

    def namesakes(self, symbol: str, file: str) -> list[str]:
        """Symbols with the same last name, those most like the old place first."""
        name, old = symbol.rpartition(".")[2], f"{file}::{symbol}"
        endings = (f".{name}", f"::{name}")
        found = [s for s in self._all_symbols() if s.endswith(endings)] if name else []
        return sorted(found, key=lambda place: -fuzz.ratio(place, old))[:_MAX_NAMESAKES]

    def _all_symbols(self) -> list[str]:
        return [symbol for found in self._symbols.values() for symbol in found]

    def find(self, typed: str, limit: int) -> list[str]:
        """Best first. Each word's letters must appear in order."""
        typed = typed.strip()[:_MAX_TYPED]
        file, separator, symbol = typed.partition("::")
        if separator and file in self.files:
            return _best(self.symbols_of(file), symbol, limit)
        return _best([*self.files, *self._all_symbols()], typed, limit)


def _best(places: list[str], typed: str, limit: int) -> list[str]:
    words = typed.lower().split()
    if not words:
        return places[:limit]
    for word in words:
        letters = map(re.escape, word)
        in_order = re.compile(
            "".join(f"[^{letter}]*+{letter}" for letter in letters), re.IGNORECASE
        )
        places = list(filter(in_order.match, places))

    def rank(place: str) -> tuple[int, int, str]:
        return sum(_distance(word, place.lower()) for word in words), len(place), place

    return heapq.nsmallest(limit, dict.fromkeys(places), rank)


def _distance(word: str, place: str) -> int:
    file, _, symbol = place.partition("::")
    name = symbol.rpartition(".")[2] if symbol else file.rpartition("/")[2]
    letters = iter(symbol or name)
    signs = (
        word in (name, symbol, place),
        name.startswith(word),
        word in (symbol or name),
        word in place,
        all(letter in letters for letter in word),
        True,
    )
    return signs.index(True)
