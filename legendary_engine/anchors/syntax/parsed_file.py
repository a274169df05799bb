"""Parses a file, and reads the extent, tokens and context of any declaration in it."""

from __future__ import annotations

import re
from functools import cached_property, partial

from tree_sitter import Node, Range, Tree

from legendary_engine.anchors.syntax import conditionals, directives, parsing
from legendary_engine.anchors.syntax.conditions import headings_around, is_in_fp2
from legendary_engine.anchors.syntax.definitions import Declaration
from legendary_engine.anchors.syntax.dialect import UNREADABLE, Token
from legendary_engine.anchors.syntax.extents import Extents
from legendary_engine.anchors.syntax.languages import Language
from legendary_engine.anchors.syntax.nodes import (
    Damage,
    Span,
    blanked,
    error_spans,
    is_faulty,
    overlap,
)
from legendary_engine.anchors.syntax.placement import placement_of
from legendary_engine.anchors.syntax.plain_text import indent_of, text_tokens
from legendary_engine.anchors.syntax.source_text import SourceText
from legendary_engine.anchors.syntax.tokens import NOWHERE, Tokeniser
from legendary_engine.anchors.syntax.unclear_bytes import clarified
from legendary_engine.model.memory import Lines

_BODIES = ("function_body", "block", "compound_statement", "constructor_body")


