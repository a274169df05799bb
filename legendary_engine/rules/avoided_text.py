"""Finds the lines in which an edit adds text that a memory says to avoid."""

from __future__ import annotations

from legendary_engine.base.layout import STORE
from legendary_engine.model.matches import TriggerMatch
from legendary_engine.model.memory import Memory
from legendary_engine.model.path_patterns import covers
from legendary_engine.rules import WILDCARD
from legendary_engine.rules.wildcards import end_of_match, has_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_MAX_LINE_CHARS = 2_000
"""Longer lines are generated, and are read only this far."""


def applies_to(memory: Memory, path: str) -> bool:
    """Whether a memory's `avoid` holds in a file. Memories themselves have to name the text."""
    if path.startswith(f"{STORE}/"):
        return False
    return not memory.anchors or any(covers(anchor.file, path) for anchor in memory.anchors)


def added(rules: Iterable[str], old: str, new: str) -> TriggerMatch | None:
    """Give the first new line that breaks a rule, if `new` breaks it more often than `old` did."""
    for rule in rules:
        before, after = occurrences(rule, old), occurrences(rule, new)
        if len(after) > len(before):
            kept: dict[str, int] = {}
            for _, line in before:
                kept[line] = kept.get(line, 0) + 1
            for number, line in after:
                if not kept.get(line):
                    return TriggerMatch(rule, line, number, "exact")
                kept[line] -= 1
    return None


def occurrences(rule: str, text: str) -> list[tuple[int, str]]:
    """List the number and the line of each match. `eval(` is not in `literal_eval(`."""
    pattern = " ".join(rule.split()).replace(f" {WILDCARD} ", f" {WILDCARD}")
    while pattern.startswith(WILDCARD):
        pattern = pattern.removeprefix(WILDCARD)
    is_open = rule.lstrip().startswith(WILDCARD)
    if not has_text(pattern) or not all(word in text for word in _words(rule)):
        return []
    needle = longest_word(rule)
    return [
        (number, line.strip())
        for number, line in enumerate(text.split("\n"), 1)
        if needle in line
        for _ in range(_count(pattern, " ".join(line[:_MAX_LINE_CHARS].split()), is_open))
    ]


def longest_word(rule: str) -> str:
    """Give a piece of text that every match holds as it stands."""
    return max(_words(rule), key=len, default="")


def _words(rule: str) -> list[str]:
    return rule.replace(WILDCARD, " ").split()


def _count(pattern: str, line: str, is_open: bool) -> int:
    """Count the matches in a line. One that `is_open` may start within a name."""

    def may_end(at: int) -> bool:
        return not (_is_letter(pattern[-1]) and _is_in_name(line[at : at + 1]))

    first = pattern.partition(WILDCARD)[0]
    count, start = 0, line.find(first)
    while start >= 0:
        is_inside = not is_open and _is_letter(first[0]) and _is_in_name(line[start - 1 : start])
        end = -1 if is_inside else end_of_match(pattern, line, start, may_end)
        if end < 0 and not is_inside and WILDCARD in pattern:
            break  # what follows the wildcard is not after any later start either
        count += end >= 0
        start = line.find(first, max(end, start + 1))
    return count


def _is_letter(char: str) -> bool:
    """Whether a word is set off at this character. Chinese, for one, sets no words apart."""
    return char.isascii() and char.isalnum()


def _is_in_name(char: str) -> bool:
    return char == "_" or _is_letter(char)
