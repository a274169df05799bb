"""Two versions of an anchor's code as statements, and which of those are the same in both."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable
from difflib import SequenceMatcher
from functools import cached_property
from weakref import WeakKeyDictionary

from legendary_engine.anchors.bearing.statement_reading import read_lines, read_statements
from legendary_engine.anchors.bearing.statements import Statement
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import Anchor, Lines

_MAX_CHARS, _MAX_STATEMENTS = 200_000, 2_500
_MAX_CHANGES = 600
"""Past these limits code is not compared, since a hook may be waiting."""
_statements_read: WeakKeyDictionary[Outline, dict[Lines, list[Statement]]] = WeakKeyDictionary()
"""Every range in a file needs the statements of the whole, and a file may have dozens."""


class CodeVersion:
    """The code of an anchor in one version of its file."""

    def __init__(self, outline: Outline, anchor: Anchor, lines: Lines | None) -> None:
        self.outline = outline
        self.lines = first, last = lines or (1, len(outline.lines))
        self.rows = dict(enumerate(outline.lines[first - 1 : last], first))
        self._definition = definition = outline.locate(anchor)
        self.context = outline.context(definition) if definition else outline.context_at(lines)
        self.placement = outline.placement(definition)
        # What stands around a range may be its conditions.
        self._extent = self.lines if definition else (1, len(outline.lines))
        self.is_parsed = bool(outline.syntax) and not outline.is_read_as_text(definition)

    @property
    def is_too_long(self) -> bool:
        size = sum(map(len, self.outline.lines[self._extent[0] - 1 : self._extent[1]]))
        return size > _MAX_CHARS or len(self.statements) > _MAX_STATEMENTS

    @cached_property
    def statements(self) -> list[Statement]:
        if not (self.outline.syntax and self.is_parsed):
            return read_lines(self.outline.lines, self._extent)
        known = _statements_read.setdefault(self.outline, {})
        if self._extent not in known:
            known[self._extent] = read_statements(self.outline.syntax, self._extent)
        return known[self._extent]

    @cached_property
    def anchored(self) -> list[Statement]:
        first, last = self.lines
        return [s for s in self.statements if s.lines[0] <= last and first <= s.lines[1]]

    @cached_property
    def signature(self) -> set[Statement]:
        """The anchored function's or class's own heading, which is no condition of its body."""
        first = next((s for s in self.statements if s.block.role != "decorator"), None)
        is_headed = self._definition and first and first.block.is_definition
        return set(first.block.parts) if first and is_headed else set()

    def after(self, statement: Statement) -> list[Statement]:
        return self.statements[statement.position + 1 :]

    def on_lines(self, numbers: Collection[int]) -> set[Statement]:
        return {s for s in self.anchored if numbers and any(n in numbers for n in s.line_numbers)}


class Alignment:
    """Pairs the statements that are the same, under the same conditions and in the same order."""

    def __init__(
        self, old: CodeVersion, new: CodeVersion, text_of: Callable[[Statement], Hashable]
    ) -> None:
        self.old, self.new = old, new
        self._signatures = old.signature | new.signature
        self.text = {s: text_of(s) for s in (*old.statements, *new.statements)}
        self.pairs: dict[Statement, Statement] = {}
        self.replacements: dict[Statement, list[Statement]] = {}
        """For each statement that is gone, those that came in its place."""
        numbers: dict[Hashable, int] = {}
        keys = [
            [numbers.setdefault(self.key(s), len(numbers)) for s in code.statements]
            for code in (old, new)
        ]
        matcher = SequenceMatcher(None, keys[0], keys[1])
        for tag, start, end, new_start, new_end in matcher.get_opcodes():
            before, after = old.statements[start:end], new.statements[new_start:new_end]
            if tag == "equal":
                self.pairs.update(zip(before, after, strict=True))
            else:
                self.replacements.update(dict.fromkeys(before, after))
        kept = set(self.pairs.values())
        self.gone = list(self.replacements)
        self.added = [statement for statement in new.statements if statement not in kept]

    @property
    def is_too_different(self) -> bool:
        return len(self.gone) + len(self.added) > _MAX_CHANGES

    def conditions(self, statement: Statement) -> Hashable:
        headings = (h.condition for h in statement.headings if h not in self._signatures)
        return *headings, statement.directives

    def key(self, statement: Statement) -> Hashable:
        return self.text[statement], self.conditions(statement)

    def twin(self, gone: Statement) -> Statement | None:
        """Finds a statement that is gone among the added ones, moved or under other conditions."""
        return next((new for new in self.added if self.text[new] == self.text[gone]), None)

    def successor(self, gone: Statement) -> Statement | None:
        """Finds what a statement that is gone has most likely become."""
        tokens = set(gone.tokens)

        def likeness(new: Statement) -> float:
            return len(tokens.intersection(new.tokens)) / (len(tokens.union(new.tokens)) or 1)

        return self.twin(gone) or max(self.replacements[gone], key=likeness, default=None)
