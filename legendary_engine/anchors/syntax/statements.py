"""Cuts source into nested statements by brackets and indentation, even where it is half-written."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from legendary_engine.anchors.syntax.lexicons import Lexicon

_OPENERS = {ord(")"): ord("("), ord("]"): ord("["), ord("}"): ord("{")}
_BRACKET = re.compile(rb"[][(){}]")
_LINE = re.compile(rb"(?m)^[ \t\f]*+(\S(?:\\\n|[^\n])*)\n?")
_LABEL = re.compile(rb"(?:case\b.*|\w+(?: slots)? ?):")
_ARGUMENTS = rb"\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)"
_BARE_CLASS = re.compile(rb"\bclass \w+(?:<.*>)?(?:\s+@.*)*\Z")
_PREFIXES = re.compile(
    rb"(?:(?:@[\w.:]+(?:%b)?|context%b|#\[.*\]|public|private|internal|static|export)\s*)++"
    % (_ARGUMENTS, _ARGUMENTS)
)
"""Matches what belongs to the statement beneath it."""


class CodeLine(NamedTuple):
    """A line that holds code, with any lines that a string, comment or backslash joins to it."""

    start: int
    end: int
    indent: int
    text: bytes
    is_directive: bool


class Statement(NamedTuple):
    start: int
    end: int
    bodies: list[list[CodeLine]]
    """The runs of lines that hold further statements. The rest is its frame."""


class StatementSplitter:
    def __init__(self, source: bytes, masked: bytes, lexicon: Lexicon, has_directives: bool):
        self._source, self._masked, self._lexicon = source, masked, lexicon
        words = lexicon.continuations.encode()
        self._continuation = re.compile(rb"[]{}).?&|=,>]|[-+] |:(?!:)|(?:%b)\b" % words)
        self._opens_block = re.compile(rb"(?:%b)\Z" % (lexicon.opens_block or "(?!)").encode())
        self.lines = [
            CodeLine(
                *line.span(),
                len(written := source[line.start() : line.end()].expandtabs(4))
                - len(written.lstrip(b" ")),
                line[1].rstrip(),
                has_directives and line[1].startswith(b"#"),
            )
            for line in _LINE.finditer(masked)
        ]
        code = [line for line in self.lines if not line.is_directive]
        self._is_balanced = not _unpaired(code, by_indentation=False)
        unpaired = set() if self._is_balanced else _unpaired(code, by_indentation=True)
        self._open = _open_brackets(code, unpaired)

    def split(self, lines: list[CodeLine]) -> Iterator[Statement]:
        """Yields the statements of a whole file or of one body."""
        first = 0
        while first < len(lines):
            last = self._last_line(lines, first)
            own = lines[first : last + 1]
            yield Statement(own[0].start, own[-1].end, self._bodies(own))
            first = last + 1

    def _last_line(self, lines: list[CodeLine], first: int) -> int:
        top, last = lines[first], first
        is_label = not self._lexicon.opens_block and _LABEL.fullmatch(top.text)
        if top.is_directive or is_label:
            return first
        depth = len(self._open[top.start][0])
        for number in range(first + 1, len(lines)):
            line = lines[number]
            if line.is_directive:
                continue
            if not (
                len(self._open[line.start][0]) > depth
                or (line.indent > top.indent and not self._is_finished(lines[last], line))
                or self._continuation.match(line.text)
                or self._goes_on(top, lines[last], line)
            ):
                break
            last = number
        return last

    def _is_finished(self, last: CodeLine, following: CodeLine) -> bool:
        """Whether a deeper line begins a new statement, as beneath an `#if`."""
        is_apart = self._is_balanced or last.end < following.start
        return is_apart and self._lexicon.has_semicolons and last.text.endswith((b";", b"}"))

    def _goes_on(self, top: CodeLine, last: CodeLine, following: CodeLine) -> bool:
        if not self._lexicon.has_semicolons:
            so_far = self._masked[top.start : last.end].strip()
            is_primary = b"constructor" in following.text and _BARE_CLASS.search(so_far)
            return bool(is_primary or _PREFIXES.fullmatch(so_far))
        has_gap = re.search(rb"\n[ \t]*\n", self._source[last.end - 1 : following.start])
        return not (has_gap or last.text.endswith((b";", b"}", b",", b"\x01")))

    def _bodies(self, lines: list[CodeLine]) -> list[list[CodeLine]]:
        top = lines[0]
        if top.is_directive:
            return []
        outer = len(self._open[top.start][0])
        in_body, is_indented = [False], False
        for before, line in pairwise(lines):
            if line.is_directive:
                in_body.append(in_body[-1] or before.text.endswith(b"{"))
                continue
            brackets, staying = (each[outer:] for each in self._open[line.start])
            if not brackets:
                is_opened = is_indented or bool(self._opens_block.search(before.text))
                is_indented = is_opened and line.indent > top.indent
            in_body.append(is_indented or b"{" in staying)
        runs = groupby(zip(in_body, lines, strict=True), key=lambda pair: pair[0])
        return [[line for _, line in run] for is_body, run in runs if is_body]


def _open_brackets(lines: list[CodeLine], unpaired: set[int]) -> dict[int, tuple[bytes, bytes]]:
    """Maps the start of each line to the brackets open there, and after its leading closers."""
    found, stack = {}, b""
    for line in lines:
        found[line.start] = stack, stack
        leading = len(line.text) - len(line.text.lstrip(b")]}"))
        for bracket in _BRACKET.finditer(line.text):
            if line.start + bracket.start() not in unpaired:
                stack = stack[:-1] if bracket[0] in b")]}" else stack + bracket[0]
            if bracket.start() < leading:
                found[line.start] = found[line.start][0], stack
    return found


class _Opener(NamedTuple):
    place: int
    bracket: int
    indent: int
    is_indented: bool
    """Whether the lines inside it are indented, as those in a namespace often are not."""


def _unpaired(lines: list[CodeLine], *, by_indentation: bool) -> set[int]:
    """Finds brackets with no partner. With `by_indentation`, none pairs outside its block."""
    unpaired: set[int] = set()
    stack: list[_Opener] = []
    for line, following in pairwise([*lines, *lines[-1:]]):
        indent, closes = line.indent, line.text[0] in b")]}"
        if by_indentation and not _LABEL.fullmatch(line.text):
            while stack and stack[-1].is_indented and stack[-1].indent >= indent + closes:
                unpaired.add(stack.pop().place)
        for match in _BRACKET.finditer(line.text):
            place, bracket = line.start + match.start(), match[0][0]
            if bracket not in _OPENERS:
                is_flat = line.text.endswith(b"{") and following.indent <= indent
                stack.append(_Opener(place, bracket, indent, not is_flat))
                continue
            nearest = [opener.bracket for opener in reversed(stack[-3:])]
            if _OPENERS[bracket] not in nearest:
                unpaired.add(place)
                continue
            skipped = nearest.index(_OPENERS[bracket])
            opener = stack[-1 - skipped]
            if by_indentation and opener.indent < indent and bracket == ord("}") and closes:
                unpaired.add(place)
                continue
            unpaired.update(stack.pop().place for _ in range(skipped))
            indent = min(indent, stack.pop().indent)
    return unpaired | {opener.place for opener in stack}
