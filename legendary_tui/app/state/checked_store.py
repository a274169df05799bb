"""Holds every memory with its verdict, and checks again only those that a change touched."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import TYPE_CHECKING

from legendary_engine.base.layout import STORE
from legendary_engine.model.memory import BrokenFile, CheckedMemory, Memory
from legendary_engine.model.path_patterns import covers, is_glob
from legendary_engine.workspace import Workspace

if TYPE_CHECKING:
    from legendary_engine.model.memory import Progress

VIEWS = ("stale", "orphaned", "fresh", "all", "unverified", "deprecated", "broken", "warning")
ALWAYS_SHOWN = VIEWS[:4]

_FIRST_ROWS = 200


@dataclass(frozen=True, slots=True, eq=False)
class MemoryRow:
    """A memory or a broken file. It is replaced whenever it is checked again."""

    key: str
    state: str
    title: str
    file: str
    """The file of its worst anchor."""
    order: tuple[object, ...]
    views: tuple[str, ...]
    facets: str = ""
    """What the filters `type:`, `tag:` and `is:` match, each after a line break."""
    checked: CheckedMemory | None = None
    broken: BrokenFile | None = None
    bearing: str = ""
    diff_key: str = ""
    """The same for memories that are in doubt over the same changes."""

    @classmethod
    def of(cls, checked: CheckedMemory) -> MemoryRow:
        memory, verdict = checked.memory, checked.verdict
        worst, bearing = checked.decisive_check, checked.bearing or ""
        file, lines = (worst.anchor.file, worst.anchor.lines) if worst else ("", None)
        order = (not file, file, lines[0] if lines else 0, memory.title, memory.id)
        state = verdict if memory.active else "deprecated"
        facets = "\ntag:".join((f"\ntype:{memory.type}", *memory.tags)).lower()
        facets += "\nis:personal" * memory.personal + "\nis:pinned" * memory.pinned
        facets += "\nis:stop" * memory.stop + f"\nis:{bearing}" * bool(bearing)
        views = (state, "all", *["warning"] * bool(memory.warnings)) if memory.active else (state,)
        common = memory.id, state, memory.title, file, order, views, facets, checked
        return cls(*common, bearing=bearing, diff_key=checked.diff_key if checked.in_doubt else "")

    @classmethod
    def of_broken(cls, file: BrokenFile) -> MemoryRow:
        key, name = f"{file.path}:{file.line}:{file.problem}", file.path.rpartition("/")[2]
        order = (False, file.path, 0, key, "")
        return cls(key, "broken", name, file.path, order, ("broken",), broken=file)

    @property
    def memory(self) -> Memory | None:
        return self.checked.memory if self.checked else None


def by_view(rows: Iterable[MemoryRow]) -> dict[str, list[MemoryRow]]:
    views: dict[str, list[MemoryRow]] = {name: [] for name in VIEWS}
    for row in rows:
        for name in row.views:
            views[name].append(row)
    return views


class CheckedStore:
    """The rows of the whole store at one moment. It never changes, so threads can share it."""

    def __init__(
        self, rows: Iterable[MemoryRow] = (), versions: dict[str, str] | None = None
    ) -> None:
        self.complete = versions is not None
        """False while it holds only some of the memories, or none yet."""
        self.versions = versions or {}
        self.rows = {row.key: row for row in sorted(rows, key=attrgetter("order"))}
        self.titles = [row.title.lower() for row in self.rows.values()]
        self.views = by_view(self.rows.values())
        self.by_file: dict[str, list[str]] = {}
        for row in self.views["all"]:
            for anchor in row.memory.anchors if row.memory else ():
                self.by_file.setdefault(anchor.file, []).append(row.key)

    @classmethod
    def first_rows(cls, workspace: Workspace) -> CheckedStore:
        """Checks just enough memories for a first screen, however large the store."""
        return cls(
            map(MemoryRow.of, workspace.check(workspace.catalogue.first_in_doubt(_FIRST_ROWS)))
        )

    def updated(
        self, workspace: Workspace, touched: Collection[str], progress: Progress | None = None
    ) -> CheckedStore:
        """Returns the store after changes to `touched`, and after the workspace's own writes."""
        catalogue = workspace.catalogue
        replaced = catalogue.database.reopen_if_outdated()
        if replaced or not self.complete or any(path.startswith(STORE) for path in touched):
            catalogue.refresh(progress, thorough=True)
        versions = catalogue.versions()
        if self.versions.keys() - versions.keys():  # or another thread is refilling a lost index
            catalogue.refresh(progress, thorough=True)
            versions = catalogue.versions()
        rewritten = {key for key, digest in versions.items() if self.versions.get(key) != digest}
        doubted = (self._anchored_in(touched) - rewritten) & versions.keys()
        faults = workspace.broken(refresh=False)
        broken = {row.broken: row for row in self.views["broken"] if row.file not in touched}
        same_faults = set(faults) == broken.keys() and len(broken) == len(self.views["broken"])
        same_store = self.complete and versions == self.versions and same_faults
        if same_store and not doubted:
            return self
        memories = catalogue.by_ids(rewritten)
        memories += [memory for key in doubted if (memory := self.rows[key].memory)]
        rows = {key: row for key, row in self.rows.items() if key in versions}
        for checked in workspace.check([m for m in memories if m.active], progress=progress):
            rows[checked.memory.id] = MemoryRow.of(checked)
        rows |= {m.id: MemoryRow.of(CheckedMemory(m)) for m in memories if not m.active}
        faulty = [broken.get(file) or MemoryRow.of_broken(file) for file in faults]
        return CheckedStore([*rows.values(), *faulty], versions)

    def _anchored_in(self, touched: Collection[str]) -> set[str]:
        def is_touched(file: str) -> bool:
            is_pattern = file.endswith(("/", ".")) or is_glob(file)
            return file in touched or (is_pattern and any(covers(file, path) for path in touched))

        return {key for file, keys in self.by_file.items() if is_touched(file) for key in keys}
