"""The entries that are not JSON: an MCP server in a TOML file, and a file that is wholly ours."""

import json
import re
import tomllib
from dataclasses import dataclass
from typing import Any

from legendary_hooks.wiring import entries as wiring
from legendary_hooks.wiring.entries import SERVER_NAME, EmptyContainers, UnsafeToEdit, newline_of


@dataclass(frozen=True)
class TomlServer:
    """Edited as text, then checked by tomllib: tomlkit deletes the comments after a table."""

    paths: tuple[str, ...]
    section: str

    @property
    def snippet(self) -> str:
        keys = [f"{key} = {json.dumps(value)}\n" for key, value in wiring.STDIO_SERVER.items()]
        return f"[{self.section}.{SERVER_NAME}]\n{''.join(keys)}"

    def add(self, text: str | None, empties: EmptyContainers) -> str:
        if text == "":
            empties[""] = text
        present, _ = self._split(text or "")
        if text and present is not None:
            if not wiring.is_outdated_server(present):
                return text
            text = self.remove(text, {})
        if not text:
            return self.snippet
        # Ending as the file ended lets `remove` tell whether it had a final line break.
        table = self.snippet if text.endswith("\n") else self.snippet.rstrip()
        added = text + f"\n{table}".replace("\n", newline_of(text))
        return self._checked(text, added, wiring.STDIO_SERVER)

    def remove(self, text: str, empties: EmptyContainers) -> str | None:
        if SERVER_NAME not in text or not wiring.is_our_server(self._split(text)[0]):
            return text
        header = rf"\[{self.section}\.\"?{SERVER_NAME}\"?[.\]].*"
        table = rf"{header}(?:\n(?![ \t]*(?:[\[#\r\n]|\Z)).*)*"
        pattern = rf"(?:\A|(?<=\n)\r?\n){table}\n?|\r?\n{table}(?<!\r)"
        left = self._checked(text, re.sub(pattern, "", text), None)
        return left if left or "" in empties else None

    def _split(self, text: str) -> tuple[object, dict[str, Any]]:
        """Our entry, and everything else."""
        try:
            settings = tomllib.loads(text)
        except (ValueError, RecursionError) as error:
            raise UnsafeToEdit(f"it is not valid TOML ({error})") from None
        servers = settings.setdefault(self.section, {})
        if not isinstance(servers, dict):
            raise UnsafeToEdit(f'"{self.section}" should be a table')
        return servers.pop(SERVER_NAME, None), settings

    def _checked(self, before: str, after: str, entry: object) -> str:
        others = self._split(before)[1]
        try:
            if self._split(after) == (entry, others):
                return after
        except UnsafeToEdit:
            pass
        raise UnsafeToEdit(f'"{self.section}" is not laid out as one [table] for each server')


@dataclass(frozen=True)
class PluginFile:
    paths: tuple[str, ...]
    snippet: str
    """Its first line marks the file as ours, so that line must never change."""

    def add(self, text: str | None, empties: EmptyContainers) -> str:
        if text is not None and not self._is_ours(text):
            raise UnsafeToEdit("legendary did not write it")
        return self.snippet.replace("\n", newline_of(text or ""))

    def remove(self, text: str, empties: EmptyContainers) -> str | None:
        return None if self._is_ours(text) else text

    def _is_ours(self, text: str) -> bool:
        return text.startswith(self.snippet.partition("\n")[0])
