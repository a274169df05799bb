"""Confirms without a parse that a Python definition still stands on its recorded lines.

A store from 0.2.1 holds hashes of lines, and most of them still match. All that a parser would
add is that those lines are the whole of the definition, which a few searches can also prove.
"""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from legendary_engine.model.memory import Lines

# Each begins with a literal, which the regular expression engine finds quickly.
_HEADINGS = (re.compile(r"def(?=[\s\\]+(\w+))"), re.compile(r"class(?=[\s\\]+(\w+))"))
_UP_TO_LONG_STRING = re.compile(
    r"""(?: [^#'"]+ | \#.*
          | "(?!"") [^"\\\n]* (?: \\. [^"\\\n]* )* "
          | '(?!'') [^'\\\n]* (?: \\. [^'\\\n]* )* ' )*""",
    re.VERBOSE,
)
_LONG_STRING = re.compile(
    r"""  "{3} [^"\\]* (?: (?: \\. | "(?!"") ) [^"\\]* )* "{3}
        | '{3} [^'\\]* (?: (?: \\. | '(?!'') ) [^'\\]* )* '{3}
        | "(?!"") [^"\\\n]* (?: \\. [^"\\\n]* )* "
        | '(?!'') [^'\\\n]* (?: \\. [^'\\\n]* )* ' """,
    re.VERBOSE | re.DOTALL,
)


class PythonLayout:
    def __init__(self, text: str, lines: list[str]) -> None:
        self._text = text
        self._lines = lines
        self._blocks: dict[str, tuple[int, int] | None] = {}

    def spans_exactly(self, symbol: str, lines: Lines) -> bool:
        """Whether the symbol is certainly defined on just these lines."""
        first, last = lines
        if not 1 <= first <= last <= len(self._lines) or self._string_edges is None:
            return False
        start, end = -1, len(self._text)
        for name in symbol.split("."):
            if name not in self._blocks:
                self._blocks[name] = self._block(name)
            block = self._blocks[name]
            if block is None or not start < block[0] < end:
                return False
            start, end = block
        following = self._text[self._starts[last] : end].split("\n")
        return (
            start == self._starts[first - 1]
            and end >= self._starts[last] - 1
            and not self._in_string(self._starts[last] - 1)
            and all(line.lstrip()[:1] in ("", "#") for line in following)
        )

    def _block(self, name: str) -> tuple[int, int] | None:
        """Finds the span from a name's only definition to the next code indented no further."""
        offset = self._headings.get(name)
        if offset is None or self._in_string(offset):
            return None
        start = self._text.rfind("\n", 0, offset) + 1
        lead = self._text[start:offset].removesuffix("async ")
        if lead.strip(" "):
            return None
        for line in re.compile(rf"\n {{0,{len(lead)}}}[^ \n#)]").finditer(self._text, offset):
            if not self._in_string(line.start()):
                return None if line[0][-1].isspace() else (start, line.start())
        return start, len(self._text)

    def _in_string(self, offset: int) -> bool:
        return bisect_right(self._string_edges or [], offset) % 2 == 1

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self._lines)]

    @cached_property
    def _headings(self) -> dict[str, int | None]:
        """Maps each name to where it is defined, or to None if it may be defined twice."""
        found: dict[str, int | None] = {}
        for pattern in _HEADINGS:
            for match in pattern.finditer(self._text):
                found[match[1]] = None if match[1] in found else match.start()
        return found

    @cached_property
    def _string_edges(self) -> list[int] | None:
        """Lists where strings that span lines begin and end. None if one is never closed."""
        edges: list[int] = []
        done = 0
        while (code := _UP_TO_LONG_STRING.match(self._text, done)) and code.end() < len(self._text):
            string = _LONG_STRING.match(self._text, code.end())
            if string is None:
                return None
            edges += string.span()
            done = string.end()
        return edges
