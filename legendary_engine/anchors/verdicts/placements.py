"""Checks code that has a placement, such as an enum constant's number, where its anchor has none.

Either the code has gained it, or the anchor is from before `fp4` recorded placements. Only the code
as it was anchored can tell which.
"""

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.verdicts.enclosures import earlier_versions
from legendary_engine.anchors.verdicts.old_fingerprints import NO_OLD_CODE, OldCode, has_same_text
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import AnchorCheck

NEW_PLACEMENT = "its own code is the same, but its number in an enum or its scope has changed"


def recheck(today: Outline, found: AnchorCheck, old_code: OldCode) -> AnchorCheck:
    anchor = found.anchor
    if found.verdict != "fresh" or fingerprints.placement_of(anchor.fingerprint):
        return found
    definition = today.locate(anchor)
    if not (definition and (now := today.placement(definition))):
        return found
    differs = False
    for version in earlier_versions(anchor, old_code.recorded(anchor, today), old_code):
        old = version.locate(anchor)
        if old and old.lines == anchor.lines and has_same_text(version, anchor, None):
            if version.placement(old) in (now, None):
                return found
            differs = True
    if differs:
        return found.replace(verdict="stale", reason=NEW_PLACEMENT)
    if has_same_text(today, anchor, found.lines):
        return found
    return found.replace(verdict="unverified", reason=NO_OLD_CODE)
