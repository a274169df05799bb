"""Edits a definition in ways that matter and ways that do not, going by the judge's tokens."""

import re
from collections.abc import Callable
from random import Random

from bench.languages.judges import Listed, Source, Token

Edit = Callable[[Source, Listed, Random], str | None]
"""Returns the file's new text, or None if the definition offers no place for the edit."""

_HASH_COMMENTS = ("python", "ruby", "bash")
_OPERATORS = {"==": "!=", "!=": "==", "+": "-", "-": "+", "&&": "||", "||": "&&", "<": "<="}
_CONDITIONS = {
    **dict.fromkeys(("c", "cpp", "c_sharp", "swift"), ("#if NEVER\n", "#endif\n")),
    **dict.fromkeys(("javascript", "typescript", "tsx", "php"), ("if (never) {\n", "}\n")),
    "ruby": ("if never\n", "end\n"),
    "bash": ("if false; then\n", "fi\n"),
}


def _replaced(source: Source, token: Token, text: str) -> str:
    return source.text[: token.start] + text + source.text[token.start + len(token.text) :]


def _inserted(source: Source, offset: int, text: str) -> str:
    return source.text[:offset] + text + source.text[offset:]


def _marker(source: Source) -> str:
    return "#" if source.language in _HASH_COMMENTS else "//"


def _token_edit(kind: str, pattern: str, rewrite: Callable[[str], str]) -> Edit:
    def edit(source: Source, listed: Listed, rng: Random) -> str | None:
        found = [t for t in source.within(listed) if t.kind == kind and re.search(pattern, t.text)]
        if not found:
            return None
        token = rng.choice(found)
        return _replaced(source, token, rewrite(token.text))

    return edit


def _line_ends(source: Source, listed: Listed) -> list[int]:
    """Lists the offsets of the line breaks that stand between two tokens of code."""
    ends = [t.start + t.text.index("\n") for t in source.within(listed) if _is_break(t)]
    # A heredoc begins on the next line, and a backslash joins it to this one.
    return [end for end in ends if not re.search(r"(<<.*|\\\r?)\Z", source.text[end - 80 : end])]


def _is_break(token: Token) -> bool:
    return token.kind == "space" and "\n" in token.text


def _line_edit(rewrite: Callable[[str, str], str]) -> Edit:
    """Makes an edit of a whole line that holds a name, and no part of a longer token."""

    def edit(source: Source, listed: Listed, rng: Random) -> str | None:
        ends = set(_line_ends(source, listed))
        lines = {source.line_of(t) for t in source.within(listed) if t.kind == "name"}
        lines.discard(listed.last)  # a copy of it would stand outside the definition
        spans = [(source.line_starts[n - 1], source.line_starts[n]) for n in sorted(lines)]
        if not (whole := [(a, b) for a, b in spans if {a - 1, b - 1} <= ends]):
            return None
        start, end = rng.choice(whole)
        line = rewrite(source.text[start:end], _marker(source))
        return source.text[:start] + line + source.text[end:]

    return edit


def _break_edit(addition: str) -> Edit:
    def edit(source: Source, listed: Listed, rng: Random) -> str | None:
        ends = _line_ends(source, listed)
        text = addition.format(_marker(source))
        return _inserted(source, rng.choice(ends), text) if ends else None

    return edit


def _wrapped(source: Source, listed: Listed, before: str, after: str) -> str:
    start, end = source.line_starts[listed.first - 1], source.line_starts[listed.last]
    return source.text[:start] + before + source.text[start:end] + after + source.text[end:]


def _put_under_a_condition(source: Source, listed: Listed, _rng: Random) -> str | None:
    marks = _CONDITIONS.get(source.language)
    return _wrapped(source, listed, *marks) if marks and listed.is_function else None


def _comment_out_whole(source: Source, listed: Listed, _rng: Random) -> str | None:
    heading = source.text[source.line_starts[listed.first - 1] : source.line_starts[listed.first]]
    if source.language in _HASH_COMMENTS or "*/" in heading:
        return None
    return _wrapped(source, listed, "/*\n", "*/\n")


def _reword_comment(source: Source, listed: Listed, rng: Random) -> str | None:
    prose = rf"{_marker(source)} [A-Za-z][a-z]* [a-z]+ "
    return _token_edit("comment", f"^{prose}", lambda t: t.replace(" ", " so ", 1))(
        source, listed, rng
    )


def _double_indentation(source: Source, _listed: Listed, _rng: Random) -> str | None:
    if source.language in ("python", "scala") or "<<" in source.text:
        return None  # Pygments and the grammar may both take indentation here for more than layout
    pieces, at_start = [], True
    for token in source.tokens:
        text = token.text
        if token.kind == "space":
            text = re.sub(rf"(?:{'^|' * at_start}(?<=\n))[ \t]+", r"\g<0>\g<0>", text)
        pieces.append(text)
        at_start = text.endswith("\n") or (at_start and not text)
    return "".join(pieces)


def half_write(source: Source, listed: Listed, rng: Random) -> str | None:
    """Cuts one line short after a name, as if someone were still typing it."""
    ends, tokens = _line_ends(source, listed), source.within(listed)
    cuts = []
    for token in tokens:
        line = source.line_of(token)
        start, end = token.start + len(token.text), source.line_starts[line] - 1
        is_inner = listed.first < line < listed.last and end in ends
        is_plain = not re.search(r"[\"'`]|\*/", source.text[source.line_starts[line - 1] : end])
        if token.kind == "name" and is_inner and is_plain and start < end:
            cuts.append((start, end))
    if not cuts:
        return None
    start, end = rng.choice(cuts)
    return source.text[:start] + source.text[end:]


rename = _token_edit("name", r"\w$", lambda text: text + "q")

MATTERING: dict[str, Edit] = {
    "name": rename,
    "number": _token_edit("number", r"^\d+$", lambda text: "7" + text),
    "operator": _token_edit(
        "operator", f"^({'|'.join(map(re.escape, _OPERATORS))})$", _OPERATORS.__getitem__
    ),
    "end of a string": _token_edit(
        "string", "[a-z]{3}", lambda text: re.sub(r"(?s)(.*[a-z])", r"\1q", text)
    ),
    "space in a string": _token_edit(
        "string", r"\w \w", lambda text: re.sub(r"(\w) (\w)", r"\1  \2", text, count=1)
    ),
    "line deleted": _line_edit(lambda line, _: ""),
    "line doubled": _line_edit(lambda line, _: line * 2),
    "line commented out": _line_edit(lambda line, marker: f"{marker} {line}"),
    "all commented out": _comment_out_whole,
    "put under a condition": _put_under_a_condition,
}
HARMLESS: dict[str, Edit] = {
    "comment line": _break_edit("\n{} it's a note (see below"),
    "comment after code": _break_edit(" {} a note"),
    "comment reworded": _reword_comment,
    "blank line": _break_edit("\n"),
    "trailing spaces": _break_edit("  "),
    "indentation": _double_indentation,
    "CRLF": lambda source, _listed, _rng: source.text.replace("\n", "\r\n"),
}
NEIGHBOURLY: dict[str, Edit] = {
    "neighbour edited": lambda source, listed, rng: rename(
        source, listed._replace(first=listed.first + 1), rng
    ),
    "neighbour half-written": half_write,
}
