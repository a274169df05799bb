"""Parses anchors as people type them: `file`, `file::Class.method`, `file:10-20` and `file:10`."""

from legendary_engine.base.errors import Refused
from legendary_engine.model.memory import Anchor, Lines

_FORMS = "write file, file::Class.method or file:10-20"


def clean_path(text: str) -> str:
    """Normalises a path to forward slashes, with no `./` or `//`. A slash at either end stays."""
    path = text.strip().replace("\\", "/")
    inner = "/".join(part for part in path.split("/") if part not in ("", "."))
    lead = "/" if path.startswith("/") else ""
    if not inner:
        return lead or ("." if path else "")
    return lead + inner + ("/" if path.endswith("/") else "")


def parse_anchor(text: str) -> Anchor:
    """Parses a typed anchor. A line after a symbol, as in `a.java::add:40`, picks an overload.

    Lines may also be given as in a link: `cart.py#L10-L20`.
    """
    place, lines = _split_lines(text.strip(), ":")
    if not lines:
        place, lines = _split_lines(place, "#L")
    path, separator, symbol = place.partition("::")
    file = clean_path(path)
    if not file or "\0" in text or "\n" in place:
        raise Refused(f"the anchor {text!r} names no file; {_FORMS}")
    if separator and not symbol.strip():
        raise Refused(f"the anchor {text!r} has no symbol after '::'; {_FORMS}")
    if lines and not 1 <= lines[0] <= lines[1]:
        raise Refused(f"the anchor {text!r} has no such lines; count from 1, first line first")
    return Anchor(file, symbol.strip() or None, lines)


def _split_lines(text: str, separator: str) -> tuple[str, Lines | None]:
    place, found, tail = text.rpartition(separator)
    first, dash, last = tail.replace("-L", "-").partition("-")
    numbers = (first.strip(), last.strip() if dash else first.strip())
    counts = all(number.isascii() and number.isdigit() and len(number) < 12 for number in numbers)
    if not found or place.endswith(":") or not counts:
        return text, None
    return place, (int(numbers[0]), int(numbers[1]))
