"""The hosts' files in one checkout: edited in memory, then written together."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from legendary_engine.base import files
from legendary_engine.base.layout import STORE, Layout
from legendary_hooks.wiring.entries import Hollows, Piece, Unmergeable

HOLLOWS_FILE = f"{STORE}/uninstall.json"
"""Exists only if `init` filled something that was empty. It is committed, for other clones."""

_MAX_BYTES = 2_000_000


@dataclass(frozen=True)
class Change:
    path: str
    action: Literal["create", "update", "delete", "refuse"]
    reason: str = ""
    """Why the file was refused."""
    snippet: str = ""
    """What to add to a refused file, or take out of it, by hand."""


class Checkout:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._on_disk: dict[str, str | None] = {}
        self._edited: dict[str, str | None] = {}
        self._snippets: dict[str, dict[str, None]] = {}
        self._refusals: dict[str, str] = {}
        self._hollows = self._read_hollows()

    def holds(self, piece: Piece) -> bool:
        """Whether adding the piece would change nothing. Raises Unmergeable."""
        text = self._text(self._path_of(piece))
        return text is not None and piece.add(text, {}) == text

    def add(self, piece: Piece) -> None:
        path = self._path_of(piece)
        self._snippets.setdefault(path, {})[piece.snippet] = None
        try:
            text = self._text(path)
            self._edited[path] = piece.add(text, self._hollows.setdefault(path, {}))
        except Unmergeable as problem:
            self._refusals[path] = str(problem)

    def remove(self, piece: Piece) -> None:
        for path in piece.paths:
            self._snippets.setdefault(path, {})[piece.snippet] = None
            try:
                if (text := self._text(path)) is not None:
                    self._edited[path] = piece.remove(text, self._hollows.get(path, {}))
            except Unmergeable as problem:
                if self._mentions_us(path):
                    self._refusals[path] = str(problem)

    def put(self, path: str, text: str | None) -> None:
        try:
            self._text(path)
            self._edited[path] = text
        except Unmergeable as problem:
            self._refusals[path] = str(problem)

    def save(self, *, dry_run: bool) -> tuple[Change, ...]:
        self._update_hollows()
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
                changes.append(Change(path, "delete" if text is None else kept))
        for path, reason in self._refusals.items():
            changes.append(Change(path, "refuse", reason, "".join(self._snippets.get(path, ()))))
        return tuple(changes)

    def _path_of(self, piece: Piece) -> str:
        existing = (path for path in piece.paths if os.path.lexists(self._layout.path(path)))
        return next(existing, piece.paths[0])

    def _location(self, path: str) -> str:
        relative = self._layout.relative(path)
        if relative is None or ".git" in relative.lower().split("/"):
            raise Unmergeable("a link leads from it out of the repository")
        return self._layout.path(relative)

    def _text(self, path: str) -> str | None:
        if path not in self._on_disk:
            try:
                self._on_disk[path] = files.read(self._location(path), _MAX_BYTES).decode()
            except FileNotFoundError:
                self._on_disk[path] = None
            except UnicodeDecodeError:
                raise Unmergeable("it is not UTF-8 text") from None
            except OSError as error:
                raise Unmergeable(f"it cannot be read ({error.strerror or error})") from None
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

    def _read_hollows(self) -> dict[str, Hollows]:
        try:
            found = json.loads(self._text(HOLLOWS_FILE) or "{}")
            return {
                path: {name: text for name, text in parts.items() if isinstance(text, str)}
                for path, parts in found.items()
            }
        except (Unmergeable, ValueError, AttributeError, RecursionError):
            return {}  # at worst, `uninstall` then drops something that was empty

    def _update_hollows(self) -> None:
        needed = {
            path: parts
            for path, parts in sorted(self._hollows.items())
            if parts and (path not in self._on_disk or self._mentions_us(path))
        }
        if needed != self._read_hollows():
            self.put(HOLLOWS_FILE, json.dumps(needed, indent=2) + "\n" if needed else None)
