"""The agents that legendary serves: one package each, holding all that is particular to it.

A host's `__init__` turns payloads into events and text into replies. Every hook call imports it,
so it imports nothing slow. Its `wiring` says what `init` writes, and its `transcripts` reads past
conversations.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

    from legendary_engine.model.events import Event
    from legendary_hooks.wiring.entries import Wiring

NAMES = ("claude", "codex", "gemini", "copilot", "opencode", "cursor", "vscode")
BEFORE_COMMAND_SECONDS = 5
"""How long a command waits for the hook. When the time is up, it runs."""

_RECENT_BYTES = 500_000
_RECENT_REMARKS = 20


class Host:
    """One agent's package, whose modules are imported as they are needed."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._adapter = self._module("")
        self.max_context_bytes: int = self._adapter.MAX_CONTEXT_BYTES
        """The longest text that reaches the model whole, in UTF-8: safe however a host counts."""
        self.has_transcripts: bool = getattr(self._adapter, "HAS_TRANSCRIPTS", True)
        self.takes_no_reply: tuple[str, ...] = getattr(self._adapter, "TAKES_NO_REPLY", ())
        """The kinds of event after which nothing that a hook prints reaches the model."""

    def to_event(self, payload: dict[str, Any], event_name: str) -> Event | None:
        """Read a hook's payload. None if there is nothing to do, or no reply would arrive."""
        event: Event | None = self._adapter.to_event(payload, _name_in(payload) or event_name)
        return event

    def to_reply(self, text: str, payload: dict[str, Any], event_name: str) -> str:
        """Wrap text in the reply that this host passes to its model."""
        return str(self._adapter.to_reply(text, payload, _name_in(payload) or event_name))

    def to_refusal(self, reason: str) -> str:
        """The reply that keeps a command from running, and gives the model the reason."""
        return str(self._adapter.to_refusal(reason))

    def settings_folder(self, *, for_user: bool) -> str:
        """Where its settings are: from the repository's root, or else the user's own."""
        return str(self._adapter.user_folder() if for_user else self._adapter.FOLDER)

    def hooks_files(self, *, for_user: bool) -> list[str]:
        folder = self.settings_folder(for_user=for_user)
        return [f"{folder}/{name}" for name in self._adapter.HOOKS_FILES]

    def wiring(self, root: str, *, for_user: bool = False) -> Wiring:
        from legendary_hooks.wiring.entries import Scope

        scope = Scope(root, self.settings_folder(for_user=for_user), for_user)
        wiring: Wiring = self._module(".wiring").wiring(scope)
        return wiring

    def find_transcripts(self, root: str) -> Iterable[str]:
        """List the transcripts made in this repository, its subfolders and its worktrees.

        One that is kept in a database is named `FILE#CONVERSATION`, which is not a path on disk.
        """
        from legendary_hooks.hosts.transcripts import RepositoryFolders

        ours = RepositoryFolders(root).holds
        found = self._module(".transcripts").find() if self.has_transcripts else ()
        return (path for path, folder in found if ours(folder))

    def recognises(self, path: str) -> bool:
        return self.has_transcripts and bool(self._module(".transcripts").recognises(path))

    def transcript_revision(self, path: str) -> str:
        """A short text that changes whenever the transcript does. Raises OSError."""
        from legendary_hooks.hosts.transcripts import file_revision

        return str(getattr(self._module(".transcripts"), "revision", file_revision)(path))

    def read_transcript(
        self, path: str, skipped: Callable[[], None], last_bytes: int = 0
    ) -> Iterator[Event]:
        """Stream the events of a transcript, or of its last bytes. Raises OSError.

        `skipped` is called for each row that is cut short, too long or of an unknown type. An
        event's `cwd` is empty where the host did not record one; paths then count from the root.
        """
        yield from self._module(".transcripts").read(path, skipped, last_bytes)

    def _module(self, part: str) -> Any:
        __import__(name := f"{__name__}.{self.name}{part}")  # importlib is slow to import
        return sys.modules[name]


def load(name: str) -> Host:
    if name not in NAMES:
        raise ValueError(f"unknown host {name!r}; choose from {', '.join(NAMES)}")
    return Host(name)


def sender_of(wired_for: str, payload: dict[str, Any]) -> str:
    """The host that sent a payload to a hook of `wired_for`: some run other hosts' hooks too."""
    if wired_for not in ("claude", "copilot", "vscode"):
        return wired_for
    if "cursor_version" in payload:
        return "cursor"
    if "timestamp" not in payload:
        return wired_for
    if "tool_response" in payload or "tool_use_id" in payload:
        return "claude" if str(payload.get("tool_name"))[:1].isupper() else "vscode"
    is_copilots = "tool_result" in payload or "initial_prompt" in payload
    if is_copilots or "COPILOT_CLI" in os.environ or not _name_in(payload):
        return "copilot"
    return "copilot" if wired_for == "claude" and "transcript_path" not in payload else "vscode"


def last_remarks(event: Event) -> list[Event]:
    """The latest remarks in a live event's transcript, oldest first. Too slow for every call."""
    if not (event.transcript and (host := load(event.host)).has_transcripts):
        return []
    try:
        events = host.read_transcript(event.transcript, lambda: None, _RECENT_BYTES)
        return [each for each in events if each.kind == "remark"][-_RECENT_REMARKS:]
    except (OSError, ValueError):
        return []


def _name_in(payload: dict[str, Any]) -> str:
    name = payload.get("hook_event_name") or payload.get("hookEventName")
    return name if isinstance(name, str) else ""
