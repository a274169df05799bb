"""Finds the constants of an anchor's file whose name or value a memory states."""

from __future__ import annotations

import re
from functools import cached_property, lru_cache

from legendary_engine.anchors.bearing import constants
from legendary_engine.anchors.bearing.note import Note, words_of
from legendary_engine.anchors.bearing.values import number_of, numbers_in
from legendary_engine.anchors.syntax.definitions import Definition
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import Anchor, Lines
from legendary_engine.words.word_splitting import is_code, names, whole

_MAX_WATCHED = 20
_SINGLE_VALUE_TOKENS = 12
_CALLS_FOLLOWED = 2
_DISTINCTIVE_FROM = 10
_HOLDS_A_LITERAL = re.compile(r"""\b\d|["'`]|[(=\s]/[^/*\s]""")
_STRING = re.compile(r"""\w{0,3}["'`]|/[^/=]""")
_ESCAPE = re.compile(r"""\A\w{0,3}["'`]|\\\w|(?<=/)[a-z]*\Z""")


def stated_constants(
    note: Note, outline: Outline, anchor: Anchor, lines: Lines | None, today: Outline | None = None
) -> list[str]:
    """Lists their symbols. Those within the anchored `lines` are in its fingerprint already.

    Given the file `today`, it leaves out those of which the note states only today's value.
    """
    if not (lines and outline.language and outline.language.is_program):
        return []
    code = _Code(outline, lines, anchor.symbol or "")
    # A note that names its own method does not state another class's member of that name.
    namesake = "." + (anchor.symbol or "").rpartition(".")[2]
    found = [
        constant.symbol
        for constant in _candidates_in(outline)
        if not (lines[0] <= constant.lines[0] <= lines[1] or constant.symbol == anchor.symbol)
        if not constant.symbol.endswith(namesake) and constant.is_stated(note, code)
        if not (today and _states_only_the_new_value(note, constant, today))
    ]
    return found[:_MAX_WATCHED]


def _states_only_the_new_value(note: Note, old: _Constant, today: Outline) -> bool:
    """The constant may have been changed, but not yet committed, when the memory was written."""
    new = (_Constant(today, definition) for definition in today.named(old.symbol))
    return not old.stated_values(note) and any(constant.stated_values(note) for constant in new)


class _Code:
    """What the anchored code refers to."""

    def __init__(self, outline: Outline, lines: Lines, symbol: str) -> None:
        self._outline, self._lines = outline, lines
        self.own_words = symbol.split(".")

    @cached_property
    def names(self) -> set[str]:
        return self._names_on(self._lines)

    @cached_property
    def reached(self) -> set[str]:
        """Also the names in the functions of this file that it calls, or that those call."""
        found = set(self.names)
        functions = [d for d in self._outline.definitions if d.kind in ("function", "method")]
        for _ in range(_CALLS_FOLLOWED):
            found.update(*[self._names_on(d.lines) for d in functions if d.name in found])
        return found

    def _names_on(self, lines: Lines) -> set[str]:
        return set(re.findall(r"\w+", "\n".join(self._outline.lines[lines[0] - 1 : lines[1]])))


class _Constant:
    """A definition that may be a constant. Its tokens are slow to read, so they come last."""

    def __init__(self, outline: Outline, definition: Definition) -> None:
        self._outline, self._definition = outline, definition
        self.symbol, self.lines = definition.symbol, definition.lines
        self._text = "\n".join(outline.lines[self.lines[0] - 1 : self.lines[1]])
        self._name = definition.name.lstrip("$@#")
        self._is_function = definition.kind in ("function", "method")

    @cached_property
    def _is_one(self) -> bool:
        return constants.is_constant(self._outline, self._definition)

    @cached_property
    def _values(self) -> tuple[set[float], list[set[str]]]:
        """Its numbers, and the words of each of its strings."""
        if not (_HOLDS_A_LITERAL.search(self._text) and self._is_one):
            return set(), []
        strings = (names(_ESCAPE.sub(" ", token)) for token in self._tokens if _STRING.match(token))
        return numbers_in(self._tokens), [set(each) for each in strings if any(map(words_of, each))]

    @cached_property
    def _tokens(self) -> list[str]:
        return constants.value_tokens(self._outline, self._definition)

    def is_stated(self, note: Note, code: _Code) -> bool:
        if not self._is_function and self._is_named(note, code):
            return self._is_one
        # A note that names its own method does not state a string that is spelt the same.
        if not (values := [v for v in self.stated_values(note) if v not in code.own_words]):
            return False
        is_distinctive = len(values) > 1 or any(
            is_code(value) or value.isupper() or whole(value) in note.code_names
            if isinstance(value, str)
            else (value >= _DISTINCTIVE_FROM or value % 1)
            and value == number_of(note.numbers[value])
            for value in values
        )
        is_on_topic = bool(words_of(self._name) & note.words)
        if self._is_function:
            return (is_distinctive or is_on_topic) and self._name in code.reached
        # Chance may put a small or converted number, a plain word or a table's entry in a note.
        if len(self._tokens) <= _SINGLE_VALUE_TOKENS and (is_distinctive or is_on_topic):
            return True
        return self._name in code.reached

    def stated_values(self, note: Note) -> list[float | str]:
        """Lists its numbers that the note states, and the words of each string that it does."""
        numbers, strings = self._values
        words = (word for words in strings if words <= note.spellings for word in words)
        return [*(numbers & note.numbers.keys()), *words]

    def _is_named(self, note: Note, code: _Code) -> bool:
        name = self._name
        if whole(name) in note.code_names or (name.isupper() and name in note.spellings):
            return True
        # "The limit" means `LIMIT` only to code that uses it.
        words = words_of(name)
        return name in code.names and bool(words) and words <= note.words and name.isupper()


@lru_cache(maxsize=4)
def _candidates_in(outline: Outline) -> list[_Constant]:
    return [_Constant(outline, d) for d in outline.definitions if constants.may_be_constant(d)]
