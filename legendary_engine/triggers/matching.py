"""Which triggers an output holds, on which line, and whether that is a failure or a mention."""

from __future__ import annotations

from legendary_engine.base.standins import Record
from legendary_engine.model.matches import TriggerMatch
from legendary_engine.triggers.line_matching import Budget, find_exact, find_signature
from legendary_engine.triggers.mention_filter import Judge
from legendary_engine.triggers.output_views import pages
from legendary_engine.triggers.output_words import words
from legendary_engine.triggers.signatures import signature
from legendary_engine.triggers.tokens import WILD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from legendary_engine.model.events import Run
    from legendary_engine.triggers.output_views import Page
    from legendary_engine.triggers.signatures import Phrase, Signature

TOO_GENERIC = "the trigger is so generic that it would fire on unrelated output"

_EXACT_RANK = 1000
_STEPS_FOR_ALL = 600_000
_STEPS_FOR_ONE = 30_000
_STEPS_TO_JUDGE = 20
_FEWEST_STEPS = 200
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
    hopeful = [
        (trigger, wanted)
        for trigger in dict.fromkeys(triggers)
        if (wanted := signature(trigger)).phrases and present.issuperset(wanted.keys)
    ]
    if not hopeful:
        return []
    readings = pages(run.output)
    judge = Judge(run, readings[0])
    allowance = min(_STEPS_FOR_ONE, max(_STEPS_FOR_ALL // len(hopeful), _FEWEST_STEPS))
    found = []
    for trigger, wanted in hopeful:
        best = None
        for candidate in _matches(trigger, wanted, readings, judge, Budget(allowance)):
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
    trigger: str, wanted: Signature, readings: list[Page], judge: Judge, budget: Budget
) -> Iterator[TriggerMatch]:
    main = max(wanted.phrases, key=lambda phrase: phrase.weight)
    others = [phrase for phrase in wanted.phrases if phrase is not main]
    for page in readings:
        fired = 0
        for hit in _hits(main, page, range(len(page.rows)), budget):
            nearby = range(hit.row - _LINES_APART, hit.row + _LINES_APART + len(others))
            rest = [next(_hits(phrase, page, nearby, budget), None) for phrase in others]
            hits = [hit, *filter(None, rest)]
            if len(hits) < len(wanted.phrases):
                continue
            exact = all(each.exact for each in hits)
            differences = [page.undone, *(text for each in hits for text in each.differences)]
            budget.spend(_STEPS_TO_JUDGE)
            held_back = TOO_GENERIC if wanted.generic else judge.objection(main, page, hit.row)
            yield TriggerMatch(
                trigger,
                page.shown(hit.row, _anchor(main, page)),
                page.numbers[hit.row],
                "exact" if exact else "signature",
                tuple(dict.fromkeys(filter(None, differences))),
                held_back,
                _EXACT_RANK * exact + min(wanted.weight, _EXACT_RANK - 1),
            )
            # An exact match may yet follow, but the hook has no time to look at every line.
            fired += not held_back
            if fired > _ENOUGH_LINES:
                return


def _anchor(phrase: Phrase, page: Page) -> str:
    """The text that narrows the search to the fewest rows."""
    if not phrase.keys:
        return "" if phrase.steps else max(phrase.text.replace(WILD, " ").split(), key=len)
    rarest = sorted(phrase.keys, key=phrase.keys.__getitem__)[-3:]
    return min(reversed(rarest), key=lambda word: len(page.rows_with(word)))


def _hits(phrase: Phrase, page: Page, within: range, budget: Budget) -> Iterator[_Hit]:
    reach = min(2 + len(phrase.text) // 25, 12)
    rows = page.rows_with(_anchor(phrase, page))
    if len(within) < len(page.rows):
        budget.spend(len(rows) // 50)
        rows = [row for row in rows if row in within]
    for row in _from_both_ends(rows):
        if not budget.spend(3):
            return
        for span in (range(row, row + 1), page.around(row, reach)):
            if hit := _hit(phrase, page, span, budget):
                yield hit
                break


def _from_both_ends(rows: list[int]) -> Iterator[int]:
    """Failures gather at the ends of an output, and the budget may not reach its middle."""
    for index in range(len(rows)):
        yield rows[index // 2] if index % 2 == 0 else rows[-1 - index // 2]


def _hit(phrase: Phrase, page: Page, span: range, budget: Budget) -> _Hit | None:
    lines = [page.folded(row) for row in span]
    text = " ".join(lines)
    budget.spend(len(text) // 200)
    if not all(word in text for word in phrase.keys):
        return None
    if found := find_exact(phrase, lines, budget):
        return _Hit(span[found[0]], True, found[1])
    if phrase.steps and budget.spend(len(text) // 20):
        tokens = page.tokens_across(span)
        if found := find_signature(phrase, tokens, budget):
            return _Hit(found[0], False, found[1])
    return None
