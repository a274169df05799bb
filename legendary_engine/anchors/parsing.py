"""Running a grammar, within limits."""

from __future__ import annotations

import sys

import tree_sitter

from legendary_engine.anchors.dialects import Dialect
from legendary_engine.anchors.languages import Language

MAX_PARSED_BYTES = 2_000_000

_loaded: dict[str, tuple[tree_sitter.Language, Dialect]] = {}


def load(language: Language) -> tuple[tree_sitter.Language, Dialect]:
    if language.name not in _loaded:
        wheel, _, entry = (language.grammar or f"tree_sitter_{language.name}.language").partition(
            "."
        )
        grammar = tree_sitter.Language(getattr(__import__(wheel), entry)())
        dialect = Dialect()
        if language.dialect:
            module = f"{Dialect.__module__}.{language.dialect}"
            __import__(module)
            dialect = sys.modules[module].DIALECT
        _loaded[language.name] = grammar, dialect
    return _loaded[language.name]


def parse(language: Language, source: bytes) -> tree_sitter.Tree | None:
    """None if the file is too much for the parser."""
    if len(source) > MAX_PARSED_BYTES:
        return None
    return tree_sitter.Parser(load(language)[0]).parse(source)
