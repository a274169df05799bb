"""Running a grammar, within limits."""

from __future__ import annotations

import re
import sys
import time
from importlib.machinery import PathFinder

import tree_sitter

from legendary_engine.anchors.syntax.dialects import Dialect
from legendary_engine.anchors.syntax.languages import Language

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

MAX_PARSED_BYTES = 2_000_000
MAX_NODES = 250_000
MAX_PARSE_SECONDS = 1.0
"""Of processor time. Real code with the most nodes allowed takes about a third of this."""

_loaded: dict[str, tuple[tree_sitter.Language, Dialect]] = {}


def load(language: Language) -> tuple[tree_sitter.Language, Dialect]:
    if language.name not in _loaded:
        wheel, entry = (language.grammar or f"tree_sitter_{language.name}.language").split(".")
        grammar = tree_sitter.Language(getattr(_grammar_module(wheel), entry)())
        dialect = Dialect()
        if language.dialect:
            module, _, name = f"{Dialect.__module__}.{language.dialect}".rpartition(".")
            __import__(module)
            dialect = getattr(sys.modules[module], name)
        _loaded[language.name] = grammar, dialect
    return _loaded[language.name]


def parse(language: Language, source: bytes) -> tree_sitter.Tree | None:
    """None if the file is too much for the parser."""
    if language.overflow and re.search(language.overflow, source):
        return None
    parser = tree_sitter.Parser(load(language)[0])
    deadline = time.thread_time() + MAX_PARSE_SECONDS

    def read(offset: int, _point: object) -> bytes:
        return b"" if time.thread_time() > deadline else source[offset : offset + 4096]

    try:
        tree = parser.parse(read, progress_callback=lambda *_: time.thread_time() > deadline)
    except ValueError:
        return None
    if time.thread_time() > deadline or tree.root_node.descendant_count > MAX_NODES:
        return None
    # Only a parse that reads in pieces can be stopped, and only one from bytes gives its nodes
    # their text cheaply. The second reuses the first.
    return parser.parse(source, tree)


def _grammar_module(wheel: str) -> ModuleType:
    """Its compiled part alone, if possible: the rest imports more than the hook can afford."""
    package = PathFinder.find_spec(wheel)
    folders = package.submodule_search_locations if package else None
    spec = PathFinder.find_spec(f"{wheel}._binding", folders) if folders else None
    if spec and spec.loader and (module := spec.loader.create_module(spec)):
        spec.loader.exec_module(module)
        return module
    return __import__(wheel)
