"""Says which `commands` and `avoid` rules would fire on much of the repository."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from legendary_engine.model.matches import MatchResult
from legendary_engine.workspace import Workspace


class BroadRules:
    """Reads the agents' transcripts once, on first need. That can take a second or two."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    @cached_property
    def _past_commands(self) -> list[str]:
        from legendary_hooks.hosts.past_commands import past_commands

        return past_commands(self._workspace.root)

    def among(
        self,
        commands: Sequence[str] = (),
        avoid: Sequence[str] = (),
        anchors: Sequence[object] = (),
    ) -> list[str]:
        past = self._past_commands if commands else ()
        return self._workspace.rule_warnings(commands, avoid, anchors, past)

    def fired_in(self, result: MatchResult) -> list[str]:
        warnings = []
        for firing in result.fired:
            if firing.channel == "command":
                warnings += self.among(commands=[firing.match.trigger])
            elif firing.channel == "avoid":
                warnings += self.among(avoid=[firing.match.trigger], anchors=firing.memory.anchors)
        return list(dict.fromkeys(warnings))
