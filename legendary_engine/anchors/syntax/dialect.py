"""Describes a dialect: a language's unusual names, and what a formatter may change in it.

A rule rewrites one node as a list of parts. It must leave tokens that still spell the same
program, so that two programs which differ can never share them.
"""

from collections.abc import Callable, Mapping, Sequence

from tree_sitter import Node, Tree

from legendary_engine.base.standins import Record

Token = tuple[str, int, int]
"""Text, and the bytes of the source that it stands for."""
Part = Node | Token | str
"""A plain string is a mark, which has no place in the source."""
Rule = Callable[[Node, Node], Sequence[Part]]
"""Takes a node and its parent."""
Parse = Callable[[bytes], Tree | None]

INDENT, DEDENT, END = "\0{", "\0}", "\0;"
UNREADABLE = "\0?"
CONSTRUCTOR = "\0new"
"""Stands for the name of the class around it."""


class Name(Record):
    """The symbol that one node defines, and the other nodes that belong to it."""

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
    preprocess: Callable[[bytes], bytes] | None = None
    """What to parse in place of source that the grammar would misread. No byte may move.

    This shapes only the tree: tokens are still read from the real source.
    """
    repair: Callable[[bytes, Parse], tuple[Tree, bytes] | None] | None = None
    """Gives a better tree, and what was parsed for it, where the grammar fails on valid code."""
    macro_bodies: Callable[[Node], list[tuple[Node, tuple[Node, ...]]]] | None = None
    """For a `macro_invocation`: each of its brackets that may hold definitions, and its heading."""
    surroundings: Callable[[Node, bytes], list[str]] | None = None
    """Finds what belongs to a definition though the tree puts it elsewhere, or hides it."""
    lexer: Callable[[bytes, int, int], list[Token]] | None = None
    """Reads a span of the source in place of the tree."""
    gap: Callable[[str, bytes, str, bytes], str] | None = None
    """The mark, if any, for the white space between two tokens, given the byte that follows."""
