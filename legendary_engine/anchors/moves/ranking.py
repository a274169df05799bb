"""Ranks the matches of a move query as candidates, best first."""

import re

from legendary_engine.anchors.moves.certainty import ONE_LINER, SUBSTANTIAL, certain_move
from legendary_engine.anchors.moves.evidence import MoveEvidence
from legendary_engine.anchors.moves.queries import CodeMatch, scope_and_name, similarity
from legendary_engine.anchors.moves.vocabulary import words_of
from legendary_engine.model.memory import Candidate

MAX_CANDIDATES = 5
LEAST_CONFIDENCE = 0.2
MOST_CONFIDENCE = 0.95
"""Of a candidate that is not certain."""

_BY_AGE = {"new": 1.0, "edited": 0.35, "unchanged": 0.3}
_IF_CLAIMED = 0.3
_IF_TIED = 0.75
_IF_IN_TESTS = 0.8
_TESTS = re.compile(
    r"(?:^|[/_.-])(?:tests?|testing|specs?|conftest|mocks?|fakes?|stubs?|fixtures?)[/_.-]"
    r"|[a-z.](?:Tests?|Spec)[/.]"
)
_CLOSE = 0.03
_UNKNOWN_LIKENESS = 0.55
_IDENTICAL = 1.15
"""The likeness of the same code, well above that of the nearest miss."""


def contenders(evidence: MoveEvidence) -> dict[CodeMatch, float]:
    """Weighs the matches that may become candidates, best first. It parses no old code."""
    weighed = ((match, _weight(evidence, match)) for match in evidence.matches)
    return {
        match: weight
        for match, weight in sorted(weighed, key=lambda pair: -pair[1])
        if match.exact or _is_sibling(evidence, match) or _may_be_offered(evidence, match, weight)
    }


def _may_be_offered(evidence: MoveEvidence, match: CodeMatch, weight: float) -> bool:
    confidence = _confidence(weight)
    if confidence * _BY_AGE["edited"] >= LEAST_CONFIDENCE:
        return True
    return confidence >= LEAST_CONFIDENCE and evidence.may_be_new(match)


def rank(evidence: MoveEvidence) -> tuple[Candidate, ...]:
    certain = certain_move(evidence)
    scored: list[tuple[float, float, CodeMatch]] = []
    for match, weight in contenders(evidence).items():
        # Most of the likeliest may have stood there all along, so go on until enough are new.
        if sum(confidence >= _confidence(weight) for confidence, _, _ in scored) >= MAX_CANDIDATES:
            break
        confidence = _unless_explained(evidence, match, _confidence(weight))
        if confidence >= LEAST_CONFIDENCE or _is_sibling(evidence, match):
            scored.append((confidence, weight, match))
    scored.sort(key=lambda entry: (-entry[0], -entry[1]))

    candidates = [_candidate(certain, 1, certain=True)] if certain else []
    tied = len(scored) > 1 and scored[0][0] == scored[1][0] and scored[0][1] - scored[1][1] < _CLOSE
    undated = not evidence.baseline.is_known
    for confidence, _, match in scored:
        if match is not certain:
            doubt = _IF_CLAIMED if certain else _IF_TIED if tied or undated else 1
            candidates.append(_candidate(match, confidence * doubt))
    return tuple(candidates[:MAX_CANDIDATES])


def _is_sibling(evidence: MoveEvidence, match: CodeMatch) -> bool:
    """Whether it has the anchor's own file and symbol, as another overload does."""
    anchor = evidence.query.anchor
    return bool(match.symbol) and match.place == (anchor.file, anchor.symbol)


def _weight(evidence: MoveEvidence, match: CodeMatch) -> float:
    """Scores a match: up to about 1 for its code, and 0.65 for its name and surroundings."""
    query, original = evidence.query, evidence.query.original
    if original is None:
        file, symbol = query.anchor.file, query.anchor.symbol
        scope = scope_and_name(symbol or "")[0]
        blank = CodeMatch(file, symbol, None, (), query.name or file.rpartition("/")[2], scope)
        kin = evidence.continuity(blank, match)
        if not symbol and not match.lines:  # a whole file has no other clue
            return 0.4 + 0.7 * kin
        return _UNKNOWN_LIKENESS + _context(evidence, blank, match)
    if match.exact:
        likeness = _IDENTICAL
    else:
        recall = query.recall(frozenset(words_of(" ".join(match.tokens))))
        likeness = 0.6 * similarity(original, match) + 0.4 * recall
    # Any two short functions look alike, so likeness alone proves less of them.
    likeness *= 0.8 + 0.2 * min(1, query.size / (2 * SUBSTANTIAL))
    likeness *= _IF_IN_TESTS if _has_entered_tests(original, match) else 1
    return likeness + _context(evidence, original, match)


def _context(evidence: MoveEvidence, old: CodeMatch, new: CodeMatch) -> float:
    weight = 0.1 * evidence.continuity(old, new)
    if not old.name:
        return weight + 0.15
    if old.name == new.name:
        rarity = max(map(evidence.today.rarity, words_of(old.name)), default=0)
        # Tests keep simplified copies of real code under its name.
        weight += (0.2 + 0.15 * rarity) * (not _has_entered_tests(old, new))
    if old.scope and old.scope == new.scope:
        weight += 0.05
    if old.siblings and new.siblings:
        weight += 0.05 * len(old.siblings & new.siblings) / len(old.siblings | new.siblings)
        pairs = zip(old.neighbours, new.neighbours, strict=True)
        weight += sum(0.05 if one else 0.01 for one, other in pairs if one == other)
    return weight


def _has_entered_tests(old: CodeMatch, new: CodeMatch) -> bool:
    """Whether a match that is not the very same code is in tests, though the original was not."""
    was, now = (bool(_TESTS.search(f"{match.file}/{match.scope}/")) for match in (old, new))
    return now and not was and not new.exact


def _unless_explained(evidence: MoveEvidence, match: CodeMatch, confidence: float) -> float:
    """Lowers the confidence in code that was there before, or that other moved code explains.

    The exception is a long copy, in favour of which the anchored code may have been dropped.
    """
    share = _BY_AGE[evidence.age(match)]
    if confidence * share >= LEAST_CONFIDENCE:
        share *= _despite_rivals(evidence, match)
    if share >= _IF_TIED or (match.exact and evidence.query.size >= ONE_LINER):
        return confidence * share
    return min(confidence * share, LEAST_CONFIDENCE)


def _despite_rivals(evidence: MoveEvidence, match: CodeMatch) -> float:
    """Returns a factor below 1 if other code that left its place fits this match as well."""
    original = evidence.query.original
    if original is None:
        return 1

    def claim(old: CodeMatch) -> float:
        likeness = _IDENTICAL if old.tokens == match.tokens else similarity(old, match)
        return likeness + _context(evidence, old, match)

    # Where the commit predates the anchored code, what stood in its place is no rival.
    rivals = (
        r for r in evidence.departed if evidence.baseline.holds_code or r.place != original.place
    )
    lead = claim(original) - max(map(claim, rivals), default=0)
    return 1 if lead > _CLOSE else _IF_TIED if lead > -_CLOSE else _IF_CLAIMED


def _confidence(weight: float) -> float:
    return min(MOST_CONFIDENCE, max(0.1, (weight - 0.4) / 0.9))


def _candidate(match: CodeMatch, confidence: float, *, certain: bool = False) -> Candidate:
    return Candidate(match.file, match.symbol, match.lines, round(float(confidence), 2), certain)
