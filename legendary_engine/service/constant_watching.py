"""Keeps an anchor's record of the constants that its memory states, and shows their changes."""

from __future__ import annotations

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.bearing import constants
from legendary_engine.anchors.bearing.annotating import context_changes, watched_changes
from legendary_engine.anchors.bearing.weighing import constants_in, watched_constants
from legendary_engine.anchors.binding import Binder
from legendary_engine.anchors.history.anchor_history import AnchorHistory
from legendary_engine.anchors.history.confirmed_code import ConfirmedCode
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.base.layout import Layout
from legendary_engine.model.memory import Anchor, AnchorCheck, Memory, RelatedChange


class WatchedConstants:
    def __init__(self, layout: Layout, binder: Binder, history: AnchorHistory) -> None:
        self._layout, self._binder, self._history = layout, binder, history

    def changes(self, memory: Memory, check: AnchorCheck) -> tuple[RelatedChange, ...]:
        """Lists the watched constants that have changed, then changes in what the code names."""
        anchor = check.anchor
        if not (check.lines and (today := self._binder.outline(anchor.file))):
            return ()
        old = ConfirmedCode(self._layout, [anchor], thorough=check.in_doubt)
        if not check.in_doubt and old.recorded(anchor, today) in (None, today):
            return ()
        watched = watched_constants(memory, anchor, today, old)
        changed = constants.changed(today, watched)
        versions = old.versions(anchor, today)
        then = next((each for each in versions if not constants.changed(each, watched)), None)
        old.close()
        if then is None:
            return tuple(watched_changes(changed, Outline(anchor.file, b""), today))
        others = [c for c in context_changes(check.lines, then, today) if c.symbol not in changed]
        return *watched_changes(changed, then, today), *others

    def as_today(self, memory: Memory, anchor: Anchor) -> Anchor:
        """Records in an anchor on today's code the constants that its memory states."""
        today = self._binder.outline(anchor.file) if anchor.lines else None
        return anchor.replace(constants=constants_in(memory, today, anchor)) if today else anchor

    def extended(self, memory: Memory, anchor: Anchor) -> Anchor:
        """Adds the constants that a new text states. A value that is recorded already stays."""
        if not fingerprints.is_current(anchor.fingerprint):
            return anchor
        values = constants.recorded(self.as_today(memory, anchor).constants)
        return anchor.replace(
            constants=constants.written(values | constants.recorded(anchor.constants))
        )

    def carried_over(self, memory: Memory, old: Anchor, new: Anchor) -> Anchor:
        """Carries over the values that `old` watched, since no one has confirmed today's."""
        today = self._binder.outline(new.file)
        origin = None if old.constants else self._history.origins.find(old)
        record = constants_in(memory, origin.outline, old) if origin else old.constants
        return new.replace(constants=constants.defined_in(today, record)) if today else new
