"""What really became of each Python function between two versions, according to `ast`."""

from __future__ import annotations

import ast
import warnings
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

FATES = ("same", "changed", "moved", "moved and edited", "gone")

Version = Mapping[str, bytes]


@dataclass(frozen=True)
class Function:
    file: str
    symbol: str
    lines: tuple[int, int]
    tree: str
    """With its name and decorators, and without docstrings."""
    workings: str
    """The parameters and the body alone."""
    is_local: bool

    @property
    def place(self) -> tuple[str, str]:
        return self.file, self.symbol

    @property
    def name(self) -> str:
        return self.symbol.rpartition(".")[2]


@dataclass(frozen=True)
class Case:
    fate: str
    function: Function
    destination: Function | None = None
    successor: Function | None = None
    """What stands in the place of one that has changed."""


def cases(old: Version, new: Version) -> Iterator[Case]:
    """Leaves out functions with no single right answer: those with a twin or a new name."""
    parsed = [{file: _functions(file, side[file]) for file in side} for side in (old, new)]
    unreadable = {file for side in parsed for file in side if side[file] is None}
    before, after = (
        [function for file in side if file not in unreadable for function in side[file] or ()]
        for side in parsed
    )
    old_places = {function.place for function in before}
    new_places = {function.place: function for function in after}
    arrivals = [function for function in after if function.place not in old_places]
    new_names = {function.name for function in arrivals}
    new_workings = {function.workings for function in arrivals}
    by_tree = defaultdict(list)
    for function in after:
        by_tree[function.tree].append(function)

    for function in (function for function in before if not function.is_local):
        equals = by_tree[function.tree]
        arrived = [equal for equal in equals if equal.place not in old_places]
        if any(equal.place == function.place for equal in equals):
            yield Case("same", function)
        elif function.place in new_places:
            if not arrived:
                yield Case("changed", function, successor=new_places[function.place])
        elif arrived and len(equals) == 1:
            yield Case("moved", function, arrived[0])
        elif not equals and function.workings not in new_workings:
            yield Case("moved and edited" if function.name in new_names else "gone", function)


def without_docstrings(source: str | bytes) -> ast.Module | None:
    """The syntax tree, less docstrings and `u` prefixes. None if Python rejects the source."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return None
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant):
            node.kind = None
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            node.body = node.body[ast.get_docstring(node) is not None :]
    return tree


def _functions(file: str, source: bytes) -> list[Function] | None:
    tree = without_docstrings(source)
    return None if tree is None else list(_defined_in(tree, file, "", is_local=False))


def _defined_in(parent: ast.AST, file: str, scope: str, *, is_local: bool) -> Iterator[Function]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            first = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
            workings = repr([ast.dump(node.args), *map(ast.dump, node.body)])
            lines = first, node.end_lineno or first
            yield Function(file, scope + node.name, lines, ast.dump(node), workings, is_local)
            yield from _defined_in(node, file, f"{scope}{node.name}.", is_local=True)
        elif isinstance(node, ast.ClassDef):
            yield from _defined_in(node, file, f"{scope}{node.name}.", is_local=is_local)
        elif not isinstance(node, ast.expr):
            yield from _defined_in(node, file, scope, is_local=is_local)
