"""Finds secrets in records that hold a setting's name in one field and its value in another."""

from __future__ import annotations

import re

from legendary_engine.secrets.named_values import name_ending_at, names_followed_by, value_at
from legendary_engine.secrets.screening import RECORD_REACH
from legendary_engine.secrets.values import is_code, is_random, is_secret, is_stand_in, kind_of_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from legendary_engine.secrets.screening import Span

_CERTIFICATE = "LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS"  # its first line, encoded; it is public
_NAME_FIELD = r"""(?i:name|key|variable)\\?["']?(?:[ ]{0,20}[:=][ ]{0,20}|>\s{0,40}|[ ](?="))"""
_VALUE_FIELD = (
    r"""(?<![\w.$-])(?:(?:Parameter|string_?)?[Vv]alue|[Dd]efault(?:Value)?|VALUE)"""
    r"""\\?["']?[ ]{0,20}[:=](?!=)[ ]{0,20}(?:\r?\n[ ]++(?=\S++\r?(?:\n|$))(?!\S+:\r?\n))?"""
    r"|(?P<element><(?i:(?:[\w-]+-)?value|string)>\s*+(?:<!\[CDATA\[)?)"
)
# A new item or table, a blank line, the end of an object or element, or a mapping further in.
# The dash of a diff's removed line is none of these.
_RECORD_EDGE = (
    r"\n[ #]*+-[ ](?![ ]++value:)|\n\s*[\[\n]|(?<![$}])\}(?!\})|(?<!\$)\{\s|/>|(?<!alue):\r?\n"
    rf"|(?<![\w/-])(?:Parameter)?{_NAME_FIELD}"
)


def paired_values(text: str) -> Iterator[Span]:
    """Find the `value` that goes with `name: DB_PASSWORD`, in YAML, JSON, TOML, XML or source."""
    for match in names_followed_by(text, r"""(?=[ ]*+(?:[\\"'<:\],#=\r\n]|$))"""):
        name = name_ending_at(text, match.end())
        if not (kind := kind_of_name(name)):
            continue
        for start, end, is_literal in _values_for(text, match.end() - len(name), match.end()):
            value = text[start:end].partition("\n")[0].strip()
            if is_secret(kind, name, value, literal=is_literal):
                yield start, end, kind


def kubernetes_secrets(text: str) -> Iterator[Span]:
    """Find the encoded or generated values of a `kind: Secret`, whatever their names."""
    for document in re.finditer(r"(?m)(?:^(?!---|```).*+\n?)++", text):
        if not re.search(r"(?m)^[ -]*+kind: Secret\r?$", document[0]):
            continue
        for data in re.finditer(
            r"(?m)^( *+)(?:data|stringData):\r?\n((?:\1 .*+\n?)++)", document[0]
        ):
            offset = document.start() + data.start(2)
            for entry in re.finditer(r"""(?m): ["']?([^\s"']{8,}+)["']?\r?$""", data[2]):
                is_odd = entry[1].endswith("=") or is_random(entry[1])
                if is_odd and not is_stand_in(entry[1]) and not entry[1].startswith(_CERTIFICATE):
                    yield offset + entry.start(1), offset + entry.end(1), "secret"


def _values_for(text: str, start: int, end: int) -> list[tuple[int, int, bool]]:
    """Give the values in the record of the name that stands between two positions."""
    above, below = text[max(start - RECORD_REACH, 0) : start], text[end : end + RECORD_REACH]
    if field := re.search(rf"""[\w-]*?{_NAME_FIELD}\\?["']?\Z""", above[-60:]):
        if own := re.match(r"""["'][^<>]{0,80}>\s*+([^<\s]++)\s*+</""", below):
            return [(end + own.start(1), end + own.end(1), True)]  # <entry key="password">x</entry>
        earlier = re.split(rf"{_RECORD_EDGE}|[<{{]", above[: -len(field[0])])[-1]
        found = _values_between(text, start - len(field[0]) - len(earlier), start)
        opening = re.match(r'(?:" \{)?', below)  # Terraform's `variable "password" {`
        skipped = opening.end() if opening else 0
    elif opening := re.match(r"""["']?(?:(?::| =) ?\{|:(?=\r?\n)|\](?=\r?\n))""", below):
        # The name heads the record, which ends where the indentation does.
        found, skipped, line = [], opening.end(), above.rpartition("\n")[2]
        if not line.startswith("["):
            indent = len(line) - len(line.lstrip(" -"))
            below = re.split(rf"\n(?![ \t]{{{indent + 1}}})", below)[0]
    else:
        return []
    record = re.split(_RECORD_EDGE, below[skipped:])[0]
    return found or _values_between(text, end, end + skipped + len(record))


def _values_between(text: str, start: int, end: int) -> list[tuple[int, int, bool]]:
    found = []
    for field in re.compile(_VALUE_FIELD).finditer(text, start, start + 2 * RECORD_REACH):
        if field.start() >= end:
            break
        if field["element"]:
            content = re.split(r"<|\]\]>", text[field.end() : field.end() + 4_000])[0].rstrip()
            found.append((field.end(), field.end() + len(content), True))
        elif (value := value_at(text, field.end())) and value[0] < value[1]:
            first, last, is_quoted = value
            ends_line = text[last : last + 40].lstrip(" ")[:1] in ("", "\r", "\n", "#")
            found.append((first, last, is_quoted or (ends_line and not _is_call(text[first:last]))))
    return found


def _is_call(value: str) -> bool:
    return is_code(value) and any(map(value.__contains__, ".(["))
