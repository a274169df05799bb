"""Rules for Go, which ignore what gofmt changes."""

from collections.abc import Sequence

from tree_sitter import Node

from legendary_engine.anchors.syntax.dialect import Dialect, Name, Part
from legendary_engine.anchors.syntax.nodes import operands, text_of, token
from legendary_engine.anchors.syntax.rules import (
    comma_list,
    for_each,
    listed,
    optional_parentheses,
    statements,
    terminated,
)

_TAKE_ANY_EXPRESSION = {
    *("if_statement", "for_statement", "for_clause", "range_clause", "expression_list"),
    *("expression_switch_statement", "argument_list", "literal_element"),
}


def _parameters(node: Node, parent: Node) -> Sequence[Part]:
    """Drops the parentheses around a lone result with no name."""
    given = operands(node)
    is_result = node == parent.child_by_field_name("result")
    if is_result and len(given) < 2 and not any(p.child_by_field_name("name") for p in given):
        return given
    return listed(node.children)


def _number(node: Node, _parent: Node) -> Sequence[Part]:
    return [token(text_of(node).lower(), node)]


def _imports(node: Node, _parent: Node) -> Sequence[Part]:
    specs = sorted(operands(node), key=lambda spec: text_of(spec.child_by_field_name("path")))
    return terminated([node.children[0], *specs, node.children[-1]])


def _file(node: Node, _parent: Node) -> Sequence[Part]:
    """Keeps the comments above `import "C"`, which are C source."""
    parts: list[Part] = []
    comments: list[Node] = []
    for child in node.children:
        if child.type == "comment":
            comments.append(child)
            continue
        is_cgo = child.type == "import_declaration" and text_of(child).endswith('"C"')
        parts += [token(text_of(comment), comment) if is_cgo else comment for comment in comments]
        parts += terminated([child])
        comments = []
    return [*parts, *comments]


def _method(node: Node, kind: str) -> list[Name]:
    receiver = text_of(node.child_by_field_name("receiver")).partition("[")[0]
    words = "".join(" " if letter in "(*)," else letter for letter in receiver).split()
    return [Name((*words[-1:], text_of(node.child_by_field_name("name"))), kind)]


def _spec(node: Node, kind: str) -> list[Name]:
    group = node.parent
    if group and group.type == "var_spec_list":
        group = group.parent
    if group is None:
        return []
    if (declared := node.child_by_field_name("type")) and kind == "type":
        kind = {"struct_type": "class", "interface_type": "interface"}.get(declared.type, kind)
    # A constant with no value of its own, or with `iota`, depends on its place in the group.
    counted = node.type == "const_spec" and (
        not node.child_by_field_name("value") or "iota" in text_of(node)
    )
    alone = node.end_byte == group.end_byte
    keyword = () if counted or alone else tuple(filter(None, [group.child(0)]))
    return [
        Name((text_of(name),), kind, extra=keyword, whole=group if counted or alone else None)
        for name in node.children_by_field_name("name")
        if name.is_named and text_of(name) != "_"
    ]


def _field(node: Node, kind: str) -> list[Name]:
    """Names a struct's fields. An embedded one goes by its type."""
    names = [text_of(name) for name in node.children_by_field_name("name") if name.is_named]
    embedded = text_of(node.child_by_field_name("type")).partition("[")[0].rpartition(".")[2]
    return [Name((name,), kind) for name in names or [embedded] if name != "_"]


GO = Dialect(
    rules={
        **for_each("statement_list field_declaration_list interface_type", statements),
        **for_each("const_declaration type_declaration var_spec_list", statements),
        **for_each("argument_list literal_value type_parameter_list type_arguments", comma_list),
        **for_each("int_literal float_literal imaginary_literal", _number),
        "source_file": _file,
        "import_spec_list": _imports,
        "parameter_list": _parameters,
        "parenthesized_expression": optional_parentheses(_TAKE_ANY_EXPRESSION),
    },
    tolerant=("source_file", "statement_list"),
    names={
        **for_each("const_spec var_spec type_spec type_alias", _spec),
        "method_declaration": _method,
        "field_declaration": _field,
    },
)
