"""Fits memories into a reply: whole entries, by rank, and a count of what had no room."""

from __future__ import annotations

from legendary_engine.base.standins import Record
from legendary_engine.delivery import wording
from legendary_engine.delivery.ledger import doubt_lines
from legendary_engine.model.memory import CheckedMemory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.model.matches import TriggerMatch

_SHORTEST_CUT = 120


class Entry(Record):
    """One memory, worded for an agent."""

    channel: str
    checked: CheckedMemory
    heading: str
    text: str
    cue: str = ""
    """The trigger or file that called for it."""
    listing: str = "list"
    """The command that shows it, should it be left out."""
    match: TriggerMatch | None = None
    """What its cue met, for people who test a rule."""
    occasion: str = ""
    """Tells apart the times at which one channel may give one memory."""
    is_title: bool = False
    """Whether it only names the memory, which may still come whole later."""
    is_inline: bool = False
    """Whether it shares its heading's line with the others under that heading."""

    @property
    def ledger_lines(self) -> list[str]:
        """What the ledger notes once it is delivered. The first must not be there already."""
        memory = self.checked.memory
        if self.channel == "stale":
            return [*doubt_lines(self.checked), f"surface {memory.id}"]
        if self.is_title:
            return [f"{self.channel}:title {memory.id}"]
        lines = [f"{self.channel}:{memory.id} {self.occasion}"] if self.occasion else []
        lines.append(f"{self.channel} {memory.id}")
        if self.channel in ("command", "avoid", "prompt"):  # reading its code need not repeat it
            lines.append(f"surface {memory.id}")
        if self.channel == "guard" and memory.commands and not memory.stop:
            lines.append(f"command {memory.id}")
        return lines + doubt_lines(self.checked)


class Reply(Record):
    """The text for an agent, and the entries that it holds."""

    text: str = ""
    entries: tuple[Entry, ...] = ()
    covered: tuple[Entry, ...] = ()
    """The entries, and those that were left out for saying the same word for word."""
    left_out: int = 0


class Offer(Record):
    """What one channel has for an event."""

    entries: tuple[Entry, ...] = ()
    """Best first. Those of guard, learned and surface share one budget."""
    unranked: int = 0
    """How many more memories apply."""
    briefing: Reply | None = None
    """The brief, which has a budget of its own."""
    budget: int | None = None
    """If given, the entries have this budget to themselves."""
    stopping: tuple[str, ...] = ()
    """The ids of the memories that would have the command refused."""


def byte_size(text: str) -> int:
    return len(text.encode("utf-8", "replace"))


def compose(
    entries: list[Entry], budget: int, max_bytes: int | None = None, *, unranked: int = 0
) -> Reply:
    """Fit entries into a reply. `unranked` counts further ones.

    The budget is in characters. Some hosts have a cap in bytes too, and drop the middle past it.
    """
    reply = _compose_within(entries, budget, unranked)
    while max_bytes is not None and reply.entries and byte_size(reply.text) > max_bytes:
        budget = min(budget, len(reply.text)) * max_bytes // byte_size(reply.text)
        reply = _compose_within(entries, budget, unranked)
    return reply


def _compose_within(entries: list[Entry], budget: int, unranked: int) -> Reply:
    room = budget - len(wording.OPENING) - len(wording.CLOSING) - 2
    copies: dict[tuple[str, ...], list[Entry]] = {}
    for entry in entries:
        copies.setdefault(_repeat_key(entry), []).append(entry)
    entries = [alike[0] for alike in copies.values()]
    chosen = _fitting(entries, room)
    if unranked or len(chosen) < len(entries):
        listing = max((entry.listing for entry in entries), key=len, default="")
        last_line = wording.left_out(len(entries) + unranked, listing)
        chosen = _fitting(entries, room - len(last_line) - 1)
    lines = []
    for heading in dict.fromkeys(entry.heading for entry in chosen):
        under = [entry for entry in chosen if entry.heading == heading]
        lines.append(
            (" " if under[0].is_inline else "\n").join([heading, *(e.text for e in under)])
        )
    if lines:
        lines = [wording.OPENING, *lines, wording.CLOSING]
    shown = {entry.checked.memory.id for entry in chosen}
    rest = [entry for entry in entries if entry.checked.memory.id not in shown]
    if entries and (rest or unranked):
        lines.append(wording.left_out(len(rest) + unranked, (rest or entries)[0].listing))
    covered = tuple(copy for entry in chosen for copy in copies[_repeat_key(entry)])
    return Reply("\n".join(lines), tuple(chosen), covered, len(rest) + unranked)


def _repeat_key(entry: Entry) -> tuple[str, ...]:
    """A key that is equal for entries that say the same about the same code."""
    memory = entry.checked.memory
    if entry.channel == "stale":  # each memory in doubt needs its own answer
        return entry.channel, memory.id
    places = [anchor.label for anchor in memory.anchors if entry.channel == "surface"]
    return (
        entry.channel,
        entry.heading,
        memory.title,
        memory.body,
        entry.checked.verdict,
        *sorted(places),
    )


def _fitting(entries: list[Entry], room: int) -> list[Entry]:
    """Choose the entries that fit. One that never could is cut to the room that is left."""
    chosen: dict[int, Entry] = {}
    headings: set[str] = set()
    whole_room = room

    def room_for(entry: Entry) -> int:
        return room - 1 - (0 if entry.heading in headings else len(entry.heading) + 1)

    def take(rank: int, entry: Entry) -> None:
        nonlocal room
        room = room_for(entry) - len(entry.text)
        headings.add(entry.heading)
        chosen[rank] = entry

    def is_oversized(entry: Entry) -> bool:
        return len(entry.heading) + len(entry.text) + 2 > whole_room

    for rank, entry in enumerate(entries):
        if len(entry.text) <= room_for(entry):
            take(rank, entry)
        elif rank == 0 and len(entries) > 1 and (cut := _cut(entry, room_for(entry) // 2)):
            take(rank, cut)  # the best one is never crowded out by lesser ones
    for rank, entry in enumerate(entries):
        if rank not in chosen and is_oversized(entry) and (cut := _cut(entry, room_for(entry))):
            take(rank, cut)
    return [chosen[rank] for rank in sorted(chosen)]


def _cut(entry: Entry, room: int) -> Entry | None:
    mark = wording.cut_mark(entry.checked.memory.id)
    kept = room - len(mark)
    return entry.replace(text=entry.text[:kept] + mark) if kept >= _SHORTEST_CUT else None
