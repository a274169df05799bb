"""Languages that are blind only to comments and to white space that carries no meaning."""

from __future__ import annotations

from legendary_engine.anchors.dialects import (
    CONSTRUCTOR,
    END,
    Dialect,
    Name,
    for_each,
    named_by,
    text_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from tree_sitter import Node


_SPACE, _TOUCHING = "\0 ", "\0+"
_CONTINUES_AFTER = {"(", "[", "{", ",", "=", "&&", "||", "+", ".", "?:", "=>", "->"}
_CONTINUES_BEFORE = {")", "]", "}", ".", "?.", "&.", "?:", "&&", "||", "else", "catch", "finally"}
_SHELL_OPERATORS = {";", ";;", "|", "||", "&&", "(", ")", "$(", "{", "}"}


def _breaks_line(between: bytes) -> bool:
    """A backslash joins two lines, unless it ends a comment."""
    return any(row.strip() != b"\\" for row in between.split(b"\n")[:-1])


def _line_gap(before: str, between: bytes, after: str, _following: bytes) -> str:
    continues = before in _CONTINUES_AFTER or after in _CONTINUES_BEFORE
    return END if not continues and _breaks_line(between) else ""


def _operator_gap(before: str, between: bytes, after: str, following: bytes) -> str:
    """Ruby and Swift read `a -b`, `a [0]` and `a ?b` otherwise than `a - b`, `a[0]` and `a?b`."""
    if mark := _line_gap(before, between, after, following):
        return mark
    after_value = before[-1].isalnum() or before[-1] in "_)]?!"
    if not (between and after_value):
        return ""
    is_prefix = after in ("-", "+", "*", "**", "&", "::", "!", "..") and not following.isspace()
    return _SPACE if is_prefix or after in ("(", "[", "?") else ""


def _shell_gap(before: str, between: bytes, after: str, _following: bytes) -> str:
    """In a shell, two things that touch are one word."""
    if _breaks_line(between):
        return "" if before in ("|", "||", "&&", "(", "$(") else END
    touching = not between.replace(b"\\\n", b"")
    if before in ("=", "+=") or not (before in _SHELL_OPERATORS or after in _SHELL_OPERATORS):
        return _TOUCHING if touching and before not in (">", ">>", "<") else ""
    # What follows `$(...)` or `${...}`, or precedes them, may still be part of the same word.
    joins = (before in ")}" or after == "$(") and after not in _SHELL_OPERATORS - {"$("}
    return _TOUCHING if touching and joins else ""


def _called(name: str) -> Callable[[Node, str], list[Name]]:
    return lambda _node, kind: [Name((name,), kind)]


def _kotlin_class(node: Node, kind: str) -> list[Name]:
    if any(child.type == "enum_class_body" for child in node.children):
        kind = "enum"
    elif any(child.type == "interface" for child in node.children):
        kind = "interface"
    return named_by("identifier")(node, kind)


def _c_sharp_operator(node: Node, kind: str) -> list[Name]:
    return [Name((f"operator{text_of(node.child_by_field_name('operator'))}",), kind)]


def _c_sharp_destructor(node: Node, kind: str) -> list[Name]:
    return [Name((f"~{text_of(node.child_by_field_name('name'))}",), kind)]


def _ruby_name(node: Node, kind: str) -> list[Name]:
    name = node.child_by_field_name("left" if kind == "variable" else "name")
    if name is None or (kind == "variable" and name.type not in ("constant", "scope_resolution")):
        return []
    path = tuple(filter(None, text_of(name).split("::")))
    # `private def x` makes the call part of the method.
    arguments = node.parent
    call = arguments.parent if arguments and arguments.type == "argument_list" else None
    return [Name(path, kind, after=_heredocs(call or node), whole=call)] if path else []


def _heredocs(node: Node) -> tuple[Node, ...]:
    """The body of a heredoc that opens on a definition's last line stands outside its node."""
    bodies: list[Node] = []
    place: Node | None = node if b"<<" in (node.text or b"") else None
    while place:
        after = place.next_sibling
        if after and after.type == "heredoc_body":
            bodies.append(after)
        elif after and after.start_point[0] > node.end_point[0]:
            break
        place = after or place.parent
    return tuple(bodies)


def _swift_type(node: Node, kind: str) -> list[Name]:
    keyword = text_of(node.child_by_field_name("declaration_kind"))
    name = text_of(node.child_by_field_name("name"))
    if keyword == "extension":
        path = tuple(name.partition("<")[0].split("."))
        return [Name((f"extension {path[-1]}",), "impl", scope=path)]
    return [Name((name,), "enum" if keyword == "enum" else kind)]


def _scala_value(node: Node, kind: str) -> list[Name]:
    name = node.child_by_field_name("pattern")
    return [Name((text_of(name),), kind)] if name and name.type == "identifier" else []


JAVA = Dialect(
    names=for_each(
        "field_declaration constant_declaration", named_by("variable_declarator", "identifier")
    )
)
KOTLIN = Dialect(
    gap=_line_gap,
    names={
        **for_each("primary_constructor secondary_constructor", _called(CONSTRUCTOR)),
        "class_declaration": _kotlin_class,
        "property_declaration": named_by("variable_declaration", "identifier"),
        "type_alias": named_by("identifier"),
    },
)
C_SHARP = Dialect(
    names={
        **for_each(
            "field_declaration event_field_declaration",
            named_by("variable_declaration", "variable_declarator", "identifier"),
        ),
        "operator_declaration": _c_sharp_operator,
        "destructor_declaration": _c_sharp_destructor,
        "indexer_declaration": _called("this"),
    }
)
RUBY = Dialect(
    gap=_operator_gap, names=for_each("method singleton_method class module assignment", _ruby_name)
)
PHP = Dialect(
    names={
        "const_declaration": named_by("const_element", "name"),
        "property_declaration": named_by("property_element", "variable_name"),
    }
)
SWIFT = Dialect(
    gap=_operator_gap,
    names={
        "class_declaration": _swift_type,
        "deinit_declaration": _called("deinit"),
        "subscript_declaration": _called("subscript"),
    },
)
SCALA = Dialect(gap=_line_gap, names=for_each("val_definition var_definition", _scala_value))
SHELL = Dialect(gap=_shell_gap)
