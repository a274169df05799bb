"""Checks a trigger before it is saved: refuses a generic one, and suggests a better one."""

from legendary_engine.base.standins import Record
from legendary_engine.base.word_sets import word_set
from legendary_engine.commands.output_text import without_colour
from legendary_engine.triggers import prefixes
from legendary_engine.triggers.line_tokens import WILD, Token, is_absolute, tokenize
from legendary_engine.triggers.signatures import (
    EXACT_PREFIX,
    MAX_TRIGGER_CHARS,
    STOCK_WORDS,
    WILDCARD,
    TriggerLine,
    signature,
)
from legendary_engine.triggers.token_shapes import is_path

_CURE = "Use the line of the error that names its cause, such as \"KeyError: 'region'\"."
_INCIDENTAL = (
    "It holds a number, id or location from one occurrence, which is allowed to differ."
    f" Start it with {EXACT_PREFIX} if that matters."
)
_REGEX_SIGNS = (".*", ".+", "\\d", "\\w+", "\\s+", "[0-9]", "[a-z]")
_PROSE = (
    "It reads like a description, but a trigger is looked for word for word in a command's output."
    f" {_CURE}"
)
_OPEN_AN_OCCASION = word_set("when whenever if before after")
_PEOPLE = word_set("i we you someone")
_ACTIVITIES = word_set("""
    editing changing modifying touching adding working debugging refactoring deploying committing
    pushing merging releasing upgrading testing
""")
_MISHAPS = word_set("fail fails failing break breaks hang hangs crash crashes flaky slow")
_PLAIN_MARKS = {ord(mark): None for mark in "-_/."}


class LintResult(Record):
    refusal: str = ""
    """Why the trigger cannot be saved; empty if it can."""
    advice: str = ""
    suggestion: str = ""
    """A better trigger, where one can be made from this one."""


def lint(trigger: str) -> LintResult:
    wanted = signature(trigger)
    text = without_colour(trigger).strip()
    if not text.removeprefix(EXACT_PREFIX).strip():
        return LintResult(refusal=f"The trigger is empty. {_CURE}")
    if wanted.generic:
        shown = text if len(text) < 80 else text[:79] + "…"
        problem = f"The trigger {shown!r} is too generic: it would fire on unrelated output."
        return LintResult(refusal=f"{problem} {_CURE}")
    if len(text) > MAX_TRIGGER_CHARS:
        return LintResult(
            advice=f"Only the first {MAX_TRIGGER_CHARS} characters are matched. {_CURE}"
        )
    if len(wanted.phrases) > 3:
        return LintResult(advice=f"Every one of its lines has to come back for it to fire. {_CURE}")
    if wanted.exact or len(wanted.phrases) > 1:
        return LintResult()
    if _describes_an_occasion(text):
        return LintResult(advice=_PROSE)
    advice, suggestion = _advice(text, wanted.phrases[0])
    better = signature(suggestion)
    if suggestion == text or better.generic or _is_a_bare_word(better.phrases[0]):
        suggestion = ""
    return LintResult(advice=advice, suggestion=suggestion)


def _describes_an_occasion(text: str) -> bool:
    """Whether it is a lone clause, as in `when the tests fail`. Tools print whole sentences."""
    first, *rest = words = text.lower().split()
    is_plain = all(word.translate(_PLAIN_MARKS).isalnum() for word in words)
    if first not in _OPEN_AN_OCCASION or not rest or not is_plain:
        return False
    has_a_doer = first != "if" and rest[0] in _PEOPLE  # `If you want to ...` is a tool's hint
    return has_a_doer or rest[0] in _ACTIVITIES or not _MISHAPS.isdisjoint(rest)


def _advice(text: str, phrase: TriggerLine) -> tuple[str, str]:
    tokens = tokenize(text.replace(WILDCARD, WILD))
    if any(sign in _without_paths(text, tokens) for sign in _REGEX_SIGNS):
        for pattern in (".*?", ".*", ".+", "\\d+", "\\w+", "[0-9]+"):
            text = text.replace(pattern, WILDCARD)
        advice = f"A trigger is plain text, not a regular expression; {WILDCARD} is any text."
        return advice, text.replace("\\s+", " ").replace("\\", "").strip("^$")
    if any(map(_names_test, tokens)) and ("::" in text or len(tokens) < 5):
        advice = "It names one test, so it misses the same failure in any other."
        return f"{advice} Prefer the error's message.", text.partition(" - ")[2].strip()
    if phrase.only_numbers:
        advice = "Only its numbers set it apart, and they tend to change."
        return f"{advice} Prefer a line that names what failed.", _generalised(tokens, phrase)
    kept = [word for rule in phrase.label + phrase.rules for word in rule.words]
    if STOCK_WORDS.issuperset(kept):
        return "Many different failures print this. Add the name of what failed.", ""
    varies = any(rule.kind in ("place", "shape") for rule in phrase.rules)
    if varies or any(prefixes.is_location(tokens, at) for at in range(len(phrase.prefix))):
        return _INCIDENTAL, _generalised(tokens, phrase)
    return "", ""


def _without_paths(text: str, tokens: list[Token]) -> str:
    """Takes out Windows paths, whose backslashes would read as a regular expression's."""
    for token in tokens:
        is_nested = token.raw.count("\\") > 1 and is_path(token.text)
        if is_nested or is_absolute(token.raw) or token.raw.startswith(f"{WILD}\\"):
            text = text.replace(token.raw.replace(WILD, WILDCARD), "")
    return text


def _is_a_bare_word(phrase: TriggerLine) -> bool:
    return len(phrase.rules) == 1 and WILD in phrase.text


def _names_test(token: Token) -> bool:
    name = token.raw.rpartition("/")[2]
    if token.opens_quote:
        return False
    is_camel_case = name.startswith(("Test", "test")) and name[4:5].isupper()
    return is_camel_case or name.startswith("test_") or ".test." in name or "_test." in name


def _generalised(tokens: list[Token], phrase: TriggerLine) -> str:
    """The message alone, with a wildcard for each thing that varies."""
    varying = {rule.token.raw for rule in phrase.rules if rule.is_number or rule.kind == "place"}
    if phrase.only_numbers:  # one number has to stay, or it would match every such line
        varying.discard(next((rule.token.raw for rule in phrase.rules if rule.is_number), ""))
    message = tokens[len(phrase.prefix) :]
    parts = [(WILD if token.raw in varying else token.raw) + token.after for token in message]
    opening = message[0].before.rpartition(" ")[2] if message else ""
    return (opening.lstrip(":") + "".join(parts)).strip().replace(WILD, WILDCARD)
