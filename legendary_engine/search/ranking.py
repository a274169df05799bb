"""Puts memories in order for a query: by their words, then focus, staleness and repetition."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePosixPath
from sqlite3 import Connection

from legendary_engine.base.standins import Record
from legendary_engine.index.anchor_checker import AnchorChecker
from legendary_engine.index.catalogue import Catalogue
from legendary_engine.model.memory import CheckedMemory, Memory
from legendary_engine.model.path_patterns import covers
from legendary_engine.model.results import Findings, Hit
from legendary_engine.search import full_text, near_titles, rough_ranking, scoring
from legendary_engine.search.near_copies import MemoryWords, may_stand_for, overlap
from legendary_engine.search.query import Query, parse
from legendary_engine.search.scoring import TextScore

_FOCUS_BONUS = 0.5
_PENALTIES = {"elsewhere": 0.05, "stale": 0.2, "orphaned": 0.35}
_REPETITION = 0.5
_TAIL = 0.25
"""A memory whose words score less than this share of the best one's is left out."""

_RANKED = 2_500
_POOL = 50
_MAX_POOL = 800
_SPARE = 10
"""How many more than `k` may be checked, to take the place of those that turn out stale."""


class _Scored(Record):
    statement: MemoryWords
    text: TextScore
    bonus: float

    @property
    def score(self) -> float:
        return self.text.total + self.bonus


class _Group(Record):
    """Near-copies, shown as the newest one and ranked by the best one's score."""

    best: _Scored
    leader: MemoryWords
    folded: tuple[MemoryWords, ...]


def search(
    catalogue: Catalogue, checker: AnchorChecker, query: str, k: int, focus: Sequence[str] = ()
) -> Findings:
    for last_try in (False, False, True):
        groups, near = full_text.read(catalogue, lambda db: _find(db, query, k + _SPARE, focus))
        hits = _choose(groups, checker, k)
        listed = [*(hit.checked.memory for hit in hits), *near]
        ids = {memory.id for memory in listed} | {old.id for hit in hits for old in hit.folded}
        on_disk = set(catalogue.unchanged_by_ids(ids, reread=last_try) or ())
        if last_try or on_disk.issuperset(listed):
            break
        catalogue.refresh(thorough=True)
    # One memory that keeps changing must not hide the others.
    return Findings(
        tuple(hit for hit in hits if hit.checked.memory in on_disk),
        tuple(checker.check([memory for memory in near if memory in on_disk])),
    )


def _find(
    db: Connection, text: str, wanted: int, focus: Sequence[str]
) -> tuple[list[_Group], list[Memory]]:
    """Find the groups that answer a query, or else the memories that come nearest."""
    query = parse(db, text)
    if not query.terms:
        return [], []
    size = min(max(_POOL, 2 * wanted), sum(term.count for term in query.terms))
    terms = [(term.stems, term.count) for term in query.terms]
    expression = rough_ranking.expression(terms, max(_RANKED, size))
    favoured = _numbers_in_focus(db, query, focus)
    if completed := [term.stem for term in query.terms if term.completions]:
        # The rough ranking takes a longer word for as good as the one that was typed.
        favoured += rough_ranking.best_numbers(db, full_text.any_of(completed), _POOL)
    matches: dict[int, _Scored] = {}
    while True:
        numbers = rough_ranking.best_numbers(db, expression, size)
        for entry in rough_ranking.entries(db, list({*numbers, *favoured} - matches.keys())):
            matches[entry.number] = _match(query, MemoryWords(entry), focus)
        groups = _group(query, _relevant(list(matches.values())), wanted)
        # Near-copies may have crowded out other memories, or their own newest version.
        is_crowded = 2 * sum(len(group.folded) for group in groups) > size
        if not is_crowded or len(numbers) < size or size >= _MAX_POOL:
            rough_ranking.decode_now(s.entry for g in groups for s in (g.leader, *g.folded))
            return groups, [] if groups else _nearest(query, list(matches.values()))
        size *= 4


