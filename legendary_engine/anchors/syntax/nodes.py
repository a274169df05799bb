"""Reads the text and the children of syntax nodes."""

from typing import NamedTuple

from tree_sitter import Node

from legendary_engine.anchors.syntax.dialect import Token

Span = tuple[int, int]
"""The first byte of some source, and the byte after its last."""
_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


class Damage(NamedTuple):
    """Source that the tree does not stand for."""

    start: int
    end: int
    governs: Span | None = None
    """If it has no name, its whole statement. It may be a condition, or part of a neighbour."""


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def token(text: str, node: Node) -> Token:
    return text, node.start_byte, node.end_byte


def code_in(node: Node) -> list[Node]:
    """Lists the children that are not comments."""
    return [child for child in node.children if not child.is_extra or child.is_error]


def operands(node: Node) -> list[Node]:
    """Lists the children that are neither comments nor punctuation."""
    return [child for child in node.named_children if not child.is_extra]


def children_of(node: Node, *node_types: str) -> list[Node]:
    return [child for child in node.children if child.type in node_types]


def unwrapped(node: Node, wrapper: str = "parenthesized_expression") -> Node:
    while node.type == wrapper and len(inner := operands(node)) == 1:
        node = inner[0]
    return node


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def blanked(source: bytes | bytearray) -> bytes:
    """Replaces all but the line breaks by spaces."""
    return bytes(source).translate(_SPACES)


def is_faulty(root: Node) -> bool:
    """Whether a tree has an error. Ruby's grammar takes one `end` too many for a variable."""
    return root.has_error or any(
        child.type == "identifier" and child.text == b"end" for child in root.children
    )


def error_spans(root: Node) -> list[Span]:
    """Lists where the grammar skipped something, or found something missing."""
    spans, pending = [], [root] * root.has_error
    while pending:
        node = pending.pop()
        inner = [child for child in node.children if child.has_error]
        if node.is_error or not inner:
            spans.append((max(node.start_byte - node.is_missing, 0), node.end_byte))
        else:
            pending += inner
    return spans
