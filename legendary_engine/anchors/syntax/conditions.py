"""Finds the headings around a definition that decide whether it exists, or what it belongs to."""

from collections.abc import Iterator

from tree_sitter import Node

from legendary_engine.anchors.syntax.languages import Language
from legendary_engine.anchors.syntax.nodes import children_of, code_in, text_of

_BODIES = ("block", "body", "statements", "compound_statement", "declaration_list", "do_group")
_BEFORE_A_BODY = (":", ")", "{", "=>", "then", "else", "do", "begin", "try")
_EARLIER_BRANCHES = ("elif_clause", "else_if_clause")
_MAX_DEPTH = 200


def headings_around(node: Node, language: Language) -> Iterator[list[Node]]:
    """Yields the nodes of each such heading, innermost first."""
    kinds = language.conditions.split()
    for _ in range(_MAX_DEPTH if kinds else 0):
        if (parent := node.parent) is None:
            return
        if language.name == "rust":
            yield from ([attribute] for attribute in configurations(parent))
        is_swift_type = parent.type == "class_declaration" and not children_of(parent, "extension")
        if parent.type in kinds and not is_swift_type:
            yield _heading(parent, node)
            for sibling in children_of(parent, "else", *_EARLIER_BRANCHES):
                if sibling.end_byte <= node.start_byte:
                    yield _heading(sibling, node) if sibling.child_count else [sibling]
        node = parent


def _heading(node: Node, inner: Node) -> list[Node]:
    """Lists a node's children before its first body, or before the child `inner`."""
    children = code_in(node)
    if node.type.endswith("_modifier"):  # Ruby's `... if condition`
        return children[1:]
    bodies = [inner, *map(node.child_by_field_name, ("consequence", "body"))]
    heading = []
    for child in children:
        if child in bodies or child.type.endswith(_BODIES):
            break
        if child.type not in (";", "extension", "impl"):
            heading.append(child)
        if child.type in _BEFORE_A_BODY and not node.type.startswith(("class", "object")):
            break
    return heading


def configurations(item: Node) -> Iterator[Node]:
    """Yields each `#[cfg(...)]` on a Rust item."""
    while (before := item.prev_named_sibling) and (
        before.is_extra or before.type == "attribute_item"
    ):
        if text_of(before).startswith("#[cfg("):
            yield before
        item = before
