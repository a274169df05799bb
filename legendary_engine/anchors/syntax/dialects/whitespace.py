"""Marks the white space between two tokens where it changes the meaning."""

from legendary_engine.anchors.syntax.dialect import END

_SPACE, _TOUCHING = "\0 ", "\0+"
_CONTINUES_AFTER = {
    *("(", "[", "{", ",", ".", "=>", "->"),
    *("=", "+=", "==", "+", "&&", "||", "?:", "??"),
}
_CONTINUES_BEFORE = {
    *(")", "]", "}", ".", "?.", "&.", "?:", "??", "&&", "||"),
    *("else", "catch", "finally"),
}
_SHELL_OPERATORS = {";", ";;", "|", "||", "&&", "(", ")", "$(", "{", "}"}


def _breaks_line(between: bytes) -> bool:
    """Whether a line ends here. A backslash joins two lines, unless it ends a comment."""
    return b"\n" in between and any(row.strip() != b"\\" for row in between.split(b"\n")[:-1])


def line_gap(before: str, between: bytes, after: str, _following: bytes) -> str:
    if b"\n" not in between:
        return ""
    continues = before in _CONTINUES_AFTER or after in _CONTINUES_BEFORE
    return END if not continues and _breaks_line(between) else ""


def operator_gap(before: str, between: bytes, after: str, following: bytes) -> str:
    """Marks the space in `a -b`, `a [0]` and `a ?b`, which matters in Ruby and Swift."""
    if mark := line_gap(before, between, after, following):
        return mark
    after_value = before[-1].isalnum() or before[-1] in "_)]?!"
    if not (between and after_value):
        return ""
    is_prefix = after in ("-", "+", "*", "**", "&", "::", "!", "..") and not following.isspace()
    return _SPACE if is_prefix or after in ("(", "[", "?") else ""


def shell_gap(before: str, between: bytes, after: str, _following: bytes) -> str:
    """Marks the ends of commands, and tokens that touch and so are one word."""
    if (before, after) == (")", "{"):
        return ""
    if _breaks_line(between):
        return "" if before in ("|", "||", "&&", "(", "$(") else END
    touching = not between.replace(b"\\\n", b"")
    if before in ("=", "+=") or not (before in _SHELL_OPERATORS or after in _SHELL_OPERATORS):
        return _TOUCHING if touching and before not in (">", ">>", "<") else ""
    # What follows `$(...)` or `${...}`, or precedes them, may still be part of the same word.
    joins = (before in ")}" or after == "$(") and after not in _SHELL_OPERATORS - {"$("}
    return _TOUCHING if touching and joins else ""
