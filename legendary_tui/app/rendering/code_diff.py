"""Code and diffs as Rich renderables, to be shown in a `TextPane`.

Making one does the comparing and colouring, so make it on a worker's thread.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from copy import copy
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple, Self

from rich.cells import cell_len, chop_cells
from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.text import Text

from legendary_engine.model.diffs import DiffLine, hunks
from legendary_engine.model.memory import Anchor, Change, Excerpt
from legendary_tui.app.rendering.highlighting import coloured, lit

WHOLE = 1_000_000
"""A number of lines of context that leaves nothing out."""

_PREVIEW_LINES = 80
_MAX_COMPARED_WORDS = 1_500
_WORDS = re.compile(r"\w+|[^\w\s]")
_SIGN_STYLES = {"+": ("added", "fresh"), "-": ("removed", "orphaned"), " ": ("none", "none")}


class CodeLine(NamedTuple):
    sign: str
    number: int
    """Its number today; for a removed line, as the file was. 0 marks a gap."""
    text: Text
    old_number: int = 0
    mark: str = ""
    """Drawn beside the number, for a line that a memory is about."""

    @property
    def has_changed_words(self) -> bool:
        return any(str(span.style).endswith(".word") for span in self.text.spans)


_GAP = CodeLine(" ", 0, Text())


class NumberedCode:
    """Numbered lines, which wrap rather than hide their ends."""

    def __init__(
        self, text: str, file: str, first_line: int = 1, marked: int | None = None
    ) -> None:
        self.rows: list[CodeLine] = [
            CodeLine("-" if number == marked else " ", number, line)
            for number, line in enumerate(coloured(text, file), first_line)
        ]
        self._marker = "▶"

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        return self._render(self.rows, console, options.max_width)

    def one_line(self, index: int, mark: str, width: int) -> Text:
        """Draws a row without wrapping it."""
        row = self.rows[index]
        return self._drawn(row, row.text, _digits(self.rows[-1:]) + 1, width, mark)

    def _render(self, rows: list[CodeLine], console: Console, width: int) -> Iterator[Segment]:
        digits, room = _digits(rows), _room(rows, width)
        for row in rows:
            if not row.number:
                yield Segment(f"{'⋯':>{digits}}\n", console.get_style("muted"))
                continue
            for at, part in enumerate(wrapped(row.text, room)):
                mark = None if at else row.mark
                yield from self._drawn(row, part, digits, width, mark).render(console)
                yield Segment.line()

    def _drawn(self, row: CodeLine, code: Text, digits: int, width: int, mark: str | None) -> Text:
        """Puts the gutter before some of a row's code. A continuation has None for its mark."""
        ground, ink = _SIGN_STYLES[row.sign]
        sign = self._marker if self._marker and row.sign != " " else row.sign
        is_past = row.sign == "-" and not self._marker
        number = f"{'' if mark is None else row.number:>{digits}}", "faint" if is_past else "muted"
        whole = Text.assemble(number, (mark or " ", "key"), (sign, ink), " ", code)
        whole.truncate(width, overflow="ellipsis", pad=True)
        whole.stylize_before(ground)
        return whole


class CodeDiff(NumberedCode):
    """A diff with the changed words marked. With one side missing, it shows just the other."""

    def __init__(self, change: Change, context: int = 3) -> None:
        self.context = context
        self._marker = ""
        old, new = _by_number(change.before), _by_number(change.after)
        lines = [line for hunk in hunks(change, WHOLE) for line in hunk] if old and new else []
        self.differs = bool(lines)
        self.rows = [_row(line, old, new) for line in lines] or [
            CodeLine(" ", number, text) if new else CodeLine("-", number, text, number)
            for number, text in (new or old).items()
        ]
        for changed, run in groupby(self.rows, lambda row: row.sign != " "):
            if changed and self.differs:
                _mark_words(list(run))
        for row in self.rows if change.terms else ():
            lit(row.text, change.terms)

    @classmethod
    def of_texts(cls, file: str, old: str, new: str) -> CodeDiff:
        return cls(Change(Excerpt(old, 1, Anchor(file)), Excerpt(new, 1, Anchor(file))))

    @classmethod
    def preview(cls, code: Excerpt) -> CodeDiff:
        """Shows the start of unchanged code. Colouring a long file would hold up the cursor."""
        lines = code.text.split("\n", _PREVIEW_LINES)
        shown = cls(Change(None, code.replace(text="\n".join(lines[:_PREVIEW_LINES]))))
        shown.rows += [_GAP] * (len(lines) > _PREVIEW_LINES)
        return shown

    def find(self, old_numbers: Collection[int], new_numbers: Collection[int]) -> list[int]:
        """Returns the indexes of the rows that hold these lines of the old code and of the new."""
        return [
            at
            for at, row in enumerate(self.rows)
            if row.old_number in old_numbers or (row.sign != "-" and row.number in new_numbers)
        ]

    def marked(self, marks: Mapping[int, str]) -> Self:
        """Returns a copy with marks on rows, by index. Marked rows are never left out."""
        other = copy(self)
        other.rows = [*self.rows]
        for at, mark in marks.items():
            other.rows[at] = self.rows[at]._replace(mark=mark)
        return other

    def only(self, indexes: Collection[int]) -> Self:
        """Returns a copy with just these rows, and a gap wherever others are left out."""
        other = copy(self)
        other.context, other.rows = WHOLE, []
        for at in sorted(indexes):
            other.rows += [_GAP] * bool(other.rows and at - 1 not in indexes) + [self.rows[at]]
        return other

    def height(self, context: int, width: int, limit: int) -> int:
        """Counts the lines that it takes on the terminal, as far as `limit`."""
        rows = self.within(context)[: limit + 1]
        room = _room(rows, width)
        if (least := sum(row.text.cell_len // (room + 1) + 1 for row in rows)) > limit:
            return least  # wrapping very long lines is slow
        return sum(len(wrapped(row.text, room)) for row in rows)

    def within(self, context: int) -> list[CodeLine]:
        """Returns the changed and the marked lines, and those near them."""
        if context >= len(self.rows):
            return self.rows
        changed = [
            at for at, row in enumerate(self.rows) if row.mark or (self.differs and row.sign != " ")
        ]
        near = {at + step for at in changed for step in range(-context, context + 1)}
        near = near or set(range(4 * context + 4))
        rows: list[CodeLine] = []
        for is_near, run in groupby(enumerate(self.rows), lambda pair: pair[0] in near):
            found = [row for _, row in run]
            rows += found if is_near or (context and len(found) == 1) else [_GAP]
        if changed and not rows[-1].number:
            rows.pop()
        return rows[1:] if rows and not rows[0].number else rows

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


def _digits(rows: list[CodeLine]) -> int:
    return len(str(max((row.number for row in rows), default=0)))


def _room(rows: list[CodeLine], width: int) -> int:
    return max(8, width - _digits(rows) - 3)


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
        return CodeLine(line.sign, line.new, new[line.new], line.old or 0)
    return CodeLine(line.sign, line.old or 0, old[line.old or 0], line.old or 0)


def _mark_words(run: list[CodeLine]) -> None:
    """Marks the changed words in a run of changed lines, so that rewrapping marks nothing."""
    old, new = (
        [
            (row.text, word)
            for row in run
            if row.sign == side
            for word in _WORDS.finditer(row.text.plain)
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
