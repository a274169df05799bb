"""Lays one line of a trigger against a few lines of output, letter for letter or by signature.

Neither way backtracks: the text between two wildcards takes the first place where it fits.
"""

from __future__ import annotations

from legendary_engine.triggers import prefixes as leads
from legendary_engine.triggers import token_shapes as shapes
from legendary_engine.triggers.output_words import is_word, stands_alone
from legendary_engine.triggers.signatures import WILDCARD, ends_in_decimal
from legendary_engine.triggers.tokens import WILD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.triggers.signatures import Phrase
    from legendary_engine.triggers.token_rules import Step
    from legendary_engine.triggers.tokens import Token

    Pairs = list[tuple[Step, Token]]

WRAPPED = "wrapped lines"


class Budget:
    """The comparisons that one trigger may still make. When they run out, it has not matched."""

    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int = 1) -> bool:
        self.left -= steps
        return self.left > 0


def find_exact(
    phrase: Phrase, lines: list[str], budget: Budget
) -> tuple[int, tuple[str, ...]] | None:
    """The index of the folded line in which the phrase starts, and what differed."""
    text, broken = " ".join(lines), "\n".join(lines)
    first, *others = phrase.text.strip(WILD).split(WILD)
    start = text.find(first)
    while start >= 0 and budget.spend(1 + len(others)):
        if phrase.text[0] == WILD or _starts_cleanly(phrase.text, text, start):
            end = _rest_end(phrase.text, others, text, broken, start + len(first), budget)
            if end >= 0:
                differences = [WRAPPED] * ("\n" in broken[start:end])
                differences += [f"the text at {WILDCARD}"] * (WILD in phrase.text)
                return broken.count("\n", 0, start), tuple(differences)
        start = text.find(first, start + 1)
    return None


def _rest_end(
    phrase: str, parts: list[str], text: str, broken: str, at: int, budget: Budget
) -> int:
    """Where the parts after the wildcards end, or -1."""
    if not parts:
        return at if _ends_cleanly(phrase, text, at) else -1
    for number, part in enumerate(parts, 1):
        line_end = broken.find("\n", at)
        limit = len(text) if line_end < 0 else line_end + len(part)
        at = text.find(part, at, limit)
        while number == len(parts) and at >= 0 and not _ends_cleanly(phrase, text, at + len(part)):
            at = text.find(part, at + 1, limit) if budget.spend() else -1
        if at < 0:
            return -1
        at += len(part)
    return at


def _runs_on(char: str) -> bool:
    return is_word(char) and not stands_alone(char)


def _starts_cleanly(phrase: str, text: str, start: int) -> bool:
    if not _runs_on(phrase[0]) or start == 0:
        return True
    in_name = text[start - 1] == "-" and _runs_on(text[start - 2 : start - 1]) and " " in phrase
    return not _runs_on(text[start - 1]) and not (in_name and not text[start - 2].isdigit())


def _ends_cleanly(phrase: str, text: str, end: int) -> bool:
    """`redis` is not found in `redis-namespace`, but `took 0.4` is in `took 0.47s`."""
    if not _runs_on(phrase[-1]) or ends_in_decimal(phrase):
        return True
    following = text[end : end + 1]
    joins = following == "-" or (following in (".", "/") and " " in phrase and phrase[-1].isalpha())
    return not _runs_on(following) and not (joins and _runs_on(text[end + 1 : end + 2]))


def find_signature(
    phrase: Phrase, tokens: list[Token], budget: Budget
) -> tuple[int, tuple[str, ...]] | None:
    """The row in which the phrase's steps start, and what differed."""
    if not phrase.steps:
        return None
    for start in range(len(tokens)):
        pairs, complete = follow(phrase.steps, tokens, start, budget)
        if complete and _label_agrees(phrase, tokens, start) and _keeps_enough(phrase, pairs):
            return tokens[start].row, _differences(phrase, pairs, tokens[:start])
        if budget.left <= 0:
            break
    return None


def follow(steps: list[Step], tokens: list[Token], at: int, budget: Budget) -> tuple[Pairs, bool]:
    """The steps that fit from one token on, each with its token, and whether that was all."""
    pairs: Pairs = []
    index = 0
    resume: tuple[int, int, int] | None = None  # after the last gap: step, token, pairs so far
    while index < len(steps) and budget.spend():
        step = steps[index]
        if step.kind == "gap":
            index += 1
            resume = (index, at, len(pairs))
        elif at < len(tokens) and fits(step, tokens[at]):
            pairs.append((step, tokens[at]))
            index, at = index + 1, at + 1
        elif not pairs:
            return pairs, False
        elif _may_be_absent(step, pairs[-1][0], tokens, at):
            index += 1
        elif skipped := _skippable(tokens, at, pairs[-1]):
            at += skipped
        elif resume and resume[1] < len(tokens) and _same_row(tokens, resume[1]):
            resume = index, at, kept = resume[0], resume[1] + 1, resume[2]
            del pairs[kept:]
        else:
            return pairs, False
    return pairs, index == len(steps) and not _stops_inside_quotes(pairs[-1])


