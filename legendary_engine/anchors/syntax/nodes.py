"""Reads the text and the children of syntax nodes."""

from tree_sitter import Node

from legendary_engine.anchors.syntax.dialect import Token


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