class ParsedFile(SourceText):
    """A syntax tree, with the places where it cannot be trusted. Those are read as text."""

    def __init__(self, language: Language, source: bytes, is_unicode: bool) -> None:
        """Raises `parsing.TooMuch` for source that is past the parser's limits."""
        super().__init__(source)
        self.language = language
        self.dialect = parsing.dialect_of(language)
        self._readable, self._unclear = clarified(source, language, is_unicode)
        self.conditionals = conditionals.find_conditionals(self._readable, language)
        self._tokeniser = Tokeniser(self._readable, language, self.dialect)
        self.damage: list[Damage] = []
        self.has_error = False
        self._inner: dict[int, Node | None] = {}
        self.tree = self._parse()
        self._errors = error_spans(self.tree.root_node)
        self._extents = Extents(
            language, source, self._readable, self.damage, self.conditionals, bool(self._errors)
        )

    def _parse(self) -> Tree:
        shown = (
            self.dialect.preprocess(self._readable) if self.dialect.preprocess else self._readable
        )
        if self.conditionals:
            hidden = bytearray(shown)
            for group in self.conditionals:
                for start, end in conditionals.unparsable_spans(group, self.language):
                    hidden[start:end] = blanked(shown[start:end])
                    if group.is_split or not self.dialect.lexer:
                        self.damage.append(Damage(start, end))
            shown = bytes(hidden)
        parse = partial(parsing.parse, self.language)
        if (tree := parse(shown)) is None:
            raise parsing.TooMuch
        if tree.root_node.has_error and self.dialect.repair:
            tree, shown = self.dialect.repair(shown, parse) or (tree, shown)
        has_fault = is_faulty(tree.root_node)
        self.has_error = has_fault or bool(self.damage)
        if has_fault and self.language.is_program:
            from legendary_engine.anchors.syntax.recovery import Recovery

            recovery = Recovery(self.language, shown, tree, parse)
            tree = recovery.recover()
            self.damage += recovery.damage
        return tree

    def parse_inside(self, brackets: Node) -> Node | None:
        """Parses what stands between two brackets as if it were a file."""
        if brackets.start_byte not in self._inner:
            first, last = brackets.children[0], brackets.children[-1]
            inside = Range(first.end_point, last.start_point, first.end_byte, last.start_byte)
            tree = parsing.parse(self.language, self._readable, inside)
            self._inner[brackets.start_byte] = tree and tree.root_node
        return self._inner[brackets.start_byte]

    @property
    def is_regular(self) -> bool:
        """Whether the grammar read all of it just as it is written."""
        return not (self.has_error or self._unclear or self.conditionals)

    def file_tokens(self, around: Lines | None = None) -> list[Token]:
        """Lists the file's tokens. With `around`, those on other lines may be left out."""
        root = self.tree.root_node
        if self.dialect.lexer:
            tokens, spans = self.dialect.lexer(self._readable, 0, len(self.source)), self._unclear
        else:
            tokens = self._tokeniser.read([root], around and self.span_of(around))
            spans = [*self._unclear, *(damage[:2] for damage in self.damage)]
        return _with_unreadable(tokens, sorted(spans)) if spans else tokens

    @property
    def is_all_read_as_text(self) -> bool:
        return bool(self._unclear or ((self.damage or self._errors) and not self.dialect.lexer))

    def whole_tokens(self) -> list[str]:
        if self.is_all_read_as_text:
            return self.tokens_as_text((0, len(self.source)))
        return [token[0] for token in self.file_tokens()]

    def extent(self, site: Declaration) -> Span:
        """Returns a declaration's bytes, and where the tree is unsure all that may be its own."""
        return self._extents.of((site.nodes[0].start_byte, site.nodes[-1].end_byte))

    def is_read_as_text(self, site: Declaration) -> bool:
        if self.is_regular:
            return False
        span = self.extent(site)
        spans = [*self._unclear, *self._errors, *(damage[:2] for damage in self.damage)]
        return any(overlap(span, other) for other in spans) or span != self._extents.trimmed(
            site.nodes[0].start_byte, site.nodes[-1].end_byte
        )

    def tokens(self, site: Declaration) -> list[str]:
        extra = [token for node in site.extra for token in self._tokens_of(node)]
        if self.is_read_as_text(site):
            return extra + self.tokens_as_text(self.extent(site))
        if lexer := self.dialect.lexer:
            return extra + [token[0] for token in lexer(self._readable, *self.extent(site))]
        return [token[0] for token in self._tokeniser.read([*site.extra, *site.nodes])]

    def tokens_as_text(self, span: Span) -> list[str]:
        """Reads a span without the tree. Comments are dropped only if they surely are comments."""
        from legendary_engine.anchors.syntax.loose_tokens import loose_tokens

        rows = self.text_at(self.span_of(self.lines_of(span))).split("\n")
        margin = indent_of(rows[0])
        if not any(overlap(span, unclear) for unclear in self._unclear):
            if lexer := self.dialect.lexer:
                return [token[0] for token in lexer(self._readable, *span)]
            if tokens := loose_tokens(self.source[slice(*span)], len(margin), self.language):
                return tokens
        return text_tokens(rows, margin)

    def heading(self, node: Node) -> list[str]:
        """Lists the tokens of a declaration without its body."""
        if stub := next((d for d in self.damage if d.start <= node.start_byte < d.end), None):
            return re.findall(r"\w+", re.split("[{=]", self.text_at(stub[:2]))[0])
        body = node.child_by_field_name("body")
        parts = (child for child in node.children if child != body and child.type not in _BODIES)
        return [token[0] for part in parts for token in self._tokeniser.read([part])]

    def context(self, site: Declaration, *, enclosures: bool) -> list[str]:
        """Lists what decides whether a declaration exists, or what it belongs to."""
        span = self.extent(site)
        found = [*self._constraints, *self.textual_context(span)]
        scope = site.symbol.split(".")[:-1]
        around = partial(headings_around, language=self.language, enclosures=enclosures)
        headings = list(around(site.nodes[-1]))
        for call in site.macros:
            headings += [list(call.heading), *around(call.node)]
        for heading in headings:
            nodes = filter(self._is_no_constraint if enclosures else is_in_fp2, heading)
            # The names of the types around it are in its symbol already.
            words = [w for node in nodes for w in self._tokens_of(node) if w not in scope]
            found += [*words, "\n"] if words else []
        for damage in self.damage:
            if damage.governs and overlap(damage.governs, span) and damage.end <= span[0]:
                found += self.text_at(damage[:2]).split()
        return found

    def placement(self, site: Declaration) -> list[str] | None:
        """Lists what it takes from its place. None if an error before it may hide members."""
        if site.owner and self.has_error:
            before = site.owner.node.start_byte, site.node.end_byte
            spans = [*self._errors, *(damage[:2] for damage in self.damage)]
            if any(overlap(before, span) for span in spans):
                return None
        parts = placement_of(site, self.language.name, self._readable)
        return [w for p in parts for w in ([p] if isinstance(p, str) else self._tokens_of(p))]

    def surroundings(self, site: Declaration) -> list[str]:
        find = self.dialect.surroundings
        return find(site.node, self.source) if find and not self.is_read_as_text(site) else []

    def textual_context(self, span: Span) -> list[str]:
        found = conditionals.conditions_at(self.conditionals, span[0])
        if self.language.name in directives.ANNOTATED:
            first = self.lines_of(span)[0]
            while first > 1 and self.text_at(self.span_of((first - 1,) * 2)).lstrip().startswith(
                ("//", "/*", "*")
            ):
                first -= 1
            text = self.text_at((self._line_starts[first - 1], span[1]))
            found += directives.annotations_in(text, self.language)
        return found

    def is_damaged_around(self, word: str) -> bool:
        """Whether a word stands where the grammar could not read, and so may be defined there."""
        spans = [damage[:2] for damage in self.damage]
        if self._errors:
            spans.append((self.span_of(self.lines_of(min(self._errors)))[0], len(self.source)))
        return any(self.source.find(word.encode(errors="replace"), *span) >= 0 for span in spans)

    @cached_property
    def _constraints(self) -> list[str]:
        return directives.build_constraints(self.source, self.language)

    def _is_no_constraint(self, node: Node) -> bool:
        return " ".join(self.text_at(node.byte_range).split()) not in self._constraints

    def _tokens_of(self, node: Node) -> list[str]:
        if any(damage.start <= node.start_byte < damage.end for damage in self.damage):
            return self.tokens_as_text(self._extents.widened(node.byte_range))
        return [token[0] for token in self._tokeniser.read([node])]


def _with_unreadable(tokens: list[Token], spans: list[Span]) -> list[Token]:
    """Puts a mark for each span before the first token that reaches it."""
    marked: list[Token] = []
    pending = spans[::-1]
    for token in tokens:
        while pending and token[1] != NOWHERE and token[2] > pending[-1][0]:
            marked.append((UNREADABLE, *pending.pop()))
        marked.append(token)
    return marked + [(UNREADABLE, *span) for span in reversed(pending)]
