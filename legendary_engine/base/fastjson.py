"""JSON for the hook, which cannot afford `json`: importing that pulls in `re`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _ScannerSettings:
    strict = False
    parse_float = parse_constant = float
    parse_int = int

    def __getattr__(self, hook: str) -> None:
        """No hooks, whichever this version of Python asks for."""


def loads(text: str) -> Any:
    """As `json.loads`: raises ValueError, or RecursionError for endless nesting."""
    text = text.strip()
    try:
        from _json import make_scanner

        value, end = make_scanner(_ScannerSettings())(text, 0)  # type: ignore[arg-type]
        if end == len(text):
            return value
    except Exception:  # the scanner is private, so let the public parser have the last word
        pass
    import json

    return json.loads(text, strict=False)


def dumps(value: object) -> str:
    """Compact ASCII JSON for strings, finite numbers, booleans, None, sequences and dicts."""
    if isinstance(value, str):
        return _quote(value)
    if isinstance(value, dict):
        return "{" + ",".join([f"{_quote(key)}:{dumps(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(map(dumps, value)) + "]"
    if value is None:
        return "null"
    if isinstance(value, (int, float)):
        return repr(value).lower()
    raise TypeError(f"cannot write {type(value).__name__} as JSON")


try:
    from _json import encode_basestring_ascii as _quote
except ImportError:
    from json.encoder import encode_basestring_ascii as _quote
