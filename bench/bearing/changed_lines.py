"""Writes notes about lines that the next release of a package changes. None may be `elsewhere`."""

from __future__ import annotations

import ast
import random
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from bench.bearing.labelled_notes import is_raised
from bench.harness import Cell, Settings, Table, share
from bench.python_truth import Function, Version, cases, without_docstrings
from bench.verdicts import check_out, release_pairs

LINES_PER_PAIR = 300
METHOD = f"""\
Up to {LINES_PER_PAIR} changed functions of each pair of releases in `verdicts`. In each, one \
statement or condition is drawn from those that Python's ast no longer finds there, and three \
notes are written about it. A miss is a note that is fresh or `elsewhere`."""


class ChangedLine(NamedTuple):
    function: Function
    text: str
    names: list[str]


NOTES: dict[str, Callable[[ChangedLine], str]] = {
    "Quotes the line": lambda line: f"Keep this:\n\n    {line.text}",
    "Gives its names": lambda line: "Mind " + ", ".join(f"`{name}`" for name in line.names),
    "Has its words": lambda line: " ".join(
        re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", " ".join(line.names))
    ).lower(),
}


def table(settings: Settings) -> Table:
    rows: list[list[Cell]] = []
    for name, old, new in release_pairs(settings):
        rng = random.Random(settings.seed)
        lines = list(_changed_lines(old, new, rng))
        lines = rng.sample(lines, min(len(lines), LINES_PER_PAIR))
        repo = settings.new_repo("bearing")
        check_out(settings, repo, old)
        notes = [_memory(line, write(line)) for write in NOTES.values() for line in lines]
        saved = settings.remember(repo, notes)
        check_out(settings, repo, new)
        listed = {memory["id"]: memory for memory in settings.legendary(repo, "list")}
        missed = [not is_raised(listed[reply["id"]]) for reply in saved]
        size = len(lines)
        misses = (sum(missed[n * size : (n + 1) * size]) for n in range(len(NOTES)))
        rows.append([name, *(share(count, size) for count in misses)])
    return Table("Misses on changed lines", ["Releases", *NOTES], rows, METHOD)


def _memory(line: ChangedLine, body: str) -> dict[str, object]:
    function = line.function
    anchor = {"file": function.file, "symbol": function.symbol, "lines": function.lines}
    return {"title": "Note", "body": body, "anchors": [anchor]}


def _changed_lines(old: Version, new: Version, rng: random.Random) -> Iterator[ChangedLine]:
    changed = [case for case in cases(old, new) if case.fate == "changed"]
    trees = {
        file: (without_docstrings(old[file]), without_docstrings(new[file]))
        for file in {case.function.file for case in changed}
    }
    for case in changed:
        function, successor = case.function, case.successor
        before, after = trees[function.file]
        kept = {ast.dump(node) for node in _parts(after, successor)} if successor else set()
        if lost := [node for node in _parts(before, function) if ast.dump(node) not in kept]:
            node = rng.choice(lost)
            rows = old[function.file].decode().splitlines()[node.lineno - 1 : node.end_lineno]
            names = [getattr(n, "id", "") or getattr(n, "attr", "") for n in ast.walk(node)]
            text = "\n    ".join(row.strip() for row in rows)
            yield ChangedLine(function, text, list(dict.fromkeys(filter(None, names))))


def _parts(tree: ast.Module | None, function: Function) -> Iterator[ast.stmt | ast.expr]:
    """The simple statements of a function, and the conditions of its compound ones."""
    first, last = function.lines
    for node in ast.walk(tree) if tree else ():
        if isinstance(node, ast.stmt) and first <= getattr(node, "lineno", 0) <= last:
            if isinstance(node, ast.If | ast.While):
                yield node.test
            elif not hasattr(node, "body") and not isinstance(node, ast.Match | ast.Pass):
                yield node
