"""The list of memories, and the tabs above it."""

from __future__ import annotations

from rich.cells import cell_len
from rich.text import Text

from legendary_tui.app.rendering.text import clickable, line, spread, symbol, tail, with_keys
from legendary_tui.app.state.arrangement import Arrangement, Heading
from legendary_tui.app.state.checked_store import ALWAYS_SHOWN, MemoryRow
from legendary_tui.app.widgets.bars import Bar
from legendary_tui.app.widgets.line_list import LineList


class MemoryList(LineList[MemoryRow | Heading]):
    def __init__(self) -> None:
        super().__init__(
            self._lines_of,
            lambda item: item if isinstance(item, Heading) else item.key,
            is_heading=lambda item: isinstance(item, Heading),
            id="memories",
        )
        self.marked: set[str] = set()
        self.moved: set[str] = set()
        """The orphans for which a move is certain."""
        self.grouped = False
        self.arrangement = Arrangement([])

    @property
    def row(self) -> MemoryRow | None:
        return self.selected if isinstance(self.selected, MemoryRow) else None

    def neighbours(self) -> list[MemoryRow]:
        """Returns the rows that the cursor is likely to go to next."""
        near = [
            *self.items[self.cursor + 1 : self.cursor + 4],
            *self.items[self.cursor - 1 : self.cursor],
        ]
        return [item for item in near if isinstance(item, MemoryRow)]

    def _lines_of(self, item: MemoryRow | Heading, width: int) -> list[Text]:
        if isinstance(item, Heading):
            return self._heading(item, width)
        is_marked = item.key in self.marked
        first_edge, second_edge = self._bracket(item)
        title = Text.assemble(
            ("✓ " if is_marked else "  " * bool(self.marked or self.grouped), "key"),
            symbol(item.state),
            (first_edge, "accent"),
            line(item.title, "key" if is_marked else ""),
        )
        (file, inner), bearing = _place(item), Text.assemble((item.bearing, item.bearing))
        if self.lines_each > 1:
            indent = " " * (3 if self.marked else 1) + second_edge
            room = width - len(indent) - bool(bearing) - len(bearing)
            spellings = (" · ".join(filter(None, (f, inner))) for f in (file, _name(file), ""))
            place = next((one for one in spellings if 0 < cell_len(one) <= room), inner or file)
            place = tail(place, room)
            below = Text.assemble((indent, "accent"), (place, "muted"))
            return [spread(title, self._badges(item), width), spread(below, bearing, width)]
        place = inner if self.grouped else _name(file) or inner
        place = tail(place, width // 3) if width > 60 else ""
        aside = Text(" ").join(filter(None, (line(place, "muted"), self._badges(item), bearing)))
        return [spread(title, aside, width)]

    def _heading(self, heading: Heading, width: int) -> list[Text]:
        if heading.file is not None:
            return [Text(tail(heading.file, width) or "no anchor", "key")]
        name = Text(f"Changed elsewhere: {len(self.arrangement.elsewhere):,}", "elsewhere")
        offer = clickable(with_keys("`E` confirms all"), "screen.confirm_elsewhere")
        return [Text()] * (self.lines_each - 1) + [spread(name, offer, width)]

    def _bracket(self, row: MemoryRow) -> tuple[str, str]:
        """Returns a row's two lines of the bracket around the memories that share a diff."""
        group = self.arrangement.group_of(row)
        if len(group) == 1:
            return " ", " "
        if row is group[-1]:
            return ("│ ", "╰ ") if self.lines_each > 1 else ("╰ ", "")
        return ("╭ " if row is group[0] else "│ "), "│ "

    def _badges(self, row: MemoryRow) -> Text:
        badges = [
            ("moved", "fresh", row.state == "orphaned" and row.key in self.moved),
            ("pinned", "accent", row.memory and row.memory.pinned),
            ("personal", "tag", row.memory and row.memory.personal),
            ("!", "warning", row.memory and row.memory.warnings),
            ("stops", "orphaned", row.memory and row.memory.stop),
        ]
        return Text(" ").join(Text(name, style) for name, style, applies in badges if applies)


def _name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


def _place(row: MemoryRow) -> tuple[str, str]:
    """Returns the file of a row's worst anchor, and the symbol or lines in it."""
    if row.broken:
        return "", f"line {row.broken.line or 1}"
    anchors = row.memory.anchors if row.memory else ()
    worst = next((anchor for anchor in anchors if anchor.file == row.file), None)
    if worst is None:
        return "no anchor" if row.state != "deprecated" else "", ""
    inner = worst.symbol or ("{}-{}".format(*worst.lines) if worst.lines else "")
    return worst.file, f"{inner} +{len(anchors) - 1}".strip() if len(anchors) > 1 else inner


class ViewTabs(Bar):
    def __init__(self) -> None:
        super().__init__()
        self.counts: dict[str, int] = {}
        """How many rows each view on offer has, in order."""
        self.current = ""
        self.exact = False

    def draw(self, width: int) -> Text:
        for brevity in range(3):
            tabs = Text(" " * (brevity == 0)).join(self._tab(name, brevity) for name in self.counts)
            if tabs.cell_len <= width:
                break
        return tabs

    def _tab(self, name: str, brevity: int) -> Text:
        is_current = name == self.current
        count = self.counts[name]
        tab = Text(" ", "chosen" if is_current else "" if count else "muted")
        if name != "all":
            tab.append(symbol(name)).append(" ")
        if is_current or name == "all" or brevity < (2 if name in ALWAYS_SHOWN else 1):
            tab.append("Warnings " if name == "warning" else f"{name.title()} ")
        tab.append(f"{count:,} " if self.exact else "… ")
        return clickable(tab, f"screen.view({name!r})")
