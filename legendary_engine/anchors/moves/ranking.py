"""From sightings to candidates, best first."""

from __future__ import annotations

from legendary_engine.anchors.moves.certainty import ONE_LINER, SUBSTANTIAL, certain_move
from legendary_engine.anchors.moves.evidence import Evidence
from legendary_engine.anchors.moves.queries import Sighting, scope_and_name, similarity
from legendary_engine.anchors.moves.vocabulary import words_of
from legendary_engine.model.memory import Candidate

MAX_CANDIDATES = 5
LEAST_CONFIDENCE = 0.2
MOST_CONFIDENCE = 0.95
"""Of a candidate that is not certain."""

_BY_AGE = {"new": 1.0, "edited": 0.35, "unchanged": 0.3}
_IF_SPOKEN_FOR = 0.3
_IF_TIED = 0.75
_CLOSE = 0.03
_UNKNOWN_LIKENESS = 0.55
_IDENTICAL = 1.15
"""The likeness of the same code, well above that of the nearest miss."""


def rank(evidence: Evidence) -> tuple[Candidate, ...]:
    certain = certain_move(evidence)
    anchor = evidence.quest.anchor
    weighed = sorted(
        ((_weight(evidence, sighting), sighting) for sighting in evidence.sightings),
        key=lambda pair: -pair[0],
    )
    scored: list[tuple[float, float, Sighting]] = []
    for weight, sighting in weighed:
        # Most of the likeliest may have stood there all along, so go on until enough are new.
        if sum(confidence >= _confidence(weight) for confidence, _, _ in scored) >= MAX_CANDIDATES:
            break
        is_sibling = sighting.symbol and sighting.place == (anchor.file, anchor.symbol)
        if _confidence(weight) < LEAST_CONFIDENCE and not is_sibling:
            continue
        confidence = _unless_explained(evidence, sighting, _confidence(weight))
        if confidence >= LEAST_CONFIDENCE or is_sibling:
            scored.append((confidence, weight, sighting))
    scored.sort(key=lambda entry: (-entry[0], -entry[1]))

    candidates = [_candidate(certain, 1, certain=True)] if certain else []
    tied = len(scored) > 1 and scored[0][0] == scored[1][0] and scored[0][1] - scored[1][1] < _CLOSE
    undated = not evidence.moment.is_known
    for confidence, _, sighting in scored:
        if sighting is not certain:
            doubt = _IF_SPOKEN_FOR if certain else _IF_TIED if tied or undated else 1
            candidates.append(_candidate(sighting, confidence * doubt))
    return tuple(candidates[:MAX_CANDIDATES])


def _weight(evidence: Evidence, sighting: Sighting) -> float:
    """Likeness of the code from 0 to about 1, and up to 0.65 for its name and surroundings."""
    quest, model = evidence.quest, evidence.quest.model
    if model is None:
        file, symbol = quest.anchor.file, quest.anchor.symbol
        scope = scope_and_name(symbol or "")[0]
        blank = Sighting(file, symbol, None, (), quest.name or file.rpartition("/")[2], scope)
        kin = evidence.kinship(blank, sighting)
        if not symbol and not sighting.lines:  # a file is known only by its kinship
            return 0.4 + 0.7 * kin
        return _UNKNOWN_LIKENESS + _context(evidence, blank, sighting)
    if sighting.exact:
        likeness = _IDENTICAL
    else:
        recall = quest.recall(frozenset(words_of(" ".join(sighting.tokens))))
        likeness = 0.6 * similarity(model, sighting) + 0.4 * recall
    # Any two short functions look alike, so likeness alone proves less of them.
    likeness *= 0.8 + 0.2 * min(1, quest.size / (2 * SUBSTANTIAL))
    return likeness + _context(evidence, model, sighting)


def _context(evidence: Evidence, old: Sighting, new: Sighting) -> float:
    weight = 0.1 * evidence.kinship(old, new)
    if not old.name:
        return weight + 0.15
    if old.name == new.name:
        rarity = max(map(evidence.today.rarity, words_of(old.name)), default=0)
        weight += 0.2 + 0.15 * rarity
    if old.scope and old.scope == new.scope:
        weight += 0.05
    if old.siblings and new.siblings:
        weight += 0.05 * len(old.siblings & new.siblings) / len(old.siblings | new.siblings)
        pairs = zip(old.neighbours, new.neighbours, strict=True)
        weight += sum(0.05 if one else 0.01 for one, other in pairs if one == other)
    return weight


def _unless_explained(evidence: Evidence, sighting: Sighting, confidence: float) -> float:
    """Code with a past of its own comes after any plausible arrival.

    The exception is a long twin, in favour of which the anchored code may have been dropped.
    """
    share = _BY_AGE[evidence.age(sighting)]
    if confidence * share >= LEAST_CONFIDENCE:
        share *= _despite_rivals(evidence, sighting)
    if share >= _IF_TIED or (sighting.exact and evidence.quest.size >= ONE_LINER):
        return confidence * share
    return min(confidence * share, LEAST_CONFIDENCE)


def _despite_rivals(evidence: Evidence, sighting: Sighting) -> float:
    """Less than 1 if other code that left its place explains this arrival as well, or better."""
    model = evidence.quest.model
    if model is None:
        return 1

    def claim(old: Sighting) -> float:
        likeness = _IDENTICAL if old.tokens == sighting.tokens else similarity(old, sighting)
        return likeness + _context(evidence, old, sighting)

    # Where the commit predates the anchored code, what stood in its place is no rival.
    rivals = (r for r in evidence.departed if evidence.moment.is_witness or r.place != model.place)
    lead = claim(model) - max(map(claim, rivals), default=0)
    return 1 if lead > _CLOSE else _IF_TIED if lead > -_CLOSE else _IF_SPOKEN_FOR


def _confidence(weight: float) -> float:
    return min(MOST_CONFIDENCE, max(0.1, (weight - 0.4) / 0.9))


def _candidate(sighting: Sighting, confidence: float, *, certain: bool = False) -> Candidate:
    return Candidate(
        sighting.file, sighting.symbol, sighting.lines, round(float(confidence), 2), certain
    )
