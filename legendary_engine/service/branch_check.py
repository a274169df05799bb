"""Finds the problems that a branch has caused, and what it did to memories: `doctor --since`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import cached_property

from legendary_engine.anchors.bearing.weighing import weigh
from legendary_engine.anchors.history.confirmed_code import ConfirmedCode
from legendary_engine.anchors.sources import inside, is_lfs_pointer
from legendary_engine.anchors.verdicts.judging import judge_outline
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.base import git
from legendary_engine.base.errors import GitError, Refused
from legendary_engine.base.layout import MEMORIES, Layout
from legendary_engine.model.memory import (
    WORST_FIRST,
    Anchor,
    AnchorCheck,
    BrokenFile,
    CheckedMemory,
    Memory,
)
from legendary_engine.model.path_patterns import covers, is_glob
from legendary_engine.model.results import AvoidedLine, MemoryChange
from legendary_engine.service.branch_review import avoided_lines, memory_change
from legendary_engine.service.checkout import Checkout
from legendary_engine.store.reading import read_memory


class BranchCheck:
    """The work tree, committed or not, compared with the point where it left `ref`."""

    def __init__(self, checkout: Checkout, ref: str) -> None:
        self._checkout = checkout
        self._root = root = checkout.layout.root
        self._changed = _changed_since(root, _fork_point(root, ref))
        self._changed_folders = {above for path in self._changed for above in _folders_above(path)}
        self._unreadable: dict[str, str] = {}  # git's reason, by the file that it could not give

    def broke(self, files: Sequence[BrokenFile]) -> list[BrokenFile]:
        """Keeps the files that the branch broke, and any fault that hides the whole store."""
        return [f for f in files if f.path in self._changed or MEMORIES.startswith(f.path)]

    def caused(self, memories: Sequence[CheckedMemory]) -> list[CheckedMemory]:
        """Keeps the memories that the branch put in doubt, or in deeper doubt, or saved badly.

        Where git cannot give a file's old version, the branch answers for it, with git's reason.
        """
        worsened = self._worsened(
            [(one.memory, check) for one in memories for check in one.checks if check.in_doubt]
        )
        return [
            checked.replace(checks=tuple(self._explained(checked, c) for c in checked.checks))
            for checked in memories
            if (checked.memory.warnings and checked.memory.path in self._changed)
            or any(
                (checked.memory.id, check.anchor) in worsened
                or self._is_new(checked.memory, check.anchor)
                for check in checked.checks
                if check.in_doubt
            )
        ]

    def memory_changes(self, memories: Sequence[Memory]) -> list[MemoryChange]:
        """Lists what the branch did to older memories. `memories` are all of today's."""
        today = {memory.id: memory for memory in memories}
        changes = (
            memory_change(self._checkout, old, today.get(old.id), self._old)
            for old in self._old_memories
            # One that cannot be read today is reported as broken.
            if old.id in today or not os.path.exists(self._checkout.layout.path(old.path))
        )
        return [change for change in changes if change.verbs]

    def avoided_lines(self, memories: Sequence[Memory]) -> list[AvoidedLine]:
        ruling = [memory for memory in memories if memory.active and memory.avoid]
        return avoided_lines(self._checkout.layout, ruling, self._changed, self._old)

    def _explained(self, checked: CheckedMemory, check: AnchorCheck) -> AnchorCheck:
        paths = (inside(Layout(self._root), check.anchor.file) or "", checked.memory.path)
        reason = check.in_doubt and next(filter(None, map(self._unreadable.get, paths)), None)
        return check.noting(f"its earlier state is unknown; {reason}") if reason else check

    def _is_new(self, memory: Memory, anchor: Anchor) -> bool:
        return (
            memory.path in self._changed and (memory.id, _code_of(anchor)) not in self._old_anchors
        )

    @cached_property
    def _old_anchors(self) -> set[tuple[str, Anchor]]:
        """The anchors that changed memory files had. Keyed by id, since a file may have moved."""
        return {(m.id, _code_of(a)) for m in self._old_memories if m.active for a in m.anchors}

    @cached_property
    def _old_memories(self) -> list[Memory]:
        paths = [path for path in self._changed if path.startswith(f"{MEMORIES}/")]
        old = (read_memory(path, data) for path in paths if (data := self._old(path)))
        return [memory for memory in old if isinstance(memory, Memory)]

    def _worsened(self, doubts: Sequence[tuple[Memory, AnchorCheck]]) -> set[tuple[str, Anchor]]:
        """Finds the anchors that were better off at the fork, by verdict or else by bearing."""
        by_file: dict[str, list[tuple[Memory, AnchorCheck]]] = {}
        for memory, check in doubts:
            by_file.setdefault(check.anchor.file, []).append((memory, check))
        worsened = []
        layout = self._checkout.layout
        confirmed = ConfirmedCode(layout, [check.anchor for _, check in doubts], thorough=True)
        for file, now in by_file.items():
            real = inside(layout, file) or file  # it may be reached through a link
            if (old := self._old(real)) is not None and not is_lfs_pointer(old):
                fork = Outline(file, old)
                then = judge_outline(fork, [check.anchor for _, check in now], confirmed.committed)
                worsened += [
                    (memory, check)
                    for (memory, check), before in zip(now, then, strict=True)
                    if _severity(check) > _severity(weigh(memory, before, fork, confirmed))
                ]
            elif old or real in self._unreadable or self._changed_around(file):
                worsened += now
        confirmed.close()
        return {(memory.id, check.anchor) for memory, check in worsened}

    def _changed_around(self, file: str) -> bool:
        """Tells whether a folder or glob lost files, or the submodule around a file moved."""
        if is_glob(file):
            return any(covers(file, path) for path in self._changed)
        is_in_submodule = not self._changed.keys().isdisjoint(_folders_above(file))
        return is_in_submodule or file.rstrip("/") in self._changed_folders

    def _old(self, path: str) -> bytes | None:
        try:
            blob = self._changed.get(path)
            return git.ask(self._root, "cat-file", "blob", blob) if blob else None
        except GitError as error:
            self._unreadable[path] = str(error)
            return None


def _code_of(anchor: Anchor) -> Anchor:
    """Leaves out the constants, which an edit of the text may add to."""
    return anchor.replace(constants=None)


def _severity(check: AnchorCheck) -> tuple[int, bool]:
    return -WORST_FIRST.index(check.verdict), check.needs_review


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


def _changed_since(root: str, base: str) -> dict[str, str | None]:
    """Maps each changed path to its blob in `base`; None for a new file or a submodule."""
    added = git.ask_paths(root, "ls-files", "--others", "--exclude-standard", "-z")
    edited = git.ask_paths(root, "diff", "--raw", "--no-abbrev", "--no-renames", "-z", base, "--")
    return dict.fromkeys(added) | {
        path: None if status.startswith((":000000", ":160000")) else status.split()[2]
        for status, path in zip(edited[::2], edited[1::2], strict=True)
    }


def _folders_above(path: str) -> list[str]:
    return [path[:at] for at, char in enumerate(path) if char == "/"]
