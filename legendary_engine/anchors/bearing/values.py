"""Reads numbers from prose and from code, so that `5 minutes` can meet `300_000`."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

_IN_PROSE = re.compile(
    r"(?<![a-z0-9_.])(0x[0-9a-f]{1,16}|\d{1,15}(?:[.,_]\d{1,9}){0,4})(?: ?(%|[a-z]+))?"
)
_IN_CODE = re.compile(r"-?(0[xob][0-9a-f_]{1,20}|\d[\d_']{0,20}(?:\.\d+)?(?:e-?\d\d?)?)\w{0,5}")
_SPELLED = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_UNITS = {
    unit: factors
    for units, factors in {
        "% percent": (0.01,),
        "k kb kib": (1e3, 1024),
        "mb mib": (1e6, 1024**2),
        "gb gib": (1e9, 1024**3),
        "ms millisecond": (0.001,),
        "s sec second": (1e3,),
        "m min minute": (60, 60e3),
        "h hr hour": (60, 3600, 3600e3),
        "d day": (24, 86400, 86400e3),
    }.items()
    for unit in units.split()
}
"""What to multiply by, for the units that code may use instead."""


def stated_numbers(text: str) -> dict[float, str]:
    """Maps each value that a text may mean to the way that it is written."""
    text = unicodedata.normalize("NFKC", text).lower()
    found: dict[float, str] = {}
    for written, unit in _IN_PROSE.findall(text):
        factors = _UNITS.get(unit) or _UNITS.get(unit.removesuffix("s"), ())
        # A comma or a point may mark thousands or decimals, as the writer's language has it.
        groups = written.replace(",", ".").split(".")
        readings = [".".join(groups), *["".join(groups)] * all(len(g) == 3 for g in groups[1:])]
        for value in map(number_of, readings):
            if value is not None:
                found |= {round(value * factor, 9): written for factor in (1, *factors)}
    words = {word.strip(".,;:!?()") for word in text.split()}
    return found | {value: word for value, word in enumerate(_SPELLED, 2) if word in words}


def number_of(token: str) -> float | None:
    """Reads a literal such as `0x1F`, `20_000L` or `"30s"`."""
    if found := _IN_CODE.fullmatch(token.strip("\"'`").lower()):
        digits = found[1].replace("_", "").replace("'", "")
        with suppress(ValueError):
            return float(int(digits, 0) if digits[1:2] in ("x", "o", "b") else digits)
    return None


def numbers_in(tokens: Sequence[str]) -> set[float]:
    """Lists the numbers in code, and the results of products such as `5 * 60`."""
    found: set[float] = set()
    product = None
    for before, token in zip(["", *tokens], tokens, strict=False):
        if (value := number_of(token)) is not None:
            product = round(product * value, 9) if product and before == "*" else value
            found |= {value, product}
        elif token != "*":
            product = None
    return found
