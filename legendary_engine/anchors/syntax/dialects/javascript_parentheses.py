"""Drops the parentheses that mean nothing in JavaScript and TypeScript."""

from collections.abc import Sequence

from tree_sitter import Node

from legendary_engine.anchors.syntax.dialect import Part
from legendary_engine.anchors.syntax.nodes import text_of, unwrapped
from legendary_engine.anchors.syntax.rules import for_each

# From the loosest to the tightest; operators of one rank share an entry.
_ORDER = (
    "sequence_expression",
    "assignment_expression augmented_assignment_expression arrow_function yield_expression",
    "ternary_expression",
    "??",
    "||",
    "&&",
    "|",
    "^",
    "&",
    "== != === !==",
    "< > <= >= in instanceof as_expression satisfies_expression",
    "<< >> >>>",
    "+ -",
    "* / %",
    "**",
    "unary_expression await_expression type_assertion",
    "update_expression",
    "non_null_expression",
)
_RANKS = {name: rank for rank, names in enumerate(_ORDER) for name in names.split()}
_ONE_EXPRESSION, _ATOM = _RANKS["assignment_expression"], _RANKS["non_null_expression"]
_TAKE_ANYTHING = {
    *("expression_statement", "return_statement", "throw_statement", "template_substitution"),
    *("for_statement", "switch_case", "jsx_expression"),
}
_TAKE_ONE_EXPRESSION = {
    *("arguments", "array", "pair", "variable_declarator", "spread_element", "for_in_statement"),
    *("assignment_pattern", "object_assignment_pattern", "required_parameter", "arrow_function"),
    *("optional_parameter", "field_definition", "public_field_definition", "export_statement"),
    *("computed_property_name", "yield_expression", "sequence_expression", "enum_assignment"),
}
_NEED_THEIR_OWN = {
    *("if_statement", "while_statement", "do_statement", "switch_statement", "with_statement")
}
_CAST = _RANKS["as_expression"]
_CASTS = ("as_expression", "satisfies_expression")
_POSTFIXES = ("!", "type_arguments", "template_string")
_FUNCTIONS = ("function", "function_expression", "function_declaration", "method_definition")
"""How the types of their nodes end."""
_OPTIONAL = ("optional_chain", "?.")
_CHAINS = ("member_expression", "subscript_expression", "call_expression", "non_null_expression")

_TYPE_RANKS = {
    **for_each("function_type constructor_type conditional_type infer_type", 0),
    "union_type": 1,
    "intersection_type": 2,
    **for_each("index_type_query readonly_type type_query", 3),
    **for_each("array_type lookup_type optional_type", 4),
}


def expression(node: Node, parent: Node) -> Sequence[Part]:
    inner = unwrapped(node)
    if inner == node:
        return node.children
    if parent.type in _NEED_THEIR_OWN or _matter(inner, node, parent):
        return [node.children[0], inner, node.children[-1]]
    return [inner]


def type_(node: Node, parent: Node) -> Sequence[Part]:
    inner = unwrapped(node, node.type)
    if inner == node:
        return node.children
    needed = _TYPE_RANKS.get(parent.type, 0)
    if parent.type in ("constructor_type", "readonly_type"):
        needed = 4  # the grammar gives these two the wrong extent
    elif parent.type == "conditional_type" and node.end_byte < parent.end_byte:
        needed = int(node != parent.child_by_field_name("consequence"))
    elif parent.type == "lookup_type" and node.start_byte > parent.start_byte:
        needed = 0
    if min(_TYPE_RANKS.get(edge.type, 4) for edge in _edges(inner)) >= needed:
        return [inner]
    return [node.children[0], inner, node.children[-1]]


def precedes_postfix(node: Node) -> bool:
    return _following(node) in _POSTFIXES


def _following(node: Node) -> str:
    """Returns the type of the next node in the source, wherever it is in the tree."""
    while (parent := node.parent) and parent.end_byte == node.end_byte:
        node = parent
    after = node.next_sibling
    return after.type if after else ""


