"""Which problems a branch is answerable for: `doctor --since REF`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property

from legendary_engine.anchors.patterns import covers, is_glob
from legendary_engine.anchors.sources import inside
from legendary_engine.anchors.verdicts.judge import judge
from legendary_engine.base import git
from legendary_engine.base.errors import Refused
from legendary_engine.base.layout import MEMORIES, Layout
from legendary_engine.model.memory import (
    WORST_FIRST,
    Anchor,
    AnchorCheck,
    BrokenFile,
    CheckedMemory,
    Memory,
)
from legendary_engine.store.reading import read_memory


class Branch:
    """The work tree, committed or not, against the point where it left `ref`."""

    def __init__(self, root: str, ref: str) -> None:
        self._root = root
        self._base = _fork_point(root, ref)
        self._changed = _changed_since(root, self._base)
        self._changed_folders = {above for path in self._changed for above in _folders_above(path)}

    def broke(self, files: Sequence[BrokenFile]) -> list[BrokenFile]:
        """A fault of the whole folder counts too, since then no memory could be checked."""
        return [f for f in files if f.path in self._changed or MEMORIES.startswith(f.path)]

    def caused(self, memories: Sequence[CheckedMemory]) -> list[CheckedMemory]:
        """Those that this branch put in doubt, or in deeper doubt, or saved with a flaw."""
        worsened = self._worsened([c for one in memories for c in one.checks if c.in_doubt])
        return [
            checked
            for checked in memories
            if (checked.memory.flaws and checked.memory.path in self._changed)
            or any(
                check.anchor in worsened or self._is_new(checked.memory, check.anchor)
                for check in checked.checks
                if check.in_doubt
            )
        ]

    def _is_new(self, memory: Memory, anchor: Anchor) -> bool:
        return memory.path in self._changed and (memory.id, anchor) not in self._old_anchors

    @cached_property
    def _old_anchors(self) -> set[tuple[str, Anchor]]:
        """Of the memory files that changed. Kept by id, since a file may have been moved."""
        paths = [path for path in self._changed if path.startswith(f"{MEMORIES}/")]
        old = (read_memory(path, data) for path in paths if (data := self._old(path)))
        return {(m.id, a) for m in old if isinstance(m, Memory) and m.active for a in m.anchors}

    def _worsened(self, checks: Sequence[AnchorCheck]) -> set[Anchor]:
        by_file: dict[str, list[AnchorCheck]] = {}
        for check in checks:
            by_file.setdefault(check.anchor.file, []).append(check)
        worsened: set[Anchor] = set()
        for file, now in by_file.items():
            anchors = [check.anchor for check in now]
            real = inside(Layout(self._root), file) or file  # it may be reached through a link
            if real in self._changed and (old := self._old(real)) is not None:
                worsened.update(
                    today.anchor
                    for then, today in zip(judge(file, old, anchors), now, strict=True)
                    if WORST_FIRST.index(then.verdict) > WORST_FIRST.index(today.verdict)
                )
            elif self._changed_around(file):
                worsened.update(anchors)
        return worsened

    def _changed_around(self, file: str) -> bool:
        """A folder or glob that lost its files, or a submodule that moved."""
        if is_glob(file):
            return any(covers(file, path) for path in self._changed)
        is_in_submodule = not self._changed.isdisjoint(_folders_above(file))
        return is_in_submodule or file.rstrip("/") in self._changed_folders

    def _old(self, path: str) -> bytes | None:
        return git.ask(self._root, "cat-file", "blob", f"{self._base}:{path}")


def _fork_point(root: str, ref: str) -> str:
    name = f"{ref}^{{commit}}"
    commit = git.ask_line(root, "rev-parse", "--verify", "--quiet", "--end-of-options", name)
    if commit:
        # A shallow clone may not reach the fork; then the ref itself is the best that it has.
        return git.ask_line(root, "merge-base", commit, "HEAD") or commit
    # Before the first commit, everything is new.
    if ref == "HEAD" and (empty := git.ask_line(root, "hash-object", "-t", "tree", "--stdin")):
        return empty
    raise Refused(f"git knows no commit `{ref}`; fetch it, or name another branch or commit")


def _changed_since(root: str, base: str) -> set[str]:
    edited = git.ask(root, "diff", "--name-only", "--no-renames", "-z", base, "--")
    added = git.ask(root, "ls-files", "--others", "--exclude-standard", "-z")
    if edited is None or added is None:  # taking that for "nothing changed" would pass the check
        raise Refused(f"git cannot compare the work tree with {base[:12]}; see `git status`")
    return set(map(os.fsdecode, filter(None, (edited + added).split(b"\0"))))


def _folders_above(path: str) -> list[str]:
    return [path[:at] for at, char in enumerate(path) if char == "/"]
