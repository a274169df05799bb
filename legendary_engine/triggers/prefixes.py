"""Finds where a line's message starts, after its time, level, location, program or test name."""

from legendary_engine.base.word_sets import word_set
from legendary_engine.triggers import token_shapes
from legendary_engine.triggers.common_words import LEVELS, PREFIX_WORDS, RUNNERS, UNITS
from legendary_engine.triggers.line_tokens import Token

_BEFORE_CODES = word_set("""
    errno error err code status statuscode status_code exit exited exitcode signal sqlstate http
    http/1.0 http/1.1 http/2 response returned winerror hresult rc returncode
""")
_BEFORE_COUNTS = word_set("line port position pid id row column col char offset after of than")
_ABOUT_HTTP = word_set("""
    http https status status_code response request url api get post put patch delete head client
    server assert assertionerror expected received got want unauthorized forbidden found gateway
    unavailable internal bad conflict many unprocessable allowed
""")
_HTTP_FAILURES = word_set(
    "400 401 402 403 404 405 406 407 408 409 410 412 413 415 422 429 500 501 502 503 504"
)
_LONGEST_PREFIX = 40


def is_status(tokens: list[Token], at: int) -> bool:
    """Whether a number names the failure (an errno, an exit or HTTP status) or merely counts."""
    token = tokens[at]
    text = token.text.removeprefix("-")
    if not text.isdigit() and not (text[:1].isdigit() and len(text) == 5 and token.raw.isupper()):
        return text.startswith(("0x8", "0xc")) and len(text) == 10  # Windows
    earlier = [t.text for t in tokens[max(0, at - 3) : at] if t.text not in ("=", "of", "with")]
    previous = earlier[-1] if earlier else ""
    if previous in _BEFORE_CODES:
        # After "error:" a message starts, and may well start with a count.
        starts_message = previous in LEVELS and ":" in token.before and token.after.isspace()
        if not starts_message and len(text) < 7 and "[" not in token.before:
            return True
    if token.before == ": (" and token.after == ") ":
        return True  # curl: (7) Failed to connect
    counts = previous in _BEFORE_COUNTS or (at > 0 and is_location(tokens, at - 1))
    if text not in _HTTP_FAILURES or counts:
        return False
    around = (other.text for other in tokens[max(0, at - 8) : at + 8])
    return any(word in _ABOUT_HTTP or "http" in word or "err" in word for word in around)


def is_location(tokens: list[Token], at: int) -> bool:
    """Whether a token is a file with a position: `a.py:3`, `a.ts(1,7)`, `a.sh: line 3`."""
    text = tokens[at].text
    if text.isalpha() or not token_shapes.is_file(text):
        return False
    if token_shapes.without_position(text) != text:
        return True
    following = [token.text for token in tokens[at + 1 : at + 3]]
    if following[:1] == ["line"]:
        return following[-1].isdigit()
    if not following or tokens[at].after not in ("(", ":(", ": ", ":["):
        return False
    ends_position = tokens[at + 1].after[:1] in (":", ",", ")")
    return (following[0].isdigit() and ends_position) or "+0x" in following[0]


def fits_prefix(tokens: list[Token], at: int) -> bool:
    """Whether a token could be part of any line's prefix."""
    token = tokens[at]
    if token.text in PREFIX_WORDS or token.is_operator or "+0x" in token.text:
        return not token.opens_quote or token.before[:-1] == ""
    if token_shapes.shape(token.raw) == token_shapes.VARIES:
        return not is_status(tokens, at)
    return is_location(tokens, at)


def prefix_length(tokens: list[Token]) -> int:
    """How many tokens come before the message."""
    length = at = 0
    while at < min(len(tokens) - 1, _LONGEST_PREFIX):
        label = _label_length(tokens, at)
        if not label and not fits_prefix(tokens, at):
            break
        at += label or 1
        if label or _may_end_prefix(tokens[at - 1]):
            length = at
    return min(length, len(tokens))


def _may_end_prefix(token: Token) -> bool:
    """Whether the message may start after a token: not after the "failed" of "failed to open"."""
    if token.text.isalpha() and token.after == " ":
        return token.text in LEVELS and (token.raw.isupper() or token.text == "error")
    counts = token.text.isdigit() or token.text.rpartition(" ")[2] in UNITS
    return not (counts and token.after == " ")


def _label_length(tokens: list[Token], at: int) -> int:
    """Counts the tokens of a name that says who printed the line: a test, thread or program."""
    token, following = tokens[at], tokens[at + 1]
    previous = tokens[at - 1].text if at else ""
    if token.after == "::" and token_shapes.is_certainly_file(token.text):
        return _length_up_to(tokens, at, " - ")
    if token.opens_quote and previous in ("thread", "in"):
        return _length_up_to(tokens, at, " ")
    if token_shapes.is_exception_type(token.raw) or token_shapes.is_code(token.raw):
        return 0
    if token.before.endswith("[") and token.after.startswith("]"):
        is_prefix = at == 0 and token.after.startswith("] ") and token.text not in LEVELS
        return int(is_prefix or token.text == "main" or token_shapes.shape(token.raw) != token.text)
    if at > 0:
        return _logger_length(tokens, at)
    if following.text == "|" and token.after.isspace():
        return 2
    if token.after == ":" and following.after.startswith(": ") and token.raw.islower():
        return 2  # a monorepo's `package:task: `
    if token.after[:1] not in (":", "["):
        return 0
    program = token.text.rpartition("/")[2].rstrip("0123456789.")
    speaks_for_another = program in RUNNERS or program.startswith("test")
    return int(speaks_for_another or following.text in LEVELS or is_location(tokens, 1))


def _logger_length(tokens: list[Token], at: int) -> int:
    """Counts the tokens of a logger's name: `ERROR:root:`, `shop.Cart - `, `host cron[12]:`."""
    previous, token, following = tokens[at - 1 : at + 2]
    if token.text in LEVELS:
        return 0
    if previous.text in LEVELS and token.before == token.after == ":":
        return 1
    if token.after in (" - ", " : ") and "." in token.text and not token.text[-1].isdigit():
        return 1
    return 3 if following.after == "[" and previous.text.count(":") == 2 else 0


def _length_up_to(tokens: list[Token], start: int, mark: str) -> int:
    for at in range(start, min(len(tokens) - 1, start + 12)):
        if mark in tokens[at].after:
            return at + 1 - start
    return 0
