"""What stands today, set against what stood when the anchor was made."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from legendary_engine.anchors.moves.queries import Quest, Sighting, similarity
from legendary_engine.anchors.moves.word_index import Tree
from legendary_engine.anchors.moves.work_tree import Survey

Age = Literal["new", "edited", "unchanged"]


@dataclass(frozen=True)
class Moment:
    """When an anchor was made, as well as that can be told."""

    commit: str | None
    is_witness: bool
    """Whether that commit holds the anchored code, and so presumably any twin that it had."""
    snapshot_ns: int | None

    @property
    def is_known(self) -> bool:
        """If not, nothing says whether any code stood there before."""
        return bool(self.commit or self.snapshot_ns)


@dataclass
class Evidence:
    quest: Quest
    moment: Moment
    survey: Survey
    today: Tree
    before: Tree
    sightings: list[Sighting]
    earlier: list[Sighting]
    """What the quest sights in the old versions of changed files, the anchored code aside."""
    complete: bool
    """Whether every file that could hold a copy was searched, then and now."""

    def age(self, sighting: Sighting) -> Age:
        """Whether that code, or at least its place, is newer than the anchor."""
        if self._is_untouched(sighting.file):
            return "unchanged"
        there = [old for old in self.earlier if old.place == sighting.place]
        if any(old.tokens == sighting.tokens or (old.exact and sighting.exact) for old in there):
            return "unchanged"
        if sighting.exact:
            return "new"
        if sighting.symbol is None:
            model = self.quest.model
            if sighting.lines and model:
                likeness = similarity(model, sighting)
                return "edited" if any(similarity(model, o) >= likeness for o in there) else "new"
            return "edited" if sighting.file in self.before.files else "new"
        then = self.before.symbols(sighting.file)[sighting.symbol]
        then -= sighting.place == (self.quest.anchor.file, self.quest.anchor.symbol)
        return "new" if self.today.symbols(sighting.file)[sighting.symbol] > then else "edited"

    @cached_property
    def departed(self) -> list[Sighting]:
        """Other code like the anchor's that has left its place too, and so may be what arrived."""
        return [old for old in self.earlier if not self._remains(old)]

    def kinship(self, old: Sighting, new: Sighting) -> float:
        return self.survey.kinship(old.file, new.file, self.moment.commit)

    def _remains(self, old: Sighting) -> bool:
        if not self.survey.exists(old.file):
            return False
        if old.exact:
            return any(new.exact and new.place == old.place for new in self.sightings)
        if old.symbol is None:
            return True
        if any(new.place == old.place and new.tokens == old.tokens for new in self.sightings):
            return True
        then = self.before.symbols(old.file)[old.symbol]
        return self.today.symbols(old.file)[old.symbol] >= max(1, then)

    def _is_untouched(self, file: str) -> bool:
        survey, own, taken_ns = self.survey, self.quest.anchor.file, self.moment.snapshot_ns
        if file not in survey.changed_since(self.moment.commit):
            return True
        # Git cannot date what was not committed then, but the file system can, unless a folder
        # was renamed or the whole tree copied: then the anchor's own place seems untouched too.
        left_ns = survey.written_ns(own) or survey.written_ns(posixpath.dirname(own))
        return taken_ns is not None and survey.written_ns(file) < taken_ns <= left_ns
