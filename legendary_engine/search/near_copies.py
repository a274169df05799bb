"""Tells whether two memories say nearly the same thing."""

from __future__ import annotations

import re
from collections.abc import Set
from functools import cached_property, lru_cache

from legendary_engine.model.events import Run
from legendary_engine.model.memory import Anchor, Memory
from legendary_engine.search.full_text import ITEM_END
from legendary_engine.search.languages import stop_stems
from legendary_engine.search.rough_ranking import IndexedMemory
from legendary_engine.words.stems import identifiers, stems
from legendary_engine.words.stop_words import STOP_WORDS
from legendary_engine.words.word_splitting import words

_NEAR_COPY = 0.62
_NEAR_COPY_IF_TIED = 0.5
"""Memories on one symbol or one failure may be worded more freely."""
_PLAIN_COPY = 0.55
_ENOUGH_WORDS = 5
_LEAST_IN_COMMON = 0.3
"""Needed in both the titles and the bodies: a shared template or title alone is no copy."""
_MAX_TRIGGERS = 6

_UNITS = "[mnµ]?s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?|[kmgt]i?b|bytes?|k?g|px|x|times"
_VALUE = re.compile(
    rf"\b\d[\d.,]*\s*(?:%|(?:{_UNITS})\b)|(?:\b(?:{'|'.join(sorted(STOP_WORDS))})\s|[=:])\s*\d[\d.,]*",
    re.IGNORECASE,
)


class MemoryWords:
    """A memory's stems, without its numbers, since those are what an outdated copy gets wrong."""

    def __init__(self, entry: IndexedMemory) -> None:
        self.entry = entry
        self.places = set(entry.fields["paths"].split(ITEM_END)) - {""}

    @property
    def memory(self) -> Memory:
        return self.entry.memory

    @cached_property
    def title(self) -> Set[str]:
        return self._meaningful(self.entry.fields["title"])

    @cached_property
    def body(self) -> Set[str]:
        return self._meaningful(self.entry.fields["body"])

    @cached_property
    def text(self) -> Set[str]:
        return self.title | self.body

    @cached_property
    def subject(self) -> Set[str]:
        """The stems of `named`, plus the title's numbers that name a thing, not measure it."""
        title = set(stems(words(_VALUE.sub(" ", self.memory.title)))) - stop_stems(
            self.entry.languages
        )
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
        """A sort key that puts the oldest first."""
        return self.memory.created.removesuffix("Z"), self.memory.id

    def resembles(self, other: MemoryWords) -> bool:
        """Rule out most pairs cheaply. Every near-copy passes this test."""
        if self.places and other.places and self.places.isdisjoint(other.places):
            return False
        return overlap(self.title, other.title) >= _LEAST_IN_COMMON

    def _meaningful(self, text: str) -> Set[str]:
        found, ignored = set(text.split()), stop_stems(self.entry.languages)
        return {stem for stem in found - ignored if not stem[0].isdigit()} or found


def overlap(one: Set[str], other: Set[str]) -> float:
    """Give the share of stems in common (Dice's coefficient)."""
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 1


def likeness(one: MemoryWords, other: MemoryWords) -> float:
    """Score near-copies from 0 to 1, and all other pairs 0."""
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
    if _have_different_rules(first, second):
        return 0
    return alike if alike >= _NEAR_COPY or _are_tied(first, second) else 0


def may_stand_for(newer: MemoryWords, older: MemoryWords, asked: Set[str]) -> bool:
    """Tell whether a search may fold the older into the newer.

    Folding hides a result, so it needs a closer match than a warning does.
    """
    if not likeness(newer, older) or (older.subject & asked) - newer.mentioned:
        return False
    # If each names something that the other lacks, they may be one template about two things.
    swaps = older.named - newer.mentioned and newer.named - older.mentioned
    if not swaps and overlap(newer.text, older.text) >= _PLAIN_COPY:
        return True
    said_by_both = (newer.text & older.text) - set(older.entry.fields["symbols"].split())
    return len(said_by_both) >= _ENOUGH_WORDS and _are_tied(newer.memory, older.memory)


def _bodies_differ(one: MemoryWords, other: MemoryWords) -> bool:
    return bool(one.body and other.body) and overlap(one.body, other.body) < _LEAST_IN_COMMON


def _have_different_rules(one: Memory, other: Memory) -> bool:
    own, its = ({*memory.commands, *memory.avoid} for memory in (one, other))
    return bool(own and its) and own.isdisjoint(its)


def are_marked_distinct(one: Memory, other: Memory) -> bool:
    return one.id in other.distinct_from or other.id in one.distinct_from


def shared_trigger(one: Memory, other: Memory) -> str | None:
    """Find a trigger of the first that fires on one of the second, or the other way round."""
    if equal := [trigger for trigger in one.triggers if trigger in other.triggers]:
        return equal[0]
    for own in one.triggers[:_MAX_TRIGGERS]:
        if any(fires_on(own, its) or fires_on(its, own) for its in other.triggers[:_MAX_TRIGGERS]):
            return own
    return None


@lru_cache(maxsize=4096)
def fires_on(trigger: str, other: str) -> bool:
    from legendary_engine.triggers.matching import match

    return trigger == other or bool(match([trigger], Run(other.removeprefix("exact:"), "", 1)))


def _about_different_code(one: MemoryWords, other: MemoryWords) -> bool:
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
