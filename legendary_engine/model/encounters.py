"""The evidence for a lesson: how one agent met one failure, and what became of it."""

from __future__ import annotations

from legendary_engine.base.standins import Record


class Cure(Record):
    """What was run between a failure and its end."""

    names: tuple[str, ...]
    """For each command, a name that is equal wherever the same cure is used."""
    commands: tuple[str, ...]
    """The changed command, or else the steps of which one or more prepared the way."""
    instead_of: str
    """The command that failed."""
    is_plain: bool
    """Whether nothing else could have been the cure."""
    was_suggested: bool
    """Whether the failure's own output named it."""
    passed: bool = True
    """False if the run only got further, and then failed in another way."""
    risk: str = ""
    """Why it proves no safe cure, going by all that was run with it, before any shortening."""


class Encounter(Record):
    """One agent's meeting with one failure, from the run that first showed it to its end."""

    conversation: str
    """The same for an agent and its subagents, which are no separate evidence."""
    agent: str
    transcript: str
    recorded: float
    times: tuple[float, ...] = ()
    """When each run that showed the failure ended."""
    causes: tuple[tuple[str, str], ...] = ()
    """The key and the trigger of each line that came and went with it, best first."""
    is_main: bool = True
    """Whether it holds the line that best tells why its first run failed."""
    command: str = ""
    output: str = ""
    is_refusal: bool = False
    """Whether the command gave up at once, with a few lines."""
    ending: str = "left"
    """`command`, `setup` or `edit` by what cured it, `rerun` if nothing did, or `left`.

    `harmless` means that a passing run printed these lines too.
    """
    cure: Cure | None = None
    failed_cures: tuple[str, ...] = ()
    """The names of the cures after which it was still there."""
    files: tuple[str, ...] = ()
    """Those that were edited before it went."""
    effort: int = 0
    """The calls from its first run to its last, reading and probing included."""
    went_on: bool = False
    """Whether the agent went on to other work after its last run, and tried no fix."""
    remark: str = ""
    """The agent's own words on its cause."""
    was_there_before: bool = False
    """Whether the agent said or showed that its own work was not the cause."""

    @property
    def was_left(self) -> bool:
        """Whether the agent went on to other things, with the failure still there."""
        return self.ending == "left" and (self.was_there_before or self.went_on)
