"""The rules that find secrets, by name. Each compiles its pattern when it is first run.

Time is linear: a pattern that fails has looked a bounded distance, or has begun at a word's start
and looked only to its end. Whatever is unbounded is possessive.
"""

from __future__ import annotations

import re
from itertools import pairwise

from legendary_engine.secrets import command_lines, name_value_records, named_values
from legendary_engine.secrets.screening import LOGIN_CALLS, SHORTEST_TOKEN, Vendor
from legendary_engine.secrets.values import can_be_password, is_code, is_random, is_stand_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from legendary_engine.secrets.screening import Span


def run_rules(text: str, rules: list[str], vendors: list[Vendor]) -> list[Span]:
    """Collect what the named rules and the vendors' formats find, the most specific first."""
    found = [span for vendor in vendors for span in _vendor_tokens(text, vendor)]
    return found + [span for name, rule in RULES.items() if name in rules for span in rule(text)]


def _vendor_tokens(text: str, vendor: Vendor) -> Iterator[Span]:
    prefixes = "|".join(map(re.escape, vendor.prefixes.split()))
    start = r"(?:(?<![\w-])|(?<=:-)|(?<=\\[nrt])|(?<=[\d\[]m)(?<!\w{4})|(?<=%3D))"
    for match in re.finditer(rf"(?={prefixes}){start}(?:{prefixes})({vendor.rest})", text, re.A):
        rest = match[1]
        is_words = rest.islower() and not is_random(rest) and ("_" in rest or "-" in rest)
        if not is_words and not is_stand_in(rest):
            yield *match.span(), vendor.kind


def _private_keys(text: str) -> Iterator[Span]:
    edges = re.finditer(r"-----(BEGIN|END) [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----", text)
    for above, below in pairwise([None, *edges, None]):
        offset = above.end() if above else 0
        between = text[offset : below.start() if below else None]
        opened, closed = above and above[1] == "BEGIN", below and below[1] == "END"
        if body := _key_body(between, opened=bool(opened), closed=bool(closed)):
            yield offset + body[0], offset + body[1], "private key"


def _key_body(text: str, *, opened: bool, closed: bool) -> tuple[int, int] | None:
    """Find a key between its marker lines. `head` or `tail` may have cut either one off."""
    # Blanks of the same length stand for escaped newlines, so that offsets hold.
    text = text.replace("\\r", "  ").replace("\\n", " \n")
    gap, base64 = r"""(?:[\s"',>#]|\+ )*+""", r"[A-Za-z0-9+/=]"
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    if opened and closed:
        # Code that only names both edges has other things between them.
        is_key = re.fullmatch(rf"{base64}{{8,}}+(?:\s++{base64}++)*+", text[start:end]) or any(
            map(is_random, re.findall(rf"{base64}{{24,}}", text))
        )
        return (start, end) if is_key else None
    lines = rf"(?:{gap}{base64}{{20,}}+)++"
    if opened and (head := re.match(rf"(?:\s*+[\w-]++: .*+)*+{lines}", text)):
        return start, head.end()
    if closed and (tail := re.match(rf"{gap}{base64}*+{lines}", text[::-1])):
        return len(text) - tail.end(), end
    return None


def _headers(text: str) -> Iterator[Span]:
    header = r"""authorization\\?["']?\]?[ ]?[:=,][ ]{0,8}\\?["']?(?:([a-z-]{3,12})[ ])?"""
    for match in re.finditer(rf"(?i)(?:{header}|\bbearer )([\w.~+/-]++=*+)", text):
        value = match[2].rstrip(".")
        is_word = value.replace("-", "").replace("_", "").replace(".", "").isalpha()
        if len(value) < SHORTEST_TOKEN or is_stand_in(value) or value.startswith("AWS4-"):
            continue
        if text.startswith(("(", "["), match.end()) or (not match[1] and is_code(value)):
            continue
        is_encoded = (match[1] or "").lower() == "basic" and not value[1:].islower()
        if not is_word or is_encoded or is_random(value):
            yield match.start(2), match.start(2) + len(value), "authorization header"


def _cookies(text: str) -> Iterator[Span]:
    jars = [match.span(1) for match in re.finditer(r"""(?i)cookie: ([^\n"']++)""", text)]
    jars += [match.span(1) for match in re.finditer(r"""(?i)cookie["']: ?["']([^\n"']++)""", text)]
    jars += command_lines.option_values(text, "curl", "-[fiksvLS]{0,5}b|--cookie")
    for jar in jars:
        for match in re.compile(r"=([^\s;\\]{12,}+)").finditer(text, *jar):
            if is_random(match[1]) and not is_stand_in(match[1]):
                yield *match.span(1), "cookie"


