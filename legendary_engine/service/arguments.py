"""Reads a caller's arguments, in the same way for the Python API, JSON lines and MCP.

An argument is honoured, refused, or named in a note. None is dropped in silence.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping

from legendary_engine.base.errors import Refused
from legendary_engine.model.anchor_syntax import parse_anchor
from legendary_engine.model.memory import Anchor, NewMemory
from legendary_engine.secrets import redact

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SYNONYMS = {"id": "memory_id", "anchor": "to", "from": "old", "pin": "pinned"}
# An anchor or a candidate may be handed back just as it was printed.
_PRINTED_ON_ANCHORS = (
    *("staleness", "changed_since", "current_lines", "reason", "candidates"),
    *("confidence", "certain", "diff", "commits", "note"),
    *("bearing", "bearing_reason", "focus_lines", "related"),
)
_SOURCES = ("agent", "human", "auto-extract")
_PLACE_NAME = (
    r"(?:^|[_-]|(?<=[a-z])(?=[A-Z]))(?i:anchor|file|path|symbol|line|range|target|dest|move|place"
    r"|locat|where|rename|func|method|class|new|to(?-i:(?![a-z])))|^name$"
)
_PLACE_VALUE = r"(?!\w+://)\S*(?:::|/|\w\.[A-Za-z]\w*(?:[:#]|$))\S*"


def match_names(
    given: Mapping[str, Any], known: Collection[str], *, moves: bool = False
) -> tuple[dict[str, Any], list[str]]:
    """Returns the arguments under their known names, and a note that names any others.

    `anchor` means `anchors`, and `memoryId` means `memory_id`. With `moves`, an unknown argument
    that may say where code went is refused: ignoring it would confirm the old place instead.
    """
    by_stem = {_stem(name): name for name in known}
    matched: dict[str, Any] = {}
    unknown = []
    for key, value in given.items():
        stem = _stem(str(key))
        name = by_stem.get(stem) or _SYNONYMS.get(stem)
        if name is None or name not in known:
            unknown.append(f"`{redact(str(key))[:40]}`")
            if value and (stem == "dryrun" or (moves and _may_be_a_place(str(key), value))):
                raise Refused(f"{unknown[-1]} is not understood; use {', '.join(known)}")
        elif name in _LISTS and (name != key or name in matched):
            matched[name] = [*items(matched.get(name)), *items(value)]
        elif matched.get(name) in (None, value):
            matched[name] = value
        elif value is not None:
            raise Refused(f"`{name}` is given twice, with different values; keep one")
    note = f"Ignored {', '.join(unknown[:20])}; the arguments are {', '.join(known)}."
    return matched, [note] if unknown else []


def _stem(name: str) -> str:
    return re.sub(r"[-_ ]", "", name.lower()).removesuffix("s")


def _may_be_a_place(name: str, value: object) -> bool:
    if re.search(_PLACE_NAME, name):
        return True
    if isinstance(value, Mapping):
        return any(_may_be_a_place(str(key), item) for key, item in value.items())
    if isinstance(value, list):
        return any(_may_be_a_place("", item) for item in value)
    return bool(re.fullmatch(_PLACE_VALUE, str(value).strip()))


def new_memory(request: object) -> tuple[NewMemory, list[str]]:
    """Checks a `NewMemory`, or a JSON object with its fields. Also returns notes for the caller."""
    shape = vars(request) if isinstance(request, NewMemory) else request
    if not isinstance(shape, Mapping):
        raise Refused('expected a NewMemory, or an object such as {"title": "", "body": ""}')
    given, notes = match_names(shape, NewMemory._fields)
    fields = memory_fields({name: value for name, value in given.items() if value is not None})
    kind = "episode" if fields.get("triggers") else "decision"
    checked = NewMemory(**{"type": kind, "title": "", **fields})
    if checked.source not in _SOURCES:
        notes.append(f"`source` is usually one of {', '.join(_SOURCES)}.")
    return checked, notes


def memory_fields(given: Mapping[str, object]) -> dict[str, Any]:
    """Gives each field of a memory its proper type, or refuses it."""
    return {name: _READERS.get(name, text)(name, value) for name, value in given.items()}


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise Refused(f"`{name}` must be a string")
    return value


def texts(name: str, value: object) -> tuple[str, ...]:
    """Reads a list of strings. One string is a list of one, and not a list of its letters."""
    found = [os.fspath(item) if isinstance(item, os.PathLike) else item for item in items(value)]
    if not all(isinstance(item, str) for item in found):
        raise Refused(f"`{name}` must be a list of strings")
    return tuple(found)


def switch(name: str, value: object) -> bool:
    if value not in (True, False, None):
        raise Refused(f"`{name}` must be true or false")
    return bool(value)


def anchor(value: object) -> Anchor:
    """Reads an `Anchor`, `{file, symbol?, lines?}`, or an anchor as people type it."""
    given = vars(value) if isinstance(value, Anchor) else value
    shape: Mapping[str, Any] = given if isinstance(given, Mapping) else {"file": given}
    file, symbol, lines = shape.get("file"), shape.get("symbol"), shape.get("lines") or ()
    if not isinstance(file, (str, os.PathLike)):
        example = '{"file": "src/app.py", "symbol": "Class.method"}'
        raise Refused(f"an anchor is {example}; `file` is needed")
    if unknown := shape.keys() - {*Anchor._fields, *_PRINTED_ON_ANCHORS}:
        raise Refused(f"an anchor has no `{unknown.pop()}`; its keys are file, symbol and lines")
    if symbol is not None and not isinstance(symbol, str):
        raise Refused("an anchor's `symbol` must be a string such as Class.method")
    if lines and list(map(type, items(lines))) != [int, int]:
        raise Refused("an anchor's `lines` must be [first, last], counted from 1")
    file, lines = os.fspath(file), tuple(lines) if lines else None
    if isinstance(value, Anchor) and "::" not in file:
        return value.replace(file=file, lines=lines)  # keeps its hashes, if it is a stored one
    place = parse_anchor(file)
    return Anchor(place.file, symbol or place.symbol, lines or place.lines)


def items(value: object) -> list[Any]:
    """Reads a list, for which one value may stand."""
    if isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping)):
        return list(value)
    return [] if value is None else [value]


_READERS: dict[str, Callable[[str, object], object]] = {
    "anchors": lambda _, value: tuple(map(anchor, items(value))),
    "tags": texts,
    "triggers": texts,
    "commands": texts,
    "avoid": texts,
    "stop": switch,
    "pinned": switch,
    "personal": switch,
}
_LISTS = ("files_in_focus", *(name for name, read in _READERS.items() if read is not switch))
