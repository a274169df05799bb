"""What an agent did, in terms that name no host. Hooks and transcripts both yield these."""

from __future__ import annotations

from legendary_engine.base.standins import Record, digest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

LAST_LINE = 1_000_000_000
"""Ends a range of lines that runs to the end of its file."""


class FileRead(Record):
    path: str
    """Absolute, or relative to the event's `cwd`."""
    lines: tuple[int, int] | None = None
    """The part that was read, if not the whole."""


class FileEdit(Record):
    """One replacement in a file. Both texts are empty if only the path is known."""

    path: str
    old: str = ""
    new: str = ""

    @property
    def is_only_a_path(self) -> bool:
        return not (self.old or self.new)


class Run(Record):
    """A shell command and what it printed."""

    output: str
    command: str = ""
    exit_code: int | None = None


class Event(Record):
    kind: Literal["tool", "start", "restart", "compact", "prompt", "remark", "command"]
    """`restart` is a start after the context was dropped; `compact` drops it and takes no reply.

    A `prompt` is what the user typed. A `remark` is the agent's own prose, from a transcript.
    A `command` is about to run, and can still be refused; once it has run, it is a `tool`.
    """
    host: str
    cwd: str
    session: str = ""
    agent: str = ""
    """Tells a subagent from its parent where they share a session."""
    reads: tuple[FileRead, ...] = ()
    edits: tuple[FileEdit, ...] = ()
    run: Run | None = None
    transcript: str = ""
    time: float = 0.0
    """Seconds since the epoch for an event from a transcript; 0 for one happening now."""
    text: str = ""
    """The words of a prompt, a remark or a command."""
    takes_context: bool = True
    """False before a command, in a host that passes on nothing there but a refusal."""

    @property
    def command(self) -> str:
        """The shell command that is about to run, or has run."""
        return self.text if self.kind == "command" else self.run.command if self.run else ""

    @property
    def new_text(self) -> str:
        """What its edits wrote. Where that is not known, as for `sed -i`, the command holds it."""
        texts = [edit.new for edit in self.edits]
        if any(edit.is_only_a_path for edit in self.edits):
            texts.append(self.command.replace("\\n", " ").replace("\\t", " ").replace("\\", ""))
        return "\n".join(texts)

    @property
    def agent_key(self) -> str:
        """A name for the agent. Ids come from a payload, so only their digest names a file."""
        return digest(f"{self.session}\0{self.agent}")

    @property
    def conversation(self) -> str:
        """The short form of `agent_key` that logs and drafts keep."""
        return self.agent_key[:12]


class Answer(Record):
    """What an agent is told about an event."""

    text: str = ""
    refuses: bool = False
    """Whether the command must not run this time. The text is then the reason."""
