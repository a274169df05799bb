"""Reduces a trigger to what identifies a failure, and judges whether that is anything at all."""

from legendary_engine.base.standins import cached
from legendary_engine.base.word_sets import word_set
from legendary_engine.commands.output_text import without_colour
from legendary_engine.triggers import prefixes, token_shapes
from legendary_engine.triggers.common_words import BROAD_TYPES, COMMON, GENERIC, LEVELS
from legendary_engine.triggers.line_tokens import WILD, Token, tokenize
from legendary_engine.triggers.output_words import is_word, split_words
from legendary_engine.triggers.token_rules import TokenRule, rules_for, whole_words

EXACT_PREFIX = "exact:"
WILDCARD = "<*>"
MAX_TRIGGER_CHARS = 1000
"""Only this much of a trigger is matched."""

_SAYS_NOTHING = GENERIC | word_set("0 1 2")
_SAYS_LITTLE = _SAYS_NOTHING | BROAD_TYPES
STOCK_WORDS = _SAYS_LITTLE | COMMON
"""The words of messages that many failures share, such as "permission denied"."""
_PLAIN_MESSAGES = ("command not found", "file not found")
_COMPARISONS = word_set("assert assertion assertionerror expected want")
_TALLIES = word_set("failed passed skipped error errors tests failure failures failing passing")
_COUNTED = word_set("""
    ignored measured filtered deselected xfailed xpassed pending todo example examples assertions
    runs skips snapshots cancelled duration elapsed flaky incomplete risky specs rerun
""")
"""What else test runners count in their last line."""
_CACHED_SIGNATURES = 30_000


class TriggerLine:
    """One line of a trigger, as the rules that matching output must meet."""

    def __init__(self, line: str, *, exact: bool, alone: bool) -> None:
        self.line = line.strip()
        self.text = " ".join(line.casefold().split())
        tokens = tokenize(line)
        if tokens and tokens[-1].after.startswith(("...", "…")):
            tokens.pop()  # a tool cut the line short, perhaps in mid-word
        start, rules = _message(tokens, alone)
        self.prefix = tokens[:start]
        dull = _SAYS_NOTHING | _COUNTED if _is_tally(rules) else _SAYS_NOTHING
        self.only_numbers = not _says_more(rules, dull) and not self.text.endswith(_PLAIN_MESSAGES)
        """Whether its numbers are all that sets it apart, so that they may not all differ."""
        self.generic = self.only_numbers and not _has_telling_numbers(rules)
        self.only_numbers &= alone
        self.weight = sum(map(_weight, rules))
        self.label = rules[:1] if not exact and _has_optional_label(rules) else []
        """An exception's type or an error's code, which output may omit but not contradict."""
        self.rules = [] if exact else rules[len(self.label) :]
        """Empty if only its exact text matches."""
        self.keys = {word: _rarity(word, rule.token) for rule in self.rules for word in rule.words}
        """The words that every match has, with their rarity."""
        if exact:
            self.keys = {word: _rarity(word, None) for word in whole_words(self.text)}
        if ends_in_decimal(self.text):
            self.keys.pop(self.text.rpartition(".")[2], None)


class Signature:
    """A parsed trigger: its lines, the words that any match has, and whether it is generic."""

    def __init__(self, trigger: str) -> None:
        text = without_colour(trigger[: 4 * MAX_TRIGGER_CHARS]).replace(WILD, " ").strip()
        self.exact = exact = text.startswith(EXACT_PREFIX)
        text = text.removeprefix(EXACT_PREFIX)
        if len(text) > MAX_TRIGGER_CHARS:
            text = text[:MAX_TRIGGER_CHARS] + WILDCARD
        lines = text.replace(WILDCARD, WILD).splitlines()
        lines = [line for line in lines if any(map(is_word, line))]
        self.phrases = [TriggerLine(line, exact=exact, alone=len(lines) == 1) for line in lines]
        if len(lines) > 1 and all(phrase.generic for phrase in self.phrases):
            self.phrases = [TriggerLine(line, exact=exact, alone=True) for line in lines]
        self.generic = all(phrase.generic for phrase in self.phrases) or _is_one_weak_word(lines)
        if self.generic and exact:
            self.generic = not _quotes_a_number(text)
        elif self.generic and len(lines) > 1:
            rules = [rule for phrase in self.phrases for rule in phrase.rules]
            self.generic = not _has_telling_numbers(rules)
        self.weight = sum(phrase.weight for phrase in self.phrases)
        rarity = {word: rank for phrase in self.phrases for word, rank in phrase.keys.items()}
        self.keys = tuple(word.encode() for word in sorted(rarity, key=lambda w: (-rarity[w], w)))


