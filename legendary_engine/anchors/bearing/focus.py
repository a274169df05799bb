"""Finds the statements that a memory is about."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from legendary_engine.anchors.bearing.matching import Matcher, Shared
from legendary_engine.anchors.bearing.note import squeezed
from legendary_engine.anchors.bearing.statements import Statement
from legendary_engine.anchors.bearing.versions import CodeVersion

_NEARLY_BEST = 0.7
_COMMON_SHARE, _COMMON_COUNT = 0.25, 5
"""A word in more of the statements than both of these points at none of them."""
_WORDS_THAT_LINK_PROSE = 2
_WORDS_THAT_LINK_A_PARAGRAPH = 4
_LEAST_WORDS, _LEAST_SHARE = 2, 0.2
"""With no name or value in common, this much of a note must be found in the code."""
_SHORT_BODY = 4
_MANY_ITEMS = 0.4


class Focus(NamedTuple):
    statements: set[Statement]
    core: set[Statement]
    """Those that the text points at most clearly."""
    quoted: set[Statement]
    """Those that someone chose or spelled out. Any change to one counts, even to its types."""
    is_sure: bool
    """False if the note shares too little with the code to say what it is not about."""


def find_focus(matcher: Matcher, code: CodeVersion) -> Focus:
    """Takes the lines that a person chose, or those of a recorded fix, or else goes by the text."""
    note = matcher.note
    wanted, is_shared = note.memory.focus or note.fix.added, len(note.memory.anchors) > 1
    places = lines_holding(code.rows, wanted, in_part=not (is_shared and note.memory.focus))
    chosen = code.on_lines({number for place in places for number in place})
    # A line that is missing has been rewritten, unless it is in another anchor's code.
    if chosen and (all(places) or is_shared):
        return Focus(chosen, set(), chosen, True)
    quoted = chosen | code.on_lines({n for n, row in code.rows.items() if note.quotes(row)})
    terms = _Terms(matcher, code.anchored)
    exact = {statement for statement, shared in terms.of.items() if shared.exact}
    core = quoted | exact | terms.best(_all_terms) | terms.best(lambda s: s.exact | s.words)
    found = core | terms.for_other_words(core, note.title_words)
    for statement in core & terms.of.keys():
        if len(terms.of[statement].prose) >= _WORDS_THAT_LINK_A_PARAGRAPH:
            found |= _paragraph(statement, code)
    found |= _heads_of_lists(found)
    found |= {part for each in found - code.signature for part in _own_body(each)}
    found |= code.on_lines({number for statement in found for number in statement.line_numbers})
    words = len(terms.weights.keys() & note.words)
    is_sure = bool(quoted or exact) or words >= max(_LEAST_WORDS, len(note.words) * _LEAST_SHARE)
    return Focus(found, core, quoted, is_sure)


def lines_holding(rows: dict[int, str], wanted: Sequence[str], *, in_part: bool) -> list[list[int]]:
    """Finds each wanted line among numbered rows: whole, or else perhaps as a part of one."""
    squeezed_rows = {number: squeezed(row) for number, row in rows.items()} if wanted else {}
    found = []
    for text in map(squeezed, wanted):
        holding = [number for number, row in squeezed_rows.items() if text in row]
        found.append(
            [number for number in holding if squeezed_rows[number] == text] or holding * in_part
        )
    return found


class _Terms:
    """What each statement shares with the note, and the weight of each term: rare is heavy."""

    def __init__(self, matcher: Matcher, statements: Sequence[Statement]) -> None:
        shared = {statement: matcher.shared(statement) for statement in statements}
        counts = Counter(term for each in shared.values() for term in _all_terms(each))
        most = max(_COMMON_COUNT, len(statements) * _COMMON_SHARE)
        common = {term for term, count in counts.items() if count > most}
        self.of: dict[Statement, Shared] = {}
        for statement, each in shared.items():
            is_linked = len(each.prose - common) >= _WORDS_THAT_LINK_PROSE
            each = each._replace(prose=each.prose if is_linked else frozenset())
            is_bare = statement.block.role == "parameter" and "=" not in statement.tokens
            if each.exact or (_all_terms(each) and not is_bare):
                self.of[statement] = each
        found = {term for each in self.of.values() for term in _all_terms(each)}
        self.weights = {term: math.log(1 + len(statements) / counts[term]) for term in found}

    def best(self, terms_of: Callable[[Shared], frozenset[str]]) -> set[Statement]:
        scores = {statement: self._score(terms_of(each)) for statement, each in self.of.items()}
        least = _NEARLY_BEST * max(scores.values(), default=0)
        return {statement for statement, score in scores.items() if score >= least > 0}

    def for_other_words(self, known: set[Statement], title: set[str]) -> set[Statement]:
        """Finds a statement for each word that is still unexplained: it may be a claim too."""
        # A default value counts, but explains no word: what the code does with it comes later.
        body = {s: each for s, each in self.of.items() if s.block.role != "parameter"}
        left = {word for each in body.values() for word in each.words}
        left -= {term for s in known & body.keys() for term in _all_terms(body[s])}
        found = {
            s for s in self.of.keys() - body if self.of[s].whole_words or self.of[s].words & title
        }
        while left:
            gains = {
                statement: (self._score(each.words & left), self._score(_all_terms(each)))
                for statement, each in body.items()
                if each.words & left
            }
            top = max(gains.values())
            picked = {s: self.of[s].words & left for s, gain in gains.items() if gain == top}
            # One word of the body, within a longer name, is mostly chance.
            found |= {
                statement
                for statement, words in picked.items()
                if len(words) > 1 or words & (title | self.of[statement].whole_words)
                if len(picked) <= _COMMON_COUNT
            }
            left.difference_update(*picked.values())
        return found

    def _score(self, terms: Iterable[str]) -> float:
        return math.fsum(self.weights[term] for term in terms)


def _all_terms(shared: Shared) -> frozenset[str]:
    return shared.exact | shared.words | shared.prose


def _paragraph(first: Statement, code: CodeVersion) -> set[Statement]:
    """Lists the statements that the comment above one may also describe."""
    found: set[Statement] = set()
    siblings = first.block.parent.children if first.comment and first.block.parent else []
    for block in siblings[siblings.index(first.block) + 1 :] if siblings else ():
        if not block.parts or block.parts[0].comment or block.slot != first.block.slot:
            break
        if not code.rows.get(block.parts[0].lines[0] - 1, "").strip():
            break
        found.update(block.parts)
    return found


def _heads_of_lists(found: set[Statement]) -> set[Statement]:
    """Finds the calls and literals that a note is about as a whole, since it names many items."""
    items = Counter(s.block.parent for s in found if s.block.role == "item")
    whole = (b for b, count in items.items() if b and count >= len(b.children) * _MANY_ITEMS)
    return {part for block in whole for part in block.parts}


def _own_body(heading: Statement) -> list[Statement]:
    """Lists what a heading is nothing without: its arguments, a short body, a method's body."""
    body = [statement for block in heading.body() for statement in block.statements()]
    if heading.block.is_definition:
        return heading.block.statements()
    if len(body) <= _SHORT_BODY:
        return body
    return [part for block in heading.body() if block.role == "item" for part in block.parts]
