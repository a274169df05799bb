"""Finds the block comments that are open at a line, in a file of no known language."""

import re
from bisect import bisect_left

_PAIRS = {
    "/*": "*/",
    "<!--": "-->",
    "(*": "*)",
    "{-": "-}",
    "<#": "#>",
    "#|": "|#",
    "#=": "=#",
    "{#": "#}",
    "{{/*": "*/",
    "{{- /*": "*/",
    "{{!--": "--}}",
    "<%--": "--%>",
    "<%#": "%>",
    "{/*": "*/",
    "@*": "*@",
    "{*": "*}",
    "--[[": "]]",
    "--[=[": "]=]",
    "#[[": "]]",
    "%{": "%}",
    "{% comment %}": "{% endcomment %}",
    "\\iffalse": "\\fi",
    "#if 0": "#endif",
    "\\begin{comment}": "\\end{comment}",
    "=begin": "=end",
    "=pod": "=cut",
    '"""': '"""',
    "'''": "'''",
}
_OPENINGS = "|".join(map(re.escape, sorted(_PAIRS, key=len, reverse=True)))
# A mark in a short string or a line comment is more likely part of a glob.
_OPENING = re.compile(
    rf"""(?<![^\s;>){{}},=(])(?P<mark>{_OPENINGS})(?<!=#=)(?!(?<=#=)=|(?<=\(\*)\))"""
    rf"""|(?P<late>/\*|<!--)|"[^"\n]*"|'[^'\n]*'|(?<!\S)(?:#|//|--)[ ].*"""
)
_NESTING = re.compile(r"/\*|\*/")


class CommentMarks:
    def __init__(self, text: str) -> None:
        self._text = text
        self._comments: list[tuple[int, int, str]] = []
        position = 0
        while found := _OPENING.search(text, position):
            position = found.end()
            if not (mark := found["mark"] or found["late"]):
                continue
            end = self._end_of(mark, position)
            if end < 0 and mark in ("/*", "<!--") and text[found.start() - 1] in "\n":
                end = len(text)
            # In `build/*` ... `src/*/main`, neither mark is one.
            if end >= 0 and not (found["late"] == "/*" and text[end - 3] in "/*"):
                self._comments.append((found.start(), end, mark))
                position = end

    def open_at(self, offset: int) -> list[str]:
        """Returns the mark of the comment that holds an offset, if one does."""
        before = self._comments[: bisect_left(self._comments, (offset,))]
        return [mark for _, end, mark in before[-1:] if offset < end]

    def _end_of(self, mark: str, position: int) -> int:
        """Finds where a comment ends; -1 if nowhere. SQL and others let `/* */` nest."""
        if mark == "/*":
            depth = 1
            for found in _NESTING.finditer(self._text, position):
                depth += 1 if found[0] == "/*" else -1
                if not depth:
                    return found.end()
        end = self._text.find(_PAIRS[mark], position)
        return end + len(_PAIRS[mark]) if end >= 0 else -1
