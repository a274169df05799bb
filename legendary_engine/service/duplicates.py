"""Lists memories that look alike, and settles a pair: merge them, keep one, or keep both."""

from __future__ import annotations

from legendary_engine.base.errors import Refused
from legendary_engine.model.memory import Memory
from legendary_engine.model.results import Pair
from legendary_engine.search.look_alikes import look_alikes
from legendary_engine.service.checkout import Checkout
from legendary_engine.service.editing import Editing
from legendary_engine.service.validation import merged, superseded


class Duplicates:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._editing = Editing(checkout)

    def pairs(self) -> list[Pair]:
        self._checkout.refresh()
        return look_alikes(self._checkout.catalogue)

    def preview_merge(self, other: str, into: str) -> Memory:
        pair = self._pair(other, into)
        superseded(*pair)  # refuses what `merge` would
        return merged(*pair)

    def merge(self, other: str, into: str) -> Memory:
        """Adds one memory's text, anchors, tags and triggers to another, and deprecates it."""
        pair = self._pair(other, into)
        with self._checkout.changing(f"merge {pair[0].id} into {pair[1].id}") as transaction:
            dropped, kept = (transaction.load(memory.path) for memory in pair)
            kept = transaction.replace(merged(dropped, kept))
            transaction.replace(superseded(dropped, kept))
            return kept

    def keep_one(self, keep: str, drop: str) -> Memory:
        """Deprecates one memory in favour of the other."""
        dropped, kept = self._pair(drop, keep)
        return self._editing.change("drop", dropped.id, lambda m: superseded(m, kept))[0]

    def mark_distinct(self, first: str, second: str) -> Memory:
        """Stops listing two memories as a pair."""
        # The mark goes on a personal one, since a committed file must never name it.
        one, other = sorted(self._pair(first, second), key=lambda memory: memory.personal)

        def marked(memory: Memory) -> Memory:
            return memory.replace(distinct_from=tuple(sorted({*memory.distinct_from, one.id})))

        return self._editing.change("mark as distinct", other.id, marked)[0]

    def _pair(self, first: str, second: str) -> tuple[Memory, Memory]:
        one, other = self._checkout.get(first), self._checkout.get(second)
        if one.id == other.id:
            raise Refused(f"both are {one.id}; name two different memories")
        if not other.active:
            raise Refused(f"{other.id} is deprecated; restore it first")
        return one, other
