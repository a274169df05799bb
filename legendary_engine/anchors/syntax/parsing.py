"""Runs a tree-sitter grammar, within limits of size and time."""

import re
import time
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from types import ModuleType

import tree_sitter

from legendary_engine.anchors.syntax.dialect import Dialect
from legendary_engine.anchors.syntax.languages import Language

MAX_PARSED_BYTES = 2_000_000
MAX_NODES = 250_000
MAX_PARSE_SECONDS = 1.0
"""Of processor time. Real code with the most nodes allowed takes about a third of this."""


class TooMuch(Exception):
    """The source is past the parser's limits."""


@cache
def _grammar(entry_point: str) -> tree_sitter.Language:
    wheel, function = entry_point.split(".")
    return tree_sitter.Language(getattr(_grammar_module(wheel), function)())


def dialect_of(language: Language) -> Dialect:
    module, name = language.dialect.split(".")
    dialect: Dialect = getattr(import_module(f"{__package__}.dialects.{module}"), name)
    return dialect


def parse(
    language: Language, source: bytes, within: tree_sitter.Range | None = None
) -> tree_sitter.Tree | None:
    """Parses source. Returns None if it is too large, too slow or known to crash the grammar."""
    if len(source) > MAX_PARSED_BYTES or (
        language.overflow and re.search(language.overflow, source)
    ):
        return None
    parser = tree_sitter.Parser(
        _grammar(language.grammar or f"tree_sitter_{language.name}.language"),
        included_ranges=within and [within],
    )
    earliest, deadline = (now() + MAX_PARSE_SECONDS for now in (time.monotonic, time.thread_time))

    def is_late(*_: object) -> bool:
        # The wall clock is far cheaper to read, and is never behind.
        return time.monotonic() > earliest and time.thread_time() > deadline

    def read(offset: int, _point: object) -> bytes:
        return b"" if is_late() else source[offset : offset + 4096]

    try:
        tree = parser.parse(read, progress_callback=is_late)
    except ValueError:
        return None
    if is_late() or tree.root_node.descendant_count > MAX_NODES:
        return None
    # Only a parse that reads in pieces can be stopped, and only one from bytes gives its nodes
    # their text cheaply. The second reuses the first.
    return parser.parse(source, tree)


def _grammar_module(wheel: str) -> ModuleType:
    """Loads only a grammar's compiled part, if possible: the rest imports too much for the hook."""
    package = PathFinder.find_spec(wheel)
    folders = package.submodule_search_locations if package else None
    spec = PathFinder.find_spec(f"{wheel}._binding", folders) if folders else None
    if spec and spec.loader and (module := spec.loader.create_module(spec)):
        spec.loader.exec_module(module)
        return module
    return import_module(wheel)
