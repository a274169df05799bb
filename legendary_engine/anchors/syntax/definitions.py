"""Finds the functions, classes and other symbols that a syntax tree defines."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from legendary_engine.anchors.syntax.dialect import CONSTRUCTOR, Dialect, Name
from legendary_engine.anchors.syntax.languages import Language
from legendary_engine.anchors.syntax.nodes import text_of
from legendary_engine.anchors.syntax.tokens import directive_in, is_comment
from legendary_engine.base.standins import Record
from legendary_engine.model.memory import Lines

PART = "part"
"""Begins the signature of a definition that is one of several declarations of its symbol."""

ALL = "all"
"""The signature of all the declarations of a symbol as one, where no line tells them apart."""

_MAX_SCOPE_DEPTH = 32
_MAX_MACROS = 8
"""Inside one another."""
_MAX_PREFIXES = 1_000
_DEFINE_NOTHING = ("import_declaration", "import_from_statement", "package_declaration")
_MEMBERS = ("field_declaration", "enumerator")
"""These are no local variables, even in `union { int a; } value;`."""
_WHOLE_CONSTRUCTS = ("statement", "block", "declaration", "parameters", "modifiers")
"""A definition inside such a node has its keywords there too."""
_HAVE_LOCALS = ("function", "method", "variable")


class Definition(Record):
    """What a symbol names. A getter with its setter is one definition; Java overloads are two."""

    symbol: str
    name: str
    kind: str
    """Such as function, method, class, type, impl, variable, field, key or heading."""
    lines: Lines
    signature: str = ""
    """Tells it from other definitions of the symbol; empty if there are none."""


class MacroCall(NamedTuple):
    node: Node
    heading: tuple[Node, ...]
    """The macro's name, and whatever picks this body among the call's others."""


class Declaration(Record):
    """One node that declares a symbol. A definition has one or more of them."""

    symbol: str
    name: str
    kind: str
    node: Node
    nodes: tuple[Node, ...]
    """The node with all that belongs to it, such as decorators."""
    extra: tuple[Node, ...]
    owner: Declaration | None
    """The definition around it."""
    hidden: int = 0
    """How many nameless things, such as callbacks, stand between it and its owner."""
    arity: int = 0
    macros: tuple[MacroCall, ...] = ()
    """The macro calls that it stands in, outermost first."""


def last_line(node: Node) -> int:
    row, column = node.end_point
    return row if column == 0 and row > node.start_point[0] else row + 1


def find_declarations(
    root: Node,
    source: bytes,
    language: Language,
    dialect: Dialect,
    parse_inside: Callable[[Node], Node | None],
    symbol: str = "",
    word: bytes = b"",
) -> list[Declaration]:
    """Lists declarations in source order.

    It may skip scopes that cannot hold the `symbol`, and nodes that do not hold the `word`.
    """
    if dialect.sections:
        return [
            Declaration(_dotted(path), path[-1], "heading", nodes[0], tuple(nodes), (), None)
            for path, nodes in dialect.sections(root)
        ]
    kinds = language.definitions
    wrappers, closures = language.wrappers.split(), language.closures.split()
    sequences = language.sequences.split()
    marks = language.local_marks
    sites: list[Declaration] = []
    stack: list[tuple[Node, Node, tuple[str, ...], Declaration | None, int, tuple[MacroCall, ...]]]
    stack = [(root, root, (), None, 0, ())]
    while stack:
        node, whole, scope, owner, hidden, macros = stack.pop()
        node_type = node.type
        if kind := kinds.get(node_type):
            names = dialect.names.get(node_type, _plain_name)(node, kind)
            is_local = owner and owner.kind in _HAVE_LOCALS and node_type not in _MEMBERS
            if (hidden or is_local) and node_type != "preproc_def":  # a macro is never local
                names = [name for name in names if name.kind not in ("variable", "prototype")]
            if symbol and names and not any(_may_lead_to(symbol, name, scope) for name in names):
                continue
            for name in names:
                main = name.whole or whole
                nodes = (*_prefixes(main, source, language), *name.before, main, *name.after)
                path, kind = _full_path(name, scope), _kind_within(name, owner)
                place = node, nodes, name.extra, owner, hidden, name.arity, macros
                sites.append(Declaration(_dotted(path), path[-1], kind, *place))
            if names:
                scope += names[-1].path if names[-1].scope is None else names[-1].scope
                owner, hidden = sites[-1], 0
                if symbol and not _is_inside(symbol, scope):
                    continue
        if len(scope) > _MAX_SCOPE_DEPTH or node_type in _DEFINE_NOTHING:
            continue
        if node_type == "macro_invocation" and dialect.macro_bodies:
            for body, heading in dialect.macro_bodies(node)[::-1] * (len(macros) < _MAX_MACROS):
                if items := parse_inside(body):
                    calls = (*macros, MacroCall(node, heading))
                    stack.append((items, items, scope, owner, hidden, calls))
            continue
        is_inside = marks and owner and owner.kind in _HAVE_LOCALS
        is_whole = is_inside and node_type.endswith(_WHOLE_CONSTRUCTS)
        if is_whole and not _has_marks(node, source, marks):
            continue
        hidden += node_type in closures
        children, is_sequence = node.named_children, node_type in sequences
        if word and not is_sequence:
            children = [c for c in children if source.find(word, c.start_byte, c.end_byte) >= 0]
        children = [child for child in children if not child.is_extra or child.is_error]
        for position in reversed(range(len(children))):
            if (child := children[position]).child_count:
                inner = (*scope, str(position)) if is_sequence else scope
                stack.append(
                    (child, whole if node_type in wrappers else child, inner, owner, hidden, macros)
                )
    return [site for site in sites if not (site.macros and _touches_error(site))]


def _may_lead_to(symbol: str, name: Name, scope: tuple[str, ...]) -> bool:
    inner = scope + (name.path if name.scope is None else name.scope)
    return _dotted(_full_path(name, scope)) == symbol or _is_inside(symbol, inner)


def _is_inside(symbol: str, scope: tuple[str, ...]) -> bool:
    return not scope or symbol.startswith(f"{_dotted(scope)}.")


def _has_marks(node: Node, source: bytes, marks: tuple[tuple[bytes, ...], ...]) -> bool:
    text = source[node.start_byte : node.end_byte].removeprefix(b"{")
    return all(any(map(text.__contains__, group)) for group in marks)


def _touches_error(site: Declaration) -> bool:
    """Errors in a macro's input are not confined, since it need not be code at all."""
    beside = site.nodes[0].prev_sibling, site.node.parent
    return any(node.has_error for node in site.nodes) or any(n and n.is_error for n in beside)


