"""The half of a workspace that only looks. None of it writes a memory file."""

from __future__ import annotations

import os
from _thread import RLock

from legendary_engine.base import git
from legendary_engine.base.errors import GitError, NotARepository, NotFound, Refused
from legendary_engine.base.layout import MEMORIES, Layout
from legendary_engine.index.catalogue import Catalogue
from legendary_engine.index.checker import Checker
from legendary_engine.model.matches import MatchResult
from legendary_engine.model.results import Review
from legendary_engine.settings.loading import Config, config_problems, load_config

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Self

    from legendary_engine.delivery.reply import Reply
    from legendary_engine.model.memory import BrokenFile, CheckedMemory, Memory, Progress
    from legendary_engine.model.results import Hit, Pair
    from legendary_engine.service.codebase import Codebase

_ID_STARTS_WITH = "id IN (SELECT id FROM files WHERE id BETWEEN ?1 AND ?1 || char(65535) LIMIT 6)"


class Reader:
    """Modules load when a method needs them, so that a quick command stays quick."""

    def __init__(self, path: str | os.PathLike[str] = ".") -> None:
        path = os.fspath(path)
        if not os.path.exists(path):
            raise NotARepository(f"{path} does not exist; name a folder in a git repository")
        layout = Layout.find(path)
        if layout is None:
            where = os.path.abspath(path)
            raise NotARepository(
                f"{where} is not in a git repository; run `git init`, or cd to one"
            )
        self.layout = layout
        self._start = layout.relative(os.path.abspath(path)) or "."
        self.catalogue = Catalogue(layout)
        self.checker = Checker(layout, self.catalogue.database)
        self._codebase: Codebase | None = None
        self._starting = RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.catalogue.database.close()
        if self._codebase:
            self._codebase.history.close()

    @property
    def root(self) -> str:
        return self.layout.root

    @property
    def branch(self) -> str | None:
        return git.branch(self.root)

    @property
    def config(self) -> Config:
        return load_config(self.layout)

    @property
    def codebase(self) -> Codebase:
        from legendary_engine.service.codebase import Codebase

        with self._starting:
            self._codebase = self._codebase or Codebase(self.layout, self.catalogue.database)
            return self._codebase

    def memories(
        self, *, deprecated: bool = False, progress: Progress | None = None
    ) -> list[Memory]:
        """The active memories in order of id, and with `deprecated` the rest too."""
        self.catalogue.refresh(progress, thorough=True)
        return self.catalogue.select("1" if deprecated else "active")

    def broken(self) -> list[BrokenFile]:
        """Files that are withheld because they cannot be read, and faults in the settings."""
        self.catalogue.refresh()
        return self.known_broken()

    def known_broken(self) -> list[BrokenFile]:
        """As of the last look at the memory files."""
        return [*self.layout_problems(), *self.catalogue.broken(), *config_problems(self.layout)]

    def layout_problems(self) -> list[BrokenFile]:
        from legendary_engine.model.memory import BrokenFile

        if os.path.exists(os.path.join(self.layout.git_folder, "info", "sparse-checkout")):
            try:
                listed = git.ask_paths(self.root, "ls-files", "-z", "-t", "--", MEMORIES)
            except GitError as error:
                return [BrokenFile(MEMORIES, f"the sparse checkout may leave some out; {error}")]
            if any(entry.startswith("S ") for entry in listed):
                cure = "`git sparse-checkout add .legendary` brings them in"
                return [BrokenFile(MEMORIES, f"the sparse checkout leaves memories out; {cure}")]
        parts = [] if self._start == "." else self._start.split("/")
        for inner in ("/".join([*parts[:depth], MEMORIES]) for depth in range(len(parts), 0, -1)):
            if os.path.isdir(self.layout.path(inner)):
                cure = f"move its files to {MEMORIES}, and give their anchors' paths from the root"
                return [BrokenFile(inner, f"only the store at the root is read; {cure}")]
        return [
            BrokenFile(os.path.relpath(path, self.root), "must be a folder, not a link or a file")
            for path in (self.layout.store, self.layout.memories)
            if os.path.islink(path) or os.path.isfile(path)
        ][:1]

    def get(self, memory_id: str) -> Memory:
        """By id or by a unique start of one, with or without `mem-`."""
        self.catalogue.refresh()
        wanted = memory_id.strip().encode("utf-8", "replace").decode()
        found: list[Memory] = []
        for condition in ("id = ?", _ID_STARTS_WITH) if wanted else ():
            for name in dict.fromkeys((wanted, wanted.lower(), f"mem-{wanted.lower()}")):
                found = found or self.catalogue.current(condition, name)
        if len(found) == 1:
            return found[0]
        if found:
            raise Refused(f"`{wanted}` starts several ids; give more of it: {_named(found[:5])}")
        raise self._not_found(wanted)

    def _not_found(self, wanted: str) -> NotFound:
        from difflib import get_close_matches

        for file in self.catalogue.broken():
            if wanted and wanted in f"{file.path.rpartition('/')[2]} {file.problem}":
                return NotFound(f"{file.path}:{file.line or 1} is withheld: {file.problem}")
        memories = {memory.id: memory for memory in self.catalogue.select()}
        near = [memories[name] for name in get_close_matches(wanted[:100], memories, 3, 0.75)]
        hint = f"did you mean {_named(near)}?" if near else "`legendary list` shows the ids"
        return NotFound(f"no memory has the id `{wanted[:100]}`; {hint}")

    def check(
        self,
        memories: Sequence[Memory] | None = None,
        *,
        follow: bool = False,
        progress: Progress | None = None,
    ) -> list[CheckedMemory]:
        """Verdicts, by default for every active memory. `follow` finds candidates for orphans."""
        if memories is None:
            memories = self.memories(progress=progress)
        checked = self.checker.check(memories, progress)
        if follow and any(one.verdict == "orphaned" for one in checked):
            return self.codebase.follow(checked)
        return checked

    def review(self, memory_id: str) -> Review:
        from legendary_engine.service.diffs import unchanged

        memory = self.get(memory_id)
        [checked] = self.check([memory], follow=True)
        changes = tuple(
            self.codebase.history.change(c, c.candidates[0].place if c.candidates else None)
            if checked.in_doubt or c.verdict != "fresh"
            else unchanged(self.layout, c)
            for c in checked.checks
        )
        supersedes = tuple(self.catalogue.select("superseded_by = ?", memory.id))
        last = self.end_of_chain(memory)
        return Review(checked, changes, supersedes, None if last is memory else last)

    def end_of_chain(self, memory: Memory) -> Memory:
        """The memory that stands today in place of one that was superseded, perhaps repeatedly."""
        seen = {memory.id}
        while memory.superseded_by and memory.superseded_by not in seen:
            seen.add(memory.superseded_by)
            memory = next(iter(self.catalogue.select("id = ?", memory.superseded_by)), memory)
        return memory

    def search(self, query: str, k: int = 5, focus: Sequence[str] = ()) -> list[Hit]:
        """The best `k` active memories; none if nothing is relevant. `focus` names files."""
        from legendary_engine.search.ranking import search

        if k < 1:
            raise Refused("k must be at least 1")
        self.catalogue.refresh()
        paths = [path for file in focus if (path := self.layout.relative(file))]
        return search(self.catalogue, self.checker, query, k, paths)

    def matching_ids(self, text: str) -> set[str]:
        from legendary_engine.search.filtering import matching_ids

        return matching_ids(self.catalogue, text)

    def look_alikes(self) -> list[Pair]:
        from legendary_engine.search.similarity import look_alikes

        self.catalogue.refresh()
        return look_alikes(self.catalogue)

    def match(self, output: str, command: str = "", exit_code: int | None = None) -> MatchResult:
        """What guard would deliver for this output, and why. Nothing is recorded."""
        from legendary_engine.delivery.explain import explain
        from legendary_engine.model.events import Run

        self.catalogue.refresh(thorough=True)
        return explain(self.catalogue, self.checker, Run(output, command, exit_code), self.config)

    def brief(self) -> Reply:
        """What an agent is told when it starts."""
        from legendary_engine.delivery.channels.brief import brief
        from legendary_engine.index.memory_source import MemorySource

        return brief(MemorySource(self.catalogue, self.checker), self.config.brief_budget)

    def warm_up(self, progress: Progress | None = None) -> None:
        """Derive now what searches and hooks would otherwise derive on first use."""
        from legendary_engine.index.cues import current_gate
        from legendary_engine.search.tables import catch_up

        self.catalogue.refresh(progress, thorough=True)
        catch_up(self.catalogue, progress)
        current_gate(self.catalogue)

    def reindex(self, progress: Progress | None = None) -> int:
        """Throw the cache away and derive it again. Returns how many memories there are."""
        self.catalogue.database.delete()
        self.warm_up(progress)
        self.check(progress=progress)
        return len(self.memories(deprecated=True))


def _named(memories: Sequence[Memory]) -> str:
    return ", ".join(f"{memory.id} ({memory.title[:50]})" for memory in memories)
