"""Reduces a trigger to what identifies a failure: steps that an output's tokens must follow."""

from __future__ import annotations

from legendary_engine.triggers import leads, shapes
from legendary_engine.triggers.tokens import QUOTES, WILD, Token, tokenize
from legendary_engine.triggers.vocabulary import BROAD_TYPES, COMMON, GENERIC, word_set
from legendary_engine.triggers.words import is_word, split_words, without_colour

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Kind = Literal["word", "shape", "file", "place", "type", "noun", "glob", "gap", "optional"]

EXACT_PREFIX = "exact:"
WILDCARD = "<*>"
MAX_TRIGGER_CHARS = 1000
"""Only this much of a trigger is matched."""

_BEFORE_PLACES = word_set("in at from under within inside by")
_BEFORE_DATA = word_set("entry string data parsing thread float integer uuid numeric literal")
_PINS = word_set("= == >= <= > < ^ != ~=")
_ANY_FAILURE = word_set("0 1 2 -1")
_cache: dict[str, Signature] = {}


class Step:
    """What one token must be. `text` is what must stay, in the form that `kind` compares."""

    __slots__ = ("kind", "text", "token")

    def __init__(self, kind: Kind, text: str, token: Token) -> None:
        self.kind = kind
        self.text = text
        self.token = token

    @property
    def is_number(self) -> bool:
        return self.kind == "shape" and self.text == shapes.VARIES

    def words(self) -> list[str]:
        """The whole words that any token which fits has."""
        if self.kind in ("place", "gap", "optional", "noun"):
            return []
        if self.kind == "glob":
            return whole_words(self.text)
        if self.text.isalpha() and self.text.isascii():
            return [self.text]
        found = sorted(word.decode() for word in split_words(self.text))
        if self.kind in ("shape", "file"):
            return [word for word in found if shapes.VARIES not in word.split("_")]
        return found


class Phrase:
    """One line of a trigger."""

    __slots__ = ("generic", "keys", "label", "lead", "steps", "text", "vague", "weight")

    def __init__(self, line: str, *, exact: bool) -> None:
        self.text = " ".join(line.casefold().split())
        tokens = tokenize(line)
        if tokens and tokens[-1].after.startswith(("...", "…")):
            tokens.pop()  # a tool cut the line short, perhaps in mid-word
        start = leads.lead_length(tokens)
        steps = _steps(tokens, start, keep_places=False)
        names_speaker = not all(leads.is_filler(tokens, at) for at in range(start))
        if not _telling(steps, COMMON if names_speaker else GENERIC, BROAD_TYPES):
            start = next((at for at in range(start) if _names_something(tokens, at)), start)
            steps = _steps(tokens, start, keep_places=True)
        self.lead = tokens[:start]
        self.vague = not _telling(steps, GENERIC)
        """Its numbers are all that sets it apart, so they may not all differ."""
        self.generic = self.vague and not _has_telling_numbers(steps)
        self.weight = sum(_weight(step) for step in steps)
        self.label = steps[:1] if _has_optional_label(steps) else []
        """An exception's type or an error's code, which output may omit but not contradict."""
        self.steps = [] if exact else steps[len(self.label) :]
        self.keys = {
            word: _rarity(word, step.token) for step in self.steps for word in step.words()
        }
        if exact:
            self.keys = {word: _rarity(word, None) for word in whole_words(self.text)}
        if ends_in_decimal(self.text):
            self.keys.pop(self.text.rpartition(".")[2], None)


class Signature:
    __slots__ = ("exact", "generic", "keys", "phrases", "weight")

    def __init__(self, trigger: str) -> None:
        text = without_colour(trigger[: 4 * MAX_TRIGGER_CHARS]).replace(WILD, " ").strip()
        self.exact = text.startswith(EXACT_PREFIX)
        text = text.removeprefix(EXACT_PREFIX)
        if len(text) > MAX_TRIGGER_CHARS:
            text = text[:MAX_TRIGGER_CHARS] + WILDCARD
        lines = [line for line in text.replace(WILDCARD, WILD).splitlines() if line.strip(" \t\0")]
        self.phrases = [Phrase(line, exact=self.exact) for line in lines]
        self.generic = all(phrase.generic for phrase in self.phrases) or _is_one_weak_word(lines)
        if self.exact and self.generic:
            self.generic = not _is_long_quotation(text)
        self.weight = sum(phrase.weight for phrase in self.phrases)
        rarity = {word: rank for phrase in self.phrases for word, rank in phrase.keys.items()}
        self.keys = tuple(word.encode() for word in sorted(rarity, key=lambda w: (-rarity[w], w)))


def signature(trigger: str) -> Signature:
    """Cached, because the tester asks for every trigger at each keystroke."""
    found = _cache.get(trigger)
    if found is None:
        if len(_cache) > 30_000:
            _cache.clear()
        found = _cache[trigger] = Signature(trigger)
    return found


def whole_words(text: str) -> list[str]:
    """The words that touch no wildcard."""
    mark = "_0wild0_"
    found = (word.decode() for word in split_words(text.replace(WILD, mark)))
    return sorted(word for word in found if mark not in word)


def ends_in_decimal(text: str) -> bool:
    whole, _, fraction = text.rpartition(".")
    return fraction.isdigit() and whole[-1:].isdigit()


def _steps(tokens: list[Token], start: int, *, keep_places: bool) -> list[Step]:
    steps: list[Step] = []
    at = start
    while at < len(tokens):
        data = _data_length(tokens, at) if at > start and not keep_places else 0
        step = Step("gap", "", tokens[at]) if data else _step(tokens, at, keep_places)
        if step.kind == "word" and steps and steps[-1].is_number and _is_counted(step):
            step = Step("noun", step.text.removesuffix("s"), step.token)
        if step.kind != "gap" or (steps and steps[-1].kind != "gap"):
            steps.append(step)
        at += data or 1
    return steps[:-1] if steps and steps[-1].kind == "gap" else steps


