"""Turns a path as someone typed it into the path that the repository knows."""

from __future__ import annotations

import os
import unicodedata
from contextlib import suppress

from legendary_engine.base import git
from legendary_engine.base.errors import GitError
from legendary_engine.base.layout import Layout


def from_root(layout: Layout, work_tree: Layout, typed: str) -> str | None:
    """Spells a path from the store's root; None if it leads outside.

    In a submodule that uses its superproject's store, a path that exists there means that one.
    """
    fixed = typed.replace("?", "*").partition("*")[0]
    known = typed if fixed == typed else os.path.dirname(fixed)
    is_inner = work_tree.root != layout.root and os.path.lexists(work_tree.path(known))
    return layout.relative(typed, work_tree.root if is_inner else None)


def as_spelled(layout: Layout, path: str) -> str:
    """Corrects a path's case and Unicode form, which macOS and Windows overlook and Linux not."""
    parts: list[str] = []
    for part in path.split("/"):
        with suppress(OSError, ValueError):
            part = _meant(part, os.listdir(layout.path("/".join(parts))))
        parts.append(part)
    path = "/".join(parts)
    if unicodedata.normalize("NFC", path) != unicodedata.normalize("NFD", path):
        with suppress(GitError):  # on macOS, git composes what the disk keeps decomposed
            tracked = _meant(path, git.work_tree_files(layout.root))
            return tracked if os.path.exists(layout.path(tracked)) else path
    return path


def _meant(typed: str, names: list[str]) -> str:
    alike = [] if typed in names else [name for name in names if _folded(name) == _folded(typed)]
    return alike[0] if len(alike) == 1 else typed


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name.casefold())
