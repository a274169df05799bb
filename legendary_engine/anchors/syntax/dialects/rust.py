"""Rules for Rust, which ignore what rustfmt changes."""

import re
from collections.abc import Sequence

from tree_sitter import Node

from legendary_engine.anchors.syntax.conditions import configurations
from legendary_engine.anchors.syntax.dialect import END, Dialect, Name, Part
from legendary_engine.anchors.syntax.nodes import code_in, operands, text_of
from legendary_engine.anchors.syntax.rules import (
    comma_list,
    for_each,
    listed,
    numbered,
    optional_parentheses,
    tuple_list,
)

_LISTS = (
    "arguments parameters array_expression field_declaration_list field_initializer_list"
    " ordered_field_declaration_list enum_variant_list type_arguments type_parameters"
    " where_clause struct_pattern tuple_struct_pattern slice_pattern"
)
_ITEM = re.compile(rb"\b(?:fn|struct|enum|union|trait|impl|mod|type|const|static|macro_rules)\b")
_JUMPS = ("return_expression", "break_expression", "continue_expression")
_TAKE_ANY_EXPRESSION = ("arguments", "array_expression", "field_initializer", "match_arm")


def _lone_expression(body: Node) -> Node:
    """Unwraps a block that holds one expression, where the braces add nothing."""
    while body.type == "block" and len(inner := operands(body)) == 1:
        only = inner[0]
        if only.type == "expression_statement":
            value = operands(only)[0]
            if only.children[-1].type == ";" and value.type not in _JUMPS:
                break
            only = value
        elif only.type.endswith(("_item", "_declaration", "_statement")) or only.type == "label":
            break
        body = only
    return body


def _match_arm(node: Node, _parent: Node) -> Sequence[Part]:
    value = node.child_by_field_name("value")
    kept = [child for child in node.children if child.type != ","]
    return [*(_lone_expression(child) if child == value else child for child in kept), END]


def _closure(node: Node, _parent: Node) -> Sequence[Part]:
    *heading, body = node.children
    return [*heading, _lone_expression(body), END]


def _statement(node: Node, _parent: Node) -> Sequence[Part]:
    """Drops the semicolon after `return`, `break` or `continue`, where it changes nothing."""
    first = node.children[0]
    return [first] if first.type in _JUMPS else node.children


def _block(node: Node, _parent: Node) -> Sequence[Part]:
    """Sorts neighbouring `use` declarations, unless an attribute stands on one."""
    parts: list[Node] = []
    uses: list[Node] = []
    for child in code_in(node):
        if child.type == "use_declaration" and not (
            parts and not uses and _is_attribute(parts[-1])
        ):
            uses.append(child)
        else:
            parts += [*sorted(uses, key=_letters), child]
            uses = []
    parts += sorted(uses, key=_letters)
    return [*(part for part in parts if part.type != "empty_statement")]


def _is_attribute(node: Node) -> bool:
    return node.type == "attribute_item"


def _letters(node: Node) -> list[str]:
    """Makes a sort key that depends neither on layout nor on the order within braces."""
    return sorted("".join(c if c.isalnum() else " " for c in text_of(node)).split())


def _use_list(node: Node, _parent: Node) -> Sequence[Part]:
    paths = sorted(operands(node), key=_letters)
    if len(paths) == 1:
        return paths
    return [node.children[0], *(part for path in paths for part in (path, ",")), node.children[-1]]


def _macro_input(node: Node, parent: Node) -> Sequence[Part]:
    """Drops a trailing comma in a macro's input, unless it may make a tuple of one."""
    children = code_in(node)
    before = node.prev_sibling if parent.type == "token_tree" else None
    is_call = before is None or before.type in ("identifier", "!")
    if children[0].type != "(" or is_call:
        return listed(children)
    between = [child.type for child in children[1:-2]]
    return listed(children) if "," in between and not {"<", "|"} & set(between) else children


def _alternatives(node: Node, _parent: Node) -> Sequence[Part]:
    children = code_in(node)
    return children[1:] if children[0].type == "|" else children


def _bare_name(node: Node | None) -> str:
    while node and (inner := node.child_by_field_name("type") or node.child_by_field_name("name")):
        node = inner
    return " ".join(text_of(node).split())


def _impl(node: Node, kind: str) -> list[Name]:
    target = _bare_name(node.child_by_field_name("type"))
    trait = _bare_name(node.child_by_field_name("trait"))
    return [Name((f"impl {trait} for {target}" if trait else f"impl {target}",), kind, (target,))]


def _variant(node: Node, kind: str) -> list[Name]:
    """Names an enum's variant. One that can be cast to a number includes what decides it."""
    holds_data = node.parent and any(v.child_by_field_name("body") for v in operands(node.parent))
    name = Name((text_of(node.child_by_field_name("name")),), kind)
    return [name] if holds_data else numbered(node, kind)


def _macro_bodies(call: Node) -> list[tuple[Node, tuple[Node, ...]]]:
    """Finds the items in `name! { ... }`, or in each branch of an `if` there, as for `cfg_if`."""
    name, body = call.children[0], call.children[-1]
    if call.has_error or not _ITEM.search(body.text or b""):
        return []
    before = call.parent if call.parent and call.parent.type == "expression_statement" else call
    heading = [*configurations(before), name]
    parts = code_in(body)[1:-1]
    if not parts or text_of(parts[0]) != "if":
        return [(body, tuple(heading))]
    bodies = []
    for part in parts:
        if part.type == "token_tree" and part.children[0].type == "{":
            bodies.append((part, tuple(heading)))
        else:
            heading.append(part)
    return bodies


RUST = Dialect(
    rules={
        **for_each(_LISTS, comma_list),
        **for_each("tuple_expression tuple_type tuple_pattern", tuple_list),
        **for_each("block source_file declaration_list", _block),
        "match_arm": _match_arm,
        "closure_expression": _closure,
        "expression_statement": _statement,
        "use_list": _use_list,
        "token_tree": _macro_input,
        "parenthesized_expression": optional_parentheses(_TAKE_ANY_EXPRESSION),
        "or_pattern": _alternatives,
    },
    tolerant=("source_file", "declaration_list", "block"),
    names={"impl_item": _impl, "enum_variant": _variant},
    macro_bodies=_macro_bodies,
)
