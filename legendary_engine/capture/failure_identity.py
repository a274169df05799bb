"""Tells one failure from another, and whether the store already knows it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from legendary_engine.base import standins
from legendary_engine.capture.actions import SHORT_OUTPUT_LINES
from legendary_engine.model.events import Run
from legendary_engine.secrets import redact_trigger
from legendary_engine.triggers.causes import read_failure
from legendary_engine.triggers.firings import firings
from legendary_engine.triggers.line_patterns import COMPLAINT, GUESS
from legendary_engine.triggers.matching import match
from legendary_engine.triggers.picking import pick_triggers
from legendary_engine.triggers.signatures import signature

if TYPE_CHECKING:
    from legendary_engine.index.memory_lookup import MemoryLookup
    from legendary_engine.model.memory import Memory


@lru_cache(512)
def triggers_of(output: str) -> tuple[str, ...]:
    return tuple(map(redact_trigger, pick_triggers(output)))


def draft_id(trigger: str) -> str:
    """Make an id that is the same wherever a failure recurs, whatever its paths and numbers."""
    phrases = signature(trigger).phrases
    parts = [phrase.text if phrase.only_numbers else sorted(phrase.keys) for phrase in phrases]
    return f"draft-{standins.digest(repr(parts))[:8]}"


def ids_of_whole_lines(output: str) -> list[str]:
    """Make the ids that release 1.0.0 gave a failure, keeping a runner's prefix on its line."""
    found = match(triggers_of(output), Run(output, exit_code=1))
    return [draft_id(output.split("\n")[each.line_number - 1].strip()) for each in found]


def fires(triggers: Sequence[str], output: str) -> bool:
    return any(not found.held_back for found in match(triggers, Run(output, exit_code=1)))


def persists(earlier: str, later: str) -> bool:
    """Whether the failure in one output is still there in the next, perhaps with other numbers."""
    before, after = triggers_of(earlier), triggers_of(later)
    if not (before and after):
        return before == after
    return fires(before, later) or re.sub(r"\d+", "", before[0]) == re.sub(r"\d+", "", after[0])


def covering(source: MemoryLookup, output: str) -> list[Memory]:
    """Find the memories that guard would deliver for a failure's output."""
    run = Run(output, exit_code=1)
    found = firings(source.for_run(run), run)
    return [firing.memory for firing in found if not firing.match.held_back]


@lru_cache(512)
def causes_of(output: str) -> list[tuple[str, str]]:
    """List the lines that may tell why a run failed, best first, as a key and a trigger each."""
    causes = read_failure(output).causes
    is_short = output.count("\n") < SHORT_OUTPUT_LINES
    sure = [cause for cause in causes if cause.score >= COMPLAINT]
    sure = sure or [
        cause for cause in causes[:is_short] if cause.score > GUESS or "\n" not in output
    ]
    return [(cause.key, redact_trigger(cause.trigger)) for cause in sure]
