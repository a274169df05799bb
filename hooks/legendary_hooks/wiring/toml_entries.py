"""Our hooks and our MCP server, as tables in a host's TOML settings.

They are edited as text and then checked by tomllib, since tomlkit deletes the comments that
follow a table along with it.
"""

import json
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from legendary_hooks.wiring import hook_lines
from legendary_hooks.wiring.entries import (
    SERVER_NAME,
    STDIO_SERVER,
    EmptyContainers,
    UnsafeToEdit,
    command_of,
    is_our_server,
    is_outdated_server,
    newline_of,
)

_TABLE_BODY = r"(?:\n(?![ \t]*(?:[\[#\r\n]|\Z)).*)*"


@dataclass(frozen=True)
class TomlServer:
    paths: tuple[str, ...]
    section: str

    @property
    def snippet(self) -> str:
        return _table(f"[{self.section}.{SERVER_NAME}]", STDIO_SERVER)

    def command(self, text: str) -> list[str]:
        return command_of(self._split(text)[0])

    def add(self, text: str | None, empties: EmptyContainers) -> str:
        if text == "":
            empties[""] = text
        present, _ = self._split(text or "")
        if text and present is not None:
            if not is_outdated_server(present):
                return text
            text = self.remove(text, {})
        return self._checked(text or "", _appended(text, self.snippet), STDIO_SERVER)

    def remove(self, text: str, empties: EmptyContainers) -> str | None:
        if SERVER_NAME not in text or not is_our_server(self._split(text)[0]):
            return text
        header = rf"\[{self.section}\.\"?{SERVER_NAME}\"?[.\]].*"
        left = self._checked(text, _without(header + _TABLE_BODY, text), None)
        return left if left or "" in empties else None

    def _split(self, text: str) -> tuple[object, dict[str, Any]]:
        """Our entry, and everything else."""
        settings = _parse(text)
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
class TomlHooks:
    paths: tuple[str, ...]
    entries: Mapping[str, Mapping[str, object]]
    """For each event, our group of handlers."""

    @property
    def snippet(self) -> str:
        return self.add(None, {})

    def handlers(self, text: str) -> list[tuple[str, Mapping[str, object]]]:
        return hook_lines.our_handlers_in(_parse(text).get("hooks"))

    def add(self, text: str | None, empties: EmptyContainers) -> str:
        text = text or ""
        wanted = hook_lines.handlers_in({event: [group] for event, group in self.entries.items()})
        if any(hook_lines.is_ours(each[1]) and each not in wanted for each in self.handlers(text)):
            text = self.remove(text, empties) or ""
        wired, added = dict(self.handlers(text)), text
        for event, group in self.entries.items():
            if event not in wired:
                added = _appended(added, _table(f"[[hooks.{event}]]", group))
        return _checked_hooks(text, added)

    def remove(self, text: str, empties: EmptyContainers) -> str | None:
        if hook_lines.HOOK_PROGRAM not in text:
            return text
        left = text
        for table in re.findall(rf"(?m)^\[\[hooks\.\w+\]\].*{_TABLE_BODY}", text):
            handlers = hook_lines.handlers_in(_parse(f"{table}\n")["hooks"])
            if handlers and all(hook_lines.is_ours(handler) for _, handler in handlers):
                left = _without(re.escape(table), left)
        return _checked_hooks(text, left) or None


def has_others_hooks(text: str) -> bool:
    try:
        return bool(_others_hooks(text))
    except UnsafeToEdit:
        return False


def _others_hooks(text: str) -> list[tuple[str, Mapping[str, object]]]:
    handlers = hook_lines.handlers_in(_parse(text).get("hooks"))
    return [(event, handler) for event, handler in handlers if not hook_lines.is_ours(handler)]


def _checked_hooks(before: str, after: str) -> str:
    """Return `after` if it differs from `before` in nothing but our hooks."""
    rest = _parse(before) | {"hooks": None}
    try:
        if (_parse(after) | {"hooks": None}, _others_hooks(after)) == (rest, _others_hooks(before)):
            return after
    except UnsafeToEdit:
        pass
    raise UnsafeToEdit('"hooks" is not laid out as one [[hooks.EVENT]] table for each hook')


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise UnsafeToEdit(f"it is not valid TOML ({error})") from None


def _table(header: str, values: Mapping[str, object]) -> str:
    return "".join([f"{header}\n", *(f"{key} = {_inline(values[key])}\n" for key in values)])


def _inline(value: object) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{key} = {_inline(value[key])}" for key in value) + " }"
    return f"[{', '.join(map(_inline, value))}]" if isinstance(value, list) else json.dumps(value)


def _appended(text: str | None, table: str) -> str:
    if not text:
        return table
    # Ending as the file ended lets `_without` tell whether it had a final line break.
    table = table if text.endswith("\n") else table.rstrip()
    return text + f"\n{table}".replace("\n", newline_of(text))


def _without(table_pattern: str, text: str) -> str:
    """Undo `_appended`."""
    return re.sub(rf"(?:\A|(?<=\n)\r?\n){table_pattern}\n?|\r?\n{table_pattern}(?<!\r)", "", text)
