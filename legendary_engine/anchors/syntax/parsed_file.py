"""A parsed file, with its definitions and the tokens of each."""

from __future__ import annotations

from functools import cached_property

from tree_sitter import Node, Tree

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.syntax import parsing
from legendary_engine.anchors.syntax.definitions import Declaration, Definition, find_declarations
from legendary_engine.anchors.syntax.dialect import END, Token
from legendary_engine.anchors.syntax.languages import Language
from legendary_engine.anchors.syntax.plain_text import indent_of, text_tokens
from legendary_engine.anchors.syntax.tokens import Tokeniser
from legendary_engine.model.memory import Lines

_MAX_LINES_RECLAIMED = 2_000
_MAX_OVERLOADS_PAIRED = 200
_BODIES = ("function_body", "block", "compound_statement", "constructor_body")


class ParsedFile:
    def __init__(self, language: Language, source: bytes, tree: Tree, lines: list[str]) -> None:
        self.language = language
        self.source = source
        self.tree = tree
        self._lines = lines
        self._dialect = parsing.dialect_of(language)
        self._tokeniser = Tokeniser(source, language, self._dialect)
        self._sites: dict[Definition, list[Declaration]] = {}
        self._named: dict[str, list[Definition]] = {}

    @classmethod
    def parse(cls, language: Language, text: str, lines: list[str]) -> ParsedFile | None:
        # Several grammars need a line break after the last line.
        source = (text if text.endswith("\n") else text + "\n").encode()
        if len(source) > parsing.MAX_PARSED_BYTES:
            return None
        dialect = parsing.dialect_of(language)
        tree = parsing.parse(language, dialect.preprocess(source) if dialect.preprocess else source)
        if tree and tree.root_node.has_error and dialect.repair:
            tree = dialect.repair(source, lambda mended: parsing.parse(language, mended)) or tree
        return cls(language, source, tree, lines) if tree else None

    @property
    def has_error(self) -> bool:
        return self.tree.root_node.has_error

    @property
    def can_be_tokenised(self) -> bool:
        return not self.has_error or self._dialect.lexer is not None

    @cached_property
    def definitions(self) -> list[Definition]:
        return self._define(self._find())

    def named(self, symbol: str) -> list[Definition]:
        """Finds the definitions of one symbol, without walking the whole tree if possible."""
        if symbol not in self._named:
            found = []
            *scope, word = symbol.split(".")
            # A constructor need not spell out the name that it goes by.
            if "definitions" not in vars(self) and word.isidentifier() and word not in scope:
                found = self._define([s for s in self._find(word.encode()) if s.symbol == symbol])
            self._named[symbol] = found or [d for d in self.definitions if d.symbol == symbol]
        return self._named[symbol]

    def file_tokens(self, around: Lines | None = None) -> list[Token]:
        """Lists the file's tokens. With `around`, those on other lines may be left out."""
        window = None
        if around:
            rows = self.source.split(b"\n")
            start, end = (sum(map(len, rows[:n])) + n for n in (around[0] - 1, around[1]))
            window = start, end
        return self._tokeniser.read([self.tree.root_node], window)

    def tokens(self, definition: Definition) -> list[str]:
        """Lists a definition's tokens, or its lines if the grammar could not read it."""
        sites = self._sites_of(definition)
        tokens: list[str] = []
        for site in sites:
            if self._is_broken(site):
                return self.text_tokens(definition)
            if tokens:
                tokens.append(END)
            tokens += [token[0] for token in self._tokeniser.read([*site.extra, *site.nodes])]
        return tokens

    def signature(self, definition: Definition) -> str:
        """Hashes what would tell a definition from an overload, even if it has none today."""
        return definition.signature or self._signature(self._sites_of(definition)[0])

    def text_tokens(self, definition: Definition) -> list[str]:
        first, last = definition.lines
        lines = self._lines[first - 1 : last]
        return text_tokens(lines, indent_of(lines[0]))

    def is_damaged_around(self, word: str) -> bool:
        """Whether a word stands on or after a line that the grammar could not read."""
        pending = [self.tree.root_node]
        while pending:
            node = pending.pop()
            if node.is_error or node.is_missing:
                line = node.start_byte - node.start_point[1]
                return self.source.find(word.encode(errors="replace"), line) >= 0
            pending += [child for child in reversed(node.children) if child.has_error]
        return False

    def _sites_of(self, definition: Definition) -> list[Declaration]:
        if definition not in self._sites:  # it came from another parse of the same content
            self.named(definition.symbol)
        return self._sites[definition]

    def _find(self, word: bytes = b"") -> list[Declaration]:
        return find_declarations(
            self.tree.root_node, self.source, self.language, self._dialect, word
        )

    def _define(self, sites: list[Declaration]) -> list[Definition]:
        by_symbol: dict[str, list[Declaration]] = {}
        for site in sites:
            by_symbol.setdefault(site.symbol, []).append(site)
        definitions = []
        for namesakes in by_symbol.values():
            # A definition inside a callback counts only if none outside has its symbol.
            least = min(site.hidden for site in namesakes)
            visible = [site for site in namesakes if site.hidden == least]
            things = self._tell_apart(self._without_prototypes(visible))
            for signature, group in things.items():
                main = next((site for site in group if site.kind != "variable"), group[0])
                extents = [self._extent(site) for site in group]
                definition = Definition(
                    main.symbol,
                    main.name,
                    "function" if main.kind == "prototype" else main.kind,
                    (extents[0][0], max(last for _, last in extents)),
                    signature if len(things) > 1 else "",
                )
                self._sites[definition] = group
                definitions.append(definition)
        return sorted(definitions, key=lambda definition: definition.lines[0])

    def _without_prototypes(self, namesakes: list[Declaration]) -> list[Declaration]:
        """Drops each prototype that has a body, and gives the body its default arguments."""
        bodies = [site for site in namesakes if site.kind != "prototype"]
        if len(bodies) in (0, len(namesakes)):
            return namesakes
        if not self.language.overloads or len(namesakes) > _MAX_OVERLOADS_PAIRED:
            return bodies
        prototypes = [site for site in namesakes if site.kind == "prototype"]
        kept = [p for p in prototypes if not any(_may_declare(p, body) for body in bodies)]
        for body in bodies:
            defaults = [node for p in prototypes if _may_declare(p, body) for node in p.extra]
            kept.append(body.replace(extra=(*body.extra, *defaults)))
        return sorted(kept, key=lambda site: site.node.start_byte)

    def _tell_apart(self, namesakes: list[Declaration]) -> dict[str, list[Declaration]]:
        if len(namesakes) == 1 or not self.language.overloads:
            return {"": namesakes}
        things: dict[str, list[Declaration]] = {}
        for site in namesakes:
            things.setdefault(self._signature(site), []).append(site)
        return things

    def _signature(self, site: Declaration) -> str:
        heading: list[Node] = []
        if site.kind in ("function", "method", "prototype"):
            if site.owner and site.owner.kind == "impl":
                heading += _heading(site.owner.node)
            heading += _heading(site.node)
        tokens = [token for node in heading for token in self._tokeniser.read([node])]
        return fingerprints.short_hash(b"".join(fingerprints.encode(token[0]) for token in tokens))

    def _is_broken(self, site: Declaration) -> bool:
        return not self.can_be_tokenised and (
            any(node.has_error for node in site.nodes) or self._extent(site) != self._lines_of(site)
        )

    def _lines_of(self, site: Declaration) -> Lines:
        first, last = site.lines
        last = min(last, len(self._lines))
        while last > first and not self._lines[last - 1].strip():
            last -= 1
        return first, last

    def _extent(self, site: Declaration) -> Lines:
        """Returns a declaration's lines. In a file with errors, adds what is indented beneath."""
        first, last = self._lines_of(site)
        if self.can_be_tokenised:
            return first, last
        margin = len(indent_of(self._lines[first - 1]))
        if site.nodes[0].start_point[1] > margin:  # what is beneath belongs to something else
            return first, last
        for number in range(last, min(len(self._lines), last + _MAX_LINES_RECLAIMED)):
            line = self._lines[number]
            if line.strip() and not line.lstrip().startswith(("#", "//")):
                if len(indent_of(line)) <= margin:
                    break
                last = number + 1
        return first, last


def _may_declare(prototype: Declaration, body: Declaration) -> bool:
    in_one_class = prototype.owner is not None and prototype.owner is body.owner
    return prototype.arity == body.arity and not in_one_class


def _heading(node: Node) -> list[Node]:
    body = node.child_by_field_name("body")
    return [child for child in node.children if child != body and child.type not in _BODIES]
