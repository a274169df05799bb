"""Picks from a failure's output the line or two by which to know it again."""

from collections.abc import Container

from legendary_engine.model.events import Run
from legendary_engine.triggers.causes import read_failure
from legendary_engine.triggers.line_patterns import GUESS
from legendary_engine.triggers.matching import match
from legendary_engine.triggers.trigger_text import names_something


def pick_triggers(output: str, dull: Container[str] = ()) -> list[str]:
    """The line that best identifies a failure and, if an exception wraps another, that one too.

    Lines whose keys are in `dull` are passed over. If no line is convincing, there are none.
    """
    report = read_failure(output, dull)
    if not report.causes or report.causes[0].score <= GUESS:
        return []
    best, *others = report.causes
    for other in others if best.is_exception and report.is_chained else ():
        pairs = ((best.trigger, other.trigger), (other.trigger, best.trigger))
        overlaps = any(match([trigger], Run(text)) for trigger, text in pairs)
        if other.is_exception and names_something(other.trigger) and not overlaps:
            return [best.trigger, other.trigger]
    return [best.trigger]
