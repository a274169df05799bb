"""Rules for JavaScript and TypeScript, which ignore what Prettier changes."""

from collections.abc import Sequence

from tree_sitter import Node

from legendary_engine.anchors.syntax.dialect import END, Dialect, Name, Part
from legendary_engine.anchors.syntax.dialects import javascript_parentheses as parentheses
from legendary_engine.anchors.syntax.nodes import code_in, operands, text_of, token, unwrapped
from legendary_engine.anchors.syntax.rules import (
    comma_list,
    for_each,
    listed,
    statements,
    terminated,
)

_WRAP_A_FUNCTION = ("useCallback", "debounce", "throttle")
_OBJECT = "\0:"
"""Tells `() => ({})` from `() => {}` once the parentheses have gone."""

_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_ENDED = (
    "expression_statement lexical_declaration variable_declaration return_statement"
    " throw_statement break_statement continue_statement debugger_statement do_statement"
    " import_statement export_statement type_alias_declaration function_signature import_alias"
    " ambient_declaration using_declaration"
)
_LISTS = (
    "array array_pattern object_pattern arguments formal_parameters named_imports export_clause"
    " type_parameters type_arguments tuple_type enum_body"
)


def _statement(node: Node, _parent: Node) -> Sequence[Part]:
    """Ends a statement with one mark, whether its semicolon is written or implied."""
    parts = _keyword_line(node) if node.type == "return_statement" else node.children
    kept = [part for part in parts if isinstance(part, str) or part.type != ";"]
    return [*_block_mark(node), *kept, END]


def _keyword_line(node: Node) -> Sequence[Node | str]:
    """Ends `return` or `yield` at a line break, though the grammar may read on."""
    keyword, *rest = code_in(node)
    broken = rest and rest[0].is_named and rest[0].start_point[0] > keyword.end_point[0]
    return [keyword, END, *rest] if broken else node.children


def _block_mark(node: Node) -> list[str]:
    """Marks a leading brace, which opens a block though the grammar may see an object."""
    while node.type != "object" and node.child_count:
        node = node.children[0]
    return [END] if node.type == "object" else []


def _empty_statement(node: Node, parent: Node) -> Sequence[Part]:
    idle = parent.type in ("program", "statement_block", "switch_case", "switch_default")
    return [] if idle else [token(";", node)]


def _class_body(node: Node, _parent: Node) -> Sequence[Part]:
    members = ([c] if c.type == "decorator" else terminated([c]) for c in node.children)
    return [part for member in members for part in member]


def _string(node: Node, parent: Node) -> Sequence[Part]:
    value = text_of(node)[1:-1]
    if parent.type == "jsx_attribute":
        value = value.replace("&quot;", '"').replace("&apos;", "'")
    else:
        pieces = value.split("\\\\")
        value = "\\\\".join(piece.replace("\\'", "'").replace('\\"', '"') for piece in pieces)
    is_key = parent.type == "enum_body" or any(
        node == parent.child_by_field_name(field) for field in ("key", "name", "property")
    )
    is_word = value.replace("$", "_").isidentifier() or (value.isdigit() and value[0] != "0")
    return [token(value if is_key and is_word else f'"{value}"', node)]


def _template(node: Node, _parent: Node) -> Sequence[Part]:
    source, base = node.text or b"", node.start_byte
    parts: list[Part] = []
    done = base
    for field in node.children:
        if field.type == "template_substitution":
            text = source[done - base : field.start_byte - base].decode()
            parts += [(text, done, field.start_byte + 1), field]
            done = field.end_byte
    return [*parts, (source[done - base :].decode(), done, node.end_byte)]


def _number(node: Node, _parent: Node) -> Sequence[Part]:
    text = text_of(node).lower()
    if not text.startswith("0x") and ("." in text or "e" in text):
        try:
            text = repr(float(text.replace("_", ""))).removesuffix(".0")
        except ValueError:
            pass
    return [token(text, node)]


def _arrow_function(node: Node, _parent: Node) -> Sequence[Part]:
    bare = node.child_by_field_name("parameter")
    *heading, body = node.children
    parts: list[Part] = []
    for child in heading:
        parts += [token("(", child), child, token(")", child)] if child == bare else [child]
    return [*parts, *_block_mark(body), body]


def _new(node: Node, _parent: Node) -> Sequence[Part]:
    if node.child_by_field_name("arguments") or parentheses.precedes_postfix(node):
        return node.children
    end = node.end_byte
    return [*node.children, ("(", end - 1, end), (")", end - 1, end)]


def _alternatives(node: Node, _parent: Node) -> Sequence[Part]:
    """Drops the `|` that leads a union laid out over several lines."""
    children = code_in(node)
    return children if children[0].is_named else children[1:]


