"""The memories screen's keys that settle many memories at once, and that set a focus."""

from __future__ import annotations

from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType

from legendary_tui.app.screens.anchor_keys import AnchorKeys, named
from legendary_tui.app.state import changed_elsewhere
from legendary_tui.app.widgets.bars import key
from legendary_tui.wording import counted


class BearingKeys(AnchorKeys):
    BINDINGS: ClassVar[list[BindingType]] = [
        *AnchorKeys.BINDINGS,
        key("A", "confirm_sharers", "confirm these", "Confirm every memory shown with this diff"),
        key("E", "confirm_elsewhere", "elsewhere", "Confirm all whose code changed elsewhere"),
        key("F", "set_focus", "focus", "Choose the lines that this memory is about"),
    ]

    def label_for(self, binding: Binding) -> str:
        details, rows = self.panes.details, self.rows
        elsewhere, sharers = len(rows.arrangement.elsewhere), len(self.panes.sharers)
        can_confirm = details and details.confirmation.shown and not rows.marked
        labels = {
            "confirm_sharers": f"all {sharers + 1} shown" * bool(sharers and can_confirm),
            "confirm_elsewhere": f"confirm {elsewhere:,} elsewhere" * bool(elsewhere),
            "set_focus": "focus" * bool(can_confirm and rows.row and rows.row.state == "stale"),
        }
        return labels[binding.action] if binding.action in labels else super().label_for(binding)

    async def action_confirm_sharers(self) -> None:
        if details := await self.selected_details():
            await self.confirm_shown(details, self.panes.sharers)

    async def action_confirm_elsewhere(self) -> None:
        await self.jobs.attempt(self.apply_filter())
        listed = [row.checked for row in self.rows.arrangement.elsewhere if row.checked]
        if not self.store.complete:
            self.say("Not every memory has been checked yet, so nothing was confirmed.")
        elif not listed:
            self.say("E confirms the group “Changed elsewhere” of the Stale view; there is none.")
        else:
            job = partial(changed_elsewhere.confirm_all, self.workspace, listed, self.live.progress)
            confirmed = await self.change(job)
            if confirmed:
                self.say(f"Confirmed {named(confirmed)}, changed elsewhere · u undoes it")
            if left := len(listed) - len(confirmed or ()):
                files = {check.anchor.file for checked in listed for check in checked.checks}
                await self.jobs.attempt(self.live.refresh(files))
                if confirmed is not None:
                    self.warn(f"Left {counted(left)} in doubt: the code has changed again.")

    async def action_set_focus(self) -> None:
        from legendary_tui.app.screens.focus_picker import FocusPicker

        if not (details := await self.selected_details()):
            return
        if not (selected := details.selected) or selected.check.verdict == "orphaned":
            self.say("A focus lies in anchored code. Anchor the memory first.")
            return
        job = partial(FocusPicker.gather, self.workspace, details.memory, selected)
        if code := await self.jobs.attempt(self.jobs.call(job, "review")):
            if code.diff.rows:
                await self.app.push_screen(FocusPicker(details, code))
            else:
                self.say("This anchor has no lines to choose from.")
