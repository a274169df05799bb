"""Scores how well a memory's words answer a query (BM25F), and whether they answer it at all."""

from __future__ import annotations

from legendary_engine.base.standins import Record
from legendary_engine.search.full_text import ITEM_END
from legendary_engine.search.query import Query, Term
from legendary_engine.search.rough_ranking import FIELD_WEIGHTS, IndexedMemory
from legendary_engine.words.stems import stop_stems

FLOOR = 0.28
"""The `relevance` that one memory must reach for a query to be answered."""

_SATURATION = 1.2
_LENGTH_EFFECT = 0.75
_COMPLETION = 0.5
"""What a longer word counts for, beside the very word that was typed."""
_INFLECTION = 0.9
_WHOLE_TRIGGER = 2
_COINCIDENCE = 0.2
"""How much less one word in common counts for in a large store, where that happens by chance."""
_PASSING_MENTION = 0.6
"""What a word counts for towards relevance when only the body holds it."""


class TextScore(Record):
    by_field: dict[str, float]
    total: float
    words: dict[str, str]
    """The words of the query that the memory holds, by stem."""
    relevance: float
    """From 0 to 1: how much of what was asked for the memory is about."""


def score_text(query: Query, entry: IndexedMemory) -> TextScore:
    is_asked = query.forms.__contains__
    asked = {name: list(filter(is_asked, text.split())) for name, text in entry.fields.items()}
    fields = {name: stems for name, stems in asked.items() if stems}
    present = set().union(*fields.values())
    length = (entry.fields["body"].count(" ") + 1) / query.usual_length
    dilution = 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * length
    by_field: dict[str, float] = {}
    words = {}
    covered = 0.0
    for term in query.terms:
        if not (forms := _forms(term, present)):
            continue
        strengths: dict[str, float] = {}
        for name, stems in fields.items():
            if count := sum([stems.count(stem) * worth for stem, worth in forms]):
                # Twenty anchors in one folder say no more about it than one does.
                count = count / dilution if name == "body" else min(count, 1)
                strengths[name] = FIELD_WEIGHTS[name] * count
        gain = term.weight * (_SATURATION + 1) / (_SATURATION + sum(strengths.values()))
        for name, strength in strengths.items():
            by_field[name] = by_field.get(name, 0) + gain * strength
        words[term.stem] = term.word
        if term.is_needed or term.stem in query.code:
            covered += term.weight * (_PASSING_MENTION if strengths.keys() == {"body"} else 1)
    if len(words) == 1 and covered < query.expected:
        covered *= 1 - _COINCIDENCE * query.breadth
    quotes_a_trigger = "triggers" in by_field and _quotes_a_trigger(query, entry)
    if quotes_a_trigger:
        by_field["triggers"] *= _WHOLE_TRIGGER
    is_sure = quotes_a_trigger or (words and _names_it(query, entry))
    relevance = 1 if is_sure else min(1, covered / query.expected)
    return TextScore(by_field, sum(by_field.values()), words, relevance)


def _forms(term: Term, present: set[str]) -> list[tuple[str, float]]:
    forms = [(stem, _COMPLETION) for stem in term.completions if stem in present]
    forms += [(stem, _INFLECTION) for stem in term.inflections if stem in present]
    if term.stem in present:
        return [(term.stem, 1), *forms]
    return forms or [(stem, 1) for stem in term.wholes if stem in present]


def _names_it(query: Query, entry: IndexedMemory) -> bool:
    """Tell whether the query holds its id, or an identifier in its anchors."""
    anchored = f"{entry.fields['symbols']} {entry.fields['paths']}".split()
    return entry.fields["id"] in query.stems or not query.code.isdisjoint(anchored)


def _quotes_a_trigger(query: Query, entry: IndexedMemory) -> bool:
    """Tell whether the query holds a whole trigger, but for numbers, which vary by run."""
    for trigger in entry.fields["triggers"].split(ITEM_END):
        words = set(filter(str.isalpha, trigger.split())) - stop_stems()
        if len(words) > 1 and words <= query.stems:
            return True
    return False
