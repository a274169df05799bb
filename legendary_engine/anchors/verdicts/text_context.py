"""Reads, without a parse, what decides the meaning of a range or a file besides its tokens."""

from functools import cached_property
from itertools import accumulate

from legendary_engine.anchors.ranges.comment_marks import CommentMarks
from legendary_engine.anchors.syntax import conditionals, directives
from legendary_engine.anchors.syntax.languages import Language
from legendary_engine.model.memory import Lines


class TextContext:
    def __init__(self, text: str, lines: list[str], language: Language | None) -> None:
        self._text, self._lines, self._language = text, lines, language

    def at(self, lines: Lines | None) -> list[str]:
        """Lists the context of a range, or with None of the whole file."""
        if lines is None:
            return directives.directives_in(self._text, self._language) if self._language else []
        # Blank lines at the start may come and go.
        rows = self._lines[lines[0] - 1 : lines[1]]
        first = lines[0] + next((n for n, row in enumerate(rows) if row.strip()), 0)
        offset = self._line_starts[min(first - 1, len(self._lines))]
        found = conditionals.conditions_at(self._conditionals, len(self._text[:offset].encode()))
        if self._language:
            return found + directives.directives_in("\n".join(rows), self._language)
        return found + self._comment_marks.open_at(offset)

    @property
    def build_constraints(self) -> list[str]:
        language = self._language
        return directives.build_constraints(self._text.encode(), language) if language else []

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self._lines)]

    @cached_property
    def _conditionals(self) -> list[conditionals.Conditional]:
        return conditionals.find_conditionals(self._text.encode(), self._language)

    @cached_property
    def _comment_marks(self) -> CommentMarks:
        return CommentMarks(self._text)
