"""Rules for Kotlin, whose grammar needs help with annotations and with bodies on one line."""

import re

from tree_sitter import Node

from legendary_engine.anchors.syntax.dialect import CONSTRUCTOR, Dialect, Name
from legendary_engine.anchors.syntax.dialects.whitespace import line_gap
from legendary_engine.anchors.syntax.nodes import children_of, text_of
from legendary_engine.anchors.syntax.rules import called, for_each, named_by

_ANNOTATIONS = re.compile(rb"(?m)^@")
_ANNOTATION = re.compile(rb"@[\w.]+(?=[(\s])")
_BRACKET = re.compile(rb"""[()]|"(?:[^"\\\n]|\\.)*+"|'[()"]'|//.*|\n@""")
_CONSTRUCTOR = re.compile(rb"\s*(?:(?:private|protected|internal|public)\s+)?constructor\b")
_LINE_WITH_A_TYPE = re.compile(rb"(?<!:)\b(?:class|interface|object)\b.*")
_BEFORE_BRACE = re.compile(rb"(?<=[^\s{;])(?<!->) (?=\})")
_MAX_ARGUMENT_BYTES = 4_000


def _preprocess(source: bytes) -> bytes:
    """Makes each annotation at the top level a statement of its own: `@A(b) ` reads `!A(b);`.

    The grammar often takes one for an expression, and then loses it or what it annotates. It also
    wants a semicolon between a body's last member and a brace on the same line.
    """
    shown = bytearray(_LINE_WITH_A_TYPE.sub(lambda line: _BEFORE_BRACE.sub(b";", line[0]), source))
    for line in _ANNOTATIONS.finditer(source):
        start = line.start()
        while (end := _end_of_annotation(source, start)) and not _CONSTRUCTOR.match(source, end):
            shown[start : start + 1] = b"!"
            if source[end : end + 1] != b" ":
                break
            shown[end : end + 1] = b";"
            start = end + 1
    return bytes(shown)


def _end_of_annotation(source: bytes, start: int) -> int | None:
    name = _ANNOTATION.match(source, start)
    if name is None or not source.startswith(b"(", name.end()):
        return name.end() if name else None
    depth = 0
    for bracket in _BRACKET.finditer(source, name.end(), name.end() + _MAX_ARGUMENT_BYTES):
        if bracket[0] == b"\n@":  # it was never closed
            break
        depth += (bracket[0] == b"(") - (bracket[0] == b")")
        if not depth:
            return bracket.end()
    return None


def _annotations(node: Node) -> tuple[Node, ...]:
    """Finds the annotations parsed as statements before a declaration, and its `context(...)`."""
    found: list[Node] = []
    while (before := node.prev_named_sibling) and (before.is_extra or _is_annotation(before)):
        found += [] if before.is_extra else [before]
        node = before
    return tuple(reversed(found))


def _is_annotation(node: Node) -> bool:
    if node.type == "annotated_expression":
        return True
    while node.child_count:
        node = node.children[0]
    return node.text in (b"!", b"context")


def _declaration(node: Node, kind: str) -> list[Name]:
    """Names a declaration. An extension is named after its receiver, as in `String.slug`."""
    receiver: tuple[str, ...] = ()
    for child in node.children:
        if child.type in ("user_type", "nullable_type"):
            receiver = (text_of(child).partition("<")[0].rstrip("?").rpartition(".")[2],)
        elif child.type in ("identifier", "variable_declaration"):
            [name] = children_of(child, "identifier")[:1] or [child]
            return [Name((*receiver, text_of(name)), kind, before=_annotations(node))]
    return []


def _class(node: Node, kind: str) -> list[Name]:
    if children_of(node, "enum_class_body"):
        kind = "enum"
    return _declaration(node, "interface" if children_of(node, "interface") else kind)


def _companion(node: Node, kind: str) -> list[Name]:
    """Names a companion object. Its members are named after the class, as in calls."""
    return [Name((text_of(node.child_by_field_name("name")) or "Companion",), kind, scope=())]


def _primary_constructor(node: Node, kind: str) -> list[Name]:
    properties = [
        name.replace(whole=parameter)
        for parameters in children_of(node, "class_parameters")
        for parameter in children_of(parameters, "class_parameter")
        if children_of(parameter, "val", "var")
        for name in named_by("identifier")(parameter, "variable")
    ]
    return [*properties, Name((CONSTRUCTOR,), kind)]


KOTLIN = Dialect(
    preprocess=_preprocess,
    gap=line_gap,
    rules={"enum_class_body": lambda node, _: [c for c in node.children if c.type != ";"]},
    names={
        **for_each("function_declaration property_declaration", _declaration),
        **for_each("object_declaration type_alias enum_entry", _declaration),
        "class_declaration": _class,
        "companion_object": _companion,
        "primary_constructor": _primary_constructor,
        "secondary_constructor": called(CONSTRUCTOR),
    },
)
