"""Describes a host's wiring: entries that can be put in its settings, and taken out again."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

HOOK_SECONDS = 10
"""Long enough to index a large store on the first call after a clone."""

SERVER_NAME = "legendary"
SERVER_COMMAND = ("legendary", "mcp")
STDIO_SERVER = {"command": SERVER_COMMAND[0], "args": list(SERVER_COMMAND[1:])}

SAMPLE_COMMAND = "make check"
SAMPLE_FAILURE = "WiringError: the sample widget has no sprocket"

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


class HooksEntry(SettingsEntry, Protocol):
    def handlers(self, text: str) -> list[tuple[str, Mapping[str, object]]]:
        """Each event and handler in the text that runs our hook. Raises UnsafeToEdit."""


class ServerEntry(SettingsEntry, Protocol):
    def command(self, text: str) -> list[str]:
        """The words that start the server, in a text that holds it."""


@dataclass(frozen=True)
class Scope:
    """Whose settings are wired: one repository's, or the user's for every repository."""

    root: str
    """The repository's root, or the home folder. Paths count from here."""
    folder: str
    """The host's folder of settings."""
    for_user: bool

    def hook_arguments(self, *arguments: str) -> str:
        return " ".join([*arguments, "--user"] if self.for_user else arguments)


@dataclass(frozen=True)
class Wiring:
    """What `init` writes for one host, and how to tell that the host is in use."""

    title: str
    hooks: HooksEntry
    server: ServerEntry
    programs: tuple[str, ...]
    """The host is in use if one of these is on PATH,"""
    signs: tuple[str, ...]
    """or one of these exists, in the repository or (after `~/`) in the home folder."""
    sample: Mapping[str, object]
    """What the host sends after `SAMPLE_COMMAND` has printed `SAMPLE_FAILURE`."""
    before_command: str = "PreToolUse"
    """The event at which a command can be refused. `sample` serves for it too."""
    next_step: str = ""
    unused_hooks: tuple[HooksEntry, ...] = ()
    """Other places that our hooks may be in, from which `init` takes them."""
    server_hides: str = ""
    """A file of servers that some host stops reading as soon as the server's file exists."""
    appends_payload: bool = False
    """Whether the payload comes as a here-document after the line, and not through a pipe."""


def hook_group(handler: Mapping[str, object], matcher: str = "") -> dict[str, object]:
    """An event's entry in the layout that Claude Code, Codex and Gemini CLI share."""
    return {"matcher": matcher, "hooks": [handler]} if matcher else {"hooks": [handler]}


def command_of(server: object) -> list[str]:
    fields = server if isinstance(server, dict) else {}
    values = (fields.get("command", []), fields.get("args", []))
    return [
        str(word) for value in values for word in (value if isinstance(value, list) else [value])
    ]


def is_our_server(entry: object) -> bool:
    """Whether `init` wrote this entry, and not someone who runs legendary in their own way."""
    command = entry.get("command") if isinstance(entry, dict) else None
    return command in (SERVER_COMMAND[0], list(SERVER_COMMAND)) or is_outdated_server(entry)


def is_outdated_server(entry: object) -> bool:
    """Whether it runs legendary-mcp, or is tied to the path of one person's clone."""
    return "'legendary-mcp'" in repr(entry) or "'--repo'" in repr(entry)


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
