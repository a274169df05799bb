"""Whether two memories are versions of one statement."""

from __future__ import annotations

import re
from collections.abc import Set
from functools import cached_property, lru_cache

from legendary_engine.model.memory import Anchor, Memory
from legendary_engine.search.candidates import Entry
from legendary_engine.search.stems import identifiers, stems, stop_stems
from legendary_engine.search.tables import ITEM_END
from legendary_engine.search.vocabulary import STOP_WORDS
from legendary_engine.search.words import words

_NEAR_COPY = 0.62
_NEAR_COPY_IF_TIED = 0.5
"""Memories on one symbol or one failure may be worded more freely."""
_PLAIN_COPY = 0.55
_ENOUGH_WORDS = 5
_LEAST_IN_COMMON = 0.3
"""In the titles and in the bodies alike: one template, or one title, makes no copy."""
_MAX_TRIGGERS = 6

_UNITS = "[mnµ]?s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?|[kmgt]i?b|bytes?|k?g|px|x|times"
_VALUE = re.compile(
    rf"\b\d[\d.,]*\s*(?:%|(?:{_UNITS})\b)|(?:\b(?:{'|'.join(sorted(STOP_WORDS))})\s|[=:])\s*\d[\d.,]*",
    re.IGNORECASE,
)


class Statement:
    """What a memory says, less its numbers: those are what an outdated version gets wrong."""

    def __init__(self, entry: Entry) -> None:
        self.entry = entry
        self.places = set(entry.fields["paths"].split(ITEM_END)) - {""}

    @property
    def memory(self) -> Memory:
        return self.entry.memory

    @cached_property
    def title(self) -> Set[str]:
        return _meaningful(self.entry.fields["title"])

    @cached_property
    def body(self) -> Set[str]:
        return _meaningful(self.entry.fields["body"])

    @cached_property
    def text(self) -> Set[str]:
        return self.title | self.body

    @cached_property
    def subject(self) -> Set[str]:
        """As `named`, with the title's numbers that name a thing but none that measure one."""
        title = set(stems(words(_VALUE.sub(" ", self.memory.title)))) - stop_stems()
        return title | self.named

    @cached_property
    def code(self) -> Set[str]:
        return identifiers(self.memory.title)

    @cached_property
    def named(self) -> Set[str]:
        """The words of the title, and the identifiers in the body."""
        return self.title | identifiers(self.memory.body)

    @cached_property
    def heading(self) -> Set[str]:
        """Every word outside the body."""
        fields = self.entry.fields
        return {stem for name in fields if name != "body" for stem in fields[name].split()}

    @cached_property
    def mentioned(self) -> Set[str]:
        return set(" ".join(self.entry.fields.values()).split())

    @cached_property
    def age(self) -> tuple[str, str]:
        """Sorts the oldest first."""
        return self.memory.created.removesuffix("Z"), self.memory.id

    def resembles(self, other: Statement) -> bool:
        """A quick test that every near-copy passes."""
        if self.places and other.places and self.places.isdisjoint(other.places):
            return False
        return overlap(self.title, other.title) >= _LEAST_IN_COMMON


def overlap(one: Set[str], other: Set[str]) -> float:
    """Dice's coefficient."""
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 1


def likeness(one: Statement, other: Statement) -> float:
    """From 0 to 1 for near-copies, and 0 for all others."""
    if not one.resembles(other):
        return 0
    alike = (overlap(one.title, other.title) + overlap(one.text, other.text)) / 2
    if alike < _NEAR_COPY_IF_TIED or _bodies_differ(one, other):
        return 0
    first, second = one.memory, other.memory
    if are_marked_distinct(first, second) or _about_different_code(one, other):
        return 0
    if first.triggers and second.triggers and not shared_trigger(first, second):
        return 0
    return alike if alike >= _NEAR_COPY or _are_tied(first, second) else 0


def may_stand_for(newer: Statement, older: Statement, asked: Set[str]) -> bool:
    """Whether a search may show one in place of the other. It hides, so it asks more."""
    if not likeness(newer, older) or (older.subject & asked) - newer.mentioned:
        return False
    # Where each names something that the other lacks, one form may be filled in for two things.
    swaps = older.named - newer.mentioned and newer.named - older.mentioned
    if not swaps and overlap(newer.text, older.text) >= _PLAIN_COPY:
        return True
    said_by_both = (newer.text & older.text) - set(older.entry.fields["symbols"].split())
    return len(said_by_both) >= _ENOUGH_WORDS and _are_tied(newer.memory, older.memory)


def _bodies_differ(one: Statement, other: Statement) -> bool:
    return bool(one.body and other.body) and overlap(one.body, other.body) < _LEAST_IN_COMMON


def are_marked_distinct(one: Memory, other: Memory) -> bool:
    return one.id in other.distinct_from or other.id in one.distinct_from


def shared_trigger(one: Memory, other: Memory) -> str | None:
    """A trigger of the first that fires on one of the second, or the other way round."""
    if equal := [trigger for trigger in one.triggers if trigger in other.triggers]:
        return equal[0]
    for own in one.triggers[:_MAX_TRIGGERS]:
        if any(fires_on(own, its) or fires_on(its, own) for its in other.triggers[:_MAX_TRIGGERS]):
            return own
    return None


@lru_cache(maxsize=4096)
def fires_on(trigger: str, other: str) -> bool:
    from legendary_engine.model.events import Run
    from legendary_engine.triggers.matching import match

    return trigger == other or bool(match([trigger], Run(other.removeprefix("exact:"), "", 1)))


def _meaningful(text: str) -> Set[str]:
    found = set(text.split())
    return {stem for stem in found - stop_stems() if not stem[0].isdigit()} or found


def _about_different_code(one: Statement, other: Statement) -> bool:
    if one.code - other.heading and other.code - one.heading:
        return True
    own, its = one.memory.anchors, other.memory.anchors
    if any(a.symbol for a in own) and any(a.symbol for a in its):  # a shared file is then context
        own, its = (tuple(a for a in anchors if a.symbol) for anchors in (own, its))
    return bool(own and its) and not any(_overlap_in_code(a, b) for a in own for b in its)


def _overlap_in_code(one: Anchor, other: Anchor) -> bool:
    if one.file != other.file:
        return False
    if one.symbol and other.symbol:
        shorter, longer = sorted((f".{one.symbol}.", f".{other.symbol}."), key=len)
        return shorter in longer
    if one.lines and other.lines:
        return one.lines[0] <= other.lines[1] and other.lines[0] <= one.lines[1]
    return True


def _are_tied(one: Memory, other: Memory) -> bool:
    symbols = {anchor.label for anchor in one.anchors if anchor.symbol}
    return any(a.label in symbols for a in other.anchors) or bool(shared_trigger(one, other))
