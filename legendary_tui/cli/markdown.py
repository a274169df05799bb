"""Puts users' text into Markdown, where it must stay text."""

import re

from legendary_engine.base.sanitize import one_line, visible

_MAX_LINE_CHARS = 300
_SELF_LINKING = re.compile(r"@|\\#(?=\d)|:(?=//)|\bwww(?=\.)", re.I)


def diff_block(diff: str) -> str:
    lines = [line[:_MAX_LINE_CHARS] for line in visible(diff).splitlines()]
    fence = _backticks_beyond("\n".join(lines), 3)
    return "\n".join([f"{fence}diff", *lines, fence]) if lines else ""


def code(text: str) -> str:
    text = one_line(text)  # first, since dropping a hidden character can join two backticks
    fence = _backticks_beyond(text, 1)
    pad = " " if "`" in text else ""
    return f"{fence}{pad}{text}{pad}{fence}"


def _backticks_beyond(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def prose(text: str, limit: int = 200) -> str:
    """Escapes text to one line of Markdown, with no markup, link or mention of its own."""
    escaped = re.sub(r"[\\`*_\[\]#|~!]", r"\\\g<0>", one_line(text, limit))
    escaped = escaped.replace("&", "&amp;").replace("<", "&lt;")
    return _SELF_LINKING.sub(r"\g<0>&#8203;", escaped)
