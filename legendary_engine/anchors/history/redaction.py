"""Redacts anchored code in the light of its whole file, before anyone sees or stores it."""

from __future__ import annotations

from legendary_engine.anchors.verdicts.judging import current_excerpt
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import Change, Excerpt
from legendary_engine.secrets.passages import (
    Surroundings,
    around_lines,
    redact_passage,
    redact_versions,
)


def redacted(excerpt: Excerpt, lines: list[str]) -> Excerpt:
    """Redact an excerpt of the file that has these lines."""
    return excerpt.replace(text=redact_passage(excerpt.text, _around(excerpt, lines)))


def redacted_change(change: Change, then: Outline | None, today: Outline | None) -> Change:
    """Redact both sides, given their files. The new side says where a secret has changed."""
    before, after = change.before, change.after
    places = [_around(after, today.lines)] if after and today else []
    if before and then and (there := current_excerpt(then, before.anchor)):
        around = _around(there, then.lines)
        # A snapshot may hold the excerpt alone, below blank lines, which tell nothing.
        if not around[0] or "".join(around).strip():
            places.append(around)
    old, new = (excerpt.text if excerpt else "" for excerpt in (before, after))
    old, new = redact_versions(old, new, places, note_changes=True)
    return change.replace(
        before=before and before.replace(text=old), after=after and after.replace(text=new)
    )


def _around(excerpt: Excerpt, lines: list[str]) -> Surroundings:
    return around_lines(lines, excerpt.first_line, excerpt.text.count("\n") + 1)
