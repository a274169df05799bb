"""Cuts code into statements: by its syntax tree, or else by its lines."""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import TYPE_CHECKING

from legendary_engine.anchors.bearing import node_kinds as kinds
from legendary_engine.anchors.bearing.statements import PUNCTUATION, Block, Statement
from legendary_engine.anchors.syntax.conditionals import conditions_at
from legendary_engine.anchors.syntax.dialect import DEDENT, END, INDENT
from legendary_engine.anchors.syntax.tokens import MAX_DEPTH, NOWHERE, is_comment
from legendary_engine.model.memory import Lines

if TYPE_CHECKING:
    from tree_sitter import Node

    from legendary_engine.anchors.syntax.nodes import Span
    from legendary_engine.anchors.syntax.parsed_file import ParsedFile

_LONG_LIST = 5
_DEFINE_CODE = ("function", "class", "interface", "module", "impl")
_MAY_BE_DATA = ("pair", "call", "export_statement")


def read_statements(syntax: ParsedFile, lines: Lines) -> list[Statement]:
    """Lists the statements on some lines, in order. Every token there belongs to one."""
    window = syntax.span_of(lines)
    tree = _Blocks(syntax, window)
    starts = [start for start, _, _ in tree.stretches]
    pieces: list[list[tuple[str, int, int]]] = [[] for _ in starts]
    at = -1
    for token in syntax.file_tokens(lines):
        if token[1] != NOWHERE:
            at = bisect_right(starts, token[1]) - 1 if window[0] <= token[1] < window[1] else -1
        if at >= 0 and token[0] not in (INDENT, DEDENT, END):
            pieces[at].append(token)

    found: list[Statement] = []
    last: Block | None = None
    for (_, block, is_type), tokens in zip(tree.stretches, pieces, strict=True):
        if block.parent and not (block.parts or block.children):
            block.slot = len(block.parent.parts)
        placed = [token for token in tokens if token[1] != NOWHERE]
        if not placed:
            continue
        first, end = syntax.lines_of((placed[0][1], placed[-1][2]))
        if block is not last:
            if all(token[0] in PUNCTUATION for token in placed):
                continue
            found.append(Statement(block, len(found), (first, end)))
            found[-1].directives = tuple(conditions_at(syntax.conditionals, placed[0][1]))
        statement, last = found[-1], block
        (statement.types if is_type else statement.tokens).extend(token[0] for token in tokens)
        if not all(token[0] in PUNCTUATION for token in placed):
            statement.lines = statement.lines[0], max(end, statement.lines[1])
    for statement in found:
        if statement.tokens[-1:] == [","]:
            statement.tokens.pop()
    _add_comments(found, tree.comments, syntax)
    return found


def read_lines(rows: list[str], lines: Lines) -> list[Statement]:
    """Takes each line for a statement, where no grammar reads the code."""
    found: list[Statement] = []
    top = Block("", None)
    for number, row in enumerate(rows[lines[0] - 1 : lines[1]], lines[0]):
        if tokens := re.findall(r"[\w.]+|\S", row):
            found.append(Statement(Block("", top), len(found), (number, number)))
            found[-1].tokens = tokens
    return found


class _Blocks:
    """Divides a window of the source into stretches, each of which belongs to one block."""

    def __init__(self, syntax: ParsedFile, window: Span) -> None:
        language = syntax.language
        self._holders = kinds.HOLD_STATEMENTS | kinds.HOLD_STATEMENTS_IN.get(language.name, set())
        self.stretches: list[tuple[int, Block, bool]] = []
        """Where each starts, its block, and whether it is a type annotation."""
        self.comments: list[Span] = []
        erased = kinds.TYPE_ANNOTATIONS.get(language.name, ())
        literals = language.literals.split()
        root = syntax.tree.root_node
        self.stretches.append((0, top := Block(root.type, None), False))
        pending: list[tuple[Node | int, Block, str, int]] = [(root, top, "", 0)]
        while pending:
            node, block, role, depth = pending.pop()
            if isinstance(node, int):
                self.stretches.append((node, block, False))
                continue
            if is_comment(node.type):
                self.comments.append(node.byte_range)
                continue
            if role == "type" or node.type in erased:
                mark = node.prev_sibling
                start = mark if mark and mark.type in (":", "->") else node
                self.stretches += [(start.start_byte, block, True), (node.end_byte, block, False)]
                continue
            if role:
                pending.append((node.end_byte, block, "", 0))
                block = Block(node.type, block, role)
                self.stretches.append((node.start_byte, block, False))
            block.is_function |= node.type in kinds.FUNCTIONS
            kind = language.definitions.get(node.type, "variable")
            block.is_definition |= kind in _DEFINE_CODE and node.type not in _MAY_BE_DATA
            block.is_definition |= node.type in kinds.FUNCTIONS and _is_named(node)
            if depth < MAX_DEPTH // 4 and node.type not in literals and node.type != "string":
                pending += [
                    (child, block, self._role(node, child, number), depth + 1)
                    for number, child in reversed(list(enumerate(node.children)))
                    if child.is_named
                    and child.end_byte > window[0]
                    and child.start_byte < window[1]
                ]

    def _role(self, node: Node, child: Node, position: int) -> str:
        """Says what a child is if it stands for itself, and otherwise nothing."""
        outer, inner = node.type, child.type
        if inner in kinds.CASES:
            return "case"
        if inner in kinds.DECORATORS:
            return "decorator"
        if outer in kinds.LOCAL_DECLARATIONS and node.field_name_for_child(position) == "type":
            return "" if inner in kinds.NUMBER_TYPES or inner.endswith("_specifier") else "type"
        if outer in kinds.PARAMETERS:
            return "parameter"
        if inner in kinds.PARTS_OF_A_STATEMENT:
            return ""
        if outer in self._holders:
            is_heading = node.field_name_for_child(position) in ("condition", "value")
            is_name = outer.startswith("table") and inner != "pair"  # of a table in TOML
            return "" if is_heading or is_name else "statement"
        if outer in kinds.LISTS and node.named_child_count >= _LONG_LIST:
            return "item"
        # A body without braces, or the statements of a case. An `else if` continues its chain.
        is_statement = inner.endswith(("_statement", "_declaration")) and inner not in self._holders
        is_body = outer in kinds.CASES or node.field_name_for_child(position) == "consequence"
        return "statement" if is_statement and is_body else ""


def _is_named(closure: Node) -> bool:
    return closure.parent is not None and closure.parent.type in kinds.NAME_A_CLOSURE


def _add_comments(statements: list[Statement], comments: list[Span], syntax: ParsedFile) -> None:
    """Gives a comment to the statement beside it, or else to the one beneath it."""
    texts: dict[int, str] = {}
    for span in comments:
        first, last = syntax.lines_of(span)
        is_beside = syntax.source[syntax.span_of((first, first))[0] : span[0]].strip()
        line = first if is_beside else last + 1
        above = "" if is_beside else texts.pop(first, "")
        texts[line] = f"{above} {syntax.text_at(span)} {texts.get(line, '')}"
    for statement in statements:
        first, last = statement.lines
        statement.comment = " ".join(texts[n] for n in range(first, last + 1) if n in texts)
