"""Describes a host's wiring: entries that can be put in its settings, and taken out again."""

from dataclasses import dataclass
from typing import Protocol

HOOK_PROGRAM = "legendary-hook"
HOOK_SECONDS = 10
"""Long enough to index a large store on the first call after a clone."""

SERVER_NAME = "legendary"
SERVER_COMMAND = ("legendary", "mcp")
STDIO_SERVER = {"command": SERVER_COMMAND[0], "args": list(SERVER_COMMAND[1:])}

EmptyContainers = dict[str, str]
"""The parts of a file that were there but empty before `init`, with their text; "" is the whole.

Once filled, they look just like the parts that `init` made and `uninstall` should delete.
"""


class UnsafeToEdit(Exception):
    """A file cannot be changed without risk to what it holds. The message says why."""


class SettingsEntry(Protocol):
    """Our hooks or our server in one of a host's files. A text of None is a missing file."""

    @property
    def paths(self) -> tuple[str, ...]:
        """The files it may go in, from the root. The first that exists is used, or the first."""

    @property
    def snippet(self) -> str:
        """What to add by hand."""

    def add(self, text: str | None, empties: EmptyContainers) -> str:
        """The text with this entry in it. Notes in `empties` what it fills."""

    def remove(self, text: str, empties: EmptyContainers) -> str | None:
        """The text as it was before `add`."""


@dataclass(frozen=True)
class Wiring:
    """What `init` writes for one host, and how to tell that the host is in use."""

    title: str
    hooks: SettingsEntry
    server: SettingsEntry
    programs: tuple[str, ...]
    """The host is in use if one of these is on PATH,"""
    signs: tuple[str, ...]
    """or one of these exists, in the repository or (after `~/`) in the home folder."""
    next_step: str = ""


def hook_command(*arguments: str) -> str:
    """The hook's shell line. It succeeds without legendary too, or some hosts block the tool."""
    return f"{HOOK_PROGRAM} {' '.join(arguments)} 2>/dev/null || true"


def hook_group(host: str, matcher: str = "", timeout: int = HOOK_SECONDS) -> dict[str, object]:
    """An event's entry in the layout that Claude Code, Codex and Gemini CLI share."""
    handler = {"type": "command", "command": hook_command(host), "timeout": timeout}
    return {"matcher": matcher, "hooks": [handler]} if matcher else {"hooks": [handler]}


def is_our_server(entry: object) -> bool:
    """Whether `init` wrote this entry, and not someone who runs legendary in their own way."""
    command = entry.get("command") if isinstance(entry, dict) else None
    return command in (SERVER_COMMAND[0], list(SERVER_COMMAND)) or is_outdated_server(entry)


def is_outdated_server(entry: object) -> bool:
    """Whether it runs legendary-mcp, or is tied to the path of one person's clone."""
    return "'legendary-mcp'" in repr(entry) or "'--repo'" in repr(entry)


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
