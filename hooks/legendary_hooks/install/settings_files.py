"""The hosts' settings files in one checkout: edited in memory, then written together."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from legendary_engine.base import files
from legendary_engine.base.layout import STORE, Layout
from legendary_hooks.wiring.entries import EmptyContainers, SettingsEntry, UnsafeToEdit

EMPTIES_FILE = f"{STORE}/uninstall.json"
"""Records the empty containers that `init` filled, if any. It is committed, for other clones."""

_MAX_BYTES = 2_000_000


@dataclass(frozen=True)
class FileChange:
    path: str
    action: Literal["create", "update", "delete", "refuse"]
    reason: str = ""
    """Why the file was refused."""
    snippet: str = ""
    """What to add to a refused file, or take out of it, by hand."""


class SettingsFiles:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._on_disk: dict[str, str | None] = {}
        self._edited: dict[str, str | None] = {}
        self._snippets: dict[str, dict[str, None]] = {}
        self._refusals: dict[str, str] = {}
        self._empties = self._read_empties()

    def holds(self, entry: SettingsEntry) -> bool:
        """Whether adding the entry would change nothing. Raises UnsafeToEdit."""
        text = self._text(self._path_of(entry))
        return text is not None and entry.add(text, {}) == text

    def add(self, entry: SettingsEntry) -> None:
        path = self._path_of(entry)
        self._snippets.setdefault(path, {})[entry.snippet] = None
        try:
            text = self._text(path)
            self._edited[path] = entry.add(text, self._empties.setdefault(path, {}))
        except UnsafeToEdit as problem:
            self._refusals[path] = str(problem)

    def remove(self, entry: SettingsEntry) -> None:
        for path in entry.paths:
            self._snippets.setdefault(path, {})[entry.snippet] = None
            try:
                if (text := self._text(path)) is not None:
                    self._edited[path] = entry.remove(text, self._empties.get(path, {}))
            except UnsafeToEdit as problem:
                if self._mentions_us(path):
                    self._refusals[path] = str(problem)

    def put(self, path: str, text: str | None) -> None:
        try:
            self._text(path)
            self._edited[path] = text
        except UnsafeToEdit as problem:
            self._refusals[path] = str(problem)

    def save(self, *, dry_run: bool) -> tuple[FileChange, ...]:
        self._update_empties()
        changes = []
        for path, text in self._edited.items():
            before = self._on_disk[path]
            if text == before or path in self._refusals:
                continue
            try:
                if not dry_run:
                    self._write(path, text)
            except OSError as error:
                self._refusals[path] = f"it cannot be written ({error.strerror or error})"
            else:
                kept: Literal["create", "update"] = "create" if before is None else "update"
                changes.append(FileChange(path, "delete" if text is None else kept))
        for path, reason in self._refusals.items():
            snippet = "".join(self._snippets.get(path, ()))
            changes.append(FileChange(path, "refuse", reason, snippet))
        return tuple(changes)

    def _path_of(self, entry: SettingsEntry) -> str:
        existing = (path for path in entry.paths if os.path.lexists(self._layout.path(path)))
        return next(existing, entry.paths[0])

    def _location(self, path: str) -> str:
        relative = self._layout.relative(path)
        if relative is None or ".git" in relative.lower().split("/"):
            raise UnsafeToEdit("a link leads from it out of the repository")
        return self._layout.path(relative)

    def _text(self, path: str) -> str | None:
        if path not in self._on_disk:
            try:
                self._on_disk[path] = files.read(self._location(path), _MAX_BYTES).decode()
            except FileNotFoundError:
                self._on_disk[path] = None
            except UnicodeDecodeError:
                raise UnsafeToEdit("it is not UTF-8 text") from None
            except OSError as error:
                raise UnsafeToEdit(f"it cannot be read ({error.strerror or error})") from None
        return self._edited.get(path, self._on_disk[path])

    def _mentions_us(self, path: str) -> bool:
        return "legendary" in (self._edited.get(path, self._on_disk.get(path)) or "")

    def _write(self, path: str, text: str | None) -> None:
        location = self._location(path)
        if text is not None:
            os.makedirs(os.path.dirname(location), exist_ok=True)
            files.write(location, text.encode())
            return
        os.unlink(location)
        with suppress(OSError):  # it stops at the first folder that holds something
            os.removedirs(os.path.dirname(location))

    def _read_empties(self) -> dict[str, EmptyContainers]:
        try:
            found = json.loads(self._text(EMPTIES_FILE) or "{}")
            return {
                path: {name: text for name, text in parts.items() if isinstance(text, str)}
                for path, parts in found.items()
            }
        except (UnsafeToEdit, ValueError, AttributeError, RecursionError):
            return {}  # at worst, `uninstall` then drops something that was empty

    def _update_empties(self) -> None:
        needed = {
            path: parts
            for path, parts in sorted(self._empties.items())
            if parts and (path not in self._on_disk or self._mentions_us(path))
        }
        if needed != self._read_empties():
            self.put(EMPTIES_FILE, json.dumps(needed, indent=2) + "\n" if needed else None)
