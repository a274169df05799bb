"""Rules for Python: two pieces of code have the same tokens when they have the same `ast`."""

from collections.abc import Sequence

from tree_sitter import Node

from legendary_engine.anchors.syntax.dialect import DEDENT, END, INDENT, Dialect, Name, Part
from legendary_engine.anchors.syntax.dialects.python_indentation import misaligned_lines
from legendary_engine.anchors.syntax.dialects.python_literals import is_docstring, number, string
from legendary_engine.anchors.syntax.nodes import code_in, operands, text_of, token, unwrapped
from legendary_engine.anchors.syntax.rules import (
    comma_list,
    for_each,
    listed,
    nothing,
    tuple_items,
    tuple_list,
)

# From the loosest to the tightest; operators of one rank share an entry.
_ORDER = (
    "yield named_expression as_pattern list_splat",
    "lambda",
    "conditional_expression",
    "or",
    "and",
    "not_operator",
    "comparison_operator",
    "|",
    "^ &",  # the grammar has these two the wrong way round, so neither may count on the other
    "<< >>",
    "+ -",
    "* / // % @",
    "unary_operator",
    "**",
    "await",
)
_RANKS = {name: rank for rank, names in enumerate(_ORDER) for name in names.split()}
_ANY_EXPRESSION, _ATOM = _RANKS["lambda"], len(_ORDER)
_TAKE_ANY_EXPRESSION = {
    *("argument_list", "keyword_argument", "list", "set", "tuple", "pair", "expression_list"),
    *("slice", "default_parameter", "typed_default_parameter", "type", "assert_statement"),
    *("raise_statement", "delete_statement", "lambda", "named_expression", "with_item"),
    *("list_comprehension", "set_comprehension", "generator_expression", "except_clause"),
    *("return_statement", "for_statement", "yield", "as_pattern", "match_statement", "decorator"),
    "parenthesized_expression",
}
_TAKE_ANYTHING = {
    *("expression_statement", "assignment", "augmented_assignment"),
    *("if_statement", "elif_clause", "else_clause", "while_statement"),
}
_TAKE_BARE_TUPLE = {
    *("expression_statement", "assignment", "augmented_assignment", "return_statement"),
    *("for_statement", "for_in_clause", "yield", "subscript"),
}
_SIMPLE_LINES = (
    "expression_statement return_statement assert_statement raise_statement delete_statement"
)


def _own_rank(node: Node) -> int:
    if node.type in ("binary_operator", "boolean_operator"):
        return _RANKS.get(text_of(node.child_by_field_name("operator")), 0)
    return _RANKS.get(node.type, _ATOM)


def _rank(node: Node) -> int:
    """Ranks how tightly an expression binds, allowing for the grammar's wrong `:=` and `await`."""
    rank = _own_rank(node)
    if rank < _ATOM and (inner := operands(node)):
        if inner[0].type == "named_expression":
            return 0
        if node.type == "await":
            return min(rank, _own_rank(inner[0]))
    return rank


def _rank_needed(node: Node, parent: Node) -> int:
    """Ranks the loosest expression that can stand here without parentheses."""
    kind, leads = parent.type, node.start_byte == parent.start_byte
    if kind == "assignment" and leads and parent.child_by_field_name("type"):
        return _ATOM + 1
    if kind in _TAKE_ANYTHING:
        return 0
    if kind in _TAKE_ANY_EXPRESSION or (kind == "subscript" and not leads):
        return _ANY_EXPRESSION
    if kind == "conditional_expression":
        return _ANY_EXPRESSION if node.end_byte == parent.end_byte else _RANKS["or"]
    if kind == "interpolation":
        return _RANKS["conditional_expression"]
    if kind in ("for_in_clause", "if_clause"):
        return _RANKS["or"]
    if kind in ("list_splat", "dictionary_splat"):
        return _RANKS["|"]
    rank = _own_rank(parent)
    if rank == _RANKS["**"]:
        return rank + 1 if leads else _RANKS["unary_operator"]
    chains = kind == "binary_operator" and leads and rank != _RANKS["&"]
    if chains or kind in ("not_operator", "unary_operator"):
        return rank
    return min(rank + 1, _ATOM)


def _parentheses(node: Node, parent: Node) -> Sequence[Part]:
    inner = unwrapped(node)
    if inner.type == "tuple" and parent.type != "with_item":
        return _tuple(inner, parent, node)
    whole_item = parent.type == "with_item" and inner.type == "as_pattern"
    if whole_item or (inner.type != "tuple" and _rank(inner) >= _rank_needed(node, parent)):
        return [inner]
    return [node.children[0], inner, node.children[-1]]


def _tuple(node: Node, parent: Node, outermost: Node | None = None) -> Sequence[Part]:
    children = code_in(node)
    leads = (outermost or node).start_byte == parent.start_byte
    if parent.type == "subscript":
        bare = not leads and not any(child.type == "," for child in parent.children)
    elif parent.type == "for_in_clause":
        bare = node.type == "tuple_pattern"
    elif parent.type == "yield":
        bare = parent.children[1].type != "from"
    else:
        bare = parent.type in _TAKE_BARE_TUPLE
    if leads and parent.type == "assignment" and parent.child_by_field_name("type"):
        bare = False
    if parent.type == "expression_statement" and parent.child_count > 1:
        bare = False
    items = children[1:-1]
    if len(items) == 1 and parent.type in ("for_statement", "for_in_clause", "pattern_list"):
        return items  # a target in parentheses, not a tuple
    if bare and items and not any(item.type == "named_expression" for item in items):
        return tuple_items(items)
    return tuple_items(children)