def _nearest(query: Query, matches: list[_Scored]) -> list[Memory]:
    nearness = {
        m.statement: near_titles.nearness(query, m.statement.entry, m.text) for m in matches
    }
    near = [match for match in matches if nearness[match.statement] >= near_titles.LEAST]
    near.sort(key=lambda m: (-nearness[m.statement], -m.score, m.statement.entry.id))
    return [group.leader.memory for group in _group(query, near, near_titles.MAX_TITLES)]


def _numbers_in_focus(db: Connection, query: Query, focus: Sequence[str]) -> list[int]:
    if not focus:
        return []
    paths = {str(p) for file in focus for p in (file, *PurePosixPath(file).parents)}
    asked = full_text.any_of(stem for term in query.terms for stem in term.stems)
    places = full_text.any_of(map(full_text.place, sorted(paths)))
    return rough_ranking.best_numbers(db, f"{asked} AND places : {places}", _POOL)


def _match(query: Query, statement: MemoryWords, focus: Sequence[str]) -> _Scored:
    text = scoring.score_text(query, statement.entry)
    in_focus = any(
        covers(anchor.file, file) or covers(file, anchor.file)
        for file in focus
        for anchor in statement.memory.anchors
    )
    return _Scored(statement, text, _FOCUS_BONUS * text.total * in_focus)


def _relevant(matches: list[_Scored]) -> list[_Scored]:
    """Keep the relevant ones, best first: none unless one clears the floor, helped by focus."""
    if not any(
        match.text.relevance * (1 + _FOCUS_BONUS * bool(match.bonus)) >= scoring.FLOOR
        for match in matches
    ):
        return []
    least = _TAIL * max(match.text.total for match in matches)
    kept = [m for m in matches if m.score >= least or m.text.relevance >= scoring.FLOOR]
    return sorted(kept, key=lambda match: (-match.score, match.statement.entry.id))


def _group(query: Query, waiting: list[_Scored], wanted: int) -> list[_Group]:
    groups: list[_Group] = []
    while waiting and len(groups) < wanted:
        best = waiting[0]
        first = best.statement
        others = [match.statement for match in waiting[1:]]
        versions = [o for o in others if o.resembles(first) and o.age > first.age]
        versions.sort(key=lambda statement: statement.age, reverse=True)
        leader = next((o for o in versions if may_stand_for(o, first, query.stems)), first)
        folded = [
            other
            for other in (first, *others)
            if other.resembles(leader)
            and other.age < leader.age
            and may_stand_for(leader, other, query.stems)
        ]
        folded.sort(key=lambda statement: statement.age, reverse=True)
        groups.append(_Group(best, leader, tuple(folded)))
        taken = {leader, *folded}
        waiting = [match for match in waiting if match.statement not in taken]
    return groups


def _penalty(checked: CheckedMemory) -> float:
    return _PENALTIES.get("elsewhere" if checked.bearing == "elsewhere" else checked.verdict, 0)


def _choose(groups: list[_Group], checker: AnchorChecker, k: int) -> list[Hit]:
    """Pick the best `k`. A verdict only lowers a score, so only the next in line is checked."""
    checks: dict[int, CheckedMemory] = {}
    repeats = dict.fromkeys(range(len(groups)), 0.0)

    def parts(at: int) -> dict[str, float]:
        best = groups[at].best
        penalty = _penalty(checks[at]) if at in checks else 0
        adjustments = {
            "focus": best.bonus,
            "staleness": -penalty * best.score,
            "repetition": -_REPETITION * repeats[at] * (1 - penalty) * best.score,
        }
        return best.text.by_field | {name: part for name, part in adjustments.items() if part}

    hits: list[Hit] = []
    while repeats and len(hits) < k:
        at = max(repeats, key=lambda at: round(sum(parts(at).values()), 9))
        group = groups[at]
        if at not in checks:
            [checks[at]] = checker.check([group.leader.memory])
            continue
        folded = tuple(statement.memory for statement in group.folded)
        words = tuple(group.best.text.words.values())
        hits.append(Hit(checks[at], sum(parts(at).values()), parts(at), folded, words))
        del repeats[at]
        for other, repeat in repeats.items():
            repeats[other] = max(repeat, overlap(group.leader.text, groups[other].leader.text))
    return hits
