"""Turns a syntax tree into the tokens that are hashed. No token is the name of a node type."""

from collections.abc import Iterator, Sequence

from tree_sitter import Node

from legendary_engine.anchors.syntax.dialect import DEDENT, INDENT, UNREADABLE, Dialect, Part, Token
from legendary_engine.anchors.syntax.languages import Language

NOWHERE = -1
"""The position of a token that stands for white space, and has no place in the source."""
MAX_DEPTH = 1_000
"""What lies deeper is taken as it is written, since looking around a node costs its depth."""


def is_comment(node_type: str) -> bool:
    return node_type.endswith("comment")


def directive_in(comment: Node, source: bytes, language: Language) -> str:
    """Returns a comment's text if it changes what is built or run, and otherwise nothing."""
    start, end = comment.byte_range
    openings = language.directives if start else (*language.directives, "#!")
    text = source[start:end].decode("utf-8", "replace") if openings else ""
    return text.rstrip() if text.startswith(openings) else ""


class Tokeniser:
    def __init__(self, source: bytes, language: Language, dialect: Dialect) -> None:
        self._source = source
        self._language = language
        self._dialect = dialect
        self._literals = frozenset(language.literals.split())
        self._plain: set[str] = set()
        """The node types met so far that are no comment or error, and have no rule."""
        self._blocks = frozenset(language.blocks.split())

    def read(self, nodes: Sequence[Node], window: tuple[int, int] | None = None) -> list[Token]:
        """Lists the tokens of these nodes. Those outside a `window` of bytes may be left out."""
        if lexer := self._dialect.lexer:
            return [
                t for node in nodes for t in lexer(self._source, node.start_byte, node.end_byte)
            ]
        tokens = [token for node in nodes for token in self._walk(node, window)]
        return self._with_gaps(tokens)

    def _walk(self, top: Node, window: tuple[int, int] | None) -> list[Token]:
        source, rules, literals = self._source, self._dialect.rules, self._literals
        tolerant, plain = self._dialect.tolerant, self._plain
        tokens: list[Token] = []
        # A stack of our own, since generated code nests deeper than Python may recurse.
        stack: list[tuple[Node, Iterator[Part]]] = [(top.parent or top, iter((top,)))]
        parts: Sequence[Part]
        while stack:
            parent, pending = stack[-1]
            has_room = len(stack) < MAX_DEPTH
            for part in pending:
                if isinstance(part, (str, tuple)):
                    tokens.append((part, NOWHERE, NOWHERE) if isinstance(part, str) else part)
                    continue
                if window and (part.end_byte < window[0] or part.start_byte > window[1]):
                    continue
                kind = part.type
                if kind in plain and not part.child_count:  # most nodes, so they go first
                    start, end = part.byte_range
                    if start < end:
                        tokens.append((source[start:end].decode("utf-8", "replace"), start, end))
                        continue
                if is_comment(kind):
                    if directive := directive_in(part, source, self._language):
                        tokens.append((directive, *part.byte_range))
                    continue
                if kind == "ERROR" or part.is_missing:
                    tokens.append((UNREADABLE, *part.byte_range))
                    continue
                if kind not in rules:
                    plain.add(kind)
                has_rule = has_room and kind in rules and part.is_named
                if has_rule and (not part.has_error or kind in tolerant):
                    parts = rules[kind](part, parent)
                elif not has_room or kind in literals or not part.child_count:
                    start, end = part.byte_range
                    if start < end:
                        tokens.append((source[start:end].decode("utf-8", "replace"), start, end))
                    continue
                else:
                    parts = self._with_hidden_text(part)
                if kind in self._blocks:
                    parts = [INDENT, *parts, DEDENT]
                stack.append((part, iter(parts)))
                break
            else:
                stack.pop()
        return tokens

    def _with_hidden_text(self, node: Node) -> list[Part]:
        """Lists the children, and any text between them that the grammar gives no node."""
        parts: list[Part] = []
        source, done = self._source, node.start_byte
        for child in node.children:
            start, end = child.byte_range
            if start > done and not source[done:start].isspace():
                parts += self._hidden(done, start)
            parts.append(child)
            done = end
        if done < node.end_byte:
            parts += self._hidden(done, node.end_byte)
        return parts

    def _hidden(self, start: int, end: int) -> list[Token]:
        between = self._source[start:end]
        text = between.replace(b"\\\n", b"").strip()
        start += len(between) - len(between.lstrip())
        return [(text.decode("utf-8", "replace"), start, start + len(text))] if text else []

    def _with_gaps(self, tokens: list[Token]) -> list[Token]:
        """Adds a mark wherever the white space between two tokens can mean something."""
        gap, source = self._dialect.gap, self._source
        if gap is None:
            return tokens
        marked: list[Token] = []
        before, done = "", NOWHERE
        for token in tokens:
            text, start, end = token
            if start != NOWHERE:
                if before and (
                    mark := gap(before, source[done:start], text, source[end : end + 1])
                ):
                    marked.append((mark, NOWHERE, NOWHERE))
                before, done = text, end
            marked.append(token)
        return marked
