"""Finds secrets by the name before them, in assignments, flags and prose."""

from __future__ import annotations

import re
from functools import lru_cache

from legendary_engine.secrets.screening import (
    LINKING_WORDS,
    QUALIFIERS,
    SHORTEST_ODD_WORD,
    TRANSLATIONS,
    WORD_TAILS,
    name_endings,
)
from legendary_engine.secrets.values import (
    is_code,
    is_random,
    is_secret,
    is_translation,
    kind_of_name,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from legendary_engine.secrets.screening import Span

_NAME_TAIL = (
    rf"(?ai:(?:{'|'.join(WORD_TAILS)})?(?:[_-]?(?:{'|'.join(QUALIFIERS)}))?)(?:_?\d{{1,3}})?"
)
_SIGNS = (
    r"(?:: ?&?[A-Za-z]{1,16}(?:\[\w{1,16}\]|\?| \| \w{1,16})? )?[:?]?=(?![=~])>?",  # perhaps typed
    r":(?: (?:&\w++|!!str)(?= \S))++",  # YAML, with an anchor or a tag
    r":(?!:)(?:\*\*|-(?=\S))?|[：＝]",  # YAML, a bold label, a shell default
    r">(?=\s{0,80}+(?:<!\[CDATA\[)?[^<\s]{1,2000}+\s{0,80}+</)\s*+(?:<!\[CDATA\[)?",
    r"""(?<=["']),(?=\s{0,80}+["'])""",
    r"\r?\n[ ]{0,40}+- (?!-)",  # the next item of a list of arguments in YAML
)
# A string on the next line, unless it is the first key of a mapping.
_LINE_BREAK = r"""(?:[(\\]?\r?\n\s{0,80}+(?=(?:"[^"\n]++"|'[^'\n]++')(?![ ]?:)))?"""
_ABOUT_A_SECRET = (
    "ID|NAME|FILE|PATH|DIR|URL|HASH|HASHER|DIGEST|SHA|TYPE|ALG|ALGO|ALGORITHM|FIELD|PREFIX|VERSION"
)
# After these a value often is no secret, so it must look like one.
_WEAK_SIGNS = (
    r"""\(\s{0,80}+(?=["'][^\s"']{1,200}+["'],?\s{0,80}+\))""",  # setPassword("x")
    r"""["'],\s{0,80}+(?=["'][^\s"']{1,200}+["'],?\s{0,80}+\))""",  # Set("X-Api-Key", "x")
    r"""["']?[\])]?\s{1,80}+(?:\|\||\?\?|\?:|or|[=!]==?)\s{1,80}+(?=["'])""",  # a default
    r"(?::| ?=| = \(| ?=?\\)\r?\n[ \t]{1,40}+(?=\S{1,2000}+(?<!:)(?:\r?\n|$))",
    r"=\\\r?\n",
    r"""["']\) \{ (?=["'])""",  # Ruby's ENV.fetch("PASSWORD") { "x" }
    r"`? {1,40}+\| (?=\S{1,200}+ {1,40}+\|)",  # a row of a table
    r" (?:(?:for|of|on) (?:\S{1,20}+ ){0,3}?(?:\S{1,20}+ is|\S{1,20}:)|provided:) ",
    rf"_(?!(?:{_ABOUT_A_SECRET})S?\b)[A-Z]{{2,16}}+(?:=|: | = )",  # DB_PASSWORD_REPLICA=x
)
_VALUE = (
    # Over several lines: between quotes, or as a block of YAML.
    r"""(?P<fence>"{3}|'{3}|["'](?=[^\s"']*+\r?\n))\\?\s*+"""
    r"""(?P<fenced>[^\s"']++(?:\r?\n[ \t]*+[^\s"']++)*+)\s*+(?P=fence)(?=[\r\n;,)]|$)"""
    r"|[|>][+-]?\r?\n(?P<indent>[ ]++)(?P<block>[^\r\n]++(?:\r?\n(?P=indent)\S++(?=\r?\n|$))*+)"
    # A quote is escaped when the text is itself inside a JSON string.
    r"""|[bru]?(?P<quote>\\?["']|`)(?P<quoted>(?:(?!(?P=quote))(?:\\.|.))*+)(?P=quote)"""
    # Chinese, Japanese and Korean go on after a value with no space.
    r"""|["']?(?P<bare>(?:[^\s"'`\\,;&\x1b\u3000-\ud7ff\uff00-\uffef]"""
    r"""|[,;&](?![\s"'&]|$|[\w .-]{1,40}=))++)"""
)
_NEXT_PIECE = (
    r"""["'](?:[ ]?[+\\])?\r?\n\s{0,80}+(?:\+[ ])?["']([^\s"']{4,}+)(?=["'](?![ ]?[:=]))"""
)
# How far back a name, or what comes before it, is read.
_CONTEXT = 80
_name_endings = lru_cache(1)(name_endings)  # each rule asks in turn


def assignments(text: str) -> Iterator[Span]:
    """Find the x in `NAME=x`, `name: x`, `"name": "x"`, `<name>x</name>` and their kin."""
    sign = rf"""(?:\\?["'`]|\*\*)?\]?[ \t\xa0]{{0,40}}+(?P<sign>{"|".join(_SIGNS)})"""
    sign += rf"[ \t\u3000]{{0,40}}+{_LINE_BREAK}"
    for match, name, kind, (start, end, quoted) in _named_values(text, sign):
        name_start = match.start("after") - len(name)
        before = text[max(0, name_start - _CONTEXT) : name_start]
        if not _assigns(name, match["sign"], before):
            continue
        if match["sign"].startswith(">"):
            content = text[start : text.index("<", start)]
            end, quoted = start + len(content.rstrip().removesuffix("]]>")), True
        value = text[start:end].partition("\n")[0].rstrip("\r")
        literal = quoted or _is_setting(name, match["after"], value, before, text[end : end + 8])
        if is_secret(kind, name, value, literal=literal):
            yield start, end, kind
            # Source continues a long string on the next line.
            while quoted and (piece := re.compile(_NEXT_PIECE).match(text, end)):
                yield *piece.span(1), kind
                end = piece.end()


def arguments(text: str) -> Iterator[Span]:
    """Find the x in `--password x`, `ENV API_KEY x`, and prose such as "the password is x"."""
    link = rf"[ \t]{{1,40}}+(?P<link>(?:{'|'.join(LINKING_WORDS)}) )?(?![-=:])"
    for match, name, kind, (start, end, quoted) in _named_values(text, link):
        value = text[start:end]
        if name.startswith("-") and not match["link"]:
            # In help text, and in "the --password flag is", the next word is not a value.
            is_prose = value.isupper() or re.match(r" [a-z]{1,12}\b", text[end : end + 14])
            found = is_secret(kind, name, value, literal=quoted or not is_prose)
        else:
            # A sentence spreads a name over two words: "the API key".
            purpose = name_ending_at(text, max(0, match.start("after") - len(name) - 1))
            kind = kind_of_name(f"{purpose} {name}") or kind
            is_announced = bool(match["link"]) or quoted or name.isupper()
            found = stands_out(kind, value, is_announced=is_announced)
            found = found and is_secret(kind, name, value, literal=False)
        if found:
            yield start, end, kind


def odd_words_nearby(text: str) -> Iterator[Span]:
    """Find an x that looks like a secret in `setPassword("x")`, `env.SECRET || "x"` and such."""
    for match, name, kind, (start, end, _) in _named_values(text, "|".join(_WEAK_SIGNS)):
        value, name_start = text[start:end], match.start("after") - len(name)
        is_pair = match["after"].rstrip().endswith(",")
        before = text[max(0, name_start - _CONTEXT) : name_start]
        if is_pair and not re.search(r"\w\(\s*.\Z", before):
            continue  # a tuple, and no call
        is_field = kind == "password" and "passw" in value.lower()
        is_odd = stands_out(kind, value, is_announced=False) and not is_field
        if is_odd and is_secret(kind, name, value, literal=False):
            yield start, end, kind


def value_at(text: str, position: int) -> tuple[int, int, bool] | None:
    """Give the start and end of the value that begins here, and whether it was quoted."""
    if not (match := re.compile(_VALUE).match(text, position)):
        return None
    if match.lastgroup != "bare":
        return *match.span(match.lastgroup or 0), True
    bare = match["bare"]
    unopened = "".join(closing for opening, closing in ("()", "[]", "{}") if opening not in bare)
    value = bare.rstrip(f".:{unopened}")
    return match.start("bare"), match.start("bare") + len(value), False


def names_followed_by(text: str, after: str) -> Iterator[re.Match[str]]:
    """Match a pattern, as the group `after`, at the end of each name that may be a secret's."""
    pattern = re.compile(rf"{_NAME_TAIL}(?P<after>{after})")
    return filter(None, (pattern.match(text, end) for _, end in _name_endings(text)))


def _named_values(
    text: str, after: str
) -> Iterator[tuple[re.Match[str], str, str, tuple[int, int, bool]]]:
    reached = depth = 0
    for match in names_followed_by(text, after):
        # One value may hold another, as in `auth="token=x"`, but reading them all is quadratic.
        depth = depth + 1 if match.end() < reached else 0
        if depth > 3:
            continue
        name = name_ending_at(text, match.start("after"))
        if (kind := kind_of_name(name)) and (value := value_at(text, match.end())):
            reached = max(reached, value[1])
            yield match, name, kind, value


def name_ending_at(text: str, end: int) -> str:
    """Read a name backwards from its end."""
    # It stops at an escaped newline or a colour code.
    backwards = text[max(0, end - _CONTEXT) : end][::-1]
    name = re.match(r"(?:(?![nrt]\\|m\d{1,2}[\[;])[\w.\u0900-\u0e7f-])*", backwards)
    spaced = (word for word in TRANSLATIONS if " " in word)
    length = next((len(word) for word in spaced if backwards.lower().startswith(word[::-1])), 0)
    return backwards[: length or (name.end() if name else 0)][::-1]


def _assigns(name: str, sign: str, before: str) -> bool:
    if sign == ",":
        # Two strings in a row are a name and its value in an argv, or in a call that takes both.
        callee = before[:-1].rstrip().lower()
        is_lookup = callee.endswith(("get(", "getenv(", "setdefault(")) and name.isupper()
        is_setter = callee.endswith(("define(", "setenv(", "putenv(", "setproperty("))
        return name.startswith("--") or is_lookup or is_setter
    if sign.endswith("- "):
        return name.startswith("--")
    if sign == ":":
        # Not a path in a message, a shell's `${NAME:?message}` or a test's result.
        is_path = before.endswith("/") and not before.endswith("//")
        is_arn = "arn:aws" in before.rpartition(" ")[2]
        return not (is_path or is_arn or before.endswith("${")) and name != "PASS"
    return True


def _is_setting(name: str, sign: str, value: str, before: str, after: str) -> bool:
    """Tell whether a bare word is a value, as in a shell or YAML, and not a variable or prose."""
    if sign == ":-" or sign.endswith("- "):
        return True
    if is_translation(name) and not name.isupper() and sign != "=":
        return False  # the word may be that language's "required", which the rules do not know
    if not value or after.startswith((",", ")", "}")):
        return False
    is_variable = name.isupper() or name.startswith("-")
    if is_code(value) and (not is_variable or value.endswith(("(", "[", ")", "]"))):
        return False
    if sign == "=":
        return True
    starts_line = not before.rpartition("\n")[2].strip(" \t-+")
    ends_line = after.lstrip(" ")[:1] in ("", "\n", "\r", "#")
    is_type = value[0].isupper() and value.isalpha()
    return (
        sign.rstrip().endswith(":") and ends_line and (starts_line or is_variable) and not is_type
    )


def stands_out(kind: str, word: str, *, is_announced: bool) -> bool:
    """Tell whether a word of a sentence is too odd to be anything but the secret."""
    if " " in word or not any(map(str.isdigit, word)) or not any(map(str.isalpha, word)):
        return False
    if kind != "password":
        return is_random(word) and len(word) >= (20 if kind in ("key", "token") else 12)
    # Neither a quantity, an algorithm, a standard, a place in a file nor a ticket.
    algorithm = r"(?:scram-)?(?:sha|md|utf|base|argon|pbkdf|bcrypt|rfc)-?\d"
    if re.match(rf"(?i:[\d.]+-?[a-z]+$|{algorithm})|.*:\d+$|[A-Z]{{2,10}}(?:-\d+)+$", word):
        return False
    return is_announced or len(word) >= SHORTEST_ODD_WORD
