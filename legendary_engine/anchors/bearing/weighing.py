"""Adds to the verdict on an anchor what depends on the text of its memory."""

from __future__ import annotations

from legendary_engine.anchors.bearing.assessment import assess
from legendary_engine.anchors.history.committed_code import CommittedCode
from legendary_engine.anchors.history.snapshots import Snapshots
from legendary_engine.anchors.verdicts import judging
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.base.layout import Layout
from legendary_engine.model.memory import AnchorCheck, Memory


def weigh(
    layout: Layout, memory: Memory, check: AnchorCheck, today: Outline
) -> tuple[AnchorCheck, bool]:
    """Returns the check with its bearing, and whether the old code was missing."""
    if check.verdict != "stale":
        return check, False
    anchor = check.anchor
    versions = [Outline(anchor.file, data) for data, _ in Snapshots(layout).of(anchor.file)]
    for then in (CommittedCode(layout, [anchor]).recorded(anchor, today), *versions):
        if then and (old := judging.check(then, anchor)).verdict == "fresh":
            found = assess(memory, then, old.lines, today, check.lines)
            return check.replace(bearing=found.bearing, bearing_reason=found.reason), False
    return check.replace(
        bearing="unknown", bearing_reason="the old code is not in this clone"
    ), True
