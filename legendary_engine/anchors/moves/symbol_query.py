"""Looks for a function, a class or any other definition that has moved."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice
from posixpath import basename
from weakref import WeakKeyDictionary

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.moves.queries import OWN_NAME, CodeMatch, MoveQuery, scope_and_name
from legendary_engine.anchors.moves.vocabulary import words_of
from legendary_engine.anchors.syntax.definitions import Definition
from legendary_engine.anchors.verdicts.judging import check
from legendary_engine.anchors.verdicts.outline import Outline

_MOST_ALIKE = 3
_LEAST_RECALL = 0.45
_LEAST_RECALL_AT_HOME = 0.3
"""In a file with the name of the anchor's own."""
_MAX_NAMESAKES = 40
_SORTS = {"method": "function", "interface": "class", "enum": "class", "type": "class"}

_Worded = tuple[Definition, frozenset[bytes]]


class SymbolQuery(MoveQuery):
    @property
    def name(self) -> str:
        return scope_and_name(self.anchor.symbol or "")[1]

    def find_original(self, old: Outline) -> CodeMatch | None:
        definition = old.locate(self.anchor)
        if definition is None:
            return None
        if not self.is_provable:
            self.fingerprint = fingerprints.with_context(
                old.fingerprint(definition), old.context(definition)
            )
        return _contents(old).match(old, definition)

    def find_in(self, outline: Outline) -> list[CodeMatch]:
        contents = _contents(outline)
        namesakes = [d for d in outline.definitions if d.name == self.name][:_MAX_NAMESAKES]
        if self.original is None:
            suspects, alike = [*namesakes, *self._renamed_by_hash(outline, contents)], []
        else:
            peers = contents.of_sort(outline, self.original.kind)
            suspects = [d for d, words in peers if self.required <= words]
            # Its old siblings resemble it most, and would crowd out a newcomer.
            known = self.original.siblings
            alike = self._most_alike(outline, (p for p in peers if p[0].name not in known))
            alike += self._most_alike(outline, (p for p in peers if p[0].name in known))
            if outline.file == self.anchor.file:
                home = (peer for peer in peers if _scope(peer[0]) == self.original.scope)
                alike += self._most_alike(outline, (p for p in home if p[0].name not in known))
        exact = [d for d in suspects if self._is_same_code(outline, d, contents)]
        return [
            replace(contents.match(outline, definition), exact=definition in exact)
            for definition in dict.fromkeys([*exact, *namesakes, *alike])
        ]

    def find_more(
        self, outline: Outline, seen: list[CodeMatch], is_wanted: Callable[[str], bool]
    ) -> list[CodeMatch]:
        contents, places = _contents(outline), {(match.symbol, match.lines) for match in seen}
        peers = contents.of_sort(outline, self.original.kind) if self.original else []
        unseen = (peer for peer in peers if (peer[0].symbol, peer[0].lines) not in places)
        wanted = (d for d in self._alike(outline, unseen) if is_wanted(d.symbol))
        return [contents.match(outline, definition) for definition in islice(wanted, _MOST_ALIKE)]

    def _renamed_by_hash(self, outline: Outline, contents: _FileDefinitions) -> list[Definition]:
        """Finds a renamed copy when the old code is lost, by hashing each under the old name."""
        if not self.is_provable:
            return []
        name = fingerprints.encode(self.name)
        return [
            definition
            for definition, parts in contents.around_names(outline)
            if fingerprints.same_code(fingerprints.of_bytes(name.join(parts)), self.fingerprint)
        ]

    def _most_alike(self, outline: Outline, peers: Iterable[_Worded]) -> list[Definition]:
        return self._alike(outline, peers)[:_MOST_ALIKE]

    def _alike(self, outline: Outline, peers: Iterable[_Worded]) -> list[Definition]:
        is_home = basename(outline.file) == basename(self.anchor.file)
        least = _LEAST_RECALL_AT_HOME if is_home else _LEAST_RECALL
        size = len(self.words) + 3
        # A long function holds many words by chance.
        fits = [
            (recall * min(1, size / max(1, len(words))) ** 0.3, definition)
            for definition, words in peers
            if (recall := self.recall(words)) >= least
        ]
        return [d for _, d in sorted(fits, key=lambda fit: -fit[0])]

    def _is_same_code(
        self, outline: Outline, definition: Definition, contents: _FileDefinitions
    ) -> bool:
        if not fingerprints.is_readable(self.fingerprint):
            there = self.anchor.replace(symbol=definition.symbol, lines=definition.lines)
            return definition.name == self.name and check(outline, there).verdict == "fresh"
        length = len(contents.match(outline, definition).tokens)
        if self.original and length != len(self.original.tokens):
            return False
        # A method that moved may or may not have changed the class that it mentions.
        return any(
            fingerprints.same_code(outline.fingerprint(definition, old), self.fingerprint)
            for old in (self.anchor.symbol, self.name)
        )


class _FileDefinitions:
    """The words, neighbours and tokens of a file's definitions, kept as long as its outline."""

    def __init__(self, outline: Outline) -> None:
        self._by_sort: dict[str, list[_Worded]] = {}
        scopes: dict[str, list[Definition]] = defaultdict(list)
        for definition in outline.definitions:
            scopes[_scope(definition)].append(definition)
        self._siblings = {scope: frozenset(d.name for d in ds) for scope, ds in scopes.items()}
        self._neighbours: dict[Definition, tuple[str, str]] = {}
        for members in scopes.values():
            names = ["", *(member.name for member in members), ""]
            self._neighbours |= zip(members, zip(names, names[2:], strict=False), strict=True)
        self._matches: dict[Definition, CodeMatch] = {}
        self._around_names: list[tuple[Definition, list[bytes]]] = []

    def of_sort(self, outline: Outline, kind: str) -> list[_Worded]:
        """Lists the definitions that one of this kind may have become, with their words."""
        if (sort := _sort(kind)) not in self._by_sort:
            self._by_sort[sort] = [
                (d, frozenset(words_of("\n".join(outline.lines[d.lines[0] - 1 : d.lines[1]]))))
                for d in outline.definitions
                if _sort(d.kind) == sort
            ]
        return self._by_sort[sort]

    def around_names(self, outline: Outline) -> list[tuple[Definition, list[bytes]]]:
        """Lists the hashed bytes of each definition, split wherever its own name stands."""
        if not self._around_names:
            cut = fingerprints.encode(OWN_NAME)
            self._around_names = [
                (d, b"".join(map(fingerprints.encode, self.match(outline, d).tokens)).split(cut))
                for d in outline.definitions
            ]
        return self._around_names

    def match(self, outline: Outline, definition: Definition) -> CodeMatch:
        if definition not in self._matches:
            name = definition.name
            self._matches[definition] = CodeMatch(
                outline.file,
                definition.symbol,
                definition.lines,
                tuple(OWN_NAME if t == name else t for t in outline.tokens(definition)),
                name,
                _scope(definition),
                definition.kind,
                context=fingerprints.context_hash(outline.context(definition)),
                # One of several namesakes is not among the file's definitions.
                neighbours=self._neighbours.get(definition, ("", "")),
                siblings=self._siblings.get(_scope(definition), frozenset()),
            )
        return self._matches[definition]


_known: WeakKeyDictionary[Outline, _FileDefinitions] = WeakKeyDictionary()


def _contents(outline: Outline) -> _FileDefinitions:
    return _known.get(outline) or _known.setdefault(outline, _FileDefinitions(outline))


def _scope(definition: Definition) -> str:
    return scope_and_name(definition.symbol)[0]


def _sort(kind: str) -> str:
    return _SORTS.get(kind, kind)
