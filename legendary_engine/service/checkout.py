"""One opened checkout: the parts that all services share, and looking memories up."""

from __future__ import annotations

import os
import threading
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cached_property

from legendary_engine.base import git
from legendary_engine.base.errors import GitError, NotARepository, NotFound, Refused
from legendary_engine.base.layout import MEMORIES, SAMPLE_MEMORY, STORE, Layout
from legendary_engine.index.anchor_checker import AnchorChecker
from legendary_engine.index.catalogue import Catalogue
from legendary_engine.model.config import Config
from legendary_engine.model.memory import Anchor, BrokenFile, CheckedMemory, Memory
from legendary_engine.service.typed_paths import from_root
from legendary_engine.settings.loading import config_problems, load_config

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.delivery.reply import Reply
    from legendary_engine.model.memory import Progress
    from legendary_engine.model.results import Findings
    from legendary_engine.service.anchored_code import AnchoredCode
    from legendary_engine.store.transaction import Store, Transaction


class Checkout:
    """The index, store and code of the work tree around a path. Heavy parts load on first use."""

    def __init__(self, path: str) -> None:
        if not os.path.exists(path):
            raise NotARepository(f"{path} does not exist; name a folder in a git repository")
        path = os.path.abspath(path)
        if (work_tree := Layout.find(path)) is None:
            raise NotARepository(f"{path} is not in a git repository; run `git init`, or cd to one")
        self.work_tree = work_tree
        """Differs from `layout` in a submodule that uses its superproject's store."""
        self.layout = layout = Layout.find_store(path) or work_tree
        self.catalogue = Catalogue(layout)
        self.checker = AnchorChecker(layout, self.catalogue.database)
        self._start = layout.relative(path) or "."
        self._codebase: AnchoredCode | None = None
        self._starting = threading.Lock()

    def close(self) -> None:
        self.catalogue.database.close()
        if self._codebase:
            self._codebase.following.cancel()
            self._codebase.history.close()

    @property
    def config(self) -> Config:
        return load_config(self.layout)

    @property
    def codebase(self) -> AnchoredCode:
        from legendary_engine.service.anchored_code import AnchoredCode

        with self._starting:
            self._codebase = self._codebase or AnchoredCode(
                self.layout, self.work_tree, self.catalogue.database
            )
            return self._codebase

    @cached_property
    def store(self) -> Store:
        from legendary_engine.store.transaction import Store

        return Store(self.layout, self.catalogue.note_written)

    def changing(self, label: str, *, joined: bool = False) -> AbstractContextManager[Transaction]:
        """Starts a transaction. With `joined`, it is undone together with the one before it."""
        self.require_present()
        return self.store.changing(label, joined=joined)

    def require_present(self) -> None:
        """Raises NotARepository if the checkout has gone, as it may under a running server."""
        if not self.layout.is_work_tree:
            raise NotARepository(
                f"{self.layout.root} has been moved or removed, or is no longer a repository;"
                " start legendary again where the repository is now"
            )

    @cached_property
    def ignored_warning(self) -> str:
        """A warning if git would ignore a new memory, unless the store hides itself on purpose."""
        rule = git.ignored(self.layout.root, [SAMPLE_MEMORY]).get(SAMPLE_MEMORY)
        if not rule or rule.startswith(f"{STORE}/.gitignore:"):
            return ""
        return f"Git ignores the files in {MEMORIES}/ ({rule}), so they will not reach your team."

    def worktree_holding(self, anchors: Sequence[Anchor]) -> str | None:
        """Returns the root of another worktree of this repository, if an absolute path is in it."""
        for path in (a.file for a in anchors if os.path.isabs(a.file) and "\0" not in a.file):
            other = Layout.find_store(path) or Layout.find(path)
            if other and other.common_git_folder == self.layout.common_git_folder:
                return None if other.root == self.layout.root else other.root
        return None

    def refresh(self, progress: Progress | None = None, *, thorough: bool = False) -> None:
        """Brings the index up to date with the memory files."""
        self.require_present()
        self.catalogue.refresh(progress, thorough=thorough)

    def memories(
        self, *, deprecated: bool = False, progress: Progress | None = None
    ) -> list[Memory]:
        self.refresh(progress, thorough=True)
        return self.catalogue.memories(deprecated=deprecated)

    def get(self, memory_id: str, unindexed: Sequence[Memory] = ()) -> Memory:
        """Finds a memory by its id, or a unique start of it, with or without `mem-`."""
        if not isinstance(memory_id, str):
            raise Refused("a memory's id is a string, such as mem-5c1e09ab")
        self.refresh()
        wanted = memory_id.strip().encode("utf-8", "replace").decode()
        names = dict.fromkeys((wanted, wanted.lower(), f"mem-{wanted.lower()}")) if wanted else ()
        lookups = (
            (self.catalogue.with_id, str.__eq__),
            (self.catalogue.with_id_starting, str.startswith),
        )
        for find, matches in lookups:
            for name in names:
                found = find(name)
                found += [memory for memory in unindexed if matches(memory.id, name)]
                if len(found) > 1:
                    raise Refused(
                        f"`{wanted}` starts several ids; give more of it: {_named(found)}"
                    )
                if found:
                    return found[0]
        raise self._not_found(wanted)

    def _not_found(self, wanted: str) -> NotFound:
        from difflib import get_close_matches

        for file in self.catalogue.broken():
            if wanted and wanted in f"{file.path.rpartition('/')[2]} {file.problem}":
                return NotFound(f"{file.path}:{file.line or 1} is withheld: {file.problem}")
        memories = {memory.id: memory for memory in self.catalogue.memories(deprecated=True)}
        near = [memories[name] for name in get_close_matches(wanted[:100], memories, 3, 0.75)]
        hint = f"did you mean {_named(near)}?" if near else "`legendary list` shows the ids"
        return NotFound(f"no memory has the id `{wanted[:100]}`; {hint}")

    def latest_successor(self, memory: Memory) -> Memory:
        """Follows `superseded_by` to the memory that stands today, which may be this one."""
        seen = {memory.id}
        while memory.superseded_by and memory.superseded_by not in seen:
            seen.add(memory.superseded_by)
            memory = next(iter(self.catalogue.by_ids([memory.superseded_by])), memory)
        return memory

    def check(
        self, memories: Sequence[Memory], *, follow: bool = False, progress: Progress | None = None
    ) -> list[CheckedMemory]:
        self.require_present()
        checked = self.checker.check(memories, progress)
        if follow and any(one.verdict == "orphaned" for one in checked):
            return self.codebase.follow(checked)
        return checked

    def search(self, query: str, k: int = 5, focus: Sequence[str] = ()) -> Findings:
        from legendary_engine.search.ranking import search

        self.refresh()
        paths = [path for file in focus if (path := from_root(self.layout, self.work_tree, file))]
        return search(self.catalogue, self.checker, query, k, paths)

    def brief(self) -> Reply:
        from legendary_engine.delivery.channels.brief import brief
        from legendary_engine.index.memory_lookup import MemoryLookup

        self.require_present()
        return brief(MemoryLookup(self.catalogue, self.checker), self.config)

    def broken(self) -> list[BrokenFile]:
        """Lists what is wrong with the store's folder, files and settings, as last refreshed."""
        return [*self._folder_problems(), *self.catalogue.broken(), *config_problems(self.layout)]

    def _folder_problems(self) -> list[BrokenFile]:
        layout = self.layout
        if os.path.exists(os.path.join(layout.git_folder, "info", "sparse-checkout")):
            try:
                listed = git.ask_paths(layout.root, "ls-files", "-z", "-t", "--", MEMORIES)
            except GitError as error:
                return [BrokenFile(MEMORIES, f"the sparse checkout may leave some out; {error}")]
            if any(entry.startswith("S ") for entry in listed):
                cure = "`git sparse-checkout add .legendary` brings them in"
                return [BrokenFile(MEMORIES, f"the sparse checkout leaves memories out; {cure}")]
        parts = [] if self._start == "." else self._start.split("/")
        for inner in ("/".join([*parts[:depth], MEMORIES]) for depth in range(len(parts), 0, -1)):
            if os.path.isdir(layout.path(inner)):
                cure = f"move its files to {MEMORIES}, and give their anchors' paths from the root"
                return [BrokenFile(inner, f"only the store at the root is read; {cure}")]
        return [
            BrokenFile(os.path.relpath(path, layout.root), "must be a folder, not a link or a file")
            for path in (layout.store, layout.memories)
            if os.path.islink(path) or os.path.isfile(path)
        ][:1]


def undo_label(verb: str, *memories: Memory) -> str:
    """Words a change as `undo` will report it."""
    if len(memories) != 1:
        return f"{verb} {len(memories)} memories"
    return f"{verb} {memories[0].id} ({memories[0].title[:60]})"


def _named(memories: Sequence[Memory]) -> str:
    return ", ".join(f"{memory.id} ({memory.title[:50]})" for memory in memories[:5])
