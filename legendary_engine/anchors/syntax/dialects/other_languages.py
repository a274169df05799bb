"""Rules for Java, Ruby, PHP, Swift, Scala and shell, which ignore only comments and layout."""

from collections.abc import Sequence

from tree_sitter import Node

from legendary_engine.anchors.syntax.dialect import Dialect, Name, Part
from legendary_engine.anchors.syntax.dialects.whitespace import line_gap, operator_gap, shell_gap
from legendary_engine.anchors.syntax.nodes import children_of, operands, text_of
from legendary_engine.anchors.syntax.rules import called, for_each, named_by

_RUBY_ATTRIBUTES = ("attr_reader", "attr_writer", "attr_accessor")
_RUBY_DEFINERS = ("scope", "define_method", "alias_method")


def _ruby_name(node: Node, kind: str) -> list[Name]:
    name = node.child_by_field_name("left" if kind == "variable" else "name")
    if name is None or (kind == "variable" and name.type not in ("constant", "scope_resolution")):
        return []
    path = tuple(filter(None, text_of(name).split("::")))
    # `private def x` makes the call part of the method.
    arguments = node.parent
    call = arguments.parent if arguments and arguments.type == "argument_list" else None
    return [Name(path, kind, after=_heredocs(call or node), whole=call)] if path else []


def _ruby_call(node: Node, kind: str) -> list[Name]:
    """Names the methods that `attr_reader :a, :b` or `scope :a, ...` defines."""
    method = text_of(node.child_by_field_name("method"))
    arguments = node.child_by_field_name("arguments")
    if arguments is None or method not in (*_RUBY_ATTRIBUTES, *_RUBY_DEFINERS):
        return []
    names = children_of(arguments, "simple_symbol")[: 1 if method in _RUBY_DEFINERS else None]
    return [Name((text_of(name)[1:],), kind, after=_heredocs(node)) for name in names]


def _heredocs(node: Node) -> tuple[Node, ...]:
    """Finds the bodies of heredocs that open on a node's last line, and so stand outside it."""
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


def _php_method(node: Node, kind: str) -> list[Name]:
    """Names a method, and the properties that a constructor's parameters declare."""
    promoted = [
        Name((text_of(parameter.child_by_field_name("name")),), "variable", whole=parameter)
        for parameters in children_of(node, "formal_parameters")
        for parameter in children_of(parameters, "property_promotion_parameter")
    ]
    return [*promoted, *named_by("name")(node, kind)]


def _swift_names(node: Node, kind: str) -> list[Name]:
    """Names each of the things that one `let` or `case` declares."""
    names = [
        name.child_by_field_name("bound_identifier") or name
        for name in node.children_by_field_name("name")
    ]
    return [Name((text_of(name),), kind) for name in names if not name.child_count]


def _swift_type(node: Node, kind: str) -> list[Name]:
    keyword = text_of(node.child_by_field_name("declaration_kind"))
    name = text_of(node.child_by_field_name("name"))
    if keyword == "extension":
        path = tuple(name.partition("<")[0].split("."))
        return [Name((f"extension {path[-1]}",), "impl", scope=path)]
    return [Name((name,), "enum" if keyword == "enum" else kind)]


def _scala_value(node: Node, kind: str) -> list[Name]:
    pattern = node.child_by_field_name("pattern")
    names = children_of(pattern, "identifier") if pattern and pattern.child_count else [pattern]
    return [Name((text_of(name),), kind) for name in names if name]


def _scala_function(node: Node, kind: str) -> list[Name]:
    """Names a function. An extension method includes its `extension`'s parameters."""
    around, name = node.parent, node.child_by_field_name("name")
    extra: tuple[Node, ...] = ()
    if around and around.type == "extension_definition":
        extra = tuple(children_of(around, "type_parameters", "parameters"))
    return [Name((text_of(name),), kind, extra=extra)] if name else []


def _scala_definition(node: Node, _parent: Node) -> Sequence[Part]:
    """Ignores whether a body of one expression stands on the line of its `=` or beneath it."""
    *heading, body = node.children
    is_lone = body.type == "indented_block" and len(operands(body)) == 1
    return [*heading, *body.children] if is_lone else node.children


JAVA = Dialect(
    names=for_each(
        "field_declaration constant_declaration", named_by("variable_declarator", "identifier")
    )
)
RUBY = Dialect(
    gap=operator_gap,
    names={
        **for_each("method singleton_method class module", _ruby_name),
        **for_each("assignment operator_assignment", _ruby_name),
        "call": _ruby_call,
    },
)
PHP = Dialect(
    names={
        "method_declaration": _php_method,
        "const_declaration": named_by("const_element", "name"),
        "property_declaration": named_by("property_element", "variable_name"),
    }
)
SWIFT = Dialect(
    gap=operator_gap,
    names={
        **for_each("property_declaration protocol_property_declaration enum_entry", _swift_names),
        "class_declaration": _swift_type,
        "deinit_declaration": called("deinit"),
        "subscript_declaration": called("subscript"),
    },
)
SCALA = Dialect(
    gap=line_gap,
    rules=for_each("function_definition val_definition var_definition", _scala_definition),
    names={
        **for_each("val_definition var_definition", _scala_value),
        "function_definition": _scala_function,
    },
)
SHELL = Dialect(gap=shell_gap)
