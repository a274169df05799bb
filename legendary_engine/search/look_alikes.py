"""Finds near-copies, and episodes that answer one failure in different ways."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from sqlite3 import Connection

from legendary_engine.index import memory_json
from legendary_engine.index.catalogue import Catalogue
from legendary_engine.model.memory import Memory
from legendary_engine.model.results import Pair
from legendary_engine.search import full_text, rough_ranking
from legendary_engine.search.near_copies import (
    MemoryWords,
    are_marked_distinct,
    fires_on,
    likeness,
    overlap,
)
from legendary_engine.search.rough_ranking import IndexedMemory

_MAX_SIMILAR = 3
_MAX_TITLE_WORDS = 12
_SCANNED = 600
_COMPARED = 20

_KEY_WORDS = 3
_NEIGHBOURS = 8
"""A memory is compared with this many under each of its keys, which keeps the work linear."""
_SAME_ADVICE = 0.8


def similar(catalogue: Catalogue, memory: Memory) -> list[Memory]:
    """Find near-copies of a memory, saved or not, the closest first."""
    fields = full_text.stemmed_fields(memory).values()
    document, languages = memory_json.encode(memory), full_text.languages_of(memory)
    own = MemoryWords(IndexedMemory(0, memory.id, document, languages, *fields))
    others = map(MemoryWords, full_text.read(catalogue, lambda db: _with_a_like_title(db, own)))
    scored = [(likeness(own, other), other.age) for other in others if other.entry.id != memory.id]
    ids = [age[1] for alike, age in sorted(scored, reverse=True)[:_MAX_SIMILAR] if alike]
    found = catalogue.active_by_ids(ids) if ids else []
    return sorted(found, key=lambda other: ids.index(other.id))


def _with_a_like_title(db: Connection, own: MemoryWords) -> list[IndexedMemory]:
    where = ""
    if own.memory.anchors:
        places = {full_text.place(anchor.file) for anchor in own.memory.anchors}
        where = f" AND places : {full_text.any_of([*places, full_text.NOWHERE])}"
    query = "SELECT count(*) FROM (SELECT 1 FROM search_stems(?) LIMIT ?)"
    counts = {
        stem: db.execute(query, (f'title : "{stem}"{where}', _SCANNED)).fetchone()[0]
        for stem in sorted(own.title, key=lambda stem: (-len(stem), stem))[:_MAX_TITLE_WORDS]
    }
    terms = [([stem], counts[stem]) for stem in sorted(counts, key=counts.__getitem__)]
    if not terms:
        return []
    expression = f"title : ({rough_ranking.expression(terms, _SCANNED)}){where}"
    return rough_ranking.entries(
        db, rough_ranking.best_numbers(db, expression, _COMPARED, _SCANNED)
    )


def look_alikes(catalogue: Catalogue) -> list[Pair]:
    """Pair up near-copies and rival episodes, newest first. n copies make n - 1 pairs."""
    statements = list(map(MemoryWords, full_text.read(catalogue, rough_ranking.entries)))
    statements.sort(key=lambda statement: statement.age, reverse=True)
    copies = list(_near_copies(statements))
    copied = {pair.older.id for pair in copies}
    rivals = _same_triggers([one for one in statements if one.memory.id not in copied])
    pairs = [*copies, *rivals]
    return sorted(pairs, key=lambda pair: (pair.newer.created, pair.newer.id), reverse=True)


def _near_copies(newest_first: list[MemoryWords]) -> Iterator[Pair]:
    counts = Counter(stem for statement in newest_first for stem in statement.title)
    originals: dict[Hashable, list[MemoryWords]] = defaultdict(list)
    for older in newest_first:
        shared = sorted((counts[stem], stem) for stem in older.title if counts[stem] > 1)
        rarest = [stem for _, stem in shared[:_KEY_WORDS]]
        files = [anchor.file for anchor in older.memory.anchors[:_KEY_WORDS]]
        keys: list[Hashable] = [frozenset(older.title), frozenset(older.text), *rarest]
        keys += [(file, stem) for file in files for stem in rarest]
        near = dict.fromkeys(newer for key in keys for newer in originals[key][-_NEIGHBOURS:])
        scored = [(alike, newer) for newer in near if (alike := likeness(newer, older))]
        if scored:
            newer = max(scored, key=lambda found: found[0])[1]
            detail = f"{overlap(older.text, newer.text):.0%} of their words are shared"
            yield Pair(older.memory, newer.memory, "near-copy", detail)
        else:
            for key in keys:
                originals[key].append(older)


def _same_triggers(newest_first: list[MemoryWords]) -> Iterator[Pair]:
    from legendary_engine.triggers.signatures import key_words

    answers: dict[Hashable, list[tuple[str, MemoryWords]]] = defaultdict(list)
    for older in newest_first:
        if older.memory.type != "episode":
            continue
        keyed = [(key_words(trigger) or trigger, trigger) for trigger in older.memory.triggers]
        rivals = (
            Pair(older.memory, newer.memory, "same trigger", f"both answer: {trigger}")
            for key, trigger in keyed
            for its, newer in reversed(answers[key][-_NEIGHBOURS:])
            if not are_marked_distinct(older.memory, newer.memory)
            and overlap(older.body or older.title, newer.body or newer.title) < _SAME_ADVICE
            and (fires_on(trigger, its) or fires_on(its, trigger))
        )
        if pair := next(rivals, None):
            yield pair
        for key, trigger in keyed:
            answers[key].append((trigger, older))
