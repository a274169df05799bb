"""The hosts' settings files, of one checkout or of the user: edited in memory, then written."""

import json
import os
import stat
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from legendary_engine.base import files
from legendary_engine.base.errors import Refused
from legendary_engine.base.layout import STORE, Layout
from legendary_hooks import hosts
from legendary_hooks.wiring.entries import EmptyContainers, SettingsEntry, UnsafeToEdit, Wiring

_MAX_BYTES = 20_000_000
_EMPTY_FOLDER = "folder"
"""Among a file's empty containers, the key of the empty folder that the file was created in."""


@dataclass(frozen=True)
class FileOutcome:
    path: str
    action: Literal["create", "update", "delete", "refuse"]
    reason: str = ""
    """Why the file was refused."""
    snippet: str = ""
    """What to add to a refused file, or take out of it, by hand."""


class SettingsFiles:
    """A repository's, by paths from its root; or with no layout the user's, by absolute paths."""

    def __init__(self, layout: Layout | None) -> None:
        self.for_user = layout is None
        self.root = layout.root if layout else os.path.expanduser("~")
        self._wirings = {
            name: hosts.load(name).wiring(self.root, for_user=self.for_user) for name in hosts.NAMES
        }
        self._on_disk: dict[str, str | None] = {}
        self._edited: dict[str, str | None] = {}
        self._snippets: dict[str, dict[str, None]] = {}
        self._refusals: dict[str, str] = {}
        # It records the empty containers that `init` filled. A repository's is committed.
        state = os.environ.get("XDG_STATE_HOME") or f"{self.root}/.local/state"
        self._empties_file = f"{STORE if layout else f'{state}/legendary'}/uninstall.json"
        self._empties = self._read_empties()

    def wiring(self, host: str) -> Wiring:
        if host not in self._wirings:
            raise Refused(f"unknown host {host!r}; choose from {', '.join(hosts.NAMES)}")
        return self._wirings[host]

    def path_of(self, entry: SettingsEntry) -> str:
        """The file that an entry goes in, past any link within the repository."""
        existing = (path for path in entry.paths if os.path.lexists(self._absolute(path)))
        return self._resolved(next(existing, entry.paths[0]))

    def text_of(self, entry: SettingsEntry) -> str | None:
        """Raises UnsafeToEdit."""
        return self._text(self.path_of(entry))

    def holds(self, entry: SettingsEntry) -> bool:
        """Whether adding the entry would change nothing. Raises UnsafeToEdit."""
        text = self.text_of(entry)
        return text is not None and entry.add(text, {}) == text

    def server_choice(self, wiring: Wiring) -> str:
        """What the user must decide, if making the server's file would hide one of theirs."""
        ours, theirs = self.path_of(wiring.server), wiring.server_hides
        if os.path.lexists(self._absolute(ours)) or not theirs:
            return ""
        if not os.path.lexists(self._absolute(theirs)):
            return ""
        return (
            f"a new {ours} would hide the servers in {theirs}, so it has hooks but no server."
            f" Move {theirs} to {ours} and run `legendary init`, or run `legendary init --user`."
        )

    def add(self, entry: SettingsEntry) -> None:
        path = self.path_of(entry)
        self._snippets.setdefault(path, {})[entry.snippet] = None
        try:
            text, empties = self._text(path), self._empties.setdefault(path, {})
            if text is None and self.for_user and (folder := self._empty_folder_above(path)):
                empties[_EMPTY_FOLDER] = folder
            self._edited[path] = entry.add(text, empties)
        except UnsafeToEdit as problem:
            self._refusals[path] = str(problem)

    def remove(self, entry: SettingsEntry, keep: Sequence[str] = ()) -> None:
        """Take an entry out of each of its files, but for those in `keep`."""
        for named in entry.paths:
            if (path := self._resolved(named)) in keep:
                continue
            try:
                if (text := self._text(path)) is not None:
                    left = entry.remove(
                        text, self._empties.get(path) or self._empties.get(named, {})
                    )
                    if left is None and self._is_linked_to(path):
                        left = "{}\n" if ".json" in path else ""
                    self._edited[path] = left
            except UnsafeToEdit as problem:
                if self._mentions_us(path):
                    self._snippets.setdefault(path, {})[entry.snippet] = None
                    self._refusals[path] = str(problem)

    def put(self, path: str, text: str | None) -> None:
        try:
            self._text(path := self._resolved(path))
            self._edited[path] = text
        except UnsafeToEdit as problem:
            self._refusals[path] = str(problem)

    def save(self, *, dry_run: bool) -> tuple[FileOutcome, ...]:
        changed = [path for path, text in self._edited.items() if text != self._on_disk[path]]
        for path in changed:
            if reason := self._why_unwritable(path):
                self._refusals[path] = reason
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
                changes.append(FileOutcome(path, "delete" if text is None else kept))
        for path, reason in self._refusals.items():
            snippet = "".join(self._snippets.get(path, ()))
            changes.append(FileOutcome(path, "refuse", reason, snippet))
        return tuple(changes)

    def _absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.root, path))

    def _resolved(self, path: str) -> str:
        return self._absolute(path) if self.for_user else Layout(self.root).relative(path) or path

    def _text(self, path: str) -> str | None:
        if path not in self._on_disk:
            relative = path if self.for_user else Layout(self.root).relative(path)
            if relative is None or ".git" in relative.lower().split("/"):
                raise UnsafeToEdit("a link leads from it out of the repository")
            try:
                location = os.path.realpath(self._absolute(path))
                self._on_disk[path] = files.read(location, _MAX_BYTES).decode()
            except FileNotFoundError:
                self._on_disk[path] = None
            except UnicodeDecodeError:
                raise UnsafeToEdit("it is not UTF-8 text") from None
            except OSError as error:
                raise UnsafeToEdit(f"it cannot be read ({error.strerror or error})") from None
        return self._edited.get(path, self._on_disk[path])

    def _why_unwritable(self, path: str) -> str:
        location = self._absolute(path)
        if any(map(os.path.islink, [location, *self._folders_above(path)])):
            return "it is a link, or is in a folder that is one"
        with suppress(OSError):  # the mode, since a rename would replace the file regardless
            if not os.stat(location).st_mode & stat.S_IWUSR:
                return "it is read-only"
        return ""

    def _all_paths(self) -> list[str]:
        entries = [(w.hooks, w.server, *w.unused_hooks) for w in self._wirings.values()]
        return [path for each in entries for entry in each for path in entry.paths]

    def _is_linked_to(self, path: str) -> bool:
        links = (each for each in self._all_paths() if os.path.islink(self._absolute(each)))
        return path in map(self._resolved, links)

    def _folders_above(self, path: str) -> list[str]:
        """From the nearest, short of the root and of the folders that hold the root."""
        folders, folder = [], os.path.dirname(self._absolute(path))
        while not os.path.join(self._absolute("."), "").startswith(os.path.join(folder, "")):
            folders.append(folder)
            if folder == (folder := os.path.dirname(folder)):
                break
        return folders

    def _empty_folder_above(self, path: str) -> str:
        nearest = next(filter(os.path.isdir, self._folders_above(path)), "")
        return nearest if nearest and not os.listdir(nearest) else ""

    def _mentions_us(self, path: str) -> bool:
        return "legendary" in (self._edited.get(path, self._on_disk.get(path)) or "")

    def _write(self, path: str, text: str | None) -> None:
        location = self._absolute(path)
        if text is not None:
            os.makedirs(os.path.dirname(location), exist_ok=True)
            files.write(location, text.encode())
            return
        os.unlink(location)
        if path not in self._all_paths() and not self.for_user:
            return  # it is the store's, or its folder is the target of a link
        kept = {parts.get(_EMPTY_FOLDER) for parts in self._empties.values()}
        with suppress(OSError):  # it stops at the first folder that holds something
            for folder in takewhile(lambda each: each not in kept, self._folders_above(path)):
                os.rmdir(folder)

    def _read_empties(self) -> dict[str, EmptyContainers]:
        try:
            found = json.loads(self._text(self._resolved(self._empties_file)) or "{}")
            return {
                path: {name: text for name, text in parts.items() if isinstance(text, str)}
                for path, parts in found.items()
            }
        except (UnsafeToEdit, ValueError, AttributeError, RecursionError):
            return {}  # at worst, `uninstall` then drops something that was empty

    def _update_empties(self) -> None:
        for path in self._refusals:
            self._edited.pop(path, None)
        needed = {
            path: parts
            for path, parts in sorted(self._empties.items())
            if parts and self._may_be_wired(self._resolved(path))
        }
        if needed != self._read_empties():
            self.put(self._empties_file, json.dumps(needed, indent=2) + "\n" if needed else None)

    def _may_be_wired(self, path: str) -> bool:
        return path not in self._on_disk or self._mentions_us(path)
