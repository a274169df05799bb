"""Draws changes to definitions at random: some that matter, and some that do not."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from bench.languages import changes
from bench.languages.judges import Listed, Source

LARGE_BYTES = 8_000
SHARE_LARGE = 0.2
"""Of the changes. Each one has its own copy of its file, so large files take most of the time."""
SHARE_DAMAGED = 0.15

Place = tuple[Source, Listed]


class Case(NamedTuple):
    """A definition, and its file's text when it is anchored and when it is judged."""

    source: Source
    listed: Listed
    kind: str
    before: str
    after: str

    def describe(self) -> str:
        pairs = enumerate(zip(self.before.split("\n"), self.after.split("\n"), strict=False), 1)
        change = next(
            (f"line {n}: {a.strip()!r} -> {b.strip()!r}" for n, (a, b) in pairs if a != b), ""
        )
        name, _, first, last = self.listed
        return f"{self.source.name} {name}:{first}-{last}, {self.kind}, {change}"


def can_change(source: Source, listed: Listed) -> bool:
    """Extents are in lines, so only a definition that has its own lines is changed."""
    is_alone = sum(other.first == listed.first for other in source.definitions) == 1
    line = source.text[source.line_starts[listed.first - 1] : source.line_starts[listed.first]]
    lead = line.partition(listed.name)[0]
    return is_alone and lead.count("(") == lead.count(")") and listed.last <= source.lexed_lines


def mattering(places: list[Place], rng: Random) -> Iterator[Case]:
    for source, listed in _drawn(places, rng):
        kind, edit = rng.choice(list(changes.MATTERING.items()))
        before, after = source.text, edit(source, listed, rng)
        if after is None:
            continue
        later = [other for other in _neighbours(source, listed) if other.first > listed.last]
        if later and rng.random() < SHARE_DAMAGED:
            neighbour = rng.choice(later)
            before = changes.half_write(source, neighbour, rng) or source.text
            start = source.line_starts[neighbour.first - 1]
            after = after[: start - len(source.text)] + before[start:]
        yield Case(source, listed, kind, before, after)


def harmless(places: list[Place], rng: Random) -> Iterator[Case]:
    for source, listed in _drawn(places, rng):
        kind, edit = rng.choice(list((changes.HARMLESS | changes.NEIGHBOURLY).items()))
        targets = list(_neighbours(source, listed)) if kind in changes.NEIGHBOURLY else [listed]
        # The nearest neighbours are the likeliest to disturb it.
        targets.sort(key=lambda target: abs(target.first - listed.first))
        after = edit(source, rng.choice(targets[:4]), rng) if targets else None
        if after and after != source.text:
            yield Case(source, listed, kind, source.text, after)


def _drawn(places: list[Place], rng: Random) -> Iterator[Place]:
    large = [place for place in places if len(place[0].text) > LARGE_BYTES] or places
    small = [place for place in places if len(place[0].text) <= LARGE_BYTES] or places
    while places:
        yield rng.choice(large if rng.random() < SHARE_LARGE else small)


def _neighbours(source: Source, listed: Listed) -> Iterator[Listed]:
    for other in source.definitions:
        is_apart = other.last < listed.first or listed.last < other.first
        if (
            other.is_function
            and other.name != listed.name
            and is_apart
            and other.last <= source.lexed_lines
        ):
            yield other
