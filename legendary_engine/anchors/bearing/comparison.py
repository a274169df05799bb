"""Sets an anchor's code as last confirmed beside its code today, in the light of one memory."""

from __future__ import annotations

from functools import cached_property

from legendary_engine.anchors.bearing.assessment import Assessment, Finding
from legendary_engine.anchors.bearing.note import Note
from legendary_engine.anchors.bearing.undone_fixes import fix_between, is_undone
from legendary_engine.anchors.bearing.versions import CodeVersion
from legendary_engine.anchors.ranges.realign import realign
from legendary_engine.anchors.verdicts import judging
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.model.memory import Anchor, Lines, Memory


class Comparison:
    def __init__(
        self,
        memory: Memory,
        anchor: Anchor,
        then: Outline,
        today: Outline,
        place: Anchor,
        lines: Lines | None,
    ) -> None:
        """`anchor` is fresh in `then`. Its code is at `place` and on `lines` in `today`."""
        self._note, self._anchor = Note(memory), anchor
        was = judging.check(then, anchor).lines
        if was and not place.symbol and place is anchor:
            lines = realign(then.lines, was, today.lines) or lines
        self.old, self.new = CodeVersion(then, anchor, was), CodeVersion(today, place, lines)
        # Lines of text would never equal parsed statements.
        self.old.is_parsed = self.new.is_parsed = self.old.is_parsed and self.new.is_parsed

    @cached_property
    def assessment(self) -> Assessment | None:
        """None for code that is too long to compare."""
        if self.old.is_too_long or self.new.is_too_long:
            return None
        return Assessment(self._note, self._anchor.symbol or "", self.old, self.new)

    def finding(self) -> Finding:
        if self.assessment:
            return self.assessment.finding()
        return Finding("unknown", "the code is too long to compare")

    def undoes_a_fix(self, committed: Outline | None) -> bool:
        """`committed` is the file at the anchor's commit, which an uncommitted fix was made on."""
        fix = self._note.fix
        confirmed, today = self.old.rows.values(), self.new.rows.values()
        if any(fix):
            return is_undone(fix, confirmed, today)
        if self._note.memory.type != "episode" or committed in (None, self.old.outline):
            return False
        # Other work may have been uncommitted too, so only what the note is about counts.
        unfixed = committed and judging.current_excerpt(committed, self._anchor)
        fix = fix_between(unfixed.text.split("\n") if unfixed else confirmed, confirmed)
        return is_undone(fix, confirmed, today) and self.finding().bearing != "elsewhere"
