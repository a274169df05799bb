"""Finds the standing rules in what a user tells an agent: "always use bun, never npm".

Nearly all that users type is about the task in hand, and much of that says "don't" or "always".
So a sentence counts only if it directs how work is done, and nothing in it ties it to the moment.
"""

from __future__ import annotations

import re

from legendary_engine.base.sanitize import one_line
from legendary_engine.capture import rule_phrases as phrases

_MAX_PROMPT_CHARS = 1_200
"""Anything longer was pasted: a plan, a review, a log or a skill."""
_MAX_SENTENCE_CHARS = 300
_MAX_SENTENCES = 3
_SAME_RULE = 0.6

_CODE_BLOCK = re.compile(r"(?s)```.*?(?:```|\Z)")
_NOT_TYPED = re.compile(r"(?m)\A\s*(?:[<{\[]|You are an? )|^#{1,4} \S|^\*\*[^*\n]+\*\*:?$")
_QUOTED_LINE = re.compile(r"(?m)^(?:[>$❯+|⎿]|//|\t| {4}).*")
_QUOTATION = re.compile(r'"[^"\n]*"|“[^”\n]*”|「[^」\n]*」')
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|(?<=[。！？])|\n")
_CLAUSE_END = re.compile(r"[,;:(] | [-–—]+ | \(|\.\.\.|[，、；]| (?=(?:but|because|since|so) )")
_LIST_MARK = re.compile(r"^(?:[-*•]|\w[.)])\s+")


def standing_rule(prompt: str) -> str:
    """Give the user's own sentences that lay down a lasting rule; "" if there are none."""
    typed = _CODE_BLOCK.sub("\n", prompt)
    if len(typed) > _MAX_PROMPT_CHARS or _NOT_TYPED.search(typed):
        return ""
    parts = _SENTENCE_END.split(_QUOTED_LINE.sub("", typed))
    sentences = [_LIST_MARK.sub("", part.strip()) for part in parts if part.strip()]
    kept: list[str] = []
    for before, sentence in zip(["", *sentences], sentences, strict=False):
        explains = kept[-1:] == [before] and re.match(phrases.SEQUEL, _plain(sentence))
        if len(sentence) <= _MAX_SENTENCE_CHARS and (explains or _is_rule(sentence)):
            kept.append(sentence)
    return "\n".join(kept[:_MAX_SENTENCES])


def title(rule: str) -> str:
    """Make a title of a rule's first sentence, without the words that only lead up to it."""
    first = re.sub(f"(?i)^{phrases.FILLERS}", "", rule.partition("\n")[0]).rstrip(" .!。")
    return one_line(first[:1].upper() + first[1:], 100)


def rule_key(rule: str) -> str:
    """Reduce a rule to what it asks for and what it forbids, however it is worded or ordered."""
    return " ".join(sorted(_terms(rule)))


def is_same_rule(one: str, other: str) -> bool:
    """Tell whether two rules mostly share their terms, and neither forbids what the other asks."""
    first, second = _terms(one), _terms(other)
    if any(f"-{term}" in b - a for a, b in ((first, second), (second, first)) for term in a - b):
        return False
    return 2 * len(first & second) >= _SAME_RULE * (len(first) + len(second))


def _is_rule(sentence: str) -> bool:
    text = _QUOTATION.sub('""', _plain(sentence))
    if re.search(phrases.QUESTION, text) or re.search(phrases.FOR_THE_MOMENT, text):
        return False
    if re.search(phrases.IN_OTHER_LANGUAGES, text):
        return True
    clauses = [re.sub(f"^{phrases.FILLERS}", "", part.strip()) for part in _CLAUSE_END.split(text)]
    if re.search(phrases.FROM_NOW_ON, text):
        return any(re.search(phrases.DIRECTIVE, clause) for clause in clauses)
    general = [clause for clause in clauses if not re.search(phrases.POINTING, clause)]
    if re.search(phrases.EVERYWHERE, text) and any(re.search(phrases.HABIT, c) for c in general):
        return True
    is_choice = re.search(phrases.CHOICE_OF_TOOL, text)
    return bool(is_choice) or any(re.match(phrases.RULE_OPENING, clause) for clause in general)


def _plain(text: str) -> str:
    return text.lower().replace("’", "'").replace("*", "")


def _terms(rule: str) -> set[str]:
    """Give the telling words of a rule's first sentence. A forbidden thing starts with `-`."""
    terms: set[str] = set()
    for clause in _CLAUSE_END.split(_plain(title(rule))):
        if terms and re.match(phrases.REASON, clause):
            break
        sign = ""
        # A script without spaces is compared by its characters.
        for word in re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+(?:'\w+)?", clause):
            if word in phrases.NEGATIONS:
                sign = "-"
            elif word not in phrases.EMPTY_WORDS:
                terms.add(sign + re.sub(r"(?<=\w{3})(?:ing|ed|e?s|e)$", "", word))
    return terms
