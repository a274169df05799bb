"""When a move is beyond doubt: the same code, at most renamed, in exactly one new place.

Certain moves are applied with nobody looking, so whatever cannot be shown counts against one.
"""

from __future__ import annotations

from legendary_engine.anchors.moves.evidence import Evidence
from legendary_engine.anchors.moves.queries import Sighting

# Sizes, in names and literals.
TRIVIAL = 5
"""Below this is `LIMIT = 3` or an empty method, which says nothing without its name."""
SUBSTANTIAL = 10
"""From this on, two people do not write the same code by chance."""
ONE_LINER = 16
"""Below this, code that has a twin anywhere is an idiom, and the next one may be a third."""


def certain_move(evidence: Evidence) -> Sighting | None:
    quest, moment = evidence.quest, evidence.moment
    if not (quest.is_provable and quest.model and evidence.complete and moment.is_known):
        return None
    copies = [sighting for sighting in evidence.sightings if sighting.exact]
    arrivals = [sighting for sighting in copies if evidence.age(sighting) == "new"]
    if len(arrivals) != 1 or arrivals[0].copies > 1:
        return None
    if any(old.exact for old in evidence.departed):
        return None
    has_twin = len(copies) > 1 or any(old.exact for old in evidence.earlier)
    if has_twin and quest.size < ONE_LINER:
        return None
    if quest.size < SUBSTANTIAL and not _is_vouched_for(evidence, quest.model, arrivals[0]):
        return None
    return arrivals[0]


def _is_vouched_for(evidence: Evidence, old: Sighting, new: Sighting) -> bool:
    """Short code needs its name or its surroundings to show that the match is not chance."""
    size = evidence.quest.size
    same_file = evidence.kinship(old, new) > 0.5
    if old.symbol is None:
        return same_file and size > 0
    if old.name == new.name:
        distinct = size >= TRIVIAL or old.scope == new.scope
        return same_file or (distinct and evidence.moment.is_witness)
    same_spot = any(map(str.__eq__, old.neighbours, new.neighbours))
    return size >= TRIVIAL and same_file and same_spot
