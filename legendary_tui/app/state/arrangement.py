"""Sorts and groups the rows of one view of the memories."""

from __future__ import annotations

from bisect import bisect
from typing import NamedTuple

from legendary_tui.app.state.checked_store import MemoryRow

ORDERS = ("file", "title", "newest")

_MAX_SHARERS = 6
"""No screen has room for the text of more memories beside one diff."""


class Heading(NamedTuple):
    file: str | None
    """None for the heading of the memories whose code changed elsewhere."""
    section: int = 0


class Arrangement:
    """The items of the list, in order.

    Memories in doubt that share a diff stand together. Among stale ones, those that the change
    bears on come first, and those whose code changed elsewhere last, under a heading.
    """

    def __init__(
        self, rows: list[MemoryRow], view: str = "", order: str = "file", by_file: bool = False
    ) -> None:
        """Takes the rows in order of file. `by_file` puts each file's name before its own."""
        self.items: list[MemoryRow | Heading] = []
        self.elsewhere = [r for r in rows if r.bearing == "elsewhere"] if view == "stale" else []
        self._groups: dict[str, list[MemoryRow]] = {}
        self._headings: list[int] = []
        others = [r for r in rows if r.bearing != "elsewhere"] if self.elsewhere else rows
        for section, part in enumerate((others, self.elsewhere)):
            if section and part:
                self._add_heading(Heading(None))
            ordered = _sorted(part, order)
            if view in ("stale", "orphaned"):
                ordered = self._by_diff(ordered)
            if not by_file:
                self.items += ordered
                continue
            files: dict[str, list[MemoryRow]] = {row.file: [] for row in part}
            for row in ordered:
                files[row.file].append(row)
            for file, group in files.items():
                self._add_heading(Heading(file, section))
                self.items += group

    def group_of(self, row: MemoryRow) -> list[MemoryRow]:
        """Returns the rows that are listed together with this one, itself among them."""
        return self._groups.get(row.key) or [row]

    def sharers_of(self, row: MemoryRow) -> tuple[MemoryRow, ...]:
        """Returns some of the others in its group: those after it, then those before."""
        group = self.group_of(row)
        at = group.index(row) if row in group else len(group)
        return tuple((group[at + 1 :] + group[:at])[:_MAX_SHARERS])

    def position(self, index: int) -> int:
        """Counts the rows up to an item."""
        return index + 1 - bisect(self._headings, index)

    def _add_heading(self, heading: Heading) -> None:
        self._headings.append(len(self.items))
        self.items.append(heading)

    def _by_diff(self, rows: list[MemoryRow]) -> list[MemoryRow]:
        groups: dict[str, list[MemoryRow]] = {}
        for row in sorted(rows, key=lambda row: row.bearing != "direct"):
            self._groups[row.key] = group = groups.setdefault(row.diff_key, [])
            group.append(row)
        return [row for group in groups.values() for row in group]


def _sorted(rows: list[MemoryRow], order: str) -> list[MemoryRow]:
    if order == "title":
        return sorted(rows, key=lambda row: row.title.casefold())
    if order == "newest":
        return sorted(rows, key=lambda row: row.memory.created if row.memory else "", reverse=True)
    return rows