def _webhooks(text: str) -> Iterator[Span]:
    """Find webhooks by their paths, since an HTTP client may print the host apart."""
    known = (
        r"(?:hooks\.slack\.com/[a-z]{1,12}|/(?:services|workflows|triggers)(?=/T[A-Z\d]{6,14}/)"
        r"|/api/webhooks|/webhookb2|office(?:365)?\.com/webhook)/(\w[\w/@-]{30,}+)"
    )
    for match in re.finditer(
        rf"{known}|(?:/hooks?/|/webhook/send\?key=)([\w-]{{24,}}+)(?![./]\w)", text
    ):
        group = 1 if match[1] else 2
        if not is_stand_in(match[group]) and (match[1] or is_random(match[2])):
            yield *match.span(group), "webhook address"


def _urls(text: str) -> Iterator[Span]:
    # People leave `@`, `#` and `/` unescaped in passwords, and `@` in names. Digits are a port.
    name = r"""([^\s/:"'<>?]{0,200})"""
    more = r"""(?:@[^\s"'<>@,?]{0,64}(?<!/)(?=@))*+"""
    secret = rf"""(?::(?!\d++[/?,]|/)([^\s"'<>@]{{1,512}}+{more}))"""
    for match in re.finditer(rf"://{name}(?:{secret}@|@(?![\w.-]*+:[^\s/@]{{1,200}}+@))", text):
        user, password = match.groups()
        if len(user) >= 20 and is_random(user) and password in (None, "x-oauth-basic"):
            yield *match.span(1), "token in a URL"
        elif password and "://" not in password and can_be_password(password):
            yield *match.span(2), "password in a URL"


def _logins(text: str) -> Iterator[Span]:
    """Find the password that is the last argument of a call that logs in."""
    call = rf"(?i:{'|'.join(LOGIN_CALLS)})(?: ?= ?)?\("
    for match in re.finditer(rf"""{call}[^()\n]{{1,200}}, ?["']([^\s"']{{1,200}}+)["']\)""", text):
        if named_values.stands_out("password", match[1], is_announced=False) and can_be_password(
            match[1]
        ):
            yield *match.span(1), "password"


def _matching(pattern: str, kind: str) -> Callable[[str], Iterator[Span]]:
    def rule(text: str) -> Iterator[Span]:
        matches = re.finditer(pattern, text)
        return ((*match.span(1), kind) for match in matches if can_be_password(match[1]))

    return rule


RULES: dict[str, Callable[[str], Iterator[Span]]] = {
    "private key": _private_keys,
    "header": _headers,
    "cookie": _cookies,
    "url": _urls,
    "user flag": command_lines.user_flags,
    "operand": command_lines.secret_operands,
    "pgpass": _matching(r"(?m)^[\w.*-]++:(?:5432|\*):[\w*-]++:[\w*-]++:(\S++)\r?$", "password"),
    "short flag": command_lines.password_flags,
    "dsn": _matching(r"""\w:([^\s"':]{1,200}?)@(?:tcp|unix)\(""", "password in a URL"),
    "webhook": _webhooks,
    "signed url": _matching(
        r"(?i)[?&](?:x-amz-|x-goog-)?sig(?:nature)?=([\w%+/=-]{20,}+)", "signature in a URL"
    ),
    "sql": _matching(
        r"(?:(?i:identified (?:with \w{1,40} )?by|(?:with|login|encrypted) password)|\bPASSWORD) "
        r"'([^'\n]{1,200}+)'",
        "password",
    ),
    "login": _logins,
    "piped": _matching(
        r"""\becho (?:-n )?["']?([^\s"'|$]{1,400}+)["']? \| """
        r"(?:sudo -S|[^\n|;&]{0,200}--(?:password-stdin|with-token))",
        "password",
    ),
    "oracle": _matching(
        r"""(?:jdbc:oracle:\w{3,4}:|sqlplus (?:-\w )?)\w{1,40}+/([^\s"'@/]{1,200}+)@""", "password"
    ),
    "secure string": _matching(
        r"""(?i)convertto-securestring (?:-string )?["']([^\n"']{1,200}+)["']""", "password"
    ),
    "bot": _matching(r"/bot(\d{6,12}:[\w-]{30,}+)", "token in a URL"),
    "assignment": named_values.assignments,
    "argument": named_values.arguments,
    "nearby": named_values.odd_words_nearby,
    "record": name_value_records.paired_values,
    "kubernetes": name_value_records.kubernetes_secrets,
}
