"""Records the constants that an anchor watches, and tells whether they still have their values.

An anchor's `constants` reads `LIMIT/3f9a01bc, Cart.TAX/77e0c2d1`: each symbol, and a hash of its
value. So the verdict needs neither the note nor the history.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.syntax.definitions import Definition
from legendary_engine.anchors.syntax.dialect import END
from legendary_engine.anchors.verdicts.outline import Outline

_ENTRY = re.compile(r"\s*(.+?)/([0-9a-f]{8})(?:,|$)")
_LITERAL = re.compile(r"""\d|\w{0,3}["'`].|/[^/=]""", re.S)
_MAX_LINES_OF_A_GETTER, _MAX_TOKENS_OF_A_GETTER = 7, 40
_BRANCHES = {"if", "for", "while", "switch", "match", "try"}


def value_tokens(outline: Outline, definition: Definition) -> list[str]:
    """Gives what a variable is set to, or the literals of a function; never a name or a type."""
    tokens = [token for token in outline.tokens(definition) if not token.startswith("\0")]
    if definition.kind in ("function", "method"):
        return [token for token in tokens if _LITERAL.match(token)]
    start = tokens.index("=") + 1 if "=" in tokens else 0
    return [token for token in tokens[start:] if token not in (definition.name, ";")]


def may_be_constant(definition: Definition) -> bool:
    is_short = definition.lines[1] - definition.lines[0] < _MAX_LINES_OF_A_GETTER
    is_function = definition.kind in ("function", "method")
    return definition.kind in ("variable", "field") or (is_function and is_short)


def is_constant(outline: Outline, definition: Definition) -> bool:
    """Whether it names a value. A function that only returns one is a constant in all but name."""
    tokens = outline.tokens(definition)
    if definition.kind in ("variable", "field"):
        return "=" in tokens or "define" in "".join(tokens[:2])
    first_end = next((n for n, token in enumerate(tokens) if token in (";", END)), len(tokens))
    is_one_statement = not any(map(str.isidentifier, set(tokens[first_end:]) - {"end"}))
    return (
        len(tokens) <= _MAX_TOKENS_OF_A_GETTER and _BRANCHES.isdisjoint(tokens) and is_one_statement
    )


def record(outline: Outline, symbols: Iterable[str]) -> str | None:
    """Writes an anchor's `constants`, for those of the symbols that the file defines."""
    return written({symbol: _hash(outline, symbol) for symbol in symbols})


def written(hashes: dict[str, str]) -> str | None:
    return ", ".join(f"{name}/{value}" for name, value in sorted(hashes.items()) if value) or None


def defined_in(outline: Outline, constants: str | None) -> str | None:
    """Keeps the recorded values of those symbols that a file defines."""
    return written({name: v for name, v in recorded(constants).items() if outline.named(name)})


def recorded(constants: str | None) -> dict[str, str]:
    return dict(_ENTRY.findall(constants or ""))


def changed(outline: Outline, constants: str | None) -> list[str]:
    """Lists the recorded symbols that have another value in this version of the file, or none."""
    return [name for name, value in recorded(constants).items() if _hash(outline, name) != value]


def _hash(outline: Outline, symbol: str) -> str:
    found = outline.named(symbol)
    tokens = [token for definition in found for token in value_tokens(outline, definition)]
    return fingerprints.short_hash(b"".join(map(fingerprints.encode, tokens))) if found else ""
