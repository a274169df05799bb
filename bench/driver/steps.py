"""What a scripted model answers. Each step is one reply, in terms that fit every agent."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

SUBTASK = "SCRIPTED-SUBTASK"
"""The prompt given to a subagent, by which its requests are told from its parent's."""


@dataclass(frozen=True)
class Step:
    tokens: int = field(default=100, kw_only=True)
    """The context said to be in use. Close to the model's window, it provokes compaction."""


@dataclass(frozen=True)
class Say(Step):
    """Ends the turn."""

    text: str


@dataclass(frozen=True)
class Shell(Step):
    command: str


@dataclass(frozen=True)
class Read(Step):
    path: str


@dataclass(frozen=True)
class Edit(Step):
    """Codex edits by patch, so `old` and `new` are whole lines."""

    path: str
    old: str
    new: str


@dataclass(frozen=True)
class Write(Step):
    path: str
    content: str


@dataclass(frozen=True)
class Mcp(Step):
    server: str
    tool: str
    arguments: Mapping[str, object]


@dataclass(frozen=True)
class Delegate(Step):
    """Starts a subagent, which plays these steps."""

    steps: Sequence[Step]


@dataclass(frozen=True)
class Tool(Step):
    """A call in one agent's own terms. Text as arguments makes it a free-form call."""

    name: str
    arguments: Mapping[str, object] | str
