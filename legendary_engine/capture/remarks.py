"""Finds the sentences in which an agent explained a failure, or concluded that it was not new."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from legendary_engine.capture.actions import Action
from legendary_engine.model.encounters import Cure
from legendary_engine.secrets.named_values import stands_out
from legendary_engine.triggers.signatures import STOCK_WORDS

_CALLS_AFTER = 8
_SHORTEST, _LONGEST = 25, 320
_SENTENCE_END = re.compile(r"(?<=[.!?:])\s+(?=[A-Z`*])|(?<=[。！？])|\n")
_MARKUP = re.compile(r"\*\*|^(?:[-*]|\d+\.)\s+")
_WORD = re.compile(r"[^\W\d_]{3,}")
_NOT_NEW = re.compile(
    r"pre-?exist|unrelated to|not (?:related to|caused by|from|due to) (?:my|our|th)|flak[yi]"
    r"|already (?:fail|broken)|(?:also|same) fail\w* on (?:main|master)|known (?:issue|failure)"
    r"|expected (?:to fail|fail|in |when|without|locally)|\(expected|^as expected",
    re.I,
)
_ON_A_FAILURE = re.compile(
    r"\b(?:fail|error|test|lint|issue|warning|time-?out|timing|flak|e2e|check|CI\b)", re.I
)
_CAUSAL = re.compile(
    r"\b(?:because|since|needs?|requires?|missing|due to|caused|causing|instead|only|deprecat\w+"
    r"|(?:is|are|does|do|was|has|have|ca)n[’']t|(?:is|are|does|was) not|cannot|stale|leftover)\b",
    re.I,
)
_A_PLAN = re.compile(r"\b(?:let me|let's|I(?:[’']ll|[’']m| will| need| should))\b|\?$|^\|", re.I)


class Said(NamedTuple):
    """What an agent said of one failure."""

    explanation: str
    conclusion: str
    """That the failure was there before, or comes and goes."""


def about(actions: Sequence[Action], start: int, end: int, trigger: str, cure: Cure | None) -> Said:
    """Read what was said between a failure at `start` and a few calls after its `end`."""
    # The `bun` of `bun install` is in every other sentence of a project that runs `bun test`.
    added = _names(" ".join(cure.names)) - _names(cure.instead_of.partition(" ")[0]) if cure else ()
    subject = _names(trigger).union(added)
    explanation = conclusion = ""
    for sentence, is_next in _sentences(actions, start, end):
        is_named = not subject.isdisjoint(_names(sentence))
        if _NOT_NEW.search(sentence) and _ON_A_FAILURE.search(sentence) and (is_named or is_next):
            conclusion = conclusion or sentence
        elif is_named and is_next and _CAUSAL.search(sentence) and not _A_PLAN.search(sentence):
            explanation = explanation or sentence
    return Said(explanation, conclusion)


def _sentences(actions: Sequence[Action], start: int, end: int) -> Iterator[tuple[str, bool]]:
    """Yield each sentence, with whether it follows the failure with no other in between."""
    calls_after, last = 0, start
    for at in range(start + 1, len(actions)):
        action = actions[at]
        if action.kind == "remark":
            for part in _SENTENCE_END.split(action.output):
                sentence = _MARKUP.sub("", part.strip()).rstrip(":")
                if _SHORTEST <= len(sentence) <= _LONGEST and not _may_leak(sentence, actions):
                    yield sentence, last in (start, end) and at - last <= _CALLS_AFTER
        elif at > end and (calls_after := calls_after + 1) > _CALLS_AFTER:
            return
        elif action.kind == "fail":
            last = at


def _may_leak(sentence: str, actions: Sequence[Action]) -> bool:
    """Tell whether it has a word like a password, which no redacted command or output has."""
    words = (word.strip("`'\"()[]{}<>.,;:?") for word in sentence.split())
    return any(
        all(word not in a.command and word not in a.output for a in actions if a.kind != "remark")
        for word in words
        if stands_out("password", word, is_announced=False)
    )


def _names(text: str) -> set[str]:
    return set(_WORD.findall(text.lower())) - STOCK_WORDS
