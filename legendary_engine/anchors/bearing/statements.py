"""A statement, and the blocks around it whose headings decide whether it runs."""

from __future__ import annotations

from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING

from legendary_engine.anchors.bearing import node_kinds as kinds
from legendary_engine.model.memory import Lines

if TYPE_CHECKING:
    from collections.abc import Iterator


PUNCTUATION = frozenset([*"{}()[],;:", "end", "fi", "done", "esac", ";;", "->"])
_JUMPS = frozenset(["break", "continue", "return", "throw", "goto", "yield"])
_CHOICES = frozenset(["if", "match", "when", "switch", "case", "try"])
_CATCH_ALL = frozenset(["default", "_", "else", "*"])


class Block:
    """A node that stands for itself, such as an `if` with all its branches."""

    def __init__(self, node_type: str, parent: Block | None, role: str = "statement") -> None:
        self.node_type, self.parent = node_type, parent
        self.role = role
        """Or `case`, `item`, `parameter` or `decorator`."""
        self.is_function = False
        """Whether it is one, or holds a closure."""
        self.is_definition = False
        """Whether it is a function or a class with a name."""
        self.parts: list[Statement] = []
        """Its own code, which its children cut into parts: `if a`, `elif b`, `else`."""
        self.children: list[Block] = []
        self.slot = 0
        """How many of its parent's parts stand before it."""

    def add(self, part: Statement) -> None:
        """Takes a part. Only now does it join its parent, so no child is without code."""
        for each in self.lineage():
            if not each.parent or each.parent.children[-1:] == [each]:
                break
            each.parent.children.append(each)
        self.parts.append(part)

    def lineage(self) -> Iterator[Block]:
        """Yields itself, and then each block around it."""
        block: Block | None = self
        while block:
            yield block
            block = block.parent

    def statements(self) -> list[Statement]:
        found, pending = [], [self]
        for block in pending:
            found += block.parts
            pending += block.children
        return found

    @cached_property
    def headings(self) -> list[Statement]:
        """The parts of the blocks around it that decide whether it runs, outermost first."""
        if not (parent := self.parent):
            return []
        tests_last = parent.node_type.startswith(("do_", "repeat_while"))
        own = parent.parts if tests_last else parent.parts[: self.slot]
        return [*parent.headings, *own, *self._earlier_labels(parent)]

    def _earlier_labels(self, switch: Block) -> list[Statement]:
        """Lists the labels of earlier cases that may take input from this one, or fall into it."""
        if self.role != "case" or not self.parts:
            return []
        cases = [c for c in switch.children[: switch.children.index(self)] if c.role == "case"]
        has_subject = sum(t not in PUNCTUATION for p in switch.parts for t in p.tokens) > 1
        takes_the_rest = not _CATCH_ALL.isdisjoint(self.parts[0].tokens[:2])
        labels = [
            case.parts[0]
            for case in cases
            if case.parts and (takes_the_rest or not has_subject or "if" in case.parts[0].tokens)
        ]
        while cases and cases[-1].falls_through:
            labels += cases.pop().parts[:1]
        return labels

    @cached_property
    def falls_through(self) -> bool:
        last = max(self.statements(), key=lambda statement: statement.position).tokens
        return "fallthrough" in last or (
            self.node_type in kinds.FALL_THROUGH and _JUMPS.isdisjoint(last)
        )


class Statement:
    """A simple statement, an item of a long list, or one heading of a compound statement."""

    def __init__(self, block: Block, position: int, lines: Lines) -> None:
        self.block, self.lines = block, lines
        self.position = position
        """Among the statements of its version, in the order of the source."""
        self.tokens: list[str] = []
        self.types: list[str] = []
        """The tokens of its type annotations, which are not among `tokens`."""
        self.comment = ""
        """What is said above it, or beside it."""
        self.directives: tuple[str, ...] = ()
        """The preprocessor's conditions for it."""
        block.add(self)

    @cached_property
    def condition(self) -> tuple[str, ...]:
        """The part of its tokens that decides whether the code beneath it runs."""
        tokens = self.tokens
        if self.block.role == "case":
            return tuple(takewhile(lambda token: token not in ("->", "=>"), tokens))
        # In `let size = if big {`, the variable has no say.
        start = next((n for n, token in enumerate(tokens) if token in _CHOICES), 0)
        return tuple(tokens[start:] if tokens[start - 1 : start] == ["="] else tokens)

    @property
    def line_numbers(self) -> range:
        return range(self.lines[0], self.lines[1] + 1)

    @cached_property
    def headings(self) -> list[Statement]:
        return [*self.block.headings, *self.block.parts[: self.block.parts.index(self)]]

    def body(self) -> list[Block]:
        """Lists the blocks that it is the heading of."""
        slot = self.block.parts.index(self) + 1
        return [child for child in self.block.children if child.slot == slot]
