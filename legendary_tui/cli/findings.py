"""Words what is wrong with an anchor and its cure, for both kinds of report on a pull request."""

from collections.abc import Callable

from legendary_engine.base.sanitize import one_line
from legendary_engine.model.memory import AnchorCheck


def finding(check: AnchorCheck, quote: Callable[[str], str] = one_line) -> str:
    place = quote(check.anchor.label)
    if constants := check.changed_constants:
        return f"{quote(constants)} has changed, beside {place}. Bearing: direct."
    if check.verdict == "stale":
        return f"{place} has changed. Bearing: {check.bearing} ({check.bearing_reason})."
    if not check.candidates:
        return f"{place} is gone."
    best = check.candidates[0]
    return f"{place} {'has' if best.certain else 'may have'} moved to {quote(best.place.label)}."


def cure(memory_id: str, check: AnchorCheck) -> str:
    if check.certain_move:
        return "Run `legendary reanchor --auto`."
    to = " --to ANCHOR" if check.verdict == "orphaned" else ""
    return f"If it still holds, run `legendary reanchor {memory_id}{to}`; if not, deprecate it."