def _element(node: Node, _parent: Node) -> Sequence[Part]:
    """Drops white space that holds a line break, as JSX does, unless it parts two words."""
    source, base = node.text or b"", node.start_byte
    parts: list[Part] = []
    text, done, words = "", base, []
    for child in node.children:
        if child.type in ("jsx_text", "html_character_reference"):
            words.append(child)
            continue
        rows = source[done - base : child.start_byte - base].decode().split("\n")
        if len(rows) > 1:
            inner = [row.strip(" \t") for row in rows[1:-1]]
            rows = [rows[0].rstrip(" \t"), *inner, rows[-1].lstrip(" \t")]
        text += " ".join(filter(None, rows))
        done = child.end_byte
        if child.type == "jsx_expression":
            held = operands(child)
            if not held or (held[0].type == "string" and text_of(held[0])[1:-1] == " "):
                text += " " * len(held)  # `{" "}`, or a comment
                continue
        while "  " in text:
            text = text.replace("  ", " ")
        if text:
            parts.append((f">{text}<", words[0].start_byte, words[-1].end_byte) if words else "> <")
        parts.append(child)
        text, words = "", []
    return parts


def _key(node: Node | None) -> str:
    return text_of(node).strip("'\"")


def _kind_of_value(node: Node, field: str = "value") -> str:
    value = node.child_by_field_name(field)
    value_type = unwrapped(value).type if value else ""
    if value_type in _FUNCTIONS:
        return "function"
    if value and value_type == "call_expression":
        callee = text_of(value.child_by_field_name("function")).rpartition(".")[2]
        return "function" if callee in _WRAP_A_FUNCTION else "variable"
    return "class" if value_type == "class" else "variable"


def _member(node: Node, kind: str) -> list[Name]:
    key = node.child_by_field_name("name") or node.child_by_field_name("property")
    kind = _kind_of_value(node) if kind == "variable" else kind
    return [Name((_key(key),), kind)] if key else []


def _property(node: Node, kind: str) -> list[Name]:
    """Names a property of an interface or a named type, but not of an inline type."""
    owner = node.parent.parent if node.parent else None
    is_named = owner and owner.type in ("interface_declaration", "type_alias_declaration")
    return _member(node, kind) if is_named else []


def _pair(node: Node, _kind: str) -> list[Name]:
    kind = _kind_of_value(node)
    return [] if kind == "variable" else [Name((_key(node.child_by_field_name("key")),), kind)]


def _declared(node: Node, kind: str) -> list[Name]:
    target = node.child_by_field_name("name")
    if target and target.type == "identifier":
        return [Name((text_of(target),), _kind_of_value(node))]
    names, patterns = [], [target]
    for pattern in patterns:
        if pattern and pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
            names.append(Name((text_of(pattern),), kind, scope=()))
        elif pattern:
            inner = pattern.child_by_field_name("value") or pattern.child_by_field_name("left")
            patterns += [inner] if inner else operands(pattern)
    return names


def _assigned(node: Node, _kind: str) -> list[Name]:
    """Names `Cart.prototype.add = ...` as `Cart.add`, and `exports.add = ...` as `add`."""
    target = text_of(node.child_by_field_name("left")).split(".")
    path = tuple(part for part in target if part not in ("module", "exports", "prototype", "this"))
    kind = _kind_of_value(node, "right")
    if not all(part.strip().replace("$", "_").isidentifier() for part in path):
        return []
    if path and (kind != "variable" or "exports" in target or len(target) == 1):
        return [Name(tuple(part.strip() for part in path), kind)]
    value = node.child_by_field_name("right")
    if not path and value and (own_name := value.child_by_field_name("name")):
        return [Name((text_of(own_name),), kind)]
    return []


def _default_export(node: Node, _kind: str) -> list[Name]:
    if not node.child_by_field_name("value"):
        return []
    kind = _kind_of_value(node)
    return [Name(("default",), kind, scope=() if kind == "variable" else None)]


def _namespace(node: Node, kind: str) -> list[Name]:
    name = node.child_by_field_name("name")
    if name is None:
        return []
    return [Name((_key(name),) if name.type == "string" else tuple(_key(name).split(".")), kind)]


JAVASCRIPT = Dialect(
    rules={
        **for_each(_ENDED, _statement),
        **for_each(_LISTS, comma_list),
        **for_each("object_type interface_body", statements),
        **for_each("union_type intersection_type", _alternatives),
        "object": lambda node, _: [_OBJECT, *listed(node.children)],
        "yield_expression": lambda node, _: _keyword_line(node),
        "class_body": _class_body,
        "empty_statement": _empty_statement,
        "parenthesized_expression": parentheses.expression,
        "parenthesized_type": parentheses.type_,
        "string": _string,
        "template_string": _template,
        "number": _number,
        "arrow_function": _arrow_function,
        "new_expression": _new,
        "jsx_element": _element,
    },
    tolerant=("class_body",),
    names={
        **for_each("method_definition field_definition public_field_definition", _member),
        **for_each("method_signature abstract_method_signature", _member),
        **for_each("internal_module module", _namespace),
        "variable_declarator": _declared,
        "assignment_expression": _assigned,
        "export_statement": _default_export,
        "pair": _pair,
        "property_signature": _property,
    },
)