def _full_path(name: Name, scope: tuple[str, ...]) -> tuple[str, ...]:
    if name.path == (CONSTRUCTOR,):
        return (*scope, *scope[-1:]) or ("constructor",)
    return scope + name.path


def _kind_within(name: Name, owner: Declaration | None) -> str:
    in_type = owner is not None and owner.kind not in ("function", "method", "module")
    return "method" if name.kind == "function" and (in_type or len(name.path) > 1) else name.kind


def _dotted(path: tuple[str, ...]) -> str:
    """Joins a path with dots. A part that holds a dot is quoted, as in TOML."""
    return ".".join(f'"{part}"' if "." in part or not part else part for part in path)


def _plain_name(node: Node, kind: str) -> list[Name]:
    name = node.child_by_field_name("name")
    return [Name((text_of(name),), kind)] if name and not name.is_missing else []


def _prefixes(node: Node, source: bytes, language: Language) -> list[Node]:
    """Lists the attributes and directives before a definition, looking past comments."""
    found: list[Node] = []
    if not (language.prefixes or language.directives):
        return found
    prefixes = language.prefixes.split()
    for _ in range(_MAX_PREFIXES):
        if (before := node.prev_named_sibling) is None:
            break
        if is_comment(before.type):
            if last_line(before) < node.start_point[0] and not prefixes:
                break  # a directive does not reach across a blank line
            if before.start_byte and directive_in(before, source, language):
                found.append(before)
        elif before.type in prefixes:
            found.append(before)
        else:
            break
        node = before
    return found[::-1]
