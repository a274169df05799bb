"""Words and symbols that the commands and the workbench share."""

from legendary_engine.base.sanitize import one_line

STATE_SYMBOLS = {
    "fresh": "●",
    "stale": "◐",
    "orphaned": "○",
    "unverified": "·",
    "deprecated": "−",
    "broken": "×",
}


def counted(number: int, noun: str = "memory") -> str:
    """Returns a number with its noun, in the plural if need be."""
    plural = noun[:-1] + "ies" if noun.endswith("ry") else noun + "s"
    return f"{number:,} {noun if number == 1 else plural}"


def quoted(title: str, limit: int = 44) -> str:
    """Returns a title in quotes, cut short enough for a status line."""
    return f"“{one_line(title, limit)}”"
