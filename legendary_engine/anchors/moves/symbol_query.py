"""Looking for a function, a class or any other definition."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import replace
from weakref import WeakKeyDictionary

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.moves.queries import OWN_NAME, Quest, Sighting, scope_and_name
from legendary_engine.anchors.moves.vocabulary import words_of
from legendary_engine.anchors.verdicts.judging import check
from legendary_engine.anchors.verdicts.outline import Definition, Outline

_MOST_ALIKE = 3
_LEAST_RECALL = 0.3
_MAX_NAMESAKES = 40
_SORTS = {"method": "function", "interface": "class", "enum": "class", "type": "class"}

_Worded = tuple[Definition, frozenset[bytes]]


class SymbolQuest(Quest):
    @property
    def name(self) -> str:
        return scope_and_name(self.anchor.symbol or "")[1]

    def find_model(self, old: Outline) -> Sighting | None:
        definition = old.locate(self.anchor)
        if definition is None:
            return None
        if not self.is_provable:
            self.fingerprint = old.fingerprint(definition)
        return _contents(old).sighting(old, definition)

    def look(self, outline: Outline) -> list[Sighting]:
        contents = _contents(outline)
        namesakes = [d for d in outline.definitions if d.name == self.name][:_MAX_NAMESAKES]
        if self.model is None:
            suspects, alike = [*namesakes, *self._renamed_by_hash(outline, contents)], []
        else:
            peers = contents.by_sort[_sort(self.model.kind)]
            suspects = [d for d, words in peers if self.required <= words]
            # Its old siblings resemble it most, and would crowd out a newcomer.
            known = self.model.siblings
            alike = self._most_alike(peer for peer in peers if peer[0].name not in known)
            alike += self._most_alike(peer for peer in peers if peer[0].name in known)
            if outline.file == self.anchor.file:
                home = (peer for peer in peers if _scope(peer[0]) == self.model.scope)
                alike += self._most_alike(peer for peer in home if peer[0].name not in known)
        exact = [d for d in suspects if self._is_same_code(outline, d, contents)]
        return [
            replace(contents.sighting(outline, definition), exact=definition in exact)
            for definition in dict.fromkeys([*exact, *namesakes, *alike])
        ]

    def look_among(self, outline: Outline, symbols: Container[str]) -> list[Sighting]:
        contents = _contents(outline)
        peers = contents.by_sort[_sort(self.model.kind)] if self.model else []
        alike = self._most_alike(peer for peer in peers if peer[0].symbol in symbols)
        return [contents.sighting(outline, definition) for definition in alike]

    def _renamed_by_hash(self, outline: Outline, contents: _Contents) -> list[Definition]:
        """With no words to go by, every definition is hashed under the old name."""
        if not self.is_provable:
            return []
        name = fingerprints.encode(self.name)
        return [
            definition
            for definition, parts in contents.around_names(outline)
            if fingerprints.same_code(fingerprints.of_bytes(name.join(parts)), self.fingerprint)
        ]

    def _most_alike(self, peers: Iterable[_Worded]) -> list[Definition]:
        size = len(self.words) + 3
        # A long function holds many words by chance.
        fits = [
            (recall * min(1, size / max(1, len(words))) ** 0.3, definition)
            for definition, words in peers
            if (recall := self.recall(words)) >= _LEAST_RECALL
        ]
        return [d for _, d in sorted(fits, key=lambda fit: -fit[0])[:_MOST_ALIKE]]

    def _is_same_code(self, outline: Outline, definition: Definition, contents: _Contents) -> bool:
        if not fingerprints.is_readable(self.fingerprint):
            there = self.anchor.replace(symbol=definition.symbol, lines=definition.lines)
            return definition.name == self.name and check(outline, there).verdict == "fresh"
        length = len(contents.sighting(outline, definition).tokens)
        if self.model and length != len(self.model.tokens):
            return False
        # A method that moved may or may not have changed the class that it mentions.
        return any(
            fingerprints.same_code(outline.fingerprint(definition, old), self.fingerprint)
            for old in (self.anchor.symbol, self.name)
        )


class _Contents:
    """What is worth knowing of a file's definitions, for as long as its outline is kept."""

    def __init__(self, outline: Outline) -> None:
        self.by_sort: dict[str, list[_Worded]] = defaultdict(list)
        scopes: dict[str, list[Definition]] = defaultdict(list)
        for definition in outline.definitions:
            first, last = definition.lines
            words = frozenset(words_of("\n".join(outline.lines[first - 1 : last])))
            self.by_sort[_sort(definition.kind)].append((definition, words))
            scopes[_scope(definition)].append(definition)
        self._siblings = {scope: frozenset(d.name for d in ds) for scope, ds in scopes.items()}
        self._neighbours: dict[Definition, tuple[str, str]] = {}
        for members in scopes.values():
            names = ["", *(member.name for member in members), ""]
            self._neighbours |= zip(members, zip(names, names[2:], strict=False), strict=True)
        self._sightings: dict[Definition, Sighting] = {}
        self._around_names: list[tuple[Definition, list[bytes]]] = []

    def around_names(self, outline: Outline) -> list[tuple[Definition, list[bytes]]]:
        """What is hashed of each definition, cut wherever its name stands."""
        if not self._around_names:
            cut = fingerprints.encode(OWN_NAME)
            self._around_names = [
                (d, b"".join(map(fingerprints.encode, self.sighting(outline, d).tokens)).split(cut))
                for d in outline.definitions
            ]
        return self._around_names

    def sighting(self, outline: Outline, definition: Definition) -> Sighting:
        if definition not in self._sightings:
            name = definition.name
            self._sightings[definition] = Sighting(
                outline.file,
                definition.symbol,
                definition.lines,
                tuple(OWN_NAME if t == name else t for t in outline.tokens(definition)),
                name,
                _scope(definition),
                definition.kind,
                neighbours=self._neighbours[definition],
                siblings=self._siblings[_scope(definition)],
            )
        return self._sightings[definition]


_known: WeakKeyDictionary[Outline, _Contents] = WeakKeyDictionary()


def _contents(outline: Outline) -> _Contents:
    return _known.get(outline) or _known.setdefault(outline, _Contents(outline))


def _scope(definition: Definition) -> str:
    return scope_and_name(definition.symbol)[0]


def _sort(kind: str) -> str:
    return _SORTS.get(kind, kind)
