"""Which problems a branch is answerable for: `doctor --since REF`."""

from __future__ import annotations

from collections.abc import Sequence

from legendary_engine import git
from legendary_engine.anchors.patterns import covers
from legendary_engine.anchors.verdicts import judge
from legendary_engine.errors import Refused
from legendary_engine.model import WORST_FIRST, AnchorCheck, BrokenFile, CheckedMemory, Memory
from legendary_engine.store.reading import read_memory


class Branch:
    """The work tree, committed or not, against the point where it left `ref`."""

    def __init__(self, root: str, ref: str) -> None:
        self._root = root
        name = f"{ref}^{{commit}}"
        commit = git.ask_line(root, "rev-parse", "--verify", "--quiet", "--end-of-options", name)
        if not commit:
            raise Refused(
                f"git knows no commit `{ref}`; fetch it, or name another branch or commit"
            )
        # A shallow clone may not reach the fork; then the ref itself is the best that it has.
        self._base = git.ask_line(root, "merge-base", commit, "HEAD") or commit
        self._changed = {
            *git.ask_paths(root, "diff", "--name-only", "--no-renames", "-z", self._base, "--"),
            *git.ask_paths(root, "ls-files", "--others", "--exclude-standard", "-z"),
        }
        self._at_base: dict[str, bytes | None] = {}

    def broke(self, files: Sequence[BrokenFile]) -> list[BrokenFile]:
        return [file for file in files if file.path in self._changed]

    def caused(self, memories: Sequence[CheckedMemory]) -> list[CheckedMemory]:
        """Those that this branch put in doubt, or in deeper doubt, or saved with a flaw."""
        return [
            checked
            for checked in memories
            if (checked.memory.flaws and checked.memory.path in self._changed)
            or any(self._worsened(checked.memory, c) for c in checked.checks if c.in_doubt)
        ]

    def _worsened(self, memory: Memory, check: AnchorCheck) -> bool:
        anchor = check.anchor
        if memory.path in self._changed:
            was = read_memory(memory.path, self._old(memory.path) or b"")
            if not isinstance(was, Memory) or not was.active or anchor not in was.anchors:
                return True
        if anchor.file not in self._changed:
            # A folder or glob that lost its files, or a submodule that moved.
            return any(covers(anchor.file, p) or covers(p, anchor.file) for p in self._changed)
        old = self._old(anchor.file)
        verdict = "orphaned" if old is None else judge(anchor.file, old, [anchor])[0].verdict
        return WORST_FIRST.index(verdict) > WORST_FIRST.index(check.verdict)

    def _old(self, path: str) -> bytes | None:
        if path not in self._at_base:
            self._at_base[path] = git.ask(self._root, "cat-file", "blob", f"{self._base}:{path}")
        return self._at_base[path]