def _step(tokens: list[Token], at: int, keep_places: bool) -> Step:
    token = tokens[at]
    text = token.text
    previous = tokens[at - 1].text if at else ""
    if WILD in text:
        return Step("glob" if text.strip(WILD) else "gap", text, token)
    if text == "command" and ":" in token.before and _texts(tokens, at + 1, 2) == ["not", "found"]:
        return Step("optional", text, token)  # some shells leave it out
    if shapes.is_exception_type(token.raw):
        return Step("type", text.rpartition(".")[2], token)
    if not text.isalpha():
        if _is_place(tokens, at):
            kind: Kind = "file" if keep_places else "place"
            return Step(kind, shapes.file_shape(token.raw), token)
        if shapes.is_source(text):
            return Step("file", shapes.file_shape(token.raw), token)
        pinned = previous in _PINS and not token.before and text.count(".") in (1, 2)
        pinned = pinned and not shapes.shape(token.raw).strip("0") and text[-1].isdigit()
        if pinned or leads.is_status(tokens, at):
            return Step("word", text, token)
    shape = shapes.shape(token.raw)
    varies = shape != text or shapes.VARIES in text
    return Step("shape" if varies else "word", shape, token)


def _texts(tokens: list[Token], start: int, count: int) -> list[str]:
    return [token.text for token in tokens[max(0, start) : max(0, start + count)]]


def _is_place(tokens: list[Token], at: int) -> bool:
    """Whether a file says where a failure happened, rather than what it is about."""
    text = tokens[at].text
    earlier = ["", "", "", *_texts(tokens, at - 3, 3)]
    if earlier[-3] == "line" and earlier[-1] in ("of", "in"):
        return shapes.is_file(text)
    return leads.is_location(tokens, at) or (
        earlier[-1] in _BEFORE_PLACES and shapes.is_source(text)
    )


def _data_length(tokens: list[Token], at: int) -> int:
    """The tokens of a value that the program happened to be handling, if one starts here."""
    token, previous = tokens[at], tokens[at - 1]
    if _texts(tokens, at + 1, 2) == [">", token.text] and token.after == " -":
        return 3  # a ref pushed to its namesake
    is_literal = len(token.before) > 2 and QUOTES.issuperset(token.before[-2:])
    is_rejected = previous.text in _BEFORE_DATA or _texts(tokens, at - 2, 2) == ["base", "10"]
    if token.opens_quote and (is_literal or (is_rejected and not previous.closes_quote)):
        closing = (n for n, later in enumerate(tokens[at : at + 12], 1) if later.closes_quote)
        return next(closing, 0)
    if previous.text == "=" and previous.before == ")" and token.before == "(":
        return next((n for n, later in enumerate(tokens[at:], 1) if ")" in later.after), 0)
    return 0


def _is_counted(step: Step) -> bool:
    return (
        step.token.before == " " and step.text.isalpha() and step.text.removesuffix("s") in COMMON
    )


def _names_something(tokens: list[Token], at: int) -> bool:
    return leads.is_location(tokens, at) or not leads.is_filler(tokens, at)


def _telling(steps: list[Step], *dull: frozenset[str]) -> int:
    """How many of the steps say something beyond the dull words."""
    count = 0
    for step in steps:
        token = step.token
        if step.kind == "glob":
            parts = [word.decode() for word in split_words(step.text)]
        else:
            parts = step.words()
        if token.opens_quote and token.closes_quote and step.kind == "word" and len(steps) > 1:
            count += 1
        else:
            count += any(
                word not in _ANY_FAILURE
                and (len(word) > 1 or not word.isascii())
                and not any(word in words for words in dull)
                for word in parts
            )
    return count


def _has_telling_numbers(steps: list[Step]) -> bool:
    """`assert 0.0 == 25.0` is about something; `2 failed, 10 passed` is not."""
    numbers = [step.token.text for step in steps if step.is_number]
    compares = any(step.text in ("assert", "assertionerror", "expected", "want") for step in steps)
    if compares and len(numbers) > 1:
        return True
    return any(len(number) > 5 or ("." in number and len(steps) > 1) for number in numbers)


def _is_one_weak_word(lines: list[str]) -> bool:
    text = "".join(lines).casefold().strip(" \t\0:.!'\"`")
    return text in COMMON or sum(map(is_word, text)) < (3 if text.isascii() else 2)


def _is_long_quotation(text: str) -> bool:
    """With `exact:`, numbers count as much as names do."""
    return len(text.split()) > 2 and any(len(w) > 1 and w.isdigit() for w in split_words(text))


def _has_optional_label(steps: list[Step]) -> bool:
    if not steps or not (steps[0].kind == "type" or shapes.is_code(steps[0].token.raw)):
        return False
    return len(steps) > 4 and not steps[1].is_number and _telling(steps[1:], COMMON) > 0


def _weight(step: Step) -> int:
    return sum(1 if word in GENERIC else 2 if word in COMMON else 5 for word in step.words())


def _rarity(word: str, token: Token | None) -> int:
    """A guess: the names of one project are rarer than the words of a tool's message."""
    if word in COMMON:
        return len(word) - 20 * (word in GENERIC)
    if word.endswith(("error", "exception")) or len(word) < 3:
        return 15
    is_quoted = token is not None and token.opens_quote
    return 20 + min(len(word), 30) + 20 * ("_" in word) + 10 * (is_quoted or not word.isalpha())
