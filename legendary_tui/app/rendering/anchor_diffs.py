"""Renders a memory's anchors, each with its bearing, its commits, its candidates and its diff."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.padding import Padding
from rich.rule import Rule
from rich.text import Text

from legendary_tui.app.rendering.code_diff import WHOLE, CodeDiff
from legendary_tui.app.rendering.diff_excerpt import excerpt, key_rows
from legendary_tui.app.rendering.memory_details import AnchorDiff, MemoryDetails, Sharer
from legendary_tui.app.rendering.memory_text import FOCUS_MARK, SHARER_MARK, bearing_line
from legendary_tui.app.rendering.text import clickable, line, prose, spread, symbol, tail, with_keys
from legendary_tui.wording import counted

_CONTEXTS = (WHOLE, 20, 10, 6, 3, 2, 1)
_MAX_COMMITS = 3
_ROOM_FOR_COMMITS = 16
_LEAST_EXCERPT = 2


@dataclass(frozen=True)
class _Section:
    """What is drawn for one anchor."""

    name: Text
    head: list[RenderableType]
    history: list[RenderableType]
    diff: CodeDiff
    keys: list[list[int]]
    """For the memory and each that shares its diff, the rows to read first."""


class AnchorDiffsText:
    """A renderable that gives each diff as much context as keeps every doubted anchor in view.

    Diffs that do not fit open on the lines that the memory is about, and follow whole.
    """

    def __init__(self, details: MemoryDetails, sharers: Sequence[Sharer] = ()) -> None:
        self._details, self._sharers = details, sharers
        self.lines_to_see = 0
        """The line on which the code of the last of several doubted anchors starts."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        def height(*blocks: RenderableType) -> int:
            return len(console.render_lines(Group(*blocks), options, pad=False))

        diffs, width = self._details.diffs, options.max_width
        if not diffs:
            yield with_keys("It has no anchor, so nothing can tell when it goes out of date.")
            yield with_keys("`a` anchors it to a file or a symbol.")
            return
        sections = [self._section(at, width) for at in range(len(diffs))]
        doubted = sum(one.check.in_doubt for one in diffs)
        vital = sections[:doubted] or sections
        room = options.max_height + 1 - sum(2 + height(*one.head) for one in vital)
        histories = sum(height(*one.history) for one in vital)
        parts = _laid_out(sections, len(vital), width, room, histories)
        rule = Text("─" * width, "faint")
        if doubted > 1:
            above = sum(height(*part) + 1 for part in parts[: doubted - 1])
            self.lines_to_see = above + height(*parts[doubted - 1][:-1]) + 1
        for at, part in enumerate(parts):
            if at and not isinstance(part[0], Rule):
                yield rule
            yield from part

    def _section(self, at: int, width: int) -> _Section:
        details, one = self._details, self._details.diffs[at]
        check = one.check
        is_one_of_several = len(details.diffs) > 1
        name = Text.assemble(symbol(check.verdict), " ")
        style = "chosen" if is_one_of_several and at == details.current else "bold"
        name.append(tail(check.anchor.label, width - len(check.verdict) - 4), style)
        name = spread(name, Text(check.verdict, check.verdict), width)
        if is_one_of_several:
            clickable(name, f"screen.show_anchor({at})")
        others = [c for sharer in self._sharers if (c := sharer.changes.get(check.diff_key))]
        marks = {
            row: FOCUS_MARK if change is one.change else SHARER_MARK
            for change in (*others, one.change)
            for row in one.diff.find(change.focus_before, change.focus_after)
        }
        keys = [key_rows(one.diff, change) for change in (one.change, *others)]
        history = [*_history(one, width)]
        return _Section(name, [*_head(one, at, width)], history, one.diff.marked(marks), keys)


