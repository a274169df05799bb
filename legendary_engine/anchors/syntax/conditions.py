"""Finds the headings around a definition that decide whether it exists, or what it belongs to."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from tree_sitter import Node

from legendary_engine.anchors.syntax.languages import Language
from legendary_engine.anchors.syntax.nodes import children_of, code_in, text_of

_BODIES = ("block", "body", "statements", "compound_statement", "declaration_list", "do_group")
_BEFORE_A_BODY = (":", ")", "{", "=>", "then", "else", "do", "begin", "try", "ensure")
_EARLIER_BRANCHES = ("elif_clause", "else_if_clause")
_MAX_DEPTH = 200
_CONTROL = re.compile(
    r"(?!preproc)(?!.*enum)(?:\w+_)?(?:if|else|for|foreach|while|until|loop|switch|match|case|when"
    r"|try|catch|finally|rescue|ensure|guard|(?:do|default|with)_statement|in_clause)(?:_|$)"
)
"""Grammars name a branch, loop or handler after its keyword."""
_CALLS = ("call", "call_expression", "new_expression", "invocation_expression", "method_invocation")
_HOLD_BLOCKS = (
    *("program", "block", "statement_block", "class_body", "template_body"),
    *("labeled_statement", "ambient_declaration", "static_initializer", "infix_expression"),
)
"""A block directly in one of these is no definition's body, but a scope of its own."""
_CFG = re.compile(r"#\W*cfg(?:\b|_attr\b.*,\s*cfg\s*\()", re.DOTALL)


def headings_around(node: Node, language: Language, *, enclosures: bool) -> Iterator[list[Node]]:
    """Yields the nodes of each such heading, innermost first.

    Without `enclosures` it yields only the language's `conditions`, as an `fp2` context has them.
    """
    kinds = language.conditions.split()
    for _ in range(_MAX_DEPTH if language.is_program or language.enclosures else 0):
        if (parent := node.parent) is None:
            return
        if enclosures and language.name == "toml" and node.type == "table":
            yield from ([array.children[0]] for array in _arrays_holding(node, parent))
        if language.name == "rust":
            yield from ([attribute] for attribute in configurations(parent))
            yield from ([attribute] for attribute in _inner_configurations(parent))
        is_swift_type = parent.type == "class_declaration" and not children_of(parent, "extension")
        if parent.type in kinds and not is_swift_type:
            yield _heading(parent, node)
            for sibling in children_of(parent, "else", *_EARLIER_BRANCHES):
                if sibling.end_byte <= node.start_byte:
                    yield _heading(sibling, node) if sibling.child_count else [sibling]
        elif enclosures and (heading := _enclosure(parent, node, language)):
            yield heading
        node = parent


def is_in_fp2(node: Node) -> bool:
    """Of Rust's attributes, an `fp2` context has only an outer one with no space in its opening."""
    return not node.type.endswith("attribute_item") or text_of(node).startswith("#[cfg(")


def _enclosure(node: Node, inner: Node, language: Language) -> list[Node]:
    """Lists what stands for any other construct that runs, repeats or adopts what it holds."""
    if node.type in language.enclosures.split():
        is_in_symbol = node.type == "union_specifier" and node.child_by_field_name("name")
        return [] if is_in_symbol else code_in(node)[:1]
    if not language.is_program:
        return []
    if node.type.endswith(_CALLS):
        return [_callee(node)]
    if (first := node.child(0)) and first.type == "{":
        is_block = node.type in ("block", "statement_block")
        return [first] if is_block and node.parent and node.parent.type in _HOLD_BLOCKS else []
    if not _is_control(node.type):
        return []
    heading = _heading(node, inner)
    heading += [word for word in children_of(node, "else") if word.end_byte <= inner.start_byte]
    after = node.child_by_field_name("condition")
    return [*heading, after] if after and after.start_byte >= inner.end_byte else heading


def _arrays_holding(table: Node, document: Node) -> Iterator[Node]:
    """Yields an `[[a]]` before a TOML table `[a.b]`, which then belongs to one of its elements."""
    arrays, key = _first_arrays(document), _toml_key(table)
    while key := key.rpartition(".")[0]:
        if key in arrays and arrays[key].start_byte < table.start_byte:
            yield arrays[key]


@lru_cache(maxsize=1)
def _first_arrays(document: Node) -> dict[str, Node]:
    return {_toml_key(each): each for each in children_of(document, "table_array_element")[::-1]}


def _toml_key(table: Node) -> str:
    return re.sub(r"""[\s"']""", "", text_of(table.named_child(0)))


@cache
def _is_control(node_type: str) -> bool:
    return bool(_CONTROL.match(node_type))


def _callee(call: Node) -> Node:
    """Finds the last name of what is called. The arguments are neighbours, and do not count."""
    node = call
    while node.type.endswith(_CALLS):
        named = map(node.child_by_field_name, ("method", "name", "function", "constructor"))
        node = next(filter(None, named), node.children[0])
    while node.child_count:
        node = node.children[-1]
    # A function that is called where it stands has no name, and may or may not be in brackets.
    return node if node.is_named else (call.children[-1].children or [node])[0]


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
        if not before.is_extra and _CFG.match(text_of(before)):
            yield before
        item = before


def _inner_configurations(body: Node) -> Iterator[Node]:
    """Yields each `#![cfg(...)]` at the top of a Rust file or module."""
    child = body.child(0) if body.type in ("source_file", "declaration_list") else None
    while child and (child.is_extra or child.type in ("{", "shebang", "inner_attribute_item")):
        if not child.is_extra and _CFG.match(text_of(child)):
            yield child
        child = child.next_sibling
