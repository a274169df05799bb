"""Confirms, as one step, the stale memories whose code changed only elsewhere."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from legendary_engine.model.memory import CheckedMemory, Memory
from legendary_engine.model.results import Confirmation
from legendary_engine.workspace import Workspace

if TYPE_CHECKING:
    from legendary_engine.model.memory import Progress

_REASON = "Confirmed with the others whose code changed elsewhere."
"""Tells a reviewer that nobody need have read the diff."""


def confirm_all(
    workspace: Workspace, listed: Sequence[CheckedMemory], progress: Progress
) -> list[Memory]:
    """Leaves out any memory that is no longer `elsewhere`, since no diff was shown for it."""
    confirmations = []
    for done, checked in enumerate(listed):
        progress("Confirming", done, len(listed))
        stale = {at: check for at, check in enumerate(checked.checks) if check.in_doubt}
        today = {at: workspace.codebase.history.change(c).after for at, c in stale.items()}
        if len(shown := {at: code.anchor for at, code in today.items() if code}) == len(stale):
            confirmations.append(Confirmation(checked.memory, shown, _REASON))
    # Judged after the code was read: `confirm` refuses any change later than that reading.
    again = workspace.check([confirmation.memory for confirmation in confirmations])
    kept = [c for c, now in zip(confirmations, again, strict=True) if now.bearing == "elsewhere"]
    return workspace.reanchoring.confirm(kept) if kept else []
