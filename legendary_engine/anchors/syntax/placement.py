"""Finds what a declaration takes from its place in the file, though its own text does not say it.

An enum constant takes its number from those before it, a shell definition is lost in a subshell,
and a macro ends at an `#undef`.
"""

import re
from collections.abc import Callable

from tree_sitter import Node

from legendary_engine.anchors.syntax.definitions import Declaration
from legendary_engine.anchors.syntax.nodes import children_of, operands, text_of

Placement = list[Node | str]

_AUTO = re.compile(r"(?:\w+\.)?auto\(\s*\)")
_NUMBERED_PYTHON_ENUM = re.compile(r"(?:\w+\.)?(?:Int)?(?:Enum|Flag)")
_NUMBERED_SWIFT_ENUM = re.compile(r"C?U?Int\d*|Double|Float")
_JVM_CONSTANTS = ("enum_constant", "enum_entry", "simple_enum_case", "full_enum_case")
_JVM_VALUES = ("arguments", "argument_list", "value_arguments", "class_parameters")


def placement_of(site: Declaration, language: str, source: bytes) -> Placement:
    find = _FINDERS.get(language)
    return find(site, source) if find else []


def _counted_on(earlier: list[Node | None]) -> Placement:
    """Gives the last of the earlier members' values, and how many members with none follow it."""
    for distance, value in enumerate(reversed(earlier)):
        if value:
            return [value, str(distance)]
    return [str(len(earlier))]


def _ordinal(site: Declaration, _source: bytes) -> Placement:
    """Numbers a constant of Java, Kotlin or Scala, unless its arguments give it a value."""
    node, body = site.node, site.node.parent
    if node.type not in _JVM_CONSTANTS or body is None:
        return []
    if any(
        children_of(each, *_JVM_VALUES) for each in (node, *children_of(node, "extends_clause"))
    ):
        return []
    is_grouped = body.type == "enum_case_definitions"
    groups = children_of(body.parent, body.type) if is_grouped and body.parent else [body]
    members = [member for group in groups for member in children_of(group, *_JVM_CONSTANTS)]
    return [str(members.index(node))]


def _python_auto(site: Declaration, _source: bytes) -> Placement:
    node, enum = site.node, site.owner.node if site.owner else None
    if site.kind != "variable" or enum is None or _python_value(node):
        return []
    bases, body = map(enum.child_by_field_name, ("superclasses", "body"))
    if not (bases and body) or b"def _generate_next_value_" in (body.text or b""):
        return []
    if not any(_NUMBERED_PYTHON_ENUM.fullmatch(text_of(base)) for base in operands(bases)):
        return []
    members = [
        member
        for statement in children_of(body, "expression_statement")
        for member in children_of(statement, "assignment")
        if member.child_by_field_name("right") and not text_of(member).startswith("_")
    ]
    if node not in members:
        return []
    return _counted_on([_python_value(member) for member in members[: members.index(node)]])


def _python_value(assignment: Node) -> Node | None:
    value = assignment.child_by_field_name("right")
    return None if value and value.type == "call" and _AUTO.fullmatch(text_of(value)) else value


def _swift_raw_value(site: Declaration, _source: bytes) -> Placement:
    body = site.node.parent
    if site.node.type != "enum_entry" or not (body and body.parent):
        return []
    raw_types = children_of(body.parent, "inheritance_specifier")[:1]
    if not any(_NUMBERED_SWIFT_ENUM.fullmatch(text_of(each)) for each in raw_types):
        return []
    values: dict[str, Node | None] = {}
    for entry in children_of(body, "enum_entry"):
        name = ""
        for number, child in enumerate(entry.children):
            if (field := entry.field_name_for_child(number)) == "name":
                values[name := text_of(child)] = None
            elif field == "raw_value":
                values[name] = child
    if site.name not in values or values[site.name]:
        return []
    return _counted_on(list(values.values())[: list(values).index(site.name)])


def _subshell(site: Declaration, _source: bytes) -> Placement:
    """Marks what `&` or a pipe puts in a subshell."""
    node = site.node
    while parent := node.parent:
        after = node.next_sibling
        is_in_background = after and after.type == "&" and parent.type != "binary_expression"
        if is_in_background or parent.type == "pipeline":
            return ["subshell"]
        node = parent
    return []


def _undefined(site: Declaration, source: bytes) -> Placement:
    if site.node.type not in ("preproc_def", "preproc_function_def"):
        return []
    start = site.node.end_byte - 1
    if source.find(b"undef", start) < 0:
        return []
    undef = re.compile(rb"\n[ \t]*#[ \t]*undef[ \t]+%b\b" % re.escape(site.name.encode()))
    for match in undef.finditer(source, start):
        if source.rfind(b"/*", start, match.start()) <= source.rfind(b"*/", start, match.start()):
            return ["undef"]
    return []


_FINDERS: dict[str, Callable[[Declaration, bytes], Placement]] = {
    **dict.fromkeys(("java", "kotlin", "scala"), _ordinal),
    **dict.fromkeys(("c", "cpp"), _undefined),
    "python": _python_auto,
    "swift": _swift_raw_value,
    "bash": _subshell,
}
