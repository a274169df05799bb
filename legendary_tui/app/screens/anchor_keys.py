"""The memories screen's keys that confirm, move and drop anchors. None confirms unseen code."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType

from legendary_engine.base.errors import Conflict
from legendary_engine.base.layout import STORE
from legendary_engine.model.memory import Anchor, Memory
from legendary_engine.model.results import Confirmation
from legendary_tui.app.screens.dialogs import PromptDialog
from legendary_tui.app.screens.memory_browser import MemoryBrowser
from legendary_tui.app.state.jobs import error_text
from legendary_tui.app.widgets.bars import key
from legendary_tui.wording import counted, quoted

if TYPE_CHECKING:
    from legendary_tui.app.rendering.memory_details import MemoryDetails, Sharer


def named(memories: Sequence[Memory]) -> str:
    return quoted(memories[0].title) if len(memories) == 1 else counted(len(memories))


class AnchorKeys(MemoryBrowser):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("r", "confirm", "still true", "Re-anchor to the code on show"),
        key("w", "confirm_with_reason", "", "Re-anchor, and tell reviewers why it still holds"),
        key("R", "apply_moves", "apply moves", "Apply every certain move"),
        key("l,right", "step_candidate(1)", "next candidate", "Show the next candidate"),
        key("h,left", "step_candidate(-1)", "", "Show the previous candidate"),
        key("a", "pick_anchor", "anchor", "Pick another anchor"),
        key("full_stop", "step_anchor", "next anchor", "Choose the anchor for a, x, o, h and l"),
        key("x", "drop_anchor", "drop anchor", "Drop this anchor, and keep the memory"),
        key("o", "open", "open", "Open the code in $EDITOR"),
    ]

    def label_for(self, binding: Binding) -> str:
        details, marks, moves = self.panes.details, len(self.rows.marked), len(self.rows.moved)
        selected = details.selected if details else None
        candidates = len(selected.check.candidates) if selected else 0
        verb = "move it here" if candidates else "still true"
        labels = {
            "confirm": f"confirm {marks:,}"
            if marks
            else verb * bool(details and details.confirmation.shown),
            "apply_moves": f"apply {counted(moves, 'move')}" * bool(moves),
            "step_candidate(1)": "other candidate" * (candidates > 1),
            "pick_anchor": "anchor" * bool(details and not marks),
            "step_anchor": "next anchor" * bool(details and len(details.diffs) > 1),
            "drop_anchor": "drop anchor" * bool(details and selected in details.lost),
            "open": "open" * bool(selected and not marks),
        }
        return labels.get(binding.action, binding.description)

    def say_no_memory(self) -> None:
        is_broken = bool(self.rows.row)
        self.say("Mend the file first: e opens it." if is_broken else "No memory is selected.")

    async def selected_details(self) -> MemoryDetails | None:
        """Waits until the selected row's details are shown, or says why there are none."""
        await self.jobs.attempt(self.apply_filter())
        self.show_selected()
        row = self.rows.row
        if not (row and row.memory):
            self.say_no_memory()
            return None
        details = await self.panes.details_on_show()
        if details is None or details.memory.id != row.key:
            self.say("Its code is not on show yet, so nothing was done.")
            return None
        return details

    async def action_confirm(self) -> None:
        if self.rows.marked:
            await self._confirm_marked()
        elif details := await self.selected_details():
            await self.confirm_shown(details)

    async def action_confirm_with_reason(self) -> None:
        async def confirm(reason: str) -> bool:
            await self._confirm([shown.replace(note=reason)])
            return True  # after a refusal too, since the new diff lies behind the dialog

        if (details := await self.selected_details()) and self._may_confirm(details):
            shown, question = details.confirmation, "Why does it still hold? Reviewers see this."
            heading = f"Confirm {named([details.memory])}"
            await self.app.push_screen(PromptDialog(heading, question, confirm))

    async def confirm_shown(self, details: MemoryDetails, sharers: Sequence[Sharer] = ()) -> None:
        confirmations = [details.confirmation, *(sharer.confirmation for sharer in sharers)]
        if not (self._may_confirm(details) and await self._confirm(confirmations)):
            return
        if details.lost:
            lost = details.lost[0].check.anchor.label
            self.say(f"Confirmed what was found, but {lost} is gone. a picks a place, x drops it.")
        elif (row := self.rows.row) and row.key == details.memory.id:  # as in the All view
            self.rows.action_move(1)

    def _may_confirm(self, details: MemoryDetails) -> bool:
        """Whether there is code to confirm, and it has been seen. If not, says why."""
        say, confirmation = self.say, details.confirmation
        if not details.memory.active:
            say("It is deprecated. d restores it.")
        elif confirmation.shown and self.panes.changed_unnoticed():
            say("The code changed just as you pressed r, so nothing was confirmed. Look again.")
        elif confirmation.shown and self.panes.hides_an_anchor:
            self.panes.code.scroll_pages(1)
            say("Another anchor is in doubt further down. The same key goes on.")
        elif confirmation.shown:
            return True
        elif details.lost:
            say("There is no code to confirm. a picks a place, x drops the anchor, d deprecates.")
        else:
            say(
                "Nothing about it is in doubt."
                if details.diffs
                else "It has no anchor. a picks one."
            )
        return False

    async def _confirm_marked(self) -> None:
        self.show_selected()
        await self.panes.details_on_show()
        self.show_selected()
        marked = [self.store.rows[key] for key in sorted(self.rows.marked)]
        active = [row for row in marked if row.state != "deprecated"]
        ready = [self.seen[row.key] for row in active if row.key in self.seen]
        ready = [confirmation for confirmation in ready if confirmation.shown]
        if ready and not await self._confirm(ready):
            return
        rows = self.store.rows
        left = {
            r.key for r in active if r.key in rows and rows[r.key].state in ("stale", "orphaned")
        }
        self.set_marks(left)
        if left:
            self.say(
                f"Confirmed {len(ready):,}. Still marked: {len(left):,} whose code was not on show."
            )
        elif not ready:
            self.say("Nothing about them is in doubt.")

    async def _confirm(self, confirmations: list[Confirmation]) -> bool:
        memories = [confirmation.memory for confirmation in confirmations]
        try:
            await self.live.write(partial(self.workspace.reanchoring.confirm, confirmations))
        except Conflict as conflict:
            anchors = [a for c in confirmations for a in (*c.shown.values(), *c.memory.anchors)]
            await self.jobs.attempt(
                self.live.refresh({STORE, *(anchor.file for anchor in anchors)})
            )
            await self.panes.catch_up()
            self.panes.changed_unnoticed()
            self.app.notify(f"{error_text(conflict)}.", title="Not confirmed", severity="warning")
            return False
        except Exception as error:
            self.app.notify(error_text(error), severity="error")
            return False
        await self.jobs.attempt(self.apply_filter())
        await self.panes.catch_up()
        self.say(f"Re-anchored {named(memories)} · u undoes it")
        return True

    async def action_apply_moves(self) -> None:
        self.say("Looking for certain moves…")
        if not await self.moves.is_nearly_done():
            self.say("Still looking for moved code. The footer offers R once it has been found.")
            return
        result = await self.change(partial(self.workspace.reanchoring.auto, moves_only=True))
        if result and result.changes:
            moves = counted(len(result.changes), "certain move")
            self.say(f"Applied {moves} · u undoes it")
        else:
            self.say("No move is certain." if result else "")

    async def action_step_candidate(self, step: int) -> None:
        if details := await self.selected_details():
            selected = details.selected
            if selected and (count := len(selected.check.candidates)) > 1:
                await self.panes.show_candidate(
                    details.current, (selected.candidate + step) % count
                )
            else:
                self.say("There is no other candidate. a picks any place.")

    async def action_show_candidate(self, index: int, candidate: int) -> None:
        await self.panes.show_candidate(index, candidate)

    async def action_step_anchor(self) -> None:
        if details := await self.selected_details():
            self.panes.show_anchor(details.current + 1)

    def action_show_anchor(self, index: int) -> None:
        self.panes.show_anchor(index)

    async def action_pick_anchor(self) -> None:
        from legendary_tui.app.screens.pickers import AnchorPicker

        if not (details := await self.selected_details()):
            return
        selected = details.selected

        async def move(shown: Anchor | None) -> None:
            if shown:
                await self._confirm(
                    [Confirmation(details.memory, {selected.position if selected else 0: shown})]
                )

        picker = AnchorPicker(
            f"Anchor {named([details.memory])}", selected.check if selected else None
        )
        await self.app.push_screen(picker, move)

    async def action_drop_anchor(self) -> None:
        if not (details := await self.selected_details()):
            return
        if selected := details.selected:
            memory = details.memory
            kept = [anchor for at, anchor in enumerate(memory.anchors) if at != selected.position]
            job = partial(self.workspace.edit, memory.id, seen=memory, anchors=kept)
            await self.change(job, f"Dropped {selected.check.anchor.label}")
            await self.panes.catch_up()
        else:
            self.say("It has no anchor.")

    async def action_open(self) -> None:
        """Opens the editor at the first changed line; with no code, on the memory's own file."""
        if (row := self.rows.row) and row.broken:
            await self.open_in_editor(row.broken.path, row.broken.line)
        elif details := await self.selected_details():
            selected = details.selected
            if selected and (after := selected.change.after):
                added = (row.number for row in selected.diff.rows if row.sign == "+")
                wanted = chain(selected.change.cause_after, added)
                await self.open_in_editor(after.anchor.file, next(wanted, after.first_line))
            else:
                await self.open_in_editor(details.memory.path)
