"""Light stand-ins for `dataclasses`, `functools`, `json` and `hashlib`, for the hook's imports.

Each of those takes a third or more of the time that a whole silent hook call may. Code that the
hook never loads uses the real ones.
"""

from __future__ import annotations

import _json
from _blake2 import blake2b

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, ClassVar, Self, TypeVar, TypeVarTuple, dataclass_transform

    Given = TypeVarTuple("Given")
    Result = TypeVar("Result")
else:

    def dataclass_transform(**_):
        return lambda cls: cls


@dataclass_transform(frozen_default=True)
class Record:
    """A frozen value, declared like a dataclass. Type checkers see it as one."""

    _fields: ClassVar[tuple[str, ...]] = ()
    _names: ClassVar[frozenset[str]] = frozenset()
    _defaults: ClassVar[dict[str, object]] = {}

    def __init_subclass__(cls) -> None:
        cls._fields = (*cls._fields, *cls.__annotations__)
        cls._names = frozenset(cls._fields)
        cls._defaults = {name: getattr(cls, name) for name in cls._fields if hasattr(cls, name)}

    def __init__(self, *args: object, **named: object) -> None:
        values = self.__dict__
        if len(args) == len(self._fields) and not named:  # tens of thousands come this way
            values.update(zip(self._fields, args))  # noqa: B905
            return
        values.update(self._defaults)
        values.update(zip(self._fields, args, strict=False))
        values.update(named)
        is_repeated = args and not named.keys().isdisjoint(self._fields[: len(args)])
        if values.keys() != self._names or len(args) > len(values) or is_repeated:
            raise TypeError(f"{type(self).__name__} takes {', '.join(self._fields)}, once each")

    def replace(self, **changes: Any) -> Self:
        return type(self)(**{**self.__dict__, **changes})

    def astuple(self) -> tuple[Any, ...]:
        return tuple(map(self.__dict__.__getitem__, self._fields))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is frozen; use replace({name}=...)")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other.__dict__ == self.__dict__

    def __hash__(self) -> int:
        return hash(self.astuple())

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name in self._fields)
        return f"{type(self).__name__}({fields})"


def cached(size: int) -> Callable[[Callable[[*Given], Result]], Callable[[*Given], Result]]:
    """Keep a function's results, as `lru_cache` does, but forget them all when `size` are kept."""

    def decorate(function: Callable[[*Given], Result]) -> Callable[[*Given], Result]:
        results: dict[tuple[*Given], Result] = {}

        def remembering(*given: *Given) -> Result:
            if (result := results.get(given)) is None:
                if len(results) >= size:
                    results.clear()
                result = results[given] = function(*given)
            return result

        return remembering

    return decorate


def digest(data: bytes | str) -> str:
    """Hash some content to a short name that is safe as a file name."""
    if isinstance(data, str):
        data = data.encode("utf-8", "surrogatepass")
    return blake2b(data, digest_size=16).hexdigest()


class _ScannerSettings:
    strict = False
    parse_float = parse_constant = float
    parse_int = int

    def __getattr__(self, hook: str) -> None:
        """Answer None for any parsing hook that this version of Python asks for."""


def json_loads(text: str) -> Any:
    """Parse JSON as `json.loads` does. Raises ValueError, or RecursionError for endless nesting."""
    text = text.strip()
    try:
        value, end = _json.make_scanner(_ScannerSettings())(text, 0)  # type: ignore[arg-type]
        if end == len(text):
            return value
    except Exception:  # the scanner is private, so let the public parser have the last word
        pass
    import json

    return json.loads(text, strict=False)


def json_dumps(value: object) -> str:
    """Compact ASCII JSON for strings, finite numbers, booleans, None, sequences and dicts."""
    if isinstance(value, str):
        return _json.encode_basestring_ascii(value)
    if isinstance(value, dict):
        pairs = [f"{json_dumps(key)}:{json_dumps(item)}" for key, item in value.items()]
        return "{" + ",".join(pairs) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ",".join(map(json_dumps, value)) + "]"
    if value is None:
        return "null"
    if isinstance(value, (int, float)):
        return repr(value).lower()
    raise TypeError(f"cannot write {type(value).__name__} as JSON")
