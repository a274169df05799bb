"""Says what a statement has in common with a note."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import NamedTuple

from legendary_engine.anchors.bearing.note import Note, words_of
from legendary_engine.anchors.bearing.statements import Statement
from legendary_engine.anchors.bearing.values import numbers_in
from legendary_engine.words.word_splitting import names, parts, whole

_SHORTEST_ABBREVIATION = 4
_EVERYDAY_NUMBERS = {"0", "1"}


class Shared(NamedTuple):
    """The note's terms in one statement. Words are given as stems."""

    exact: frozenset[str]
    """Names that the note writes as code, and its values."""
    words: frozenset[str]
    """In the statement's names."""
    whole_words: frozenset[str]
    """Those of `words` that are a name by themselves."""
    prose: frozenset[str]
    """In its comment and its messages."""


class Matcher:
    def __init__(self, note: Note, symbol: str, code: str) -> None:
        """`code` is the anchored code. The name of its `symbol` points at no part of it."""
        self.note = note
        self._own = {whole(name) for name in names(symbol)}
        self.is_symbol_named = bool(self.note.words & words_of(symbol.rpartition(".")[2]))
        present = set(names(code))
        # Another spelling stands in only for a name that the code does not have as it is written.
        self._code_names = {
            name if name in present else key: name
            for key, name in note.code_names.items()
            if key not in self._own
        }
        capitals = (name for name in note.spellings & present if name.isupper() and len(name) > 2)
        self._code_names |= {name: name for name in capitals if whole(name) not in self._own}
        self._by_start: dict[str, list[str]] = {}
        for word in note.words:
            self._by_start.setdefault(word[:_SHORTEST_ABBREVIATION], []).append(word)
        self._shared: dict[Statement, Shared] = {}

    def shared(self, statement: Statement) -> Shared:
        if statement not in self._shared:
            tokens = [*statement.tokens, *statement.types]
            in_code = names(" ".join(token for token in tokens if token.count(" ") <= 1))
            in_code = [name for name in in_code if whole(name) not in self._own]
            in_messages = names(" ".join(token for token in tokens if token.count(" ") > 1))
            numbers = {self.note.numbers.get(value, "") for value in numbers_in(tokens)} - {""}
            everyday = numbers & _EVERYDAY_NUMBERS
            exact = {self.stated(name) for name in (*in_code, *in_messages)} | numbers - everyday
            self._shared[statement] = Shared(
                frozenset(exact - {""}),
                self._words_in(in_code) | everyday,
                self._words_in(name for name in in_code if len(parts(name)) == 1) | everyday,
                self._words_in([*in_messages, *names(statement.comment)]),
            )
        return self._shared[statement]

    def stated(self, name: str) -> str:
        """Gives the note's spelling of a name, if it writes that as code."""
        return self._code_names.get(name) or self._code_names.get(whole(name), "")

    def spellings(self, statements: Collection[Statement]) -> set[str]:
        """Lists what the note shares with some statements, as each side spells it."""
        found: set[str] = set()
        words: set[str] = set()
        for statement in statements:
            found |= self.shared(statement).exact
            words |= self.shared(statement).words
            for token in (*statement.tokens, *statement.types):
                if numbers_in([token]) & self.note.numbers.keys():
                    found.add(token.strip("\"'`"))
                found |= {n for n in names(token) if self.stated(n) or self._words_in([n])}
        return found | {name for name in self.note.spellings if words_of(name) & words}

    def _words_in(self, spellings: Iterable[str]) -> frozenset[str]:
        """Finds the note's words in some names. Code abbreviates, so the start of one will do."""
        return frozenset(
            said
            for name in spellings
            for word in words_of(name)
            for said in self._by_start.get(word[:_SHORTEST_ABBREVIATION], ())
            if said.startswith(word) or word.startswith(said)
        )
