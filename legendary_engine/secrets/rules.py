"""Where secrets stand in text. Each rule compiles its pattern when it is first run.

Time is linear: a pattern that fails has looked a bounded distance, or has begun at a word's start
and looked only to its end. Whatever is unbounded is possessive.
"""

from __future__ import annotations

import re

from legendary_engine.secrets.cues import (
    LINKING_WORDS,
    NAME_ENDINGS,
    PASSWORD_FLAGS,
    QUALIFIERS,
    SHORTEST_TOKEN,
    WORD_TAILS,
    Vendor,
)
from legendary_engine.secrets.values import is_random, is_secret, is_stand_in, kind_of_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    Span = tuple[int, int, str]

_NAME_END = (
    rf"(?i:(?:{'|'.join(NAME_ENDINGS)})(?:{'|'.join(WORD_TAILS)})?"
    rf"(?:[_-]?(?:{'|'.join(QUALIFIERS)}))?)(?:_?\d{{1,3}})?"
)
_LONGEST_NAME = 80
# A quote is escaped when the text is itself inside a JSON string.
_VALUE = (
    r"""(?:[bru]?(?P<quote>\\?["']|`)(?P<quoted>(?:(?!(?P=quote))(?:\\.|[^\n])){0,4096}+)(?P=quote)"""
    r"""|["']?(?P<bare>(?:[^\s"'`\\,;&\x1b]|[,;&](?![\s"'&]|$|[\w .-]{1,40}=))++))"""
)
_SAME_COMMAND = r"(?:[^\n|;&]|(?<=\\)\n){0,400}?"


def spans(text: str, rules: list[str], vendors: list[Vendor]) -> list[Span]:
    """Each secret's start, end and kind, in order. Secrets that overlap are one."""
    found = [span for vendor in vendors for span in _vendor_tokens(text, vendor)]
    found += [span for rule in rules for span in _RULES[rule](text)]
    merged: list[Span] = []
    # The sort is stable, so a vendor's name for a token wins over a general rule's.
    for start, end, kind in sorted(found, key=lambda span: span[0]):
        if merged and start <= merged[-1][1]:
            start, earlier_end, kind = merged.pop()
            end = max(end, earlier_end)
        merged.append((start, end, kind))
    return merged


def _vendor_tokens(text: str, vendor: Vendor) -> Iterator[Span]:
    prefixes = "|".join(map(re.escape, vendor.prefixes.split()))
    start = r"(?:(?<![\w-])|(?<=:-)|(?<=\\[nrt])|(?<=[\d\[]m)(?<!\w{4})|(?<=%3D)|(?<= -\w))"
    for match in re.finditer(rf"(?={prefixes}){start}(?:{prefixes})({vendor.rest})", text, re.A):
        rest = match[1]
        is_words = rest.islower() and not is_random(rest) and ("_" in rest or "-" in rest)
        if not is_words and not is_stand_in(rest):
            yield *match.span(), vendor.kind


