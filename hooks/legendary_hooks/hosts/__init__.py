"""The agents that legendary serves. Each has a package here, and nothing else knows it. Light.

A host's `__init__` reads payloads and words replies, and is all that a hook call imports. Its
`wiring` says what `init` writes, and its `transcripts` reads past conversations.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

    from legendary_engine.model.events import Event
    from legendary_hooks.wiring.entries import Wiring

NAMES = ("claude", "codex", "gemini", "copilot", "opencode", "cursor")


class Host:
    to_event: Callable[[dict[str, Any], str], Event | None]
    """(payload, event name or ""). None if there is nothing to do, or no reply would arrive."""
    to_reply: Callable[[str, dict[str, Any], str], str]
    """(our text, payload, event name or "")."""
    MAX_CONTEXT_BYTES: int
    """The longest text that reaches the model whole, in UTF-8: safe however a host counts."""

    def __init__(self, name: str) -> None:
        self.name = name
        module = self._module("")
        self.to_event, self.to_reply = module.to_event, module.to_reply
        self.MAX_CONTEXT_BYTES = module.MAX_CONTEXT_BYTES
        self._has_transcripts: bool = getattr(module, "HAS_TRANSCRIPTS", True)

    @property
    def wiring(self) -> Wiring:
        wiring: Wiring = self._module(".wiring").WIRING
        return wiring

    def find_transcripts(self, root: str) -> Iterable[str]:
        """Those made in this repository, its subfolders and its worktrees.

        Where a host keeps them all in one database, each is named `FILE#CONVERSATION`, which is
        not a path on disk: ask `transcript_revision`, not the file system, whether it has changed.
        """
        return self._module(".transcripts").find(root) if self._has_transcripts else ()

    def recognises(self, path: str) -> bool:
        return self._has_transcripts and bool(self._module(".transcripts").recognises(path))

    def transcript_revision(self, path: str) -> str:
        """A short text that changes whenever the transcript does. Raises OSError."""
        return str(self._module(".transcripts").revision(path))

    def read_transcript(self, path: str, skipped: Callable[[], None]) -> Iterator[Event]:
        """Its tool events, streamed. Raises OSError if it cannot be opened.

        `skipped` is called for each row that is cut short, too long or of an unknown type. An
        event's `cwd` is empty where the host did not record one; paths then count from the root.
        """
        yield from self._module(".transcripts").read(path, skipped)

    def _module(self, part: str) -> Any:
        __import__(name := f"{__name__}.{self.name}{part}")  # importlib is an import of its own
        return sys.modules[name]


def load(name: str) -> Host:
    if name not in NAMES:
        raise ValueError(f"unknown host {name!r}; choose from {', '.join(NAMES)}")
    return Host(name)
