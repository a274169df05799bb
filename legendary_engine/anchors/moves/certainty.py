"""Decides whether a move is certain: the same code, at most renamed, in exactly one new place.

Certain moves are applied with nobody looking, so whatever cannot be shown counts against one.
"""

from legendary_engine.anchors.moves.evidence import MoveEvidence
from legendary_engine.anchors.moves.queries import CodeMatch

# Sizes, in names and literals.
TRIVIAL = 5
"""Smaller code, like `LIMIT = 3` or an empty method, can be recognised only by its name."""
SUBSTANTIAL = 10
"""From this on, two people do not write the same code by chance."""
ONE_LINER = 16
"""Smaller code that already has a copy is an idiom, so a new copy may be unrelated."""


def certain_move(evidence: MoveEvidence) -> CodeMatch | None:
    query, baseline = evidence.query, evidence.baseline
    if not (query.is_provable and query.original and evidence.complete and baseline.is_known):
        return None
    copies = [match for match in evidence.matches if match.exact]
    arrivals = [match for match in copies if evidence.age(match) == "new"]
    if len(arrivals) != 1 or arrivals[0].copies > 1:
        return None
    if arrivals[0].context != query.original.context or any(old.exact for old in evidence.departed):
        return None
    has_twin = len(copies) > 1 or any(old.exact for old in evidence.earlier)
    if has_twin and query.size < ONE_LINER:
        return None
    if query.size < SUBSTANTIAL and not _has_support(evidence, query.original, arrivals[0]):
        return None
    return arrivals[0]


def _has_support(evidence: MoveEvidence, old: CodeMatch, new: CodeMatch) -> bool:
    """Whether the name or surroundings of short code show that the match is not chance."""
    size = evidence.query.size
    same_file = evidence.continuity(old, new) > 0.5
    if old.symbol is None:
        return same_file and size > 0
    if old.name == new.name:
        distinct = size >= TRIVIAL or old.scope == new.scope
        return same_file or (distinct and evidence.baseline.holds_code)
    same_spot = any(map(str.__eq__, old.neighbours, new.neighbours))
    return size >= TRIVIAL and same_file and same_spot
