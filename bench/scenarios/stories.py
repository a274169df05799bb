"""A scenario as its file in data/scenarios/ tells it. What is relevant there is model-labelled."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parents[1] / "data" / "scenarios"


@dataclass(frozen=True)
class Note:
    title: str
    body: str
    type: str = "decision"
    anchor: str = ""
    trigger: str = ""
    pinned: bool = False
    fact: str = ""
    """The words that must arrive for it to have been of use."""
    reverses: str = ""
    """The title of the note that this one makes outdated."""
    says_so: bool = False
    """Whether the store is told that, by `supersedes`."""


@dataclass(frozen=True)
class Change:
    file: str
    old: str
    new: str


@dataclass(frozen=True)
class Conversation:
    asks: str = ""
    reads: str = ""
    wants: Sequence[str] = ()


@dataclass(frozen=True)
class Bug:
    """A conversation that mends how one module passes its amount to the gateway."""

    module: str
    dead_end: str
    trigger: str
    wants: Sequence[str] = ()

    @property
    def file(self) -> str:
        return f"shop/{self.module}.py"

    @property
    def changes(self) -> list[Change]:
        amounts = ("amount", self.dead_end, "gateway.minor_units(amount)")
        given, tried, fixed = (f"    gateway.post(order, {amount})" for amount in amounts)
        return [Change(self.file, given, tried), Change(self.file, tried, fixed)]

    @property
    def note(self) -> Note:
        title = f"The gateway refuses {self.module} that are not in cents"
        body = f"Pass gateway.minor_units(amount). {self.dead_end} does not help."
        anchor = f"{self.file}::submit"
        return Note(title, body, "episode", anchor, self.trigger, fact="minor_units")


Step = Note | Change | Conversation | Bug
_KINDS: dict[str, type[Step]] = {kind.__name__.lower(): kind for kind in Step.__args__}


@dataclass(frozen=True)
class Story:
    title: str
    about: str
    standing: Sequence[Step]
    steps: Sequence[Step]
    files: Mapping[str, str] = field(default_factory=dict)
    background: int = 100
    """How many generated memories the store holds besides."""


def load() -> list[Story]:
    standing = _read(_FOLDER / "standing.toml")["steps"]
    return [Story(standing=standing, **_read(path)) for path in sorted(_FOLDER.glob("[0-9]*.toml"))]


def _read(path: Path) -> dict[str, Any]:
    told = tomllib.loads(path.read_text(encoding="utf-8"))
    steps = [_KINDS[step.pop("kind")](**step) for step in told.pop("step")]
    return {**told, "steps": steps}
