"""Chooses the checkout that an MCP call is about.

A server outlives the agent's moves between worktrees, and one in the user's own settings may be
started outside any repository. The client's roots say where the agent is.
"""

import os
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from urllib.parse import urlsplit
from urllib.request import url2pathname

from legendary_engine.base.errors import NotARepository, NotFound
from legendary_engine.base.layout import Layout, native_path
from legendary_engine.workspace import Workspace

_NOWHERE = (
    "The server was started outside any git repository, and the client names none as a root. "
    "Open one, or add --repo DIR to the server's arguments."
)


class Workspaces:
    """`start` is where the server was started. If it `is_named`, no other repository is used."""

    def __init__(self, start: Workspace | None, *, is_named: bool) -> None:
        self._home = start.layout if start else None
        self._is_named = is_named
        self._opened = {start.root: start} if start else {}
        self._lock = threading.Lock()

    @property
    def needs_roots(self) -> bool:
        """Whether the agent could be working anywhere but where the server was started."""
        if not (self._home and (self._home.has_store or self._is_named)):
            return True
        return os.path.isdir(os.path.join(self._home.common_git_folder, "worktrees"))

    def at(self, roots: Sequence[str]) -> Workspace:
        """The checkout that the agent is in, given the URIs of the client's roots."""
        folders = [url2pathname(urlsplit(uri).path) for uri in roots if uri.startswith("file:")]
        layouts = list(filter(None, map(_layout_at, folders)))
        if home := self._home:
            siblings = [each for each in layouts if _are_siblings(each, home)]
            is_home = home.root in [each.root for each in layouts]
            if is_home or siblings or home.has_store or self._is_named:
                return self._open(home if is_home or not siblings else siblings[0])
        with_store = [each for each in layouts if each.has_store]
        if layout := next(iter(with_store or layouts), home):
            return self._open(layout)
        raise NotARepository(_NOWHERE)

    def holding_files(self, current: Workspace, paths: Iterable[str]) -> Workspace:
        """The worktree of the first absolute path, if that is one of the current repository's."""
        absolute = (path for path in map(native_path, paths) if os.path.isabs(path))
        layout = _layout_at(next(absolute, current.root))
        return self._open(layout) if layout and _are_siblings(layout, current.layout) else current

    def holding_memory(self, current: Workspace, memory_id: str) -> Workspace:
        """The current checkout, unless only another that this server has used knows the id."""
        others = [each for each in list(self._opened.values()) if each is not current]
        for workspace in [current, *others] if others else ():
            if _are_siblings(workspace.layout, current.layout):
                with suppress(NotFound):
                    workspace.get(memory_id)
                    return workspace
        return current

    def close(self) -> None:
        for workspace in self._opened.values():
            workspace.close()

    def _open(self, layout: Layout) -> Workspace:
        with self._lock:
            if layout.root not in self._opened:
                self._opened[layout.root] = Workspace(layout.root)
            return self._opened[layout.root]


def _layout_at(path: str) -> Layout | None:
    return None if "\0" in path else Layout.find_store(path) or Layout.find(path)


def _are_siblings(one: Layout, other: Layout) -> bool:
    return one.common_git_folder == other.common_git_folder
