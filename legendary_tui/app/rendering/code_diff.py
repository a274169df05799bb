"""Code and diffs as Rich renderables, to be shown in a `TextPane`.

Making one does the comparing and colouring, so make it on a worker's thread.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import groupby

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, Keyword, Name, Number, Operator, String, _TokenType
from pygments.util import ClassNotFound
from rich.cells import cell_len, chop_cells
from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.text import Text

from legendary_engine.base.sanitize import visible
from legendary_engine.model.diffs import DiffLine, hunks
from legendary_engine.model.memory import Anchor, Change, Excerpt

WHOLE = 1_000_000
"""A number of lines of context that leaves nothing out."""

_MAX_COLOURED_CHARS = 60_000
_MAX_LINE_CHARS = 2_000
_PREVIEW_LINES = 80
_MAX_COMPARED_WORDS = 1_500
_WORDS = re.compile(r"\w+|[^\w\s]")
_TOKEN_STYLES = (
    (Comment, "code.comment"),
    (String.Doc, "code.comment"),
    (String, "code.string"),
    (Number, "code.number"),
    (Keyword, "code.keyword"),
    (Operator.Word, "code.keyword"),
    (Name.Builtin, "code.builtin"),
    (Name.Decorator, "code.builtin"),
    (Name.Function, "code.name"),
    (Name.Class, "code.name"),
    (Name.Tag, "code.name"),
)
_SIGN_STYLES = {"+": ("added", "fresh"), "-": ("removed", "orphaned"), " ": ("none", "none")}

CodeLine = tuple[str, int, Text]
"""A sign, a line number and the line."""


class NumberedCode:
    """Numbered lines, which wrap rather than hide their ends."""

    def __init__(
        self, text: str, file: str, first_line: int = 1, marked: int | None = None
    ) -> None:
        self.rows: list[CodeLine] = [
            ("-" if number == marked else " ", number, line)
            for number, line in enumerate(coloured(text, file), first_line)
        ]
        self._marker = "▶"

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        return self._render(self.rows, console, options.max_width)

    def _render(self, rows: list[CodeLine], console: Console, width: int) -> Iterator[Segment]:
        digits, room = _digits(rows), _room(rows, width)
        for sign, number, line in rows:
            if not number:
                yield Segment(f"{'⋯':>{digits}}\n", console.get_style("muted"))
                continue
            ground, ink = _SIGN_STYLES[sign]
            shown = self._marker if self._marker and sign != " " else sign
            for at, part in enumerate(wrapped(line, room)):
                is_past = sign == "-" and not self._marker
                gutter = f"{'' if at else number:>{digits}} ", "faint" if is_past else "muted"
                whole = Text.assemble(gutter, (shown, ink), " ", part, style=ground)
                whole.truncate(width, pad=True)
                yield from whole.render(console)
                yield Segment.line()


class CodeDiff(NumberedCode):
    """A diff with the changed words marked. With one side missing, it shows just the other."""

    def __init__(self, change: Change, context: int = 3) -> None:
        self.context = context
        self._marker = ""
        old, new = _by_number(change.before), _by_number(change.after)
        lines = [line for hunk in hunks(change, WHOLE) for line in hunk] if old and new else []
        self.differs = bool(lines)
        self.rows = [_row(line, old, new) for line in lines] or [
            (" " if change.after else "-", number, text) for number, text in (new or old).items()
        ]
        for changed, run in groupby(self.rows, lambda row: row[0] != " "):
            if changed and self.differs:
                _mark_words(list(run))

    @classmethod
    def of_texts(cls, file: str, old: str, new: str) -> CodeDiff:
        return cls(Change(Excerpt(old, 1, Anchor(file)), Excerpt(new, 1, Anchor(file))))

    @classmethod
    def preview(cls, code: Excerpt) -> CodeDiff:
        """Shows the start of unchanged code. Colouring a long file would hold up the cursor."""
        lines = code.text.split("\n", _PREVIEW_LINES)
        shown = cls(Change(None, code.replace(text="\n".join(lines[:_PREVIEW_LINES]))))
        shown.rows += [(" ", 0, Text())] * (len(lines) > _PREVIEW_LINES)
        return shown

    def height(self, context: int, width: int, limit: int) -> int:
        """Counts the lines that it takes on the terminal, as far as `limit`."""
        rows = self.within(context)[: limit + 1]
        room = _room(rows, width)
        return sum(len(wrapped(text, room)) for _, _, text in rows)

    def within(self, context: int) -> list[CodeLine]:
        """Returns the changed lines and those near them. A line numbered 0 marks a gap."""
        if context >= len(self.rows):
            return self.rows
        changed = [at for at, row in enumerate(self.rows) if row[0] != " "] if self.differs else []
        near = {at + step for at in changed for step in range(-context, context + 1)}
        near = near or set(range(4 * context + 4))
        rows: list[CodeLine] = []
        for is_near, run in groupby(enumerate(self.rows), lambda pair: pair[0] in near):
            found = [row for _, row in run]
            rows += found if is_near or (context and len(found) == 1) else [(" ", 0, Text())]
        if changed and not rows[-1][1]:
            rows.pop()
        return rows[1:] if rows and not rows[0][1] else rows

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        return self._render(self.within(self.context), console, options.max_width)


def wrapped(line: Text, width: int) -> list[Text]:
    """Wraps a line of code between words where it can, and indents the continuations."""
    text = line.plain
    if cell_len(text) <= width:
        return [line]
    indent = min(len(text) - len(text.lstrip(" ")) + 2, width // 3)
    cuts = [0]
    while cell_len(rest := text[cuts[-1] :]) > (room := width - indent * (len(cuts) > 1)):
        fits = max(1, len(chop_cells(rest[: 2 * room], room)[0]))
        gap = max(rest.rfind(mark, fits // 2, fits) for mark in " (")
        cuts.append(cuts[-1] + (gap + 1 if gap > 0 else fits))
    first, *others = line.divide(cuts[1:])
    return [first, *(Text(" " * indent) + other for other in others)]


def coloured(text: str, file: str) -> list[Text]:
    """Highlights code line by line. `file` is a path, or the name of a language."""
    lines = [_tidy(line) for line in text.removesuffix("\n").split("\n")] if text else []
    lexer = _lexer(os.path.basename(file))
    if lexer is None or len(text) > _MAX_COLOURED_CHARS:
        return [Text(line) for line in lines]
    done = [Text()]
    for token, value in lexer.get_tokens("\n".join(lines) + "\n"):
        style = _style_of(token)
        first, *others = value.split("\n")
        done[-1].append(first, style)
        done += [Text.assemble((part, style or "")) for part in others]
    is_intact = [line.plain for line in done[: len(lines)]] == lines
    return done[: len(lines)] if is_intact else [Text(line) for line in lines]


def _digits(rows: list[CodeLine]) -> int:
    return len(str(max((number for _, number, _ in rows), default=0)))


def _room(rows: list[CodeLine], width: int) -> int:
    return max(8, width - _digits(rows) - 3)


def _tidy(line: str) -> str:
    shown = visible(line[:_MAX_LINE_CHARS].rstrip("\r")).replace("\n", " ").expandtabs(4)
    return shown + "…" * (len(line) > _MAX_LINE_CHARS)


@lru_cache(maxsize=256)
def _lexer(name: str) -> Lexer | None:
    extension = os.path.splitext(name)[1]
    # By name first: by file, Pygments searches every installed package for plugins.
    for find, wanted in (
        (get_lexer_by_name, extension[1:] or name),
        (get_lexer_for_filename, name),
    ):
        try:
            return find(wanted, stripnl=False) if name else None
        except ClassNotFound:
            continue
    return None


@lru_cache(maxsize=256)
def _style_of(token: _TokenType) -> str | None:
    return next((style for kind, style in _TOKEN_STYLES if token[: len(kind)] == kind), None)


def _by_number(excerpt: Excerpt | None) -> dict[int, Text]:
    if excerpt is None:
        return {}
    lines = coloured(excerpt.text, excerpt.anchor.file)
    indents = (len(text) - len(text.lstrip(" ")) for line in lines if (text := line.plain).strip())
    indent = min(indents, default=0)
    return {
        number: line[indent:] if indent and len(line) > indent else line
        for number, line in enumerate(lines, excerpt.first_line)
    }


def _row(line: DiffLine, old: dict[int, Text], new: dict[int, Text]) -> CodeLine:
    if line.new:
        return line.sign, line.new, new[line.new]
    return line.sign, line.old or 0, old[line.old or 0]


def _mark_words(run: list[CodeLine]) -> None:
    """Marks the changed words in a run of changed lines, so that rewrapping marks nothing."""
    old, new = (
        [
            (text, word)
            for sign, _, text in run
            if sign == side
            for word in _WORDS.finditer(text.plain)
        ]
        for side in "-+"
    )
    if not old or not new or len(old) + len(new) > _MAX_COMPARED_WORDS:
        return
    matcher = SequenceMatcher(None, [w[0] for _, w in old], [w[0] for _, w in new], autojunk=False)
    if matcher.ratio() < 0.4:  # rewritten rather than edited
        return
    for tag, first, last, new_first, new_last in matcher.get_opcodes():
        if tag == "equal":
            continue
        for words, style in ((old[first:last], "removed"), (new[new_first:new_last], "added")):
            for _, on_one_line in groupby(words, lambda pair: id(pair[0])):
                found = list(on_one_line)
                found[0][0].stylize(f"{style}.word", found[0][1].start(), found[-1][1].end())
