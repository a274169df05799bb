"""Confines each syntax error to its own statement, so that the rest of a file parses cleanly.

A grammar's own recovery may swallow any amount of sound code. So each suspect statement is parsed
alone, inside the headings around it, and one that fails is replaced by a stub or by spaces of the
same length. That shapes only the tree: what was replaced is reported, and is watched as text.
"""

import re
import time

from tree_sitter import Tree

from legendary_engine.anchors.syntax import lexicons
from legendary_engine.anchors.syntax.dialect import Parse
from legendary_engine.anchors.syntax.languages import Language
from legendary_engine.anchors.syntax.nodes import (
    Damage,
    Span,
    blanked,
    error_spans,
    is_faulty,
)
from legendary_engine.anchors.syntax.statements import CodeLine, Statement, StatementSplitter
from legendary_engine.anchors.syntax.stubs import stubs

_MAX_SECONDS = 1.5
"""Of processor time. The errors that are left after it are read as text where they stand."""
_MAX_DEPTH = 40
_MAX_HEADING_BYTES = 4_000
_OPEN_CONDITION = re.compile(rb"\s*(?:if|unless|case)\b")
_ROUNDS = 3


class Recovery:
    def __init__(self, language: Language, source: bytes, tree: Tree, parse: Parse) -> None:
        self._tree = tree
        self._language = language
        self._lexicon = lexicons.LEXICONS[language.name]
        self._parse = parse
        self._shown = bytearray(source)
        self._masked = lexicons.mask(_without_prose_marks(source, tree), self._lexicon)
        self._splitter = StatementSplitter(
            source, self._masked, self._lexicon, language.has_preprocessor
        )
        self._deadline = time.thread_time() + _MAX_SECONDS
        self._errors: list[Span] = []
        self.damage: list[Damage] = []

    def recover(self) -> Tree:
        """Returns a tree with no error, or else with as few as could be confined."""
        tree = self._tree
        for _ in range(_ROUNDS):
            self._errors, known = error_spans(tree.root_node), len(self.damage)
            self._mend_body(self._splitter.lines, b"", b"", 0)
            if len(self.damage) == known and self._errors != [(0, len(self._shown))]:
                # The error shows in one statement, and its cause is in another.
                self._errors = [(0, len(self._shown))]
                self._mend_body(self._splitter.lines, b"", b"", 0)
            if len(self.damage) == known:
                break
            tree = self._parse(bytes(self._shown)) or tree
            if not is_faulty(tree.root_node):
                break
        return tree

    def _mend_body(self, lines: list[CodeLine], before: bytes, after: bytes, depth: int) -> None:
        """Mends each statement among these lines, which stand between `before` and `after`."""
        for statement in self._splitter.split(lines):
            start, end, _ = statement
            text = bytes(self._shown[start:end])
            lead = before or self._lexicon.prelude * (start > 0)
            if self._language.has_preprocessor and re.match(rb"\s*#\s*(?:if|endif)", text):
                self._replace(start, end, b"")  # neither half parses alone
                continue
            is_suspect = any(start <= last and first <= end for first, last in self._errors)
            if (
                is_suspect
                and time.thread_time() < self._deadline
                and not self._parses(lead + text + after)
            ):
                self._mend(statement, lead, after, depth)

    def _mend(self, statement: Statement, before: bytes, after: bytes, depth: int) -> None:
        start, end, bodies = statement
        if bodies and depth < _MAX_DEPTH:
            frame, heading_end = self._frame(statement), bodies[0][0].start
            fillers = [self._filler(body[0].start) for body in bodies]
            rest = b"".join(a + b for a, b in zip(fillers, frame[1:], strict=True)) + after
            if self._parses(before + frame[0] + rest) or self._stub(
                start, heading_end, before, rest, has_body=True
            ):
                frame = self._frame(statement)
                pieces = [piece for pair in zip(frame, fillers, strict=False) for piece in pair]
                pieces.append(frame[-1])
                for number, body in enumerate(bodies):
                    lead, tail = pieces[: 2 * number + 1], pieces[2 * number + 2 :]
                    self._mend_body(
                        body, before + b"".join(lead), b"".join(tail) + after, depth + 1
                    )
                return
        if self._stub(start, end, before, after, has_body=False):
            return
        if not bodies or self._lexicon.filler or depth >= _MAX_DEPTH:
            # With no indented body, nothing shows where a condition of Ruby or shell ends.
            is_open = not bodies and not depth and _OPEN_CONDITION.match(self._masked, start, end)
            reach = len(self._shown) if is_open and self._language.name in ("bash", "ruby") else end
            self._replace(start, end, self._filler(start), governs=(start, reach))
            return
        for first, last in self._frame_spans(statement):
            self._replace(first, last, b"", governs=(start, end))
        for body in bodies:
            self._mend_body(body, before, after, depth + 1)

    def _stub(self, start: int, end: int, before: bytes, after: bytes, *, has_body: bool) -> bool:
        heading = self._masked[start:end][:_MAX_HEADING_BYTES]
        for stub in dict.fromkeys(stubs(self._language.name, heading, has_body=has_body)):
            line = self._indent(start) + stub + b"\n"
            has_time = time.thread_time() < self._deadline
            if has_time and len(line) <= end - start and self._parses(before + line + after):
                self._replace(start, end, line)
                return True
        return False

    def _frame_spans(self, statement: Statement) -> list[Span]:
        edges = [edge for body in statement.bodies for edge in (body[0].start, body[-1].end)]
        edges = [statement.start, *edges, statement.end]
        return list(zip(edges[::2], edges[1::2], strict=True))

    def _frame(self, statement: Statement) -> list[bytes]:
        """Lists the pieces of a statement before, between and after its bodies."""
        return [bytes(self._shown[start:end]) for start, end in self._frame_spans(statement)]

    def _indent(self, start: int) -> bytes:
        line = bytes(self._shown[start : start + 200])
        return line[: len(line) - len(line.lstrip(b" \t"))]

    def _filler(self, start: int) -> bytes:
        return self._indent(start) + self._lexicon.filler + b"\n" if self._lexicon.filler else b""

    def _replace(self, start: int, end: int, line: bytes, governs: Span | None = None) -> None:
        line = line.removesuffix(b"\n")[: end - start]
        replacement = line + blanked(self._shown[start + len(line) : end])
        if replacement != self._shown[start:end]:
            self._shown[start:end] = replacement
            self.damage.append(Damage(start, end, governs))

    def _parses(self, source: bytes) -> bool:
        tree = self._parse(source)
        return tree is not None and not is_faulty(tree.root_node)


def _without_prose_marks(source: bytes, tree: Tree) -> bytes:
    """Blanks what only looks like the start of a string or comment, in the text of JSX."""

    def kept(mark: re.Match[bytes]) -> bytes:
        node = tree.root_node.descendant_for_byte_range(*mark.span())
        return b"_" * len(mark[0]) if node and node.type == "jsx_text" else mark[0]

    return re.sub(rb"[`']|/[/*]", kept, source) if b"</" in source else source
