"""Answers what one version of a file defines, and what code stands at any place in it."""

from __future__ import annotations

from functools import cached_property, partial

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.legacy import content_hash
from legendary_engine.anchors.syntax.languages import language_of
from legendary_engine.anchors.syntax.plain_text import (
    decode,
    indent_of,
    is_unicode,
    split_lines,
    text_tokens,
)
from legendary_engine.anchors.verdicts import namesakes
from legendary_engine.model.memory import Anchor, Excerpt, Lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.anchors.legacy.python_layout import PythonLayout
    from legendary_engine.anchors.ranges.range_finder import RangeFinder
    from legendary_engine.anchors.syntax.definitions import Definition
    from legendary_engine.anchors.syntax.parsed_file import ParsedFile
    from legendary_engine.anchors.syntax.symbol_table import SymbolTable
    from legendary_engine.anchors.verdicts.text_context import TextContext

_MEMBER_ACCESS = (".", "?.", "->", "::")
_SELF = ("self", "cls", "this", "$this", "Self", "static")


class Outline:
    """One version of one file. It is parsed on first use, and once at most."""

    def __init__(self, file: str, data: bytes) -> None:
        self.file = file
        self.data = data
        text = decode(data)
        self.is_binary = text is None
        self.text = text or ""
        self.lines = split_lines(self.text)
        self.language = None if self.is_binary else language_of(file, data)
        self._fingerprints: dict[Definition, str] = {}

    @cached_property
    def syntax(self) -> ParsedFile | None:
        """The parsed file, or None if it is in no known language or past the parser's limits."""
        if self.language is None:
            return None
        from legendary_engine.anchors.syntax.parsed_file import ParsedFile
        from legendary_engine.anchors.syntax.parsing import TooMuch

        # Several grammars need a line break after the last line.
        source = (self.text if self.text.endswith("\n") else self.text + "\n").encode()
        try:
            return ParsedFile(self.language, source, is_unicode(self.data))
        except TooMuch:
            return None

    @cached_property
    def symbols(self) -> SymbolTable | None:
        if self.syntax is None:
            return None
        from legendary_engine.anchors.syntax.symbol_table import SymbolTable

        return SymbolTable(self.syntax)

    @property
    def is_regular(self) -> bool:
        """Whether it has nothing that release 1.0.0 read in another way."""
        has_plain_lines = self.data.count(b"\r") == self.data.count(b"\r\n")
        return has_plain_lines and (self.syntax is None or self.syntax.is_regular)

    @cached_property
    def python_layout(self) -> PythonLayout:
        from legendary_engine.anchors.legacy.python_layout import PythonLayout

        return PythonLayout(self.text, self.lines)

    @property
    def definitions(self) -> list[Definition]:
        return self.symbols.definitions if self.symbols else []

    def named(self, symbol: str) -> list[Definition]:
        return self.symbols.named(symbol) if self.symbols else []

    def parts(self, symbol: str) -> list[Definition]:
        return self.symbols.parts(symbol) if self.symbols else []

    def is_part_of(self, part: Definition, whole: Definition) -> bool:
        members = self.symbols.members if self.symbols else lambda _: []
        return {site.node for site in members(part)} <= {site.node for site in members(whole)}

    def meant_by(self, symbol: str) -> list[Definition]:
        """Finds the definitions of a symbol, or else of every symbol that it is short for."""
        return self.named(symbol) or self.abbreviated_by(symbol)

    def abbreviated_by(self, symbol: str) -> list[Definition]:
        return [d for d in self.definitions if _abbreviates(symbol, d.symbol)]

    def locate(self, anchor: Anchor) -> Definition | None:
        """Finds the definition that an anchor watches, changed or not. None if it is gone."""
        if not anchor.symbol:
            return None
        if not fingerprints.is_readable(anchor.fingerprint):
            found = self.meant_by(anchor.symbol)
            # 0.2.1 saved short names, and meant the first definition that had one.
            region = self.legacy_region(anchor.symbol) if anchor.content_hash else None
            name, line = anchor.symbol.rpartition(".")[2], region[0] if region else 0
            hashed = [
                d for d in (self.definitions if line else ()) if d.lines[0] <= line <= d.lines[1]
            ]
            return next(
                (d for d in hashed[::-1] if d.name == name), namesakes.nearest(found, anchor.lines)
            )
        return namesakes.locate(self.symbols, anchor, self.matches) if self.symbols else None

    def tokens(self, definition: Definition) -> list[str]:
        return self.symbols.tokens(definition) if self.symbols else []

    def fingerprint(self, definition: Definition, renamed_from: str | None = None) -> str:
        """Fingerprints a definition; with `renamed_from`, as if it still had that symbol."""
        if renamed_from and renamed_from != definition.symbol:
            tokens = _renamed(self.tokens(definition), definition.symbol, renamed_from)
            return fingerprints.of_tokens(tokens)
        if definition not in self._fingerprints:
            self._fingerprints[definition] = fingerprints.of_tokens(self.tokens(definition))
        return self._fingerprints[definition]

    def is_read_as_text(self, definition: Definition | None) -> bool:
        if definition and self.symbols:
            return self.symbols.is_read_as_text(definition)
        return self.syntax is not None and self.syntax.is_all_read_as_text

    def context(self, definition: Definition | None) -> list[str]:
        """Lists what else decides the meaning of a definition, or with None of the whole file."""
        if definition and self.symbols:
            return self.symbols.context(definition)
        return self.context_at(None)

    def placement(self, definition: Definition | None) -> list[str] | None:
        """Lists what a definition takes from its place, such as its number. None if unsure."""
        return self.symbols.placement(definition) if definition and self.symbols else []

    def context_at(self, lines: Lines | None) -> list[str]:
        """Lists the directives in some lines, and the conditions and comments around them."""
        return self._text_context.at(lines) if lines or self.language else []

    @cached_property
    def _text_context(self) -> TextContext:
        from legendary_engine.anchors.verdicts.text_context import TextContext

        return TextContext(self.text, self.lines, self.language)

    @property
    def build_constraints(self) -> list[str]:
        return self._text_context.build_constraints

    def has_code(self, definition: Definition | None, fingerprint: str | None) -> bool:
        """Whether a definition, or with None the whole file, has the tokens of that fingerprint."""
        current = self.fingerprint(definition) if definition else self._file_fingerprint
        if fingerprints.same_code(current, fingerprint):
            return True
        if self.syntax is None:
            return False
        # Code that could not be read when it was anchored was fingerprinted as text.
        first, last = definition.lines if definition else (1, len(self.lines))
        rows = self.lines[first - 1 : last]
        text = text_tokens(rows, indent_of(rows[0]) if definition else "")
        return fingerprints.same_code(fingerprints.of_tokens(text), fingerprint)

    def has_context(self, definition: Definition | None, anchor: Anchor) -> bool:
        """Whether a definition, or with None the whole file, stands as it did when anchored.

        `fp2` says nothing of enclosures, so there `enclosures.recheck` has the last word.
        """
        if fingerprints.is_first_version(anchor.fingerprint):
            return True
        fits = partial(fingerprints.fits_context, anchor.fingerprint)
        if fits(self.context(definition)):
            return True
        if not (definition and self.symbols) or fingerprints.has_enclosures(anchor.fingerprint):
            return False
        # Early `fp2` contexts lack what follows a C type's brace. `content_hash` does see it.
        return fits(self.symbols.context(definition, enclosures=False)) or (
            self.symbols.language.has_preprocessor
            and fits(self.symbols.context(definition, surroundings=False, enclosures=False))
            and content_hash.of_region(self.legacy_lines, definition.lines) == anchor.content_hash
        )

    def matches(self, definition: Definition | None, anchor: Anchor) -> bool:
        """Whether it has both the tokens and the context that were anchored."""
        return self.has_code(definition, anchor.fingerprint) and self.has_context(
            definition, anchor
        )

    def find_range(self, anchor: Anchor) -> Lines | None:
        """Finds where the unchanged code of a fingerprinted range stands today."""
        if not (anchor.lines and anchor.fingerprint):
            return None
        for copy in self._ranges.find(anchor.fingerprint, anchor.lines):
            lines = self._with_margins(copy, anchor)
            if fingerprints.fits_context(anchor.fingerprint, self.context_at(lines)):
                return lines
        return None

    def excerpt_of(self, definition: Definition) -> Excerpt:
        found = fingerprints.with_context(self.fingerprint(definition), self.context(definition))
        if self.symbols:
            if self.symbols.is_enclosed(definition):
                found = fingerprints.as_enclosed(found)
            if placement := self.placement(definition):
                found = fingerprints.with_placement(found, placement)
            bare = Anchor(self.file, fingerprint=found)
            hints = namesakes.hints(self.symbols, definition, lambda d: self.matches(d, bare))
            found = fingerprints.with_hints(found, hints)
        region = self.legacy_region(definition.symbol) or definition.lines
        return self._excerpt(definition.symbol, definition.lines, region, found)

    def excerpt_at(self, lines: Lines | None) -> Excerpt | None:
        """Returns a range, or with None the whole file. None if the file has no such lines."""
        if lines and not 1 <= lines[0] <= lines[1] <= len(self.lines):
            return None
        found = self._ranges.fingerprint(lines) if lines else self._file_fingerprint
        found = found and fingerprints.with_context(found, self.context_at(lines))
        return self._excerpt(None, lines, lines, found) if found else None

    @cached_property
    def legacy_lines(self) -> list[str]:
        return content_hash.lines_of(self.data)

    def legacy_region(self, symbol: str) -> Lines | None:
        if not (self.file.endswith(content_hash.PARSED_SUFFIXES) and self.syntax):
            return None
        return content_hash.symbol_region(self.syntax.tree.root_node, self.syntax.source, symbol)

    def _excerpt(
        self, symbol: str | None, lines: Lines | None, region: Lines | None, fingerprint: str
    ) -> Excerpt:
        first, last = lines or (1, len(self.lines))
        hashed = content_hash.of_region(self.legacy_lines, region)
        anchor = Anchor(self.file, symbol, lines, None, hashed, fingerprint)
        return Excerpt("\n".join(self.lines[first - 1 : last]), first, anchor)

    @cached_property
    def _file_fingerprint(self) -> str:
        if self.is_binary:
            return fingerprints.of_bytes(b"\xfe" + self.data)
        tokens = self.syntax.whole_tokens() if self.syntax else text_tokens(self.lines)
        return fingerprints.of_tokens(tokens)

    @cached_property
    def _ranges(self) -> RangeFinder:
        from legendary_engine.anchors.ranges.range_finder import RangeFinder

        return RangeFinder(self.lines, self.syntax)

    def _with_margins(self, found: Lines, anchor: Anchor) -> Lines:
        """Widens found code to the anchored lines, which may begin or end in a comment."""
        first, last = anchor.lines or found
        span = last - first
        if span != found[1] - found[0]:
            low, high = sorted((found[0], found[1] - span))
            for start in sorted(range(max(low, 1), high + 1), key=lambda n: abs(n - first))[:200]:
                region = start, start + span
                if content_hash.of_region(self.lines, region) == anchor.content_hash:
                    return region if region[1] <= len(self.lines) else found
        return found


def _abbreviates(short: str, symbol: str) -> bool:
    """Whether `short` is `symbol` without its scopes, quotes, sigil or leading `impl`."""
    if symbol.startswith(("impl ", "extension ")) and symbol.endswith(f" {short}"):
        return True
    plain = symbol.replace('"', "").replace("`", "").replace(".$", ".")
    return f".{symbol}".endswith(f".{short}") or f".{plain}".endswith(f".{short}")


def _renamed(tokens: list[str], symbol: str, old_symbol: str) -> list[str]:
    """Puts the old names back into tokens, except in another object's members, like `db.put`."""
    parts = symbol.split(".")
    old_names = dict(reversed(list(zip(parts[::-1], old_symbol.split(".")[::-1], strict=False))))
    own = {*_SELF, *parts[:-1]}
    if tokens[:2] == ["func", "("]:
        own.add(tokens[2])  # a Go receiver
    return [
        token
        if n > 1 and tokens[n - 1] in _MEMBER_ACCESS and tokens[n - 2] not in own
        else old_names.get(token, token)
        for n, token in enumerate(tokens)
    ]
