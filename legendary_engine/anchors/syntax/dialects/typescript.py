"""Rules for TypeScript: those of JavaScript, and a repair for its grammar."""

from tree_sitter import Node, Tree

from legendary_engine.anchors.syntax.dialect import Name, Parse
from legendary_engine.anchors.syntax.dialects.javascript import JAVASCRIPT
from legendary_engine.anchors.syntax.nodes import operands, text_of

_MAX_MEMBERS = 500


def _with_semicolons(source: bytes, parse: Parse) -> tuple[Tree, bytes] | None:
    """Parses again with a semicolon before members that begin with `<`, as the grammar needs.

    Each takes the place of a space, so nothing moves, and must turn out to part two members.
    """
    mended, places, offset, last = bytearray(source), [], 0, b""
    for line in source.split(b"\n"):
        code = line.lstrip()
        if code.startswith(b"<") and code != line and last not in b";,{(=:":
            places.append(offset + len(line) - len(code) - 1)
            mended[places[-1]] = ord(";")
        if code and not code.startswith((b"/*", b"*", b"//")):
            last = code.rstrip()[-1:]
        offset += len(line) + 1
    tree = parse(bytes(mended)) if places else None
    if tree is None:
        return None
    for place in places:
        node = tree.root_node.descendant_for_byte_range(place, place + 1)
        parent = node.parent if node and node.type == ";" else None
        if parent is None or parent.type not in ("interface_body", "object_type"):
            return None
    return tree, bytes(mended)


def _enum_members(body: Node, kind: str) -> list[Name]:
    """Names an enum's members. One with no value includes the members that decide its value."""
    names: list[Name] = []
    earlier: tuple[Node, ...] = ()
    for member in operands(body)[:_MAX_MEMBERS]:
        if member.child_by_field_name("value"):
            earlier = ()
        name = text_of(member.child_by_field_name("name") or member).strip("'\"")
        names.append(Name((name,), kind, scope=(), extra=earlier, whole=member))
        earlier += (member,)
    return names


TYPESCRIPT = JAVASCRIPT.replace(
    names={**JAVASCRIPT.names, "enum_body": _enum_members}, repair=_with_semicolons
)
