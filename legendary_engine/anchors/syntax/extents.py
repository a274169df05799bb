"""Widens a declaration to all that may be its own, where the tree around it cannot be trusted."""

import re
from functools import cached_property

from legendary_engine.anchors.syntax import lexicons
from legendary_engine.anchors.syntax.conditionals import Conditional
from legendary_engine.anchors.syntax.languages import Language
from legendary_engine.anchors.syntax.nodes import Damage, Span, overlap
from legendary_engine.anchors.syntax.plain_text import indent_of
from legendary_engine.anchors.syntax.source_text import SourceText

_MAX_LINES_RECLAIMED = 2_000
_ATTRIBUTE = r"(?:[@#[]|\w[\w ]*(?:[(<]|$))"


class Extents(SourceText):
    def __init__(
        self,
        language: Language,
        source: bytes,
        readable: bytes,
        damage: list[Damage],
        conditionals: list[Conditional],
        has_errors: bool,
    ) -> None:
        """`has_errors` says that some are left in the tree, which recovery could not confine."""
        super().__init__(source)
        self._language, self._readable = language, readable
        self._damage, self._conditionals, self._has_errors = damage, conditionals, has_errors
        self._known: dict[Span, Span] = {}

    def of(self, nodes: Span) -> Span:
        if nodes not in self._known:
            self._known[nodes] = self._extended(self.trimmed(*nodes))
        return self._known[nodes]

    def _extended(self, span: Span) -> Span:
        if self._damage:
            span = self._with_nameless_neighbours(self._with_closers(self.widened(span)))
        for group in reversed(self._conditionals):
            # It begins or ends in one branch, so the others are other beginnings or ends.
            if overlap(group.span, span) and any(overlap(line, span) for line in group.lines):
                span = self.trimmed(min(span[0], group.span[0]), max(span[1], group.span[1]))
        return self._with_lines_beneath(span) if self._has_errors else span

    def trimmed(self, start: int, end: int) -> Span:
        text = self.source[start:end]
        first = end - len(text.lstrip())
        return (first, start + len(text.rstrip())) if first < end else (start, end)

    def widened(self, span: Span) -> Span:
        spans = [span, *(damage[:2] for damage in self._damage if overlap(span, damage[:2]))]
        return self.trimmed(min(start for start, _ in spans), max(end for _, end in spans))

    def _with_closers(self, span: Span) -> Span:
        """Extends a damaged span to the brackets that close it.

        Where a file's brackets do not balance, recovery takes a line at the margin for the end of
        a body. But a closer further left than the span is that of something around it, and the
        branches of an `#if` may each open a bracket that is closed once.
        """
        is_damaged = any(overlap(span, damage[:2]) for damage in self._damage)
        if not is_damaged or any(g.is_split and overlap(g.span, span) for g in self._conditionals):
            return span
        while closer := lexicons.closer_of(self._masked, span):
            if len(self._margin(closer)) < len(self._margin(span)):
                break
            span = self.widened((span[0], closer[1]))
        return span

    def _margin(self, span: Span) -> str:
        return indent_of(self.text_at((self.span_of(self.lines_of(span))[0], span[0] + 1)))

    @cached_property
    def _masked(self) -> bytes:
        return lexicons.mask(self._readable, lexicons.LEXICONS[self._language.name])

    def _with_nameless_neighbours(self, span: Span) -> Span:
        """Adds unreadable lines that touch a span, and may be an attribute or a continuation."""
        first, last = self.lines_of(span)
        start, end = self.span_of((first, last))
        margin = self._margin(span)
        for other in filter(None, (damage.governs for damage in self._damage)):
            is_before = other[1] == start and re.match(margin + _ATTRIBUTE, self.text_at(other))
            if is_before or other[0] == end:
                earlier = self.text_at(other if is_before else span).rstrip()
                if not earlier.endswith((";", "}", ",", "end")):
                    span = self.trimmed(min(span[0], other[0]), max(span[1], other[1]))
        return span

    def _with_lines_beneath(self, span: Span) -> Span:
        """Adds what is indented beneath a span, since after an error a node may end early."""
        first, last = self.lines_of(span)
        lead = self.source[self._line_starts[first - 1] : span[0]]
        if lead.strip():  # what is beneath belongs to something else
            return span
        for number in range(last + 1, min(len(self._line_starts), last + _MAX_LINES_RECLAIMED)):
            start, end = self.span_of((number, number))
            line = self.source[start:end]
            if line.strip() and not line.lstrip().startswith((b"#", b"//")):
                if len(line) - len(line.lstrip()) <= len(lead):
                    break
                span = self.trimmed(span[0], end)
        return span
