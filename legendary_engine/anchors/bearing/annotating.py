"""Marks on a diff what a memory is about, and lists the changes around it in the same file."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from legendary_engine.anchors.bearing.assessment import line_numbers
from legendary_engine.anchors.bearing.comparison import Comparison
from legendary_engine.anchors.bearing.note import Note
from legendary_engine.anchors.bearing.values import numbers_in
from legendary_engine.anchors.history.redaction import redacted_change
from legendary_engine.anchors.syntax.definitions import Definition
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import Change, Excerpt, Lines, Memory, RelatedChange

_MAX_RELATED = 10
_NUMBER = re.compile(r"\b\d+(?:\.\d+)?\b")
_FUNCTIONS = ("function", "method")


def annotated(
    change: Change, memory: Memory, then: Outline | None, today: Outline | None
) -> Change:
    """Adds the focus, the cause and the terms. `then` and `today` are the two sides' files."""
    before, after = change.before if then else None, change.after if today else None
    old, new = before or after, after or before
    first, second = then if before else today, today if after else then
    if not (old and new and first and second):
        return change
    comparison = Comparison(memory, old.anchor, first, second, new.anchor, _lines(new))
    if not (assessment := comparison.assessment):
        return change
    focus, focus_today = assessment.focus.statements, assessment.focus_today()
    finding = assessment.finding()
    # A value that has been redacted must not show here either.
    visible = f"{memory.title} {memory.body} {old.text} {new.text}"
    terms = assessment.matcher.spellings({*focus, *focus_today, *finding.after})
    # The matcher takes a string as words, so it misses the number in "LIMIT 500".
    rows = dict(enumerate(old.text.split("\n"), old.first_line))
    on_focus = " ".join(rows.get(number, "") for number in line_numbers(focus))
    stated = _NUMBER.findall(f"{memory.title} {memory.body}")
    terms = {*terms, *set(stated).intersection(_NUMBER.findall(on_focus))}
    return change.replace(
        focus_before=line_numbers(focus) if before else (),
        focus_after=line_numbers(focus_today) if after else (),
        cause_before=line_numbers(finding.before),
        cause_after=line_numbers(finding.after),
        terms=tuple(sorted(term for term in terms if term in visible)),
    )


def watched_changes(symbols: Collection[str], then: Outline, today: Outline) -> list[RelatedChange]:
    """Shows how each of the constants that an anchor watches has changed."""
    return [
        RelatedChange(symbol, "constant", _change(symbol, then, today), is_watched=True)
        for symbol in symbols
    ]


def stated_terms(memory: Memory, related: Collection[RelatedChange]) -> set[str]:
    """Lists the names of watched constants, and their values in the note's and code's spelling."""
    numbers = Note(memory).numbers
    found = {other.symbol.rpartition(".")[2] for other in related}
    for code in filter(None, (other.change.before for other in related)):
        for token in re.findall(r"\w+(?:\.\d+)?", code.text):
            found.update(*((token, numbers[n]) for n in numbers_in([token]) & numbers.keys()))
    return found


def context_changes(lines: Lines, then: Outline, today: Outline) -> list[RelatedChange]:
    """Lists the changed functions and constants that the code on today's `lines` names."""
    found = {d.symbol: d for d in _named_on(lines, today)}
    changed = [
        RelatedChange(
            symbol,
            "callee" if definition.kind in _FUNCTIONS else "constant",
            _change(symbol, then, today),
        )
        for symbol, definition in found.items()
        if (old := then.named(symbol))
        and [*map(then.fingerprint, old)] != [*map(today.fingerprint, today.named(symbol))]
    ]
    return changed[:_MAX_RELATED]


def _named_on(lines: Lines, outline: Outline) -> Iterator[Definition]:
    tokens = outline.syntax.file_tokens(lines) if outline.syntax else []
    start, end = outline.syntax.span_of(lines) if outline.syntax else (0, 0)
    names = {token[0] for token in tokens if start <= token[1] < end}
    for definition in outline.definitions:
        is_apart = definition.lines[1] < lines[0] or lines[1] < definition.lines[0]
        if is_apart and definition.name in names and definition.kind in (*_FUNCTIONS, "variable"):
            yield definition


def _change(symbol: str, then: Outline, today: Outline) -> Change:
    before, after = (
        next(map(outline.excerpt_of, outline.named(symbol)), None) for outline in (then, today)
    )
    return redacted_change(Change(before, after), then, today)


def _lines(code: Excerpt) -> Lines:
    return code.first_line, code.first_line + code.text.count("\n")
