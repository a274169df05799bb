"""Reads from a memory's text the names, values, words and lines that may point at code."""

from __future__ import annotations

import re
from functools import cached_property, lru_cache
from typing import NamedTuple

from Stemmer import Stemmer

from legendary_engine.anchors.bearing.values import stated_numbers
from legendary_engine.base.word_sets import word_set
from legendary_engine.model.memory import Memory
from legendary_engine.words.stop_words import STOP_WORDS, VAGUE_WORDS
from legendary_engine.words.word_splitting import is_code, names, parts, whole

_MAX_CHARS = 20_000
_QUOTED = re.compile(r"""`+([^`]+)`+|(?<!\w)["'“„«「]([^\s"'“”«»「」]+)["'”“»」]|([\w.]+)\(""")
_QUALIFIER = re.compile(r"\b\w+(?:\.|::|->)(?=\w)")
_FIX_LINE = re.compile(r"^ {0,4}([-+])(?![-+]{2}) ?(.*\w.*)$", re.M)
_DIFF = re.compile(r"passed after a change to .*:\n\n((?: {4}.*\n?)+)|```diff\n(.*?)```", re.S)
_MEANINGFUL_IN_CODE = word_set("""
    allow back context current default down first handle info keep large last new next old past
    project reason repo rule show small time up
""")
"""Search may ignore these, but identifiers are made of them."""
_IGNORED = STOP_WORDS | (VAGUE_WORDS - _MEANINGFUL_IN_CODE) | word_set("self cls")
_LITERALS = word_set("null nil none true false undefined")
_SAME_MEANING = {"throw": "rais", "catch": "except", "err": "error", "tmp": "temp", "cfg": "config"}


class Fix(NamedTuple):
    removed: tuple[str, ...]
    added: tuple[str, ...]


class Note:
    """A memory's title and body, as evidence of what code it is about."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.text = f"{memory.title}\n{memory.body}"[:_MAX_CHARS]

    @cached_property
    def spellings(self) -> set[str]:
        return set(names(self.text))

    @cached_property
    def code_names(self) -> dict[str, str]:
        """What is written as code, by the one word that all its spellings share."""
        spans = " ".join(" ".join(groups) for groups in _QUOTED.findall(self.text))
        # In `asyncio.ensure_future`, the last name is the subject.
        quoted = set(names(_QUALIFIER.sub("", spans)))
        return {
            whole(name): name
            for name in sorted(self.spellings)
            if (name in quoted or is_code(name) or name.startswith("_"))
            and not name[0].isdigit()
            and name.lower() not in _IGNORED | _LITERALS
        }

    @cached_property
    def numbers(self) -> dict[float, str]:
        """Each value that it states, also in other units, with the way that it is written."""
        return stated_numbers(self.text)

    @cached_property
    def words(self) -> set[str]:
        return {word for name in self.spellings for word in words_of(name)}

    @cached_property
    def title_words(self) -> set[str]:
        return {word for name in names(self.memory.title) for word in words_of(name)}

    @cached_property
    def fix(self) -> Fix:
        """The lines of a recorded fix: from the memory's `fix`, or from a diff in its body."""
        found = _DIFF.search(self.text)
        diff = "\n".join(self.memory.fix) or (found and (found[1] or found[2])) or ""
        lines = [(sign, line.removesuffix("…")) for sign, line in _FIX_LINE.findall(diff)]
        return Fix(*(tuple(line for sign, line in lines if sign == side) for side in "-+"))

    def quotes(self, line: str) -> bool:
        """Whether it holds a whole line of code, which is more than a name."""
        code = squeezed(line).rstrip(";,{:")
        return len(re.findall(r"\w+", line)) > 1 and code in self._squeezed

    @cached_property
    def _squeezed(self) -> str:
        return squeezed(self.text)


@lru_cache(maxsize=50_000)
def words_of(name: str) -> frozenset[str]:
    """Gives the stems of the words in a name, without those that say nothing."""
    found = {word for word in parts(name) if len(word) > 1 and not word[0].isdigit()}
    stems = Stemmer("english", 0).stemWords(
        found - _IGNORED
    )  # one each, as threads cannot share it
    return frozenset(_SAME_MEANING.get(stem, stem) for stem in stems)


def squeezed(code: str) -> str:
    """Drops what a formatter changes most: white space, and the kind of quotes."""
    return "".join(code.split()).replace("'", '"')
