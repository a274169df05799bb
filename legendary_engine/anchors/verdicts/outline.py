"""Answers what one version of a file defines, and what code stands at any place in it."""

from __future__ import annotations

from functools import cached_property

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.legacy import content_hash
from legendary_engine.anchors.syntax.definitions import Definition
from legendary_engine.anchors.syntax.languages import language_of
from legendary_engine.anchors.syntax.plain_text import decode, split_lines, text_tokens
from legendary_engine.model.memory import Anchor, Excerpt, Lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.anchors.legacy.python_layout import PythonLayout
    from legendary_engine.anchors.ranges.range_finder import RangeFinder
    from legendary_engine.anchors.syntax.parsed_file import ParsedFile

_ASSIGNED = "var"
"""Marks an anchor on a variable. An anchor on a function never matches `old = new`."""
_MEMBER_ACCESS = (".", "?.", "->", "::")
_SELF = ("self", "cls", "this", "$this", "Self", "static")


class Outline:
    """One version of one file. It is parsed on first use, and once at most.

    The fingerprint in an excerpt's anchor may end in hints that `fingerprint` leaves out: compare
    the two with `fingerprints.same_code`, or ask `matches`.
    """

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

        return ParsedFile.parse(self.language, self.text, self.lines)

    @cached_property
    def python_layout(self) -> PythonLayout:
        from legendary_engine.anchors.legacy.python_layout import PythonLayout

        return PythonLayout(self.text, self.lines)

    @property
    def definitions(self) -> list[Definition]:
        return self.syntax.definitions if self.syntax else []

    def named(self, symbol: str) -> list[Definition]:
        return self.syntax.named(symbol) if self.syntax else []

    def meant_by(self, symbol: str) -> list[Definition]:
        """Finds the definitions of a symbol, or else of every symbol that it is short for."""
        return self.named(symbol) or [d for d in self.definitions if _abbreviates(symbol, d.symbol)]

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
            return next((d for d in hashed[::-1] if d.name == name), _nearest(found, anchor.lines))
        found = self.named(anchor.symbol)
        own, *siblings = fingerprints.hints_of(anchor.fingerprint) or [""]
        if not own:
            found = [
                d for d in found if not self._is_alias(d) or self.matches(d, anchor.fingerprint)
            ]
        elif own != _ASSIGNED and self.syntax:
            # With one overload fewer, a new signature is as likely a sibling's as this one's.
            all_remain = len(found) > len(siblings)
            found = [d for d in found if self.syntax.signature(d) == own] or [
                d for d in found if all_remain and self.syntax.signature(d) not in siblings
            ]
        if len(found) > 1:
            found = [d for d in found if self.matches(d, anchor.fingerprint)] or found
        return _nearest(found, anchor.lines)

    def tokens(self, definition: Definition) -> list[str]:
        return self.syntax.tokens(definition) if self.syntax else []

    def fingerprint(self, definition: Definition, renamed_from: str | None = None) -> str:
        """Fingerprints a definition; with `renamed_from`, as if it still had that symbol."""
        if renamed_from and renamed_from != definition.symbol:
            tokens = _renamed(self.tokens(definition), definition.symbol, renamed_from)
            return fingerprints.of_tokens(tokens)
        if definition not in self._fingerprints:
            self._fingerprints[definition] = fingerprints.of_tokens(self.tokens(definition))
        return self._fingerprints[definition]

    def matches(self, definition: Definition | None, fingerprint: str | None) -> bool:
        """Whether a definition, or with None the whole file, is the code of that fingerprint."""
        current = self.fingerprint(definition) if definition else self._file_fingerprint
        if fingerprints.same_code(current, fingerprint):
            return True
        if self.syntax is None:
            return False
        # Code that an older grammar could not read was fingerprinted as text.
        text = self.syntax.text_tokens(definition) if definition else text_tokens(self.lines)
        return fingerprints.same_code(fingerprints.of_tokens(text), fingerprint)

    def find_range(self, anchor: Anchor) -> Lines | None:
        """Finds where the unchanged code of a fingerprinted range stands today."""
        if not (anchor.lines and anchor.fingerprint):
            return None
        found = self._ranges.find(anchor.fingerprint, anchor.lines)
        return found and self._with_margins(found, anchor)

    def excerpt_of(self, definition: Definition) -> Excerpt:
        fingerprint = self.fingerprint(definition)
        if definition.signature:
            siblings = [d.signature for d in self.named(definition.symbol) if d != definition]
            fingerprint = fingerprints.with_hints(fingerprint, [definition.signature, *siblings])
        elif self._is_alias(definition):
            fingerprint = fingerprints.with_hints(fingerprint, [_ASSIGNED])
        region = self.legacy_region(definition.symbol) or definition.lines
        return self._excerpt(definition.symbol, definition.lines, region, fingerprint)

    def excerpt_at(self, lines: Lines | None) -> Excerpt | None:
        """Returns a range, or with None the whole file. None if the file has no such lines."""
        if lines is None:
            return self._excerpt(None, None, None, self._file_fingerprint)
        if not 1 <= lines[0] <= lines[1] <= len(self.lines):
            return None
        fingerprint = self._ranges.fingerprint(lines)
        return self._excerpt(None, lines, lines, fingerprint) if fingerprint else None

    @cached_property
    def legacy_lines(self) -> list[str]:
        return content_hash.lines_of(self.data)

    def legacy_region(self, symbol: str) -> Lines | None:
        if not (self.file.endswith(content_hash.PARSED_SUFFIXES) and self.syntax):
            return None
        return content_hash.symbol_region(self.syntax.tree.root_node, self.syntax.source, symbol)

    def _is_alias(self, definition: Definition) -> bool:
        return definition.kind == "variable" and self.language is not None and self.language.aliases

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
        if self.syntax and self.syntax.can_be_tokenised:
            return fingerprints.of_tokens([token[0] for token in self.syntax.file_tokens()])
        return fingerprints.of_tokens(text_tokens(self.lines))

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


def _nearest(found: list[Definition], lines: Lines | None) -> Definition | None:
    first, last = lines or (0, 0)
    return min(found, key=lambda d: abs(d.lines[0] - first) + abs(d.lines[1] - last), default=None)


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
