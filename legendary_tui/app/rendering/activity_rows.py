"""Names the lists of the activity screen, and renders their rows."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime

from rich.text import Text

from legendary_engine.model.activity import (
    Delivery,
    MemoryCost,
    Observations,
    RecurringFailure,
    UnheededEpisode,
)
from legendary_engine.model.memory import Memory
from legendary_tui.app.rendering.text import dotted, line, spread, symbol, with_code
from legendary_tui.wording import STATE_SYMBOLS, counted

ActivityItem = Delivery | MemoryCost | Memory | UnheededEpisode | RecurringFailure

_CHANNEL_STYLES = {
    "guard": "orphaned",
    "learned": "tag",
    "surface": "accent",
    "stale": "stale",
    "capture": "fresh",
    "stopped": "orphaned",
    "command": "stale",
    "avoid": "broken",
    "prompt": "tag",
}
_ROOM_FOR_CUE = 110


@dataclass(frozen=True)
class ActivityList:
    name: str
    short_name: str
    heading: str
    if_empty: str
    items: Callable[[Observations], Sequence[ActivityItem]]


ACTIVITY_LISTS = (
    ActivityList(
        "Feed",
        "Feed",
        "What agents were told",
        "Nothing has been delivered. `legendary hosts` shows whether the hooks are wired.",
        lambda seen: seen.feed,
    ),
    ActivityList(
        "Costliest",
        "Costliest",
        "Memories by estimated tokens",
        "No memory has been delivered.",
        lambda seen: seen.costliest,
    ),
    ActivityList(
        "Never delivered",
        "Never",
        "Memories that no hook has had cause to deliver",
        "Every memory has been delivered.",
        lambda seen: seen.never_delivered,
    ),
    ActivityList(
        "Failure went on",
        "Went on",
        "Episodes after which the same failure went on",
        "No failure came back after its episode.",
        lambda seen: seen.went_on,
    ),
    ActivityList(
        "Recurring failures",
        "Recurring",
        "Recurring failures with no episode",
        "No failure recurs without an episode.",
        lambda seen: seen.recurring,
    ),
)


def key_of(item: ActivityItem) -> Hashable:
    if isinstance(item, RecurringFailure):
        return item.triggers
    return item if isinstance(item, Delivery) else subject_of(item)


def subject_of(item: ActivityItem) -> str:
    """Returns the id of the memory or draft that a row is about, if there is one."""
    if isinstance(item, Delivery):
        return item.memory
    if isinstance(item, RecurringFailure):
        return item.draft
    return item.id if isinstance(item, Memory) else item.memory.id


def draw_row(item: ActivityItem, titles: dict[str, str], width: int) -> Text:
    if isinstance(item, Delivery):
        return _delivery(item, titles, width)
    if isinstance(item, RecurringFailure):
        met = counted(len(item.conversations), "conversation")
        drafted = Text("has a draft", "fresh") if item.draft else ""
        return spread(line(item.triggers[0]), dotted(drafted, f"{item.times}× in {met}"), width)
    if isinstance(item, Memory):
        return spread(line(item.title), dotted(item.type, item.created[:10]), width)
    if isinstance(item, MemoryCost):
        figures = f"{item.deliveries}× · ~{item.tokens:,} tokens"
    else:
        figures = f"after {item.went_on} of {counted(item.deliveries, 'delivery')}"
    return spread(line(item.memory.title), Text(figures, "muted"), width)


def footnote(item: ActivityItem) -> Text:
    """Renders the facts that the selected row had no room for."""
    if isinstance(item, Delivery):
        return dotted(item.memory, item.verdict, item.host, line(item.cue, "stale") or "")
    if isinstance(item, RecurringFailure):
        return dotted(f"last on {_moment(item.last)}", f"$ {item.command}")
    memory = item if isinstance(item, Memory) else item.memory
    cues = [line(cue, "stale") for cue in (*memory.triggers, *memory.commands, *memory.avoid)[:1]]
    return dotted(memory.id, *cues, *(anchor.label for anchor in memory.anchors[:2]))


def _delivery(row: Delivery, titles: dict[str, str], width: int) -> Text:
    title = with_code(titles.get(row.memory) or row.memory or "How to recall and record")
    channel = "stopped" if row.stopped else row.channel
    left = Text.assemble(
        (f"{_moment(row.time)}  ", "muted"),
        spread(line(channel, _CHANNEL_STYLES.get(channel, "muted")), Text(), 8),
        symbol(row.verdict) if row.verdict in STATE_SYMBOLS else " ",
        " ",
        title,
    )
    size = Text(f"~{row.tokens:,} tokens".rjust(12), "muted")
    if width < _ROOM_FOR_CUE:
        return spread(left, size, width)
    cue = spread(line(row.cue, "muted"), Text(), width // 4)
    host = spread(line(row.host, "tag"), Text(), 8)
    return spread(left, Text.assemble(" ", cue, "  ", host, size), width)


def _moment(time: float) -> str:
    return f"{datetime.fromtimestamp(time):%b %d %H:%M}"