@cached(_CACHED_SIGNATURES)
def signature(trigger: str) -> Signature:
    """Parses a trigger. It is cached, because the tester asks for them all at each keystroke."""
    return Signature(trigger)


def key_words(trigger: str) -> tuple[bytes, ...]:
    """The prefilter's keys: up to three words, rarest first, that any matching output has."""
    return signature(trigger).keys[:3]


def ends_in_decimal(text: str) -> bool:
    whole, _, fraction = text.rpartition(".")
    return fraction.isdigit() and whole[-1:].isdigit()


def _message(tokens: list[Token], alone: bool) -> tuple[int, list[TokenRule]]:
    """Where matching starts, and its rules. The prefix stays if the message says too little."""
    start = prefixes.prefix_length(tokens)
    rules = rules_for(tokens, start, strict=False)
    if not alone or _says_more(rules, STOCK_WORDS):
        return start, rules
    if not any(
        token.text.isalpha() or prefixes.is_location(tokens, at) for at, token in enumerate(tokens)
    ):
        start = 0  # bare figures, as in `1 !== 2`, are the message
    speakers = [at for at in range(start) if _is_speaker(tokens, at)]
    if _says_more(rules, _SAYS_LITTLE) and not speakers:
        return start, rules
    if speakers and rules and rules[0].kind == "optional":
        start = speakers[-1]  # the command that was not found
    else:
        places = (at for at in range(start) if prefixes.is_location(tokens, at))
        start = speakers[0] if speakers else next(places, start)
    return start, rules_for(tokens, start, strict=not _says_more(rules, _SAYS_LITTLE))


def _is_speaker(tokens: list[Token], at: int) -> bool:
    """Whether a token of the prefix names a program, other than the shell or a thread."""
    token = tokens[at]
    if token.text.endswith("sh") or token.text in LEVELS or token.opens_quote:
        return False
    return not prefixes.fits_prefix(tokens, at) or (token.after == ": " and token.text.isalpha())


def _says_more(rules: list[TokenRule], dull: frozenset[str]) -> bool:
    """Whether any rule holds a name or a word beyond the dull ones."""
    for index, rule in enumerate(rules):
        token = rule.token
        if rule.kind == "word" and token.opens_quote and token.closes_quote and len(rules) > 1:
            return True
        if rule.kind == "optional" and index > 0:
            return True
        parts = rule.words if rule.kind != "glob" else [w.decode() for w in split_words(rule.text)]
        if any(word not in dull and (len(word) > 1 or not word.isascii()) for word in parts):
            return True
    return False


def _is_tally(rules: list[TokenRule]) -> bool:
    counts = sum(rule.token.text.isdigit() for rule in rules)
    return counts > 1 and any(rule.token.text in _TALLIES for rule in rules)


def _has_telling_numbers(rules: list[TokenRule]) -> bool:
    """Whether numbers identify a failure: in `assert 0.0 == 25.0`, but not in `2 failed`."""
    numbers = [rule.token.text for rule in rules if rule.is_number]
    texts = {rule.token.text for rule in rules}
    if texts & _COMPARISONS and len(numbers) > 1:
        return True
    if texts & _TALLIES or any(":" in number for number in numbers):
        return False
    return any(len(number) > 4 or ("." in number and len(rules) > 1) for number in numbers)


def _is_one_weak_word(lines: list[str]) -> bool:
    text = "".join(lines).casefold().strip(" \t\0:./!'\"`")
    return text in COMMON or sum(map(is_word, text)) < (3 if text.isascii() else 2)


def _quotes_a_number(text: str) -> bool:
    """Whether an `exact:` trigger has a number, which there counts as much as a name."""
    return len(text.split()) > 1 and any(len(w) > 1 and w.isdigit() for w in split_words(text))


def _has_optional_label(rules: list[TokenRule]) -> bool:
    if len(rules) < 5 or rules[1].is_number or rules[1].kind == "gap":
        return False
    name = rules[0].token.raw
    is_label = token_shapes.is_exception_type(name) or token_shapes.is_code(name)
    is_label = is_label or (rules[0].kind == "type" and "." in name)
    return is_label and _says_more(rules[1:], STOCK_WORDS)


def _weight(rule: TokenRule) -> int:
    return sum(1 if word in GENERIC else 2 if word in COMMON else 5 for word in rule.words)


def _rarity(word: str, token: Token | None) -> int:
    """Guesses how rare a word is: a project's names are rarer than the words of a message."""
    if word in COMMON or (len(word) < 3 and word.isascii()):
        return len(word) - 20 * (word in GENERIC)
    if word.endswith(("error", "exception")):
        return 15
    is_quoted = token is not None and token.opens_quote
    return 20 + min(len(word), 30) + 20 * ("_" in word) + 10 * (is_quoted or not word.isalpha())
