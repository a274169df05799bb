"""What the table of languages cannot say: unusual names, and what a formatter may change.

A rule rewrites one node as a list of parts. It must leave tokens that still spell the same
program, so that two programs which differ can never share them.
"""

from __future__ import annotations

from legendary_engine.base.standins import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import TypeVar

    from tree_sitter import Node, Tree

    T = TypeVar("T")
    Token = tuple[str, int, int]
    """Text, and the bytes of the source that it stands for."""
    Part = Node | Token | str
    """A plain string is a mark, which has no place in the source."""
    Rule = Callable[[Node, Node], Sequence[Part]]
    """Takes a node and its parent."""

INDENT, DEDENT, END = "\0{", "\0}", "\0;"
UNREADABLE = "\0?"
CONSTRUCTOR = "\0new"
"""Stands for the name of the class around it."""
_MAX_MEMBERS_COUNTED = 200


class Name(Record):
    """What one node defines."""

    path: tuple[str, ...]
    """The parts that it adds to the symbol around it."""
    kind: str
    scope: tuple[str, ...] | None = None
    """What it adds to the symbols inside it, if not `path`."""
    extra: tuple[Node, ...] = ()
    """Nodes elsewhere that are part of its meaning."""
    before: tuple[Node, ...] = ()
    after: tuple[Node, ...] = ()
    """Nodes beside it that belong to it."""
    arity: int = 0
    """How many parameters it has, by which a prototype finds its body."""
    whole: Node | None = None
    """A node around it that stands for it."""


class Dialect(Record):
    rules: Mapping[str, Rule] = {}
    tolerant: tuple[str, ...] = ()
    """The node types whose rules also hold with a syntax error somewhere inside."""
    names: Mapping[str, Callable[[Node, str], list[Name]]] = {}
    """By node type, for those that have no plain `name` field. Takes the node and its kind."""
    sections: Callable[[Node], list[tuple[tuple[str, ...], list[Node]]]] | None = None
    """For a document whose parts are runs of nodes: the path and the nodes of each."""
    disguise: Callable[[bytes], bytes] | None = None
    """What to parse in place of source that the grammar would misread. No byte may move.

    This shapes only the tree: tokens are still read from the real source.
    """
    repair: Callable[[bytes, Callable[[bytes], Tree | None]], Tree | None] | None = None
    """A better tree for valid source that the grammar trips over, given a way to parse."""
    lexer: Callable[[bytes, int, int], list[Token]] | None = None
    """Reads a span of the source in place of the tree."""
    gap: Callable[[str, bytes, str, bytes], str] | None = None
    """The mark, if any, for the white space between two tokens, given the byte that follows."""


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def token(text: str, node: Node) -> Token:
    return text, node.start_byte, node.end_byte


def code_in(node: Node) -> list[Node]:
    """The children that are not comments."""
    return [child for child in node.children if not child.is_extra or child.is_error]


def operands(node: Node) -> list[Node]:
    """The children that are neither comments nor punctuation."""
    return [child for child in node.named_children if not child.is_extra]


def children_of(node: Node, *node_types: str) -> list[Node]:
    return [child for child in node.children if child.type in node_types]


def unwrapped(node: Node, wrapper: str = "parenthesized_expression") -> Node:
    while node.type == wrapper and len(inner := operands(node)) == 1:
        node = inner[0]
    return node


def listed(children: Sequence[Node], closers: str = ")]}>") -> list[Part]:
    """The children, less a comma that follows the last item."""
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
    """Where a comma makes a tuple, the one after a lone item stays."""
    lone = sum(child.is_named and not child.is_extra for child in children) == 1
    return list(children) if lone else listed(children)


def tuple_list(node: Node, _parent: Node) -> list[Part]:
    return tuple_items(node.children)


def terminated(children: Sequence[Node]) -> list[Part]:
    """Each item ends in one mark, whether a line break, a semicolon or a comma ended it."""
    parts: list[Part] = []
    for child in children:
        if child.type not in (";", ",", "\n", "empty_statement"):
            parts += [child, END] if child.is_named and not child.is_extra else [child]
    return parts


def statements(node: Node, _parent: Node) -> list[Part]:
    return terminated(node.children)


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
    """An enum's member with no value takes one from those before it, so they are part of it."""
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
