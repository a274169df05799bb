"""Turns each token of a trigger into a rule that says how the output's token may differ."""

from __future__ import annotations

from legendary_engine.base.word_sets import word_set
from legendary_engine.triggers import prefixes, token_shapes
from legendary_engine.triggers.common_words import COMMON, DATA_SUFFIXES
from legendary_engine.triggers.line_tokens import QUOTES, WILD, Token
from legendary_engine.triggers.output_words import split_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Kind = Literal[
        "word",  # the same
        "shape",  # the same but for numbers, ids and the like
        "file",  # the same but for directories and positions
        "place",  # any file
        "type",  # the same but for its module
        "noun",  # the same but for a plural
        "tag",  # the same, or the line ends
        "optional",  # the same, or left out
        "glob",  # the same but for the wildcards inside it
        "gap",  # any tokens within the line
    ]

_BEFORE_PLACES = word_set("in at from under within inside by")
_FOLDERS = word_set("directory dir folder repository workspace")
_POSITION_WORDS = _BEFORE_PLACES | word_set("on of near line column col char position offset")
_BEFORE_VALUES = word_set("float integer bigint numeric uuid boolean date timestamp")
_PHRASES_BEFORE_VALUES = (
    "base 10", "duplicate entry", "input string", "time data", "current branch", "in thread",
    "needed by", "referenced by", "required by",
)  # fmt: skip
_JSON_TYPES = word_set("string object array")
_PINS = word_set("= == >= <= > < ^ != ~=")
_LONGEST_VALUE = 12


class TokenRule:
    """What one token must be. `text` is what must stay, in the form that `kind` compares."""

    __slots__ = ("kind", "text", "token", "words")

    def __init__(self, kind: Kind, text: str, token: Token) -> None:
        self.kind = kind
        self.text = text
        self.token = token
        self.words = self._words()
        """The whole words that any token which fits has."""

    @property
    def is_number(self) -> bool:
        return self.kind == "shape" and self.text == token_shapes.VARIES

    def _words(self) -> list[str]:
        if self.kind in ("place", "gap", "optional", "noun", "tag"):
            return []
        if self.kind == "glob":
            return whole_words(self.text)
        if self.text.isalpha() and self.text.isascii():
            return [self.text]
        found = sorted(word.decode() for word in split_words(self.text))
        if self.kind in ("shape", "file"):
            return [word for word in found if token_shapes.VARIES not in word.split("_")]
        return found


def whole_words(text: str) -> list[str]:
    """The words that touch no wildcard."""
    mark = "_0wild0_"
    found = (word.decode() for word in split_words(text.replace(WILD, mark)))
    return sorted(word for word in found if mark not in word)


def rules_for(tokens: list[Token], start: int, *, strict: bool) -> list[TokenRule]:
    """Makes the rules for a message. `strict` keeps places and values, where it has no more."""
    rules: list[TokenRule] = []
    at = start
    while at < len(tokens):
        value = _value_length(tokens, at) if at > start and not strict else 0
        rule = TokenRule("gap", "", tokens[at]) if value else _rule(tokens, at, strict)
        if rule.kind == "word" and rules and rules[-1].is_number and _is_counted(rule):
            rule = TokenRule("noun", rule.text.removesuffix("s"), rule.token)
        if rule.kind != "gap" or (rules and rules[-1].kind != "gap"):
            rules.append(rule)
        at += value or 1
    if rules and rules[-1].kind == "gap":
        rules.pop()
    if strict:
        return rules
    if len(rules) > 3 and _is_tag(rules[-1]):
        rules[-1] = TokenRule("tag", rules[-1].token.text, rules[-1].token)
    return _without_closing_position(rules)


def _without_closing_position(rules: list[TokenRule]) -> list[TokenRule]:
    """Drops an ending such as "at a.pl line 3", which other runs word differently or lack."""
    cut = len(rules)
    has_value = False
    for at in range(len(rules) - 1, 1, -1):
        rule = rules[at]
        if rule.is_number or rule.kind == "place":
            has_value = True
        elif rule.token.text not in _POSITION_WORDS or rule.token.opens_quote or not has_value:
            break
        elif rule.token.text in _BEFORE_PLACES or rule.token.text in ("on", "near"):
            is_position = any(s.kind == "place" or s.text == "line" for s in rules[at:])
            cut = at if is_position else cut
    return rules[:cut]