def _matter(inner: Node, node: Node, parent: Node) -> bool:
    leads = node.start_byte == parent.start_byte
    # `(a?.b).c` throws where `a?.b.c` does not, and `new (a())` is not `new a()`.
    if leads and parent.type in _CHAINS and _chain_holds(inner, _OPTIONAL):
        return True
    if parent.type == "new_expression" and _chain_holds(inner, ("arguments",)):
        return True
    if parent.type == "yield_expression" and node.start_point[0] > parent.start_point[0]:
        return True
    # In `a as T | b`, all of `T | b` is the type.
    is_tight = parent.type == "binary_expression" and _own_rank(parent) > _RANKS["&&"]
    if is_tight and any(edge.type in _CASTS for edge in _edges(inner)):
        return True
    if _rank(inner) < _rank_needed(node, parent, leads):
        return True
    return _calls_await(node) or (bool(inner.child_count) and _matter_despite_the_tree(inner, node))


def _calls_await(node: Node) -> bool:
    """Whether this is `await (a)` outside an async function, which is a plain call."""
    around = node.parent
    while around and around.start_byte == node.start_byte:
        around = around.parent
    if around is None or around.type != "await_expression":
        return False
    while around and not around.type.endswith(_FUNCTIONS):
        around = around.parent
    return around is not None and all(child.type != "async" for child in around.children)


def _matter_despite_the_tree(inner: Node, node: Node) -> bool:
    """Whether a suffix needs the parentheses. The grammar misreads `new a!` as `(new a)!`."""
    following = _following(node)
    if following in _POSTFIXES:
        is_new = any(edge.type == "new_expression" for edge in _edges(inner))
        return is_new or _rank(inner) < _ATOM or _chain_holds(inner, _OPTIONAL)
    if following in ("as", "satisfies"):
        around = node.parent
        while around and around.type in _CASTS:
            around = around.parent
        is_operand = around is not None and _CAST < _own_rank(around) < _ATOM
        return _rank(inner) < _CAST + is_operand
    return False


def _edges(node: Node) -> list[Node]:
    """Lists a node, and those inside it that begin or end where it does."""
    edges = [node]
    for side in (0, -1):
        edge = node
        while edge.child_count and (edge := edge.children[side]).is_named:
            edges.append(edge)
    return edges


def _chain_holds(link: Node, node_types: tuple[str, ...]) -> bool:
    while link.type in _CHAINS:
        if any(child.type in node_types for child in link.children):
            return True
        link = unwrapped(link.children[0])
    return False


def _own_rank(node: Node) -> int:
    if node.type == "binary_expression":
        return _RANKS.get(text_of(node.child_by_field_name("operator")), 0)
    return _RANKS.get(node.type, _ATOM)


def _rank(node: Node) -> int:
    """Ranks how tightly an expression binds. Looks left, since a type or `!` may be misplaced."""
    rank = _own_rank(node)
    while node.child_count and (node := node.children[0]).is_named:
        rank = min(rank, _own_rank(node))
    return rank


def _rank_needed(node: Node, parent: Node, leads: bool) -> int:
    """Ranks the loosest expression that can stand here without parentheses."""
    kind, rank = parent.type, _own_rank(parent)
    if kind in _TAKE_ANYTHING or (kind == "subscript_expression" and not leads):
        return 0
    if kind in _TAKE_ONE_EXPRESSION:
        return _ONE_EXPRESSION
    if rank == _ONE_EXPRESSION:
        return _ATOM if leads else rank
    if kind == "ternary_expression":
        return rank + 1 if leads else _ONE_EXPRESSION
    if rank == _RANKS["**"]:
        return _RANKS["update_expression"] if leads else rank
    # `a && (b && c)` does just what `a && b && c` does.
    return rank + (kind == "binary_expression" and not leads and rank > _RANKS["&&"])
