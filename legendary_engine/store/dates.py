"""Reads a date as people type it, and writes it as ISO 8601 in UTC."""

from __future__ import annotations

import re
import warnings
from datetime import UTC, datetime

from legendary_engine.secrets import redact

# CST, IST and BST are left out, since each names several zones.
_ZONE_HOURS = {
    "PST": -8, "PDT": -7, "MST": -7, "MDT": -6, "CDT": -5, "EST": -5, "EDT": -4, "CET": 1,
    "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11,
}  # fmt: skip


class _UnclearZone(Exception):
    pass


def now() -> str:
    return _spelled(datetime.now(UTC))


def normalise(text: str) -> str:
    """Returns ISO 8601 in UTC. Raises ValueError, with the cure, if the text is unclear."""
    try:
        return _spelled(datetime.fromisoformat(text))
    except (ValueError, OverflowError):
        pass
    try:
        readings = _readings(text[:100])
    except (ValueError, ArithmeticError, OSError):
        readings = set()
    except _UnclearZone as zone:
        raise ValueError(f"`created` is in the unclear zone {zone}; write it as +HH:MM") from None
    if len(readings) != 1:
        cause = "could be read in more than one way" if readings else "is not a date"
        raise ValueError(f"`created: {redact(text)[:40]}` {cause}; write it as YYYY-MM-DD")
    return readings.pop()


def _readings(text: str) -> set[str]:
    """Lists each moment that the text could mean, since dateutil alone would silently pick one."""
    if text.isdigit() and len(text) in (10, 13):
        return {_spelled(datetime.fromtimestamp(int(text[:10]), UTC))}
    from dateutil import parser

    text = re.sub(r"^(\d{4})[年년] ?(\d\d?)[月월] ?(\d\d?)[日일]", r"\1-\2-\3 ", text)
    # Dotted dates put the day first wherever they are used; a leading year is followed by a month.
    dotted = text[:6].count(".") == 2
    orders = [False] if text[:4].isdigit() else [True] if dotted else [False, True]
    defaults = (datetime(2000, 1, 1), datetime(2004, 1, 1))  # no year then gives two readings
    with warnings.catch_warnings(action="ignore"):
        return {
            _spelled(parser.parse(text, default=default, dayfirst=day_first, tzinfos=_offset))
            for day_first in orders
            for default in defaults
        }


def _offset(name: str | None, seconds: int | None) -> int | None:
    if seconds is not None or not name:
        return seconds
    if name not in _ZONE_HOURS:
        raise _UnclearZone(name)
    return _ZONE_HOURS[name] * 3600


def _spelled(moment: datetime) -> str:
    moment = moment.astimezone(UTC) if moment.tzinfo else moment
    return moment.replace(tzinfo=None).isoformat() + "Z"