def _rule(tokens: list[Token], at: int, strict: bool) -> TokenRule:
    token = tokens[at]
    text = token.text
    if WILD in text and not token_shapes.is_file_in_any_folder(text):
        return TokenRule("glob" if text.strip(WILD) else "gap", text, token)
    if text == "command" and ":" in token.before and _texts(tokens, at + 1, 2) == ["not", "found"]:
        return TokenRule("optional", text, token)  # some shells leave it out
    is_raised = token.after.startswith(": ") and at < 3 and token_shapes.is_class_name(token.raw)
    if is_raised or token_shapes.is_exception_type(token.raw):
        return TokenRule("type", text.rpartition(".")[2], token)
    if not text.isalpha():
        if _is_place(tokens, at):
            return TokenRule(
                "file" if strict else "place", token_shapes.file_shape(token.raw), token
            )
        if around := token_shapes.temporary_name(token.raw):
            return TokenRule("glob", f"{WILD}{around[0]}{WILD}{around[1]}".casefold(), token)
        if token_shapes.is_certainly_file(text):
            return TokenRule("file", token_shapes.file_shape(token.raw), token)
        if _is_required_version(tokens, at) or prefixes.is_status(tokens, at) or _is_key(token):
            return TokenRule("word", text, token)
    shape = token_shapes.shape(token.raw)
    return TokenRule("word" if shape == text else "shape", shape, token)


def _texts(tokens: list[Token], start: int, count: int) -> list[str]:
    return [token.text for token in tokens[max(0, start) : max(0, start + count)]]


def _is_place(tokens: list[Token], at: int) -> bool:
    """Whether a file says where a failure happened, rather than what it is about."""
    text = tokens[at].text
    earlier = ["", "", "", *_texts(tokens, at - 3, 3)]
    if earlier[-3] == "line" and earlier[-1] in ("of", "in"):
        return token_shapes.is_file(text)
    is_folder = (
        earlier[-1] in _FOLDERS and ":" not in tokens[at].before and token_shapes.is_path(text)
    )
    is_project = tokens[at].before == " [" and at == len(tokens) - 1 and token_shapes.is_path(text)
    if is_folder or is_project or token_shapes.is_checkout(text):
        return True
    if earlier[-1] in _BEFORE_PLACES and token_shapes.suffix(text) not in DATA_SUFFIXES:
        return token_shapes.is_certainly_file(text) or prefixes.is_location(tokens, at)
    return prefixes.is_location(tokens, at)


def _is_key(token: Token) -> bool:
    """Whether a token is a quoted name such as `field_120`, whose number is no id."""
    name, _, number = token.text.rpartition("_")
    is_short = number.isdigit() and len(number) < 5 and token_shapes.shape(name) == name
    return token.opens_quote and is_short and name.isidentifier()


def _is_required_version(tokens: list[Token], at: int) -> bool:
    """Whether a version is a requirement: in `3.11.7 not in '>=3.12'`, only the second is."""
    token = tokens[at]
    is_version = token.text.count(".") in (1, 2) and token.text.replace(".", "").isdigit()
    is_field = at > 1 and tokens[at - 1].text == "=" and token.text.count(".") == 1
    is_pinned = at > 0 and tokens[at - 1].text in _PINS and not token.before
    return is_version and is_pinned and not is_field


def _value_length(tokens: list[Token], at: int) -> int:
    """The tokens of a value that the program happened to be handling, if one starts here."""
    token, previous = tokens[at], tokens[at - 1]
    if token.after == " -" and _texts(tokens, at + 1, 2) == [">", token.text]:
        return 3  # a ref pushed to its namesake
    if previous.text == "=" and previous.before == ")" and token.before == "(":
        return next((n for n, later in enumerate(tokens[at:], 1) if ")" in later.after), 0)
    if token.text in ("{", "%{") and previous.text in ("in", "key"):
        return len(tokens) - at  # the record that lacked a key, or held a duplicate
    announced = " ".join(_texts(tokens, at - 2, 2)) in _PHRASES_BEFORE_VALUES
    if not token.opens_quote:
        return int(announced and previous.text == "branch" and token.text not in COMMON)
    value = tokens[at : at + _LONGEST_VALUE]
    length = next((n for n, later in enumerate(value, 1) if later.closes_quote), 0)
    is_literal = len(token.before) > 2 and QUOTES.issuperset(token.before[-2:])
    is_operand = previous.text in _JSON_TYPES and token.before == ' ("'
    is_rejected = (previous.text in _BEFORE_VALUES and token.before.startswith(":")) or (
        previous.text == "parsing" and ":" in previous.before
    )
    if announced or is_literal or is_operand or is_rejected or previous.text == "thread":
        return length
    verdict = " ".join(_texts(tokens, at + length, 4))
    return length if verdict.startswith(("is not a valid", "is not valid")) else 0


def _is_counted(rule: TokenRule) -> bool:
    return rule.token.before == " " and rule.text.removesuffix("s") in COMMON


def _is_tag(rule: TokenRule) -> bool:
    """Whether a token is a lint rule or type after the message, which some formats omit."""
    token = rule.token
    if rule.kind == "type":
        return token.before == " ("
    return rule.kind == "word" and "-" in rule.text and token.before.endswith((" [", "  "))