def _subscript(node: Node, _parent: Node) -> Sequence[Part]:
    value, *rest = code_in(node)
    return [value, *tuple_items(rest)]


def _arguments(node: Node, parent: Node) -> Sequence[Part]:
    given = operands(node)
    if parent.type == "class_definition" and not given:
        return []
    if len(given) == 1 and (only := unwrapped(given[0])).type == "generator_expression":
        return [only]
    return listed(node.children)


def _without_parentheses(node: Node, _parent: Node) -> Sequence[Part]:
    return listed([child for child in node.children if child.type not in ("(", ")")])


def _with_item(node: Node, parent: Node) -> Sequence[Part]:
    """Reads `with (a, b):` as two context managers, where the grammar may see one tuple."""
    value = code_in(node)[0]
    if value.type == "tuple" and parent.child_count == 1 and operands(value):
        return listed(code_in(value)[1:-1])
    return node.children


def _case_pattern(node: Node, parent: Node) -> Sequence[Part]:
    """Drops the parentheses that a formatter puts around a long pattern."""
    inner = code_in(node)
    if parent.type == "case_clause" and len(inner) == 1 and inner[0].type == "tuple_pattern":
        grouped = code_in(inner[0])
        if len(grouped) == 3 and not any(child.type == "," for child in parent.children):
            return [grouped[1]]
    return inner


def _else(node: Node, parent: Node) -> Sequence[Part]:
    """Spells an `else` that holds only an `if` as `elif`."""
    body = code_in(node.children[-1])
    if (
        parent.type in ("if_statement", "else_clause")
        and len(body) == 1
        and body[0].type == "if_statement"
    ):
        return [token("elif", body[0].children[0]), *body[0].children[1:]]
    return node.children


def _statements(node: Node, parent: Node) -> list[Part]:
    statements = [child for child in code_in(node) if child.is_named]
    documented = node.type == "module" or parent.type in ("function_definition", "class_definition")
    parts: list[Part] = []
    margin = statements[0].start_point[1] if statements else 0
    row = -1
    for statement in statements:
        start = statement.start_point
        if start[0] != row and start[1] != margin:
            parts.append("\0misaligned")  # the grammar forgives what Python does not
        row = statement.end_point[0]
        if not (documented and statement is statements[0] and is_docstring(statement)):
            parts += [statement, END]
    return parts


def _block(node: Node, parent: Node) -> Sequence[Part]:
    return [INDENT, *_statements(node, parent), DEDENT]


def _module(node: Node, parent: Node) -> Sequence[Part]:
    shebang = [first for first in node.children[:1] if first.type == "comment"]
    return [*shebang, *_statements(node, parent)]


def _simple_line(node: Node, _parent: Node) -> Sequence[Part]:
    parts = tuple_items(node.children)
    if node.start_point[0] != node.end_point[0] and _breaks_outside_brackets(node):
        parts.append("\0broken")
    return parts


def _breaks_outside_brackets(statement: Node) -> bool:
    """Whether a line ends in mid-statement, which the grammar allows and Python does not."""
    source, base = statement.text or b"", statement.start_byte
    pending = [statement]
    while pending:
        node = pending.pop()
        if node.type == "string" or node.start_point[0] == node.end_point[0]:
            continue
        end = node.start_byte
        for child in code_in(node):
            if b"\n" in source[end - base : child.start_byte - base].replace(b"\\\n", b""):
                return True
            if child.type in ("(", "[", "{"):
                break
            pending.append(child)
            end = child.end_byte
    return False


def _assigned_names(node: Node, kind: str) -> list[Name]:
    names, targets = [], [node.child_by_field_name("left")]
    for target in targets:
        if target and target.type == "identifier":
            names.append(Name((text_of(target),), kind, scope=()))
        elif target and target.type in ("pattern_list", "tuple_pattern", "list_pattern"):
            targets += operands(target)
    return names


def _alias_name(node: Node, kind: str) -> list[Name]:
    name = text_of(node.child_by_field_name("left")).partition("[")[0].strip()
    return [Name((name,), kind)] if name.isidentifier() else []


PYTHON = Dialect(
    rules={
        **for_each("string concatenated_string", string),
        **for_each("integer float", number),
        **for_each("tuple tuple_pattern", _tuple),
        **for_each("list set dictionary list_pattern dict_pattern class_pattern", comma_list),
        **for_each("parameters lambda_parameters", comma_list),
        **for_each("expression_list pattern_list type_parameter", tuple_list),
        **for_each(
            "import_from_statement future_import_statement with_clause", _without_parentheses
        ),
        **for_each(_SIMPLE_LINES, _simple_line),
        "parenthesized_expression": _parentheses,
        "subscript": _subscript,
        "argument_list": _arguments,
        "with_item": _with_item,
        "case_pattern": _case_pattern,
        "else_clause": _else,
        "block": _block,
        "module": _module,
        "line_continuation": nothing,
    },
    surroundings=misaligned_lines,
    tolerant=("module", "block"),
    names={
        "assignment": _assigned_names,
        "augmented_assignment": _assigned_names,
        "type_alias_statement": _alias_name,
    },
)
