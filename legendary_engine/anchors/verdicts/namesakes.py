"""Writes the hints that tell a definition from others of its symbol, and finds it by them."""

from __future__ import annotations

from legendary_engine.anchors import fingerprints
from legendary_engine.model.memory import Anchor, Lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from legendary_engine.anchors.syntax.definitions import Definition
    from legendary_engine.anchors.syntax.symbol_table import SymbolTable

    Matches = Callable[[Definition, Anchor], bool]

_ASSIGNED = "var"
"""Marks an anchor on a variable or field. An anchor on a function never matches `old = new`."""
_PART = "part"
_ALL = "all"


def hints(
    symbols: SymbolTable, definition: Definition, is_copy: Callable[[Definition], bool]
) -> list[str]:
    if definition.signature.startswith(_PART):
        parts = symbols.parts(definition.symbol)
        counts = parts.index(definition), len(parts), sum(map(is_copy, parts))
        return [_PART, *map(str, counts)]
    if definition.signature == _ALL:
        return [_ALL]
    if definition.signature:
        siblings = [d.signature for d in symbols.named(definition.symbol) if d != definition]
        return [definition.signature, *filter(None, siblings)]
    return [_ASSIGNED] if _is_assigned(symbols, definition) else []


def locate(symbols: SymbolTable, anchor: Anchor, matches: Matches) -> Definition | None:
    """Finds the definition that a fingerprinted anchor watches, changed or not."""

    def is_same(definition: Definition) -> bool:
        return matches(definition, anchor)

    symbol = anchor.symbol or ""
    own, *others = fingerprints.hints_of(anchor.fingerprint) or [""]
    if own == _ALL:
        return symbols.together(symbol)
    if own == _PART and len(others) == 3 and all(n.isdecimal() and len(n) < 9 for n in others):
        position, count, copies = map(int, others)
        parts = symbols.parts(symbol)
        same = list(filter(is_same, parts))
        if len(parts) == count > position and (len(same) < copies or parts[position] in same):
            return parts[position]
        if len(same) >= copies:
            return nearest(same, anchor.lines)
        changed = [part for part in parts if part not in same]
        return nearest(changed, anchor.lines) if len(parts) > count else None
    found = symbols.named(symbol)
    if not own:
        found = [d for d in found if not _is_assigned(symbols, d) or is_same(d)]
    elif own == _ASSIGNED:
        found = [d for d in found if _is_assigned(symbols, d)] or found
    else:
        found = [d for d in found if d.kind != "field"]
        # With one overload fewer, a new signature is as likely a sibling's as this one's.
        all_remain = len(found) > len(others)
        found = (
            [d for d in found if symbols.signature(d) == own]
            or [d for d in found if is_same(d)]
            or [d for d in found if all_remain and symbols.signature(d) not in others]
        )
    if not own and found and found[0].kind == "class" and not is_same(found[0]):
        found = list(filter(is_same, symbols.generic_variants(symbol))) or found
    if own in ("", _ASSIGNED) and not any(map(is_same, found)):
        found = list(filter(is_same, symbols.without_stubs(symbol))) or found
    if len(found) > 1:
        found = list(filter(is_same, found)) or found
    return nearest(found, anchor.lines)


def nearest(found: list[Definition], lines: Lines | None) -> Definition | None:
    first, last = lines or (0, 0)
    return min(found, key=lambda d: abs(d.lines[0] - first) + abs(d.lines[1] - last), default=None)


def _is_assigned(symbols: SymbolTable, definition: Definition) -> bool:
    return definition.kind == "field" or (
        definition.kind == "variable" and symbols.language.aliases
    )