def _private_keys(text: str) -> Iterator[Span]:
    edge = r"[A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    gap = r"""(?:[\s"',>#]|\\[nr]|\+ ){0,80}+"""
    line = r"[A-Za-z0-9+/=]"
    whole = rf"-----BEGIN {edge}(?:\s|\\[nr])*+((?:(?!(?:\s|\\[nr]){{0,80}}+-----).)++)"
    for match in re.finditer(whole, text, re.S):
        start, end = match.span(1)
        if text[end : end + 200].lstrip("\\nr \t\r\n").startswith("-----END"):
            if re.search(rf"(?<!{line})(?=[A-Za-z+/]*+\d){line}{{16}}|{line}{{40}}", match[1]):
                yield start, end, "private key"
        # Output is often cut short, by `head` or by a limit on its size.
        elif cut := re.match(rf"(?:[\w-]+: .*\s+)*+(?:{gap}{line}{{20,}}+)++", match[1]):
            yield start, start + cut.end(), "private key"
    for match in re.finditer(rf"(?m)^((?:{line}++\r?\n)++)(-----END {edge})?", text):
        if match[2] and len(match[1]) > 40:
            yield match.start(), match.start() + len(match[1].rstrip()), "private key"


def _assignments(text: str) -> Iterator[Span]:
    separator = (
        r"""(?P<separator>(?:\\?["'`]|\*\*)?\]?[ \t]{0,40}+"""
        r"(?:(?::[ ]?[\w&\[\]| ]{1,24}? )?[:?]?=(?![=~])>?|:(?!:)(?:\*\*)?)[ \t]{0,40}+"
        r"""|>(?=[^<\s]{1,200}+</)|["'],[ ]?(?=["']))"""
    )
    position = 0
    for match in re.finditer(_NAME_END + separator, text):
        if match.start() < position or not (value := _value_at(text, match.end())):
            continue
        name = _name_ending_at(text, match.start("separator"))
        kind = kind_of_name(name)
        start, end, quoted = value
        sign = match["separator"]
        before = text[max(0, match.start() - 200) : match.start("separator") - len(name)]
        if sign == ">":
            end, quoted = text.index("<", start), True
        elif sign.rstrip().endswith(","):
            # Two strings in a row are a name and its value only in a call that sets one.
            is_setter = re.search(r"(?i)(?:define|setenv|putenv|setproperty)\(.$", before[-20:])
            kind = kind if is_setter or name.startswith("--") else None
        elif before.endswith(("/", "${")) and ":" in sign and not before.endswith("//"):
            # A path in a message, as in `/etc/passwd: denied`, or a shell default.
            kind = None
        literal = quoted or _is_setting(name, sign, before, text[end : end + 8])
        if kind and is_secret(kind, name, text[start:end], literal=literal):
            yield start, end, kind
            position = end
        elif end - start > _LONGEST_NAME:
            # `a_key=b_token=...` holds a second name; looking again from each would be quadratic.
            position = end if end - start > 4096 else position


def _is_setting(name: str, sign: str, before: str, after: str) -> bool:
    """Whether a bare word here is a value, as in a shell or YAML, and not a variable or prose."""
    if after.startswith((",", ")", "}")):
        return False
    if sign == "=":
        return True
    starts_line = not before.rpartition("\n")[2].strip(" \t-+")
    ends_line = after.lstrip(" ")[:1] in ("", "\n", "\r", "#")
    return sign.strip() == ":" and ends_line and (starts_line or name.isupper())


def _arguments(text: str) -> Iterator[Span]:
    """`--password x`, `ENV API_KEY x`, and prose such as "the password is x"."""
    link = rf"(?P<separator>[ \t]{{1,40}}+(?P<link>(?:{'|'.join(LINKING_WORDS)}) )?)(?![-=:])"
    for match in re.finditer(_NAME_END + link, text):
        name = _name_ending_at(text, match.start("separator"))
        if not (kind := kind_of_name(name)) or not (value := _value_at(text, match.end())):
            continue
        start, end, quoted = value
        word = text[start:end]
        if name.startswith("-") and not match["link"]:
            # In `--password flag is ...` and in help text, the next word is not a value.
            is_prose = word.isupper() or re.match(r" [a-z]{1,12}\b", text[end : end + 14])
            literal = quoted or not is_prose
        elif not any(map(str.isdigit, word)) or word.isdigit() or " " in word:
            continue
        else:
            literal = False
            if kind != "password" or not (match["link"] or quoted):
                if not is_random(word) or (kind in ("key", "token") and len(word) < 20):
                    continue
            elif re.fullmatch(
                r"(?i)(?:sha|md|utf|base|argon|pbkdf|scram-sha)-?\d+\w*|\d+-\w+", word
            ):
                continue
        if is_secret(kind, name, word, literal=literal):
            yield start, end, kind


def _headers(text: str) -> Iterator[Span]:
    header = r"""authorization\\?["']?\]?[ ]?[:=,][ ]{0,8}\\?["']?(?:([a-z-]{3,12})[ ])?"""
    for match in re.finditer(rf"(?i)(?:{header}|\bbearer )([\w.~+/-]++=*+)", text):
        value = match[2].rstrip(".")
        is_word = value.replace("-", "").replace("_", "").replace(".", "").isalpha()
        if len(value) < SHORTEST_TOKEN or is_stand_in(value) or value.startswith("AWS4-"):
            continue
        is_encoded = (match[1] or "").lower() == "basic" and not value[1:].islower()
        if not is_word or is_encoded or is_random(value):
            yield match.start(2), match.start(2) + len(value), "authorization header"


def _cookies(text: str) -> Iterator[Span]:
    for header in re.finditer(r"""(?i)cookie:([^\n"']++)""", text):
        for match in re.finditer(r"=([^\s;\\]{12,}+)", header[1]):
            if is_random(match[1]) and not is_stand_in(match[1]):
                yield header.start(1) + match.start(1), header.start(1) + match.end(1), "cookie"


def _urls(text: str) -> Iterator[Span]:
    # People leave `@`, `#` and `/` unescaped in passwords; digits and a slash are a port.
    login = r"""://([^\s/:@"'<>]{0,200}+)(?::(?!\d*+/)([^\s"'<>@]{1,512}+(?:@[^\s"'/@,]{0,64}+(?=@))*+))?@"""
    for match in re.finditer(login, text):
        user, password = match.groups()
        if len(user) >= 20 and is_random(user) and password in (None, "x-oauth-basic"):
            yield *match.span(1), "token in a URL"
        elif password and "://" not in password and _is_password(password):
            yield *match.span(2), "password in a URL"


def _curl_logins(text: str) -> Iterator[Span]:
    flag = r"[ ](?:-[uU][ ]?|--(?:proxy-)?user[ =])"
    for match in re.finditer(rf"\bcurl\b{_SAME_COMMAND}{flag}", text):
        if value := _value_at(text, match.end()):
            start, end, _ = value
            user, _, password = text[start:end].partition(":")
            if password and _is_password(password):
                yield end - len(password), end, "password"
            elif not password and is_random(user):
                yield start, start + len(user), "API key"


def _short_flags(text: str) -> Iterator[Span]:
    for program, flag in PASSWORD_FLAGS.items():
        if program not in text:
            continue
        # To MySQL's clients, the word after a lone -p is the database.
        space = "" if program in ("mysql", "mariadb") else " ?"
        pattern = rf"(?<![\w=-]){program}[a-z]{{0,8}}(?= ){_SAME_COMMAND} {flag}{space}(?![\s-])"
        for match in re.finditer(pattern, text):
            if value := _value_at(text, match.end()):
                word = text[value[0] : value[1]]
                is_port = ":" in word and not word.strip("0123456789:.")
                is_other_flag = word in ("ort", "assword") or word.startswith("no:")
                if not is_port and not is_other_flag and _is_password(word):
                    yield value[0], value[1], "password"


def _matching(pattern: str, kind: str) -> Callable[[str], Iterator[Span]]:
    def rule(text: str) -> Iterator[Span]:
        matches = re.finditer(pattern, text)
        return ((*match.span(1), kind) for match in matches if _is_password(match[1]))

    return rule


def _is_password(value: str) -> bool:
    """For places where nothing but a password, or a word for one, can stand."""
    return not is_stand_in(value) and value.lower() not in (
        "password",
        "pass",
        "passwd",
        "pwd",
        "pw",
    )


def _value_at(text: str, position: int) -> tuple[int, int, bool] | None:
    """The start and end of the value that begins here, and whether it was quoted."""
    if not (match := re.compile(_VALUE).match(text, position)):
        return None
    if match["quote"]:
        return *match.span("quoted"), True
    value = match["bare"].rstrip(".:")
    for opening, closing in ("()", "[]", "{}"):
        if opening not in value:
            value = value.rstrip(closing)
    return match.start("bare"), match.start("bare") + len(value), False


def _name_ending_at(text: str, end: int) -> str:
    backwards = text[max(0, end - _LONGEST_NAME) : end][::-1]
    name = re.match(r"(?:(?![nrt]\\|m\d{1,2}[\[;])[\w.-])*", backwards)
    return name[0][::-1] if name else ""


_RULES: dict[str, Callable[[str], Iterator[Span]]] = {
    "private key": _private_keys,
    "assignment": _assignments,
    "argument": _arguments,
    "header": _headers,
    "cookie": _cookies,
    "url": _urls,
    "curl": _curl_logins,
    "short flag": _short_flags,
    "webhook": _matching(
        r"(?:hooks\.slack\.com/[a-z]{1,12}|/api/webhooks)/(\w[\w/-]{30,}+)", "webhook address"
    ),
    "signed url": _matching(
        r"(?i)[?&](?:x-amz-|x-goog-)?sig(?:nature)?=([\w%+/=-]{20,}+)", "signature in a URL"
    ),
    "sql": _matching(
        r"(?:(?i:identified (?:with \w{1,40} )?by|(?:with|login|encrypted) password)|\bPASSWORD) "
        r"'([^'\n]{1,200}+)'",
        "password",
    ),
}
