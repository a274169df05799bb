"""Cuts a line into tokens: a name, number, path or address whole, and each operator.

Quotes, brackets, colons and commas are no tokens, because tools disagree about them, but a token
remembers those around it.
"""

from legendary_engine.triggers.common_words import CALENDAR, UNITS
from legendary_engine.triggers.output_words import is_unspaced, is_word

WILD = "\0"
"""Stands for `<*>` in a trigger."""
QUOTES = frozenset("'\"`‘’“”«»„「」")

_JOINERS = frozenset("./\\-@~$" + WILD)
_SYSTEM_DEPENDENT = " (core dumped)"
_FIXABLE = " [*] "  # a linter's mark, which only some of its formats have
_LONGEST_FOLDER = 40
_OPERATORS = frozenset("=<>!&|+*?^%{};")


class Token:
    """A word, number, path or operator of a line, with the punctuation around it."""

    __slots__ = ("after", "before", "raw", "row", "text")

    def __init__(self, raw: str, before: str, row: int) -> None:
        self.raw = raw
        self.text = raw.casefold()
        self.before = before
        self.after = ""
        self.row = row

    @property
    def opens_quote(self) -> bool:
        return self.before[-1:] in QUOTES

    @property
    def closes_quote(self) -> bool:
        return self.after.lstrip("\\./")[:1] in QUOTES

    @property
    def is_operator(self) -> bool:
        return not any(map(is_word, self.text)) and WILD not in self.text


def tokenize(line: str, row: int = 0) -> list[Token]:
    line = line.replace(_SYSTEM_DEPENDENT, "").replace(_FIXABLE, " ")
    tokens: list[Token] = []
    at = done = 0
    while at < len(line):
        end = _token_end(line, at)
        if end == at:
            at += 1
            continue
        if is_absolute(line[at:end]):
            end = _path_end(line, at, end)
        raw = line[at:end].rstrip("./\\-") or (line[at:end] if _is_quoted(line, at, end) else "")
        if raw:
            _append(tokens, Token(raw, line[done:at], row))
            done = at + len(raw)
        at = end
    if tokens:
        tokens[-1].after = line[done:]
    return tokens


def is_absolute(text: str) -> bool:
    return text.startswith(("/", "~/", "file:/")) or text[1:3] in (":\\", ":/")


def _path_end(line: str, start: int, end: int) -> int:
    """Extends an absolute path over the spaces in its folders' names, as in `/Users/Bo Berg/a`."""
    is_quoted = line[start - 1 : start] in QUOTES
    while line[end : end + 1] in (" ", "'"):
        parent, _, name = line[start:end].replace("\\", "/").rpartition("/")
        rest, slash, _ = line[end : end + _LONGEST_FOLDER].replace("\\", "/").partition("/")
        may_be_lower_case = is_quoted or parent.lower().endswith(("/users", "/home"))
        if not (slash and name) or "." in name or not _continues_name(rest, may_be_lower_case):
            break
        end = _token_end(line, end + len(rest))
    return end


def _continues_name(text: str, may_be_lower_case: bool) -> bool:
    """Whether text reads as the rest of a name, such as ` Berg`, `'Neil` or ` Files (x86)`."""
    words = text.replace(" (x86)", "").replace(" - ", " ").split()
    if text.endswith(" ") or text.startswith("' ") or not 0 < len(words) < 4:
        return False
    if not all(
        word.replace("'", "").replace("-", "").isalnum() and word[0] != "-" for word in words
    ):
        return False
    is_title = not any(word[0].islower() for word in words)
    return " '" not in text and (is_title or (may_be_lower_case and len(words) == 1))


def _token_end(line: str, start: int) -> int:
    char = line[start]
    if char == " ":
        return start
    at = start
    if char in _OPERATORS:
        while line[at : at + 1] in _OPERATORS:
            at += 1
        return at
    if is_unspaced(char):
        return start + is_word(char)
    for at in range(start, len(line)):
        char = line[at]
        if char.isalnum():
            if char > "~" and is_unspaced(char):
                return at
        elif not is_word(char) and char not in _JOINERS and not (at > start and _joins(line, at)):
            break
    else:
        return len(line)
    if at == start and line.startswith("[]", at):
        return at + 2
    # In "expected ')'" the punctuation is the whole point.
    return at + (at == start and _is_quoted(line, at, at + 1))


def _joins(line: str, at: int) -> bool:
    """Whether a `:` or `+` is inside something: `a.py:3`, `http://`, `C:\\`, `.text+0x23`."""
    following = line[at + 1 : at + 2]
    if line[at] == ":":
        return following.isdigit() or following in ("/", "\\")
    return line[at] == "+" and following.isdigit()


def _is_quoted(line: str, start: int, end: int) -> bool:
    return (
        line[end : end + 1] in QUOTES
        and line[start - 1 : start] in QUOTES
        and not line[max(0, start - 2) : start - 1].strip()
    )


def _append(tokens: list[Token], token: Token) -> None:
    """Adds a token, or joins it to the last where they make one quantity: `300 ms`, `Dec 25`."""
    if tokens:
        last = tokens[-1]
        if token.before.isspace() and (
            (token.text in UNITS and last.text.replace(".", "").isdigit())
            or (last.text[-3:] in CALENDAR and _continues_date(last.text, token.text))
        ):
            tokens[-1] = Token(f"{last.raw} {token.raw}", last.before, last.row)
            return
        last.after = token.before
    tokens.append(token)


def _continues_date(date: str, following: str) -> bool:
    return CALENDAR.issuperset(date.split()) and (following in CALENDAR or following[0].isdigit())