def _may_be_absent(step: Step, previous: Step, tokens: list[Token], at: int) -> bool:
    if step.kind == "tag":
        return at == len(tokens) or not _same_row(tokens, at)
    return step.kind == "optional" or (step.is_number and _takes_numbers(previous))


def _same_row(tokens: list[Token], at: int) -> bool:
    return tokens[at].row == tokens[at - 1].row


def _takes_numbers(step: Step) -> bool:
    """After these, more or fewer numbers may follow: a column, the rest of a date or address."""
    return step.is_number or step.kind in ("place", "file")


def _skippable(tokens: list[Token], at: int, last: tuple[Step, Token]) -> int:
    """How many tokens here are not part of the message: a surplus number, or a new line's lead."""
    if at >= len(tokens):
        return 0
    token = tokens[at]
    if token.row == last[1].row:
        return int(_takes_numbers(last[0]) and shapes.shape(token.raw) == shapes.VARIES)
    if token.row > last[1].row + 1:
        return 0
    if not _same_row(tokens, at) and [t.text for t in tokens[at + 1 : at + 2]] == ["|"]:
        return 2
    return int(leads.is_filler(tokens, at) and (token.text == "e" or not token.raw.islower()))


def _stops_inside_quotes(last: tuple[Step, Token]) -> bool:
    step, token = last
    return step.token.closes_quote and token.opens_quote and not token.closes_quote


def fits(step: Step, token: Token) -> bool:
    kind, text = step.kind, token.text
    if text == step.token.text:
        return True
    if kind == "shape":
        return shapes.shape(token.raw) == step.text
    if kind == "file":
        return shapes.file_shape(token.raw) == step.text
    if kind == "place":
        return shapes.is_file(text)
    if kind == "type":
        return text.rpartition(".")[2] == step.text
    if kind == "tag":
        return text.rpartition("/")[2] == step.text.rpartition("/")[2]
    if kind == "noun":
        return text.removesuffix("s") == step.text
    return kind == "glob" and _fits_glob(step.text, text)


def _fits_glob(pattern: str, text: str) -> bool:
    first, *middle, last = pattern.split(WILD)
    at = len(first) if text.startswith(first) else -1
    for part in middle:
        if at >= 0 and (at := text.find(part, at)) >= 0:
            at += len(part)
    return at >= 0 and text[at:].endswith(last)


def _label_agrees(phrase: Phrase, tokens: list[Token], start: int) -> bool:
    """The type or code before the message is the trigger's, or there is none."""
    if not phrase.label:
        return True
    line = [token for token in tokens[:start] if token.row == tokens[start].row]
    earlier = (line or tokens[:start])[-6:]
    if any(fits(phrase.label[0], token) for token in earlier):
        return True
    if any(shapes.is_exception_type(t.raw) or shapes.is_code(t.raw) for t in earlier):
        return False
    return not line or leads.is_filler(tokens, start - 1)


def _keeps_enough(phrase: Phrase, pairs: Pairs) -> bool:
    """Where numbers are all there is, one that is more than a single digit has to come back."""
    if not phrase.vague:
        return True
    numbers = [(step.token.text, token.text) for step, token in pairs if step.is_number]
    alike = all(("." in old) == ("." in new) for old, new in numbers)
    same = [old for old, new in numbers if old == new]
    return len(same) == len(numbers) or (alike and any(len(number) > 1 for number in same))


def _differences(phrase: Phrase, pairs: Pairs, before: list[Token]) -> tuple[str, ...]:
    found = []
    lead = [token.text for token in phrase.lead] + [step.token.text for step in phrase.label]
    if lead and [token.text for token in before[-len(lead) :]] != lead:
        found.append("what comes before the message")
    for step, token in pairs:
        if step.token.text != token.text:
            old = step.token.raw.replace(WILD, WILDCARD)
            found.append(f"{_noun(step)} ({old[-60:]} → {token.raw[-60:]})")
    if any(step.kind == "gap" for step in phrase.steps):
        found.append(f"the text at {WILDCARD}" if WILD in phrase.text else "a quoted value")
    if pairs[0][1].row != pairs[-1][1].row:
        found.append(WRAPPED)
    return tuple(dict.fromkeys(found)) or ("punctuation or incidental detail",)


def _noun(step: Step) -> str:
    if step.kind == "shape":
        return (
            "a number" if step.token.text.replace(".", "").isdigit() else "an id, time or address"
        )
    nouns = {
        "file": "a path",
        "place": "a location",
        "type": "a type's module",
        "noun": "a plural",
        "tag": "a rule's name",
    }
    if step.kind == "glob":
        return f"the text at {WILDCARD}" if WILD in step.token.text else "a temporary name"
    return nouns.get(step.kind, "a word")
