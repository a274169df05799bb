"""Matches one line of a trigger against a few lines of output, exactly or by signature.

Neither way backtracks: the text between two wildcards takes the first place where it fits.
"""

from legendary_engine.triggers import prefixes, token_shapes
from legendary_engine.triggers.line_tokens import WILD, Token
from legendary_engine.triggers.output_words import is_unspaced, is_word
from legendary_engine.triggers.signatures import WILDCARD, TriggerLine, ends_in_decimal
from legendary_engine.triggers.token_rules import TokenRule

Pairs = list[tuple[TokenRule, Token]]

WRAPPED = "wrapped lines"
_DIFFERENCES = {
    "file": "a path", "place": "a location", "type": "a type's module", "noun": "a plural",
    "tag": "a rule's name",
}  # fmt: skip


class MatchBudget:
    """The comparisons that one trigger may still make. When they run out, it has not matched."""

    def __init__(self, comparisons: int) -> None:
        self.left = comparisons

    def spend(self, comparisons: int = 1) -> bool:
        self.left -= comparisons
        return self.left > 0


def find_exact(
    phrase: TriggerLine, lines: list[str], budget: MatchBudget
) -> tuple[int, tuple[str, ...]] | None:
    """Finds the phrase's text in folded lines. Gives the line's index, and what differed."""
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
    phrase: str, parts: list[str], text: str, broken: str, at: int, budget: MatchBudget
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


def _continues_word(char: str) -> bool:
    return is_word(char) and not is_unspaced(char)


def _starts_cleanly(phrase: str, text: str, start: int) -> bool:
    if not _continues_word(phrase[0]) or start == 0:
        return True
    in_name = (
        text[start - 1] == "-" and _continues_word(text[start - 2 : start - 1]) and " " in phrase
    )
    return not _continues_word(text[start - 1]) and not (in_name and not text[start - 2].isdigit())


def _ends_cleanly(phrase: str, text: str, end: int) -> bool:
    """Whether a match ends with a name: `redis` not in `redis-rb`, but `0.4` in `0.47s`."""
    if not _continues_word(phrase[-1]) or ends_in_decimal(phrase):
        return True
    following = text[end : end + 1]
    joins = following == "-" or (following in (".", "/") and " " in phrase and phrase[-1].isalpha())
    return not _continues_word(following) and not (
        joins and _continues_word(text[end + 1 : end + 2])
    )


def find_signature(
    phrase: TriggerLine, tokens: list[Token], budget: MatchBudget
) -> tuple[int, tuple[str, ...]] | None:
    """Finds tokens that fit the phrase's rules. Gives their row, and what differed."""
    if not phrase.rules:
        return None
    for start in range(len(tokens)):
        pairs, complete = _pair_up(phrase.rules, tokens, start, budget)
        if complete and _label_agrees(phrase, tokens, start) and _keeps_enough(phrase, pairs):
            return tokens[start].row, _differences(phrase, pairs, tokens[:start])
        if budget.left <= 0:
            break
    return None


def _pair_up(
    rules: list[TokenRule], tokens: list[Token], at: int, budget: MatchBudget
) -> tuple[Pairs, bool]:
    """Pairs rules with tokens from `at` on for as long as they fit, and says whether all did."""
    pairs: Pairs = []
    index = 0
    resume: tuple[int, int, int] | None = None  # after the last gap: rule, token, pairs so far
    while index < len(rules) and budget.spend():
        rule = rules[index]
        if rule.kind == "gap":
            index += 1
            resume = (index, at, len(pairs))
        elif at < len(tokens) and fits(rule, tokens[at]):
            pairs.append((rule, tokens[at]))
            index, at = index + 1, at + 1
        elif not pairs:
            return pairs, False
        elif _may_be_absent(rule, pairs[-1][0], tokens, at):
            index += 1
        elif skipped := _skippable(tokens, at, pairs[-1]):
            at += skipped
        elif resume and resume[1] < len(tokens) and _same_row(tokens, resume[1]):
            resume = index, at, kept = resume[0], resume[1] + 1, resume[2]
            del pairs[kept:]
        else:
            return pairs, False
    return pairs, index == len(rules) and not _stops_inside_quotes(pairs[-1])


def _may_be_absent(rule: TokenRule, previous: TokenRule, tokens: list[Token], at: int) -> bool:
    if rule.kind == "tag":
        return at == len(tokens) or not _same_row(tokens, at)
    return rule.kind == "optional" or (rule.is_number and _takes_numbers(previous))


