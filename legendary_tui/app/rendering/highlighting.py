"""Colours code by its syntax, and lights the words that it shares with a note."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import lru_cache

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, Keyword, Name, Number, Operator, String, _TokenType
from pygments.util import ClassNotFound
from rich.text import Text

from legendary_engine.base.sanitize import visible
from legendary_engine.model.diffs import term_spans

_MAX_COLOURED_CHARS = 60_000
_MAX_LINE_CHARS = 2_000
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


def lit(text: Text, terms: Sequence[str]) -> Text:
    """Lights each of the terms in a text, in place."""
    for start, end in term_spans(text.plain, terms):
        text.stylize("term", start, end)
    return text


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
