"""Parses the shortlisted files of a batch of move queries, each version once, and finds matches."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import partial

from legendary_engine.anchors.moves.queries import CodeMatch, MoveQuery
from legendary_engine.anchors.moves.work_tree import WorkTree
from legendary_engine.anchors.verdicts.outline import Outline

Version = tuple[str, str | None]
"""A file and one of its blobs, or None for the file as it is today."""


class Matcher:
    def __init__(self, work_tree: WorkTree) -> None:
        self._outline = work_tree.outline
        self._symbols: dict[Version, Counter[str]] = {}

    def search(
        self, plan: Mapping[MoveQuery, Iterable[Version]]
    ) -> dict[MoveQuery, list[CodeMatch]]:
        """Finds each query's matches in its versions.

        What an old version defines and today's does not has gone, and so gets a look of its own:
        in a family of like functions, the rest would crowd it out.
        """
        by_version: dict[Version, list[MoveQuery]] = defaultdict(list)
        for query, versions in plan.items():
            for version in set(versions):
                by_version[version].append(query)
        found: dict[MoveQuery, list[CodeMatch]] = {query: [] for query in plan}
        for file, blob in sorted(by_version, key=lambda version: version[0]):
            if outline := self._outline(file, blob):
                queries = by_version[file, blob]
                if any(query.anchor.symbol for query in queries):
                    self._symbols[file, blob] = _symbol_counts(outline)
                for query in queries:
                    seen = query.find_in(outline)
                    if blob:
                        seen += query.find_more(outline, seen, partial(self._has_left, file, blob))
                    found[query] += seen
        return found

    def symbols(self, file: str, blob: str | None = None) -> Counter[str]:
        """Counts the definitions of each symbol in a version."""
        if (file, blob) not in self._symbols:
            self._symbols[file, blob] = _symbol_counts(self._outline(file, blob))
        return self._symbols[file, blob]

    def _has_left(self, file: str, blob: str, symbol: str) -> bool:
        return self.symbols(file, blob)[symbol] > self.symbols(file)[symbol]


def _symbol_counts(outline: Outline | None) -> Counter[str]:
    return Counter(d.symbol for d in outline.definitions) if outline else Counter()
