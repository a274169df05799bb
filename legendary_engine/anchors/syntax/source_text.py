"""Converts between the bytes of a source file and its lines."""

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from legendary_engine.anchors.syntax.nodes import Span
from legendary_engine.model.memory import Lines


class SourceText:
    def __init__(self, source: bytes) -> None:
        self.source = source

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.source.split(b"\n"))]

    def lines_of(self, span: Span) -> Lines:
        starts = self._line_starts
        return bisect_right(starts, span[0]), bisect_right(starts, max(span[0], span[1] - 1))

    def span_of(self, lines: Lines) -> Span:
        starts = self._line_starts
        return starts[min(lines[0], len(starts)) - 1], starts[min(lines[1], len(starts) - 1)]

    def text_at(self, span: Span) -> str:
        return self.source[span[0] : span[1]].decode(errors="replace")
