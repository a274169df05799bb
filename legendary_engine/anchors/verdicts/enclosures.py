"""Checks an `fp2` anchor on code that stands in an enclosure, such as a loop or a call.

Either the code was moved into it, or the anchor is from before `fp3` recorded enclosures. Only the
code as it was anchored can tell which.
"""

from collections.abc import Iterator

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.verdicts.old_fingerprints import NO_OLD_CODE, OldCode
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import Anchor, AnchorCheck

NEW_CONTEXT = "its own code is the same, but a condition, heading or directive has changed"


def recheck(today: Outline, found: AnchorCheck, old_code: OldCode) -> AnchorCheck:
    anchor = found.anchor
    definition = today.locate(anchor) if found.verdict == "fresh" else None
    if not (definition and today.symbols):
        return found
    now = today.context(definition)
    if fingerprints.fits_context(anchor.fingerprint, now) or not today.symbols.is_enclosed(
        definition
    ):
        return found
    if (then := _context_when_anchored(anchor, today, old_code)) is None:
        return found.replace(verdict="unverified", reason=NO_OLD_CODE)
    return found if then == now else found.replace(verdict="stale", reason=NEW_CONTEXT)


def _context_when_anchored(anchor: Anchor, today: Outline, old_code: OldCode) -> list[str] | None:
    """Prefers a version that has the code on the anchored lines."""
    on_other_lines = None
    recorded = old_code.recorded(anchor, today)
    for version in earlier_versions(anchor, recorded, old_code):
        if (definition := version.locate(anchor)) and version.matches(definition, anchor):
            if definition.lines == anchor.lines:
                return version.context(definition)
            if version is recorded:
                on_other_lines = version.context(definition)
    return on_other_lines


def earlier_versions(
    anchor: Anchor, recorded: Outline | None, old_code: OldCode
) -> Iterator[Outline]:
    if recorded:
        yield recorded
    # Of a file with a secret, a snapshot may be one excerpt beneath blank lines.
    yield from (each for each in old_code.snapshots(anchor) if not each.text.startswith("\n\n"))
    yield from old_code.later(anchor)
