"""Our hooks as a plugin: a file that is wholly ours."""

from collections.abc import Mapping
from dataclasses import dataclass

from legendary_hooks.wiring.entries import EmptyContainers, UnsafeToEdit, newline_of


@dataclass(frozen=True)
class PluginFile:
    paths: tuple[str, ...]
    snippet: str
    """Its first line marks the file as ours, so that line must never change."""
    commands: Mapping[str, str]
    """What the plugin runs for each event."""

    def handlers(self, text: str) -> list[tuple[str, Mapping[str, object]]]:
        commands = self.commands if self._is_ours(text) else {}
        return [(event, {"command": command}) for event, command in commands.items()]

    def add(self, text: str | None, empties: EmptyContainers) -> str:
        if text is not None and not self._is_ours(text):
            raise UnsafeToEdit("legendary did not write it")
        return self.snippet.replace("\n", newline_of(text or ""))

    def remove(self, text: str, empties: EmptyContainers) -> str | None:
        return None if self._is_ours(text) else text

    def _is_ours(self, text: str) -> bool:
        return text.startswith(self.snippet.partition("\n")[0])
