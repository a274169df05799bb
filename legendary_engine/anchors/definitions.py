"""Finding what a file defines."""

from __future__ import annotations

from legendary_engine.anchors.dialects import Dialect, Name, text_of
from legendary_engine.anchors.languages import Language
from legendary_engine.anchors.tokens import is_comment, is_directive
from legendary_engine.model import Lines
from legendary_engine.records import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

_MAX_SCOPE_DEPTH = 32


class Definition(Record):
    """One thing that a symbol names. A getter with its setter is one; Java overloads are two."""

    symbol: str
    name: str
    kind: str
    """function, method, class, interface, enum, type, module, impl, variable, key or heading."""
    lines: Lines
    signature: str = ""
    """Tells it from other definitions of the symbol; empty if there are none."""


class Site(Record):
    """One place in the tree that defines a symbol."""

    symbol: str
    name: str
    kind: str
    node: Node
    nodes: tuple[Node, ...]
    """The node with all that belongs to it, such as decorators."""
    extra: tuple[Node, ...]
    owner: Node | None
    """The definition around it."""

    @property
    def lines(self) -> Lines:
        return self.nodes[0].start_point[0] + 1, last_line(self.nodes[-1])


def last_line(node: Node) -> int:
    row, column = node.end_point
    return row if column == 0 and row > node.start_point[0] else row + 1


def join(path: tuple[str, ...]) -> str:
    return ".".join(path)


def find_sites(
    root: Node, source: bytes, language: Language, dialect: Dialect, word: bytes = b""
) -> list[Site]:
    """In the order of the source. With `word`, skips the nodes that do not hold it."""
    kinds = language.definitions
    wrappers = language.wrappers.split()
    sites = []
    stack: list[tuple[Node, Node, tuple[str, ...], Site | None]] = [(root, root, (), None)]
    while stack:
        node, whole, scope, around = stack.pop()
        node_type = node.type
        if kind := kinds.get(node_type):
            local = around is not None and around.kind in ("function", "method")
            inner_scope, inner_around = scope, around
            for name in dialect.names.get(node_type, _plain_name)(node, kind):
                if name.kind == "variable" and local:
                    continue
                member = name.kind == "function" and (
                    len(name.path) > 1 or (around and not local and around.kind != "module")
                )
                inner_around = Site(
                    join(scope + name.path),
                    name.path[-1],
                    "method" if member else name.kind,
                    node,
                    (*_prefixes(whole, language), whole),
                    name.extra,
                    around and around.node,
                )
                sites.append(inner_around)
                inner_scope = scope + (name.path if name.scope is None else name.scope)
            scope, around = inner_scope, inner_around
            if len(scope) > _MAX_SCOPE_DEPTH:
                continue
        wraps = node_type in wrappers
        for child in reversed(node.named_children):
            if (child.child_count or child.type in kinds) and (
                not word or source.find(word, *child.byte_range) >= 0
            ):
                stack.append((child, whole if wraps else child, scope, around))
    return sites


def _plain_name(node: Node, kind: str) -> list[Name]:
    names = node.children_by_field_name("name")
    return [Name((text_of(name),), kind) for name in names if name.is_named and not name.is_missing]


def _prefixes(node: Node, language: Language) -> list[Node]:
    """The attributes and directives that stand before a definition, comments notwithstanding."""
    found: list[Node] = []
    if not (language.prefixes or language.directives):
        return found
    prefixes = language.prefixes.split()
    while before := node.prev_named_sibling:
        if is_comment(before.type):
            if last_line(before) < node.start_point[0] and not prefixes:
                break  # a directive does not reach across a blank line
            if before.start_byte and is_directive(before, language):
                found.append(before)
        elif before.type in prefixes:
            found.append(before)
        else:
            break
        node = before
    return found[::-1]