def _laid_out(
    sections: list[_Section], vital: int, width: int, room: int, histories: int
) -> list[list[RenderableType]]:
    """Fits the first `vital` diffs into `room` lines, of which their commits want `histories`."""

    def context_for(lines: int) -> int | None:
        def fits(context: int) -> bool:
            diffs = (one.diff for one in sections[:vital])
            return sum(diff.height(context, width, max(0, lines)) for diff in diffs) <= lines

        return next(filter(fits, _CONTEXTS), None)

    context, afterwards = context_for(room - histories), False
    if context is None and (context := context_for(room)):
        afterwards = True
    elif context is None and any(any(one.keys) for one in sections[:vital]):
        has_history = room - histories >= _ROOM_FOR_COMMITS * vital
        each = max(_LEAST_EXCERPT, (room - histories * has_history) // vital)
        return _focus_first(sections, vital, width, each, has_history)
    elif context is None:
        context = 0 if vital > 1 else 1 if room < 10 else 3
    parts: list[list[RenderableType]] = []
    for one in sections:
        diff = _with_context(one.diff, context, len(sections))
        parts.append([one.name, *one.head, *one.history * (not afterwards), diff])
    commits = [row for one in sections for row in one.history] * afterwards
    return [*parts, commits] if commits else parts


def _with_context(diff: CodeDiff, context: int, anchors: int) -> CodeDiff:
    has_landmarks = diff.differs or any(row.mark for row in diff.rows)
    diff.context = context if has_landmarks or anchors > 1 else WHOLE
    return diff


def _focus_first(
    sections: list[_Section], vital: int, width: int, height: int, has_history: bool
) -> list[list[RenderableType]]:
    """Lays out an excerpt of each of the first `vital` anchors, and then all of them whole."""
    parts: list[list[RenderableType]] = []
    for one in sections[:vital]:
        lines = excerpt(one.diff, one.keys, width, height) if one.diff.rows else one.diff
        parts.append([one.name, *one.head, *one.history * has_history, lines])
    for at, one in enumerate(sections):
        opening = [Rule(Text("The whole change", "muted"), style="faint")] * (at == 0)
        named = [one.name] * (len(sections) > 1) + one.head * (at >= vital)
        history = one.history * (not has_history)
        parts.append([*opening, *named, *history, _with_context(one.diff, 3, len(sections))])
    return parts


def _head(one: AnchorDiff, at: int, width: int) -> Iterator[RenderableType]:
    check, change = one.check, one.change
    if check.bearing:
        yield Padding(bearing_line(check.bearing, check.bearing_reason), (0, 0, 0, 2))
    if check.reason and change.after and not check.candidates and not one.constants:
        yield prose(f"  {check.reason}", "muted")
    for number, candidate in enumerate(check.candidates):
        is_shown = number == one.candidate
        sure = "certain" if candidate.certain else f"{candidate.confidence:.0%}"
        place = tail(candidate.place.label, width - len(sure) - 6)
        row = Text.assemble(("  → " if is_shown else "    ", "accent"))
        row.append(place, "chosen" if is_shown else "muted")
        row = spread(row, Text(sure, "fresh" if candidate.certain else "stale"), width)
        yield clickable(row, f"screen.show_candidate({at}, {number})")
    yield from one.constants
    if change.note:
        yield prose(f"  {change.note}", "warning")
    elif check.in_doubt and change.after and not one.diff.differs:
        yield Text(f"  The code {'itself ' * bool(one.constants)}is the same.", "muted")


def _history(one: AnchorDiff, width: int) -> Iterator[RenderableType]:
    commits = one.change.commits if one.check.in_doubt else ()
    for commit in commits[:_MAX_COMMITS]:
        what = Text.assemble("  ", (commit.sha[:7], "tag"), " ", line(commit.subject))
        who = f"{commit.author}, " if width > 90 else ""
        yield spread(what, line(f"{who}{commit.date[:10]}" if width > 60 else "", "muted"), width)
    if len(commits) > _MAX_COMMITS:
        yield Text(f"  and {counted(len(commits) - _MAX_COMMITS, 'older commit')}", "muted")
    if used := [other.symbol for other in one.change.related if not other.is_watched]:
        yield spread(line(f"  Uses what has changed: {', '.join(used)}", "muted"), Text(), width)
