"""Finds the triggers in a command's output, and says which of them fire."""

from __future__ import annotations

from legendary_engine.base.standins import Record
from legendary_engine.model.events import Run
from legendary_engine.model.matches import TriggerMatch
from legendary_engine.triggers.line_matching import MatchBudget, find_exact, find_signature
from legendary_engine.triggers.line_tokens import WILD
from legendary_engine.triggers.mention_filter import MentionFilter
from legendary_engine.triggers.output_views import OutputView, output_views
from legendary_engine.triggers.output_words import words
from legendary_engine.triggers.signatures import TriggerLine, signature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

TOO_GENERIC = "the trigger is so generic that it would fire on unrelated output"

_EXACT_RANK = 1000
_BUDGET_FOR_ALL = 600_000
_BUDGET_FOR_ONE = 30_000
_COST_OF_JUDGING = 20
_SMALLEST_BUDGET = 200
_ENOUGH_LINES = 5
_LINES_APART = 20
"""How far the lines of a trigger with several may be from each other in the output."""


class _Hit(Record):
    row: int
    exact: bool
    differences: tuple[str, ...]


def match(triggers: Iterable[str], run: Run) -> list[TriggerMatch]:
    """The best match of each trigger that has one: those that fire first, then by rank."""
    present = words(run.output)
    possible = [
        (trigger, wanted)
        for trigger in dict.fromkeys(triggers)
        if (wanted := signature(trigger)).phrases and present.issuperset(wanted.keys)
    ]
    if not possible:
        return []
    views = output_views(run.output)
    mentions = MentionFilter(run, views[0])
    allowance = min(_BUDGET_FOR_ONE, max(_BUDGET_FOR_ALL // len(possible), _SMALLEST_BUDGET))
    found = []
    for trigger, wanted in possible:
        best = None
        for candidate in _matches(trigger, views, mentions, MatchBudget(allowance)):
            if best is None or _order(candidate) < _order(best):
                best = candidate
            if best.tier == "exact" and (not best.held_back or wanted.generic):
                break
        if best is not None:
            found.append(best)
    return sorted(found, key=_order)


def _order(found: TriggerMatch) -> tuple[bool, int]:
    return bool(found.held_back), -found.rank


def _matches(
    trigger: str, views: list[OutputView], mentions: MentionFilter, budget: MatchBudget
) -> Iterator[TriggerMatch]:
    wanted = signature(trigger)
    main = max(wanted.phrases, key=lambda phrase: phrase.weight)
    others = [phrase for phrase in wanted.phrases if phrase is not main]
    for view in views:
        fired = 0
        for hit in _hits(main, view, range(len(view.rows)), budget):
            nearby = range(hit.row - _LINES_APART, hit.row + _LINES_APART + len(others))
            rest = [next(_hits(phrase, view, nearby, budget), None) for phrase in others]
            hits = [hit, *filter(None, rest)]
            if len(hits) < len(wanted.phrases):
                continue
            exact = all(each.exact for each in hits)
            differences = [view.undone, *(text for each in hits for text in each.differences)]
            budget.spend(_COST_OF_JUDGING)
            held_back = TOO_GENERIC if wanted.generic else mentions.hold_back(main, view, hit.row)
            yield TriggerMatch(
                trigger,
                view.shown(hit.row, _rarest_word(main, view)),
                view.numbers[hit.row],
                "exact" if exact else "signature",
                tuple(dict.fromkeys(filter(None, differences))),
                held_back,
                _EXACT_RANK * exact + min(wanted.weight, _EXACT_RANK - 1),
            )
            # An exact match may yet follow, but the hook has no time to look at every line.
            fired += not held_back
            if fired > _ENOUGH_LINES:
                return


def _rarest_word(phrase: TriggerLine, view: OutputView) -> str:
    """The text that narrows the search to the fewest rows."""
    if not phrase.keys:
        return "" if phrase.rules else max(phrase.text.replace(WILD, " ").split(), key=len)
    rarest = sorted(phrase.keys, key=phrase.keys.__getitem__)[-3:]
    return min(reversed(rarest), key=lambda word: len(view.rows_with(word)))


def _hits(
    phrase: TriggerLine, view: OutputView, within: range, budget: MatchBudget
) -> Iterator[_Hit]:
    reach = min(2 + len(phrase.text) // 25, 12)
    rows = view.rows_with(_rarest_word(phrase, view))
    if len(within) < len(view.rows):
        budget.spend(len(rows) // 50)
        rows = [row for row in rows if row in within]
    for row in _from_both_ends(rows):
        if not budget.spend(3):
            return
        for span in (range(row, row + 1), view.around(row, reach)):
            if hit := _hit(phrase, view, span, budget):
                yield hit
                break


def _from_both_ends(rows: list[int]) -> Iterator[int]:
    """Orders rows from both ends inwards: failures gather there, and the budget may run out."""
    for index in range(len(rows)):
        yield rows[index // 2] if index % 2 == 0 else rows[-1 - index // 2]


def _hit(phrase: TriggerLine, view: OutputView, span: range, budget: MatchBudget) -> _Hit | None:
    lines = [view.folded(row) for row in span]
    text = " ".join(lines)
    budget.spend(len(text) // 200)
    if not all(word in text for word in phrase.keys):
        return None
    if found := find_exact(phrase, lines, budget):
        return _Hit(span[found[0]], True, found[1])
    if phrase.rules and budget.spend(len(text) // 20):
        tokens = view.tokens_across(span)
        if found := find_signature(phrase, tokens, budget):
            return _Hit(found[0], False, found[1])
    return None
