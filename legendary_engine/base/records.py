"""Typed, frozen values that cost nothing to import.

`dataclasses` and `typing` each take longer to import than a whole silent hook call may, and the
hook handles the same values as everything else. Type checkers see a `Record` as a dataclass.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar, Self, dataclass_transform
else:

    def dataclass_transform(**_):
        return lambda cls: cls


@dataclass_transform(frozen_default=True)
class Record:
    """Subclasses list their fields as annotations, with defaults where they have them."""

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
        if values.keys() != self._names or len(args) > len(values):
            raise TypeError(f"{type(self).__name__} takes {', '.join(self._fields)}")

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
