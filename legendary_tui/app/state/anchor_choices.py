"""Finds a file or a symbol to anchor to, from a few typed letters."""

from __future__ import annotations

import heapq
import re
from collections.abc import Iterable

from rapidfuzz import fuzz

from legendary_engine.workspace import Workspace

_MAX_TYPED = 200
_MAX_NAMESAKES = 10


class AnchorChoices:
    """The files, and the symbols of those read so far, spelt as people type anchors."""

    def __init__(self, workspace: Workspace) -> None:
        self._codebase = workspace.codebase
        self.files = self._codebase.files()
        self._symbols: dict[str, list[str]] = {}

    def unread(self, near: str = "") -> list[str]:
        """Lists the files whose symbols are not known yet, those beside `near` first."""
        files = filter(self._codebase.has_symbols, self.files)
        folder = near[: near.rfind("/") + 1]
        return sorted(
            (f for f in files if f not in self._symbols),
            key=lambda file: not file.startswith(folder),
        )

    def read(self, files: Iterable[str]) -> None:
        for file in files:
            self.symbols_of(file)

    def symbols_of(self, file: str) -> list[str]:
        if file not in self._symbols:
            self._symbols[file] = self._codebase.symbols(file)
        return self._symbols[file]

    def namesakes(self, symbol: str, file: str) -> list[str]:
        """Lists the symbols with the same last name, those most like the old place first."""
        name, old = symbol.rpartition(".")[2], f"{file}::{symbol}"
        endings = (f".{name}", f"::{name}")
        found = [s for s in self._all_symbols() if s.endswith(endings)] if name else []
        return sorted(found, key=lambda place: -fuzz.ratio(place, old))[:_MAX_NAMESAKES]

    def _all_symbols(self) -> list[str]:
        return [symbol for found in self._symbols.values() for symbol in found]

    def find(self, typed: str, limit: int) -> list[str]:
        """Lists the best matches first. Each word's letters must appear in order."""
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
