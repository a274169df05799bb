"""Finds the triggers that almost matched, and what stood in the way, for the tester."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from rapidfuzz import fuzz, process

from legendary_engine.model.events import Run
from legendary_engine.model.matches import NearMiss
from legendary_engine.triggers.line_matching import fits
from legendary_engine.triggers.line_tokens import WILD, Token, tokenize
from legendary_engine.triggers.matching import match
from legendary_engine.triggers.output_views import OutputView, output_views
from legendary_engine.triggers.output_words import split_words, words
from legendary_engine.triggers.signatures import WILDCARD, TriggerLine, signature

_CLOSE_ENOUGH = 0.5
_LONGLIST = 1000
_NAMES_COMPARED = 2000
_SHORTLIST = 8
"""Triggers compared closely for each near miss that is asked for."""
_ROWS_TRIED = 5
_TOKENS_COMPARED = 120


def near_misses(triggers: Iterable[str], run: Run, limit: int = 5) -> list[NearMiss]:
    """Lists near misses, closest first. A trigger that matched but was held back is not one."""
    present = words(run.output)
    shares = {trigger: _share_present(trigger, present) for trigger in triggers}
    matched = {found.trigger for found in match([t for t in shares if shares[t] >= 0.5], run)}
    possible = [t for t, share in shares.items() if share >= 0.3 and t not in matched]
    possible.sort(key=lambda trigger: -shares[trigger])
    # Triggers from one template tie; the one whose name is only misspelt should come first.
    names = sorted(word for word in present if len(word) > 3)[:_NAMES_COMPARED]
    del possible[_LONGLIST:]
    possible.sort(key=lambda trigger: (-shares[trigger], -_likeness(trigger, present, names)))
    views = output_views(run.output) if possible else []
    scored = [
        miss for trigger in possible[: limit * _SHORTLIST] if (miss := _closest(trigger, views))
    ]
    scored.sort(key=lambda miss: -miss[0])
    return [miss for _, miss in scored[:limit]]


def _share_present(trigger: str, present: set[bytes]) -> float:
    wanted = signature(trigger)
    if wanted.generic or not wanted.keys:
        return 0
    return len(present.intersection(wanted.keys)) / len(wanted.keys)


def _likeness(trigger: str, present: set[bytes], names: list[bytes]) -> float:
    absent = next((key for key in signature(trigger).keys if key not in present), b"")
    nearest = process.extractOne(absent, names, scorer=fuzz.ratio, score_cutoff=70)
    return nearest[1] if nearest else 0


def _closest(trigger: str, views: list[OutputView]) -> tuple[float, NearMiss] | None:
    """Scores and explains a miss. Of a trigger's several lines, it reports the furthest off."""
    wanted = signature(trigger)
    found = []
    for phrase in wanted.phrases[:5]:
        tried = [
            (*_compare(phrase, view.tokens(row)), view, row)
            for view in views
            for row in _likely_rows(phrase, view)
        ]
        found.append(max(tried, key=lambda each: each[0], default=None))
    compared = [each for each in found if each]
    if not compared or max(each[0] for each in compared) < _CLOSE_ENOUGH:
        return None
    score, reason, view, row = min(compared, key=lambda each: each[0])
    if None in found:
        absent = wanted.phrases[found.index(None)].text.replace(WILD, WILDCARD)
        reason = f"the output has no line like {absent!r}"
    elif not reason:
        reason = "its text is there, but not in one piece"
    if wanted.exact:
        reason += "; exact: lets nothing differ"
    return score, NearMiss(trigger, view.shown(row), view.numbers[row], reason)


def _likely_rows(phrase: TriggerLine, view: OutputView) -> list[int]:
    votes: dict[int, float] = {}
    for word in list(phrase.keys)[:20]:
        rows = view.rows_with(word)
        for row in rows[:100] + rows[100:][-100:]:
            votes[row] = votes.get(row, 0) + 1
    ranked = sorted(votes, key=lambda row: -votes[row])[: _ROWS_TRIED * 4]
    keys = {word.encode() for word in phrase.keys}
    return sorted(ranked, key=lambda row: -len(keys & split_words(view.rows[row])))[:_ROWS_TRIED]


def _compare(phrase: TriggerLine, line: list[Token]) -> tuple[float, str]:
    """The share of the phrase that the line has, and the first things that differ."""
    rules = [rule for rule in phrase.label + phrase.rules if rule.kind != "gap"][:_TOKENS_COMPARED]
    mine = [rule.token for rule in rules] or tokenize(phrase.text)[:_TOKENS_COMPARED]
    line = line[:_TOKENS_COMPARED]
    # What may differ is spelt alike on both sides, so that only real differences are left.
    loose = [rule for rule in rules if rule.kind != "word"]
    fixed = {rule.text for rule in rules if rule.kind == "word"}

    def spelling(token: Token) -> str:
        if token.text in fixed:
            return token.text
        return next((rule.text for rule in loose if fits(rule, token)), token.text)

    matcher = SequenceMatcher(None, [*map(spelling, mine)], [*map(spelling, line)], autojunk=False)
    reasons = []
    for change, start, end, first, last in matcher.get_opcodes():
        wanted = _quoted(mine[start:end])
        if change == "replace":
            if start == 0:
                first = max(first, last - end)
            elif end == len(mine):
                last = min(last, first + end - start)
            reasons.append(
                f"the trigger has {wanted} where the line has {_quoted(line[first:last])}"
            )
        elif change == "delete":
            reasons.append(f"the line lacks {wanted}")
        elif change == "insert" and 0 < start < len(mine):
            reasons.append(f"the line also has {_quoted(line[first:last])}")
    same = sum(block.size for block in matcher.get_matching_blocks())
    return same / max(1, len(mine)), "; ".join(reasons[:3])


def _quoted(tokens: list[Token]) -> str:
    text = " ".join(token.raw for token in tokens).replace(WILD, WILDCARD)
    return repr(text if len(text) <= 60 else text[:59] + "…")