def _same_row(tokens: list[Token], at: int) -> bool:
    return tokens[at].row == tokens[at - 1].row


def _takes_numbers(rule: TokenRule) -> bool:
    """Whether more or fewer numbers may follow: a column, or the rest of a date or address."""
    return rule.is_number or rule.kind in ("place", "file")


def _skippable(tokens: list[Token], at: int, last: tuple[TokenRule, Token]) -> int:
    """Counts the tokens here that are no part of the message: a spare number, a line's prefix."""
    if at >= len(tokens):
        return 0
    token = tokens[at]
    if token.row == last[1].row:
        return int(_takes_numbers(last[0]) and token_shapes.shape(token.raw) == token_shapes.VARIES)
    if token.row > last[1].row + 1:
        return 0
    if not _same_row(tokens, at) and [t.text for t in tokens[at + 1 : at + 2]] == ["|"]:
        return 2
    return int(prefixes.fits_prefix(tokens, at) and (token.text == "e" or not token.raw.islower()))


def _stops_inside_quotes(last: tuple[TokenRule, Token]) -> bool:
    rule, token = last
    return rule.token.closes_quote and token.opens_quote and not token.closes_quote


def fits(rule: TokenRule, token: Token) -> bool:
    kind, text = rule.kind, token.text
    if text == rule.token.text:
        return True
    if kind == "shape":
        return token_shapes.shape(token.raw) == rule.text
    if kind == "file":
        return token_shapes.file_shape(token.raw) == rule.text
    if kind == "place":
        return token_shapes.is_file(text)
    if kind == "type":
        return text.rpartition(".")[2] == rule.text
    if kind == "tag":
        return text.rpartition("/")[2] == rule.text.rpartition("/")[2]
    if kind == "noun":
        return text.removesuffix("s") == rule.text
    return kind == "glob" and _fits_glob(rule.text, text)


def _fits_glob(pattern: str, text: str) -> bool:
    first, *middle, last = pattern.split(WILD)
    at = len(first) if text.startswith(first) else -1
    for part in middle:
        if at >= 0 and (at := text.find(part, at)) >= 0:
            at += len(part)
    return at >= 0 and text[at:].endswith(last)


def _label_agrees(phrase: TriggerLine, tokens: list[Token], start: int) -> bool:
    """Whether the type or code before the message is the trigger's, or there is none."""
    if not phrase.label:
        return True
    line = [token for token in tokens[:start] if token.row == tokens[start].row]
    earlier = (line or tokens[:start])[-6:]
    if any(fits(phrase.label[0], token) for token in earlier):
        return True
    if any(token_shapes.is_exception_type(t.raw) or token_shapes.is_code(t.raw) for t in earlier):
        return False
    return not line or prefixes.fits_prefix(tokens, start - 1)


def _keeps_enough(phrase: TriggerLine, pairs: Pairs) -> bool:
    """Whether enough numbers came back, for a phrase that only its numbers set apart."""
    if not phrase.only_numbers:
        return True
    numbers = [(rule.token.text, token.text) for rule, token in pairs if rule.is_number]
    alike = all(("." in old) == ("." in new) for old, new in numbers)
    same = [old for old, new in numbers if old == new]
    return len(same) == len(numbers) or (alike and any(len(number) > 1 for number in same))


def _differences(phrase: TriggerLine, pairs: Pairs, before: list[Token]) -> tuple[str, ...]:
    found = []
    prefix = [token.text for token in phrase.prefix] + [rule.token.text for rule in phrase.label]
    if prefix and [token.text for token in before[-len(prefix) :]] != prefix:
        found.append("what comes before the message")
    for rule, token in pairs:
        if rule.token.text != token.text:
            old = rule.token.raw.replace(WILD, WILDCARD)
            found.append(f"{_name_of_difference(rule)} ({old[-60:]} → {token.raw[-60:]})")
    if any(rule.kind == "gap" for rule in phrase.rules):
        found.append(f"the text at {WILDCARD}" if WILD in phrase.text else "a quoted value")
    if pairs[0][1].row != pairs[-1][1].row:
        found.append(WRAPPED)
    return tuple(dict.fromkeys(found)) or ("punctuation or incidental detail",)


def _name_of_difference(rule: TokenRule) -> str:
    if rule.kind == "shape":
        is_plain = rule.token.text.replace(".", "").isdigit()
        return "a number" if is_plain else "an id, time or address"
    if rule.kind == "glob":
        return f"the text at {WILDCARD}" if WILD in rule.token.text else "a temporary name"
    return _DIFFERENCES.get(rule.kind, "a word")
