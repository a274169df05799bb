"""Rules for tokens and names that several dialects share."""

from collections.abc import Callable, Container, Sequence
from typing import TypeVar

from tree_sitter import Node

from legendary_engine.anchors.syntax.dialect import END, Name, Part, Rule
from legendary_engine.anchors.syntax.nodes import children_of, operands, text_of, unwrapped

T = TypeVar("T")
_MAX_MEMBERS_COUNTED = 200


def listed(children: Sequence[Node], closers: str = ")]}>") -> list[Part]:
    """Drops the comma that follows the last item."""
    code = [child for child in children if not child.is_extra]
    spare = {
        comma.start_byte
        for before, comma, after in zip(code, code[1:], [*code[2:], None], strict=False)
        if comma.type == ","
        and before.type not in (",", "[", "(", "{")
        and (after is None or after.type in closers)
    }
    return [
        child if child.type != "," else ","
        for child in children
        if child.type != "," or child.start_byte not in spare
    ]


def comma_list(node: Node, _parent: Node) -> list[Part]:
    return listed(node.children)


def tuple_items(children: Sequence[Node]) -> list[Part]:
    """Drops a trailing comma, except after a lone item, where it makes the tuple."""
    lone = sum(child.is_named and not child.is_extra for child in children) == 1
    return list(children) if lone else listed(children)


def tuple_list(node: Node, _parent: Node) -> list[Part]:
    return tuple_items(node.children)


def terminated(children: Sequence[Node]) -> list[Part]:
    """Ends each item with one mark, whether a line break, a semicolon or a comma ended it."""
    parts: list[Part] = []
    for child in children:
        if child.type not in (";", ",", "\n", "empty_statement"):
            parts += [child, END] if child.is_named and not child.is_extra else [child]
    return parts


def statements(node: Node, _parent: Node) -> list[Part]:
    return terminated(node.children)


def optional_parentheses(parents: Container[str]) -> Rule:
    """Makes a rule that drops doubled parentheses, and all of them under these node types."""

    def rule(node: Node, parent: Node) -> list[Part]:
        inner = unwrapped(node)
        return [inner] if parent.type in parents else [node.children[0], inner, node.children[-1]]

    return rule


def nothing(_node: Node, _parent: Node) -> list[Part]:
    return []


def named_by(*node_types: str) -> Callable[[Node, str], list[Name]]:
    """Finds names by going down through children of these types, one level for each."""

    def names(node: Node, kind: str) -> list[Name]:
        level = [node]
        for node_type in node_types[:-1]:
            level = [child for parent in level for child in children_of(parent, node_type)]
        # After the name itself may come a value of the same type.
        found = [name for parent in level for name in children_of(parent, node_types[-1])[:1]]
        return [Name((text_of(name),), kind) for name in found]

    return names


def called(name: str) -> Callable[[Node, str], list[Name]]:
    return lambda _node, kind: [Name((name,), kind)]


def numbered(node: Node, kind: str) -> list[Name]:
    """Names an enum's member. One with no value includes the members that decide its value."""
    name, body = node.child_by_field_name("name") or node, node.parent
    earlier: list[Node] = []
    if body and not node.child_by_field_name("value"):
        if body.named_child_count > _MAX_MEMBERS_COUNTED:
            return []
        for member in operands(body):
            if member == node:
                break
            earlier = [member] if member.child_by_field_name("value") else [*earlier, member]
    return [Name((text_of(name),), kind, extra=tuple(earlier))]


def for_each(node_types: str, value: T) -> dict[str, T]:
    return dict.fromkeys(node_types.split(), value)
