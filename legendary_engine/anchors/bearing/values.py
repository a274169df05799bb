"""Reads numbers from prose and from code, so that `5 minutes` can meet `300_000`."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

_IN_PROSE = re.compile(
    r"(?<![A-Za-z0-9_.])(0x[0-9a-f]{1,16}|\d{1,15}(?:[.,_\u202f]\d{1,9}){0,4})(?: ?(%|[a-z]+))?",
    re.I,
)
_IN_CODE = re.compile(
    r"-?(0[xob][0-9a-f_]{1,20}|\d[\d_']{0,20}(?:\.\d+)?(?:e-?\d{1,2})?)\w{0,5}", re.I
)
_SPELLED = "two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_UNITS = {
    "%|percent": (0.01,),
    "k": (1e3, 1024),
    "kb|kib": (1e3, 1024),
    "mb|mib": (1e6, 1024**2),
    "gb|gib": (1e9, 1024**3),
    "ms|millis\\w*": (0.001,),
    "s|secs?|seconds?": (1e3,),
    "m|mins?|minutes?": (60, 60e3),
    "h|hrs?|hours?": (60, 3600, 3600e3),
    "d|days?": (24, 86400, 86400e3),
}
"""What to multiply by, for the units that code may use instead."""


def stated_numbers(text: str) -> dict[float, str]:
    text = unicodedata.normalize("NFKC", text)
    found: dict[float, str] = {}
    for written, unit in _IN_PROSE.findall(text):
        factors = next((f for u, f in _UNITS.items() if re.fullmatch(u, unit, re.I)), ())
        # A comma or a point may mark thousands or decimals, as the writer's language has it.
        is_grouped = re.fullmatch(r"\d{1,3}(?:\D\d{3})+", written)
        readings = [
            written.replace(",", "."),
            *([re.sub(r"\D", "", written)] if is_grouped else []),
        ]
        for value in filter(lambda value: value is not None, map(number_of, readings)):
            found |= {round((value or 0) * factor, 9): written for factor in (1, *factors)}
    words = set(re.findall("[a-z]+", text.lower()))
    return found | {value: word for value, word in enumerate(_SPELLED, 2) if word in words}


def number_of(token: str) -> float | None:
    """Reads a literal such as `0x1F`, `20_000L` or `"30s"`."""
    if found := _IN_CODE.fullmatch(token.strip("\"'`")):
        digits = found[1].replace("_", "").replace("'", "")
        with suppress(ValueError):
            return int(digits, 0) if digits[1:2].lower() in ("x", "o", "b") else float(digits)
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
