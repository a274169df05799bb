"""The keys that confirm, move and drop anchors. None confirms code that has not been on show."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType

from legendary_engine.base.errors import Conflict
from legendary_engine.base.layout import STORE
from legendary_engine.base.sanitize import one_line
from legendary_engine.model.memory import Anchor, Memory
from legendary_engine.model.results import Confirmation
from legendary_tui.output import counted
from legendary_tui.screens.base import key
from legendary_tui.screens.browser import Browser

if TYPE_CHECKING:
    from legendary_tui.workbench.cases import Case


def named(memories: Sequence[Memory]) -> str:
    return f"“{one_line(memories[0].title, 44)}”" if len(memories) == 1 else counted(len(memories))


class Anchoring(Browser):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("r", "confirm", "still true", "Re-anchor to the code on show"),
        key("R", "apply_moves", "apply moves", "Apply every certain move"),
        key("l,right", "step_candidate(1)", "next candidate", "Show the next candidate"),
        key("h,left", "step_candidate(-1)", "", "Show the previous candidate"),
        key("a", "pick_anchor", "anchor", "Pick another anchor"),
        key("full_stop", "step_anchor", "next anchor", "Choose the anchor for a, x, o, h and l"),
        key("x", "drop_anchor", "drop anchor", "Drop this anchor, and keep the memory"),
        key("o", "open", "open", "Open the code in $EDITOR"),
    ]

    def label_for(self, binding: Binding) -> str:
        case, marks, moves = self.detail.case, len(self.rows.marked), len(self.rows.moved)
        exhibit = case.exhibit if case else None
        candidates = len(exhibit.check.candidates) if exhibit else 0
        verb = "move it here" if candidates else "still true"
        labels = {
            "confirm": f"confirm {marks:,}"
            if marks
            else verb * bool(case and case.confirmation.shown),
            "apply_moves": f"apply {counted(moves, 'move')}" * bool(moves),
            "step_candidate(1)": "other candidate" * (candidates > 1),
            "pick_anchor": "anchor" * bool(case and not marks),
            "step_anchor": "next anchor" * bool(case and len(case.exhibits) > 1),
            "drop_anchor": "drop anchor" * bool(case and exhibit in case.lost),
            "open": "open" * bool(exhibit and not marks),
        }
        return labels.get(binding.action, binding.description)

    def say_no_memory(self) -> None:
        is_broken = bool(self.rows.row)
        self.workbench.say(
            "Mend the file first: e opens it." if is_broken else "No memory is selected."
        )

    async def _case(self) -> Case | None:
        """The selected row's case, once it is on show. Otherwise says why there is none."""
        await self.workbench.attempt(self.apply_filter())
        self.show_selected()
        row = self.rows.row
        if not (row and row.memory):
            self.say_no_memory()
            return None
        case = await self.detail.case_on_show()
        if case is None or case.memory.id != row.key:
            self.workbench.say("Its code is not on show yet, so nothing was done.")
            return None
        return case

    async def action_confirm(self) -> None:
        if self.rows.marked:
            await self._confirm_marked()
        elif case := await self._case():
            await self._confirm_one(case)

    async def _confirm_one(self, case: Case) -> None:
        say, confirmation = self.workbench.say, case.confirmation
        lost = case.lost[0].check.anchor.label if case.lost else ""
        if not case.memory.active:
            say("It is deprecated. d restores it.")
        elif confirmation.shown and self.detail.changed_unnoticed():
            say("The code changed just as you pressed r, so nothing was confirmed. Look again.")
        elif confirmation.shown and self.detail.hides_an_anchor:
            self.detail.code.scroll_pages(1)
            say("Another anchor is in doubt further down. r again goes on.")
        elif confirmation.shown:
            if not await self._confirm([confirmation]):
                return
            if lost:
                say(f"Confirmed what was found, but {lost} is gone. a picks a place, x drops it.")
            elif (row := self.rows.row) and row.key == case.memory.id:  # as in the All view
                self.rows.action_move(1)
        elif lost:
            say("There is no code to confirm. a picks a place, x drops the anchor, d deprecates.")
        else:
            say(
                "Nothing about it is in doubt."
                if case.exhibits
                else "It has no anchor. a picks one."
            )

    async def _confirm_marked(self) -> None:
        self.show_selected()
        await self.detail.case_on_show()
        self.show_selected()
        marked = [self.inventory.rows[key] for key in sorted(self.rows.marked)]
        active = [row for row in marked if row.state != "deprecated"]
        ready = [self.seen[row.key] for row in active if row.key in self.seen]
        ready = [confirmation for confirmation in ready if confirmation.shown]
        if ready and not await self._confirm(ready):
            return
        rows = self.inventory.rows
        left = {
            r.key for r in active if r.key in rows and rows[r.key].state in ("stale", "orphaned")
        }
        self.set_marks(left)
        if left:
            self.workbench.say(
                f"Confirmed {len(ready):,}. Still marked: {len(left):,} whose code was not on show."
            )
        elif not ready:
            self.workbench.say("Nothing about them is in doubt.")

    async def _confirm(self, confirmations: list[Confirmation]) -> bool:
        memories = [confirmation.memory for confirmation in confirmations]
        app = self.workbench
        try:
            await app.write(partial(self.workspace.reanchoring.confirm, confirmations))
        except Conflict as conflict:
            anchors = [a for c in confirmations for a in (*c.shown.values(), *c.memory.anchors)]
            await app.attempt(app.live.refresh({STORE, *(anchor.file for anchor in anchors)}))
            await self.detail.catch_up()
            self.detail.changed_unnoticed()
            app.notify(f"{app.explain(conflict)}.", title="Not confirmed", severity="warning")
            return False
        except Exception as error:
            app.notify(app.explain(error), severity="error")
            return False
        await app.attempt(self.apply_filter())
        await self.detail.catch_up()
        app.say(f"Re-anchored {named(memories)} · u undoes it")
        return True

    async def action_apply_moves(self) -> None:
        self.workbench.say("Looking for certain moves…")
        result = await self.change(partial(self.workspace.reanchoring.auto, moves_only=True))
        if result and result.changes:
            moves = counted(len(result.changes), "certain move")
            self.workbench.say(f"Applied {moves} · u undoes it")
        else:
            self.workbench.say("No move is certain." if result else "")

    async def action_step_candidate(self, step: int) -> None:
        if case := await self._case():
            exhibit = case.exhibit
            if exhibit and (count := len(exhibit.check.candidates)) > 1:
                await self.detail.show_candidate(case.current, (exhibit.candidate + step) % count)
            else:
                self.workbench.say("There is no other candidate. a picks any place.")

    async def action_show_candidate(self, index: int, candidate: int) -> None:
        await self.detail.show_candidate(index, candidate)

    async def action_step_anchor(self) -> None:
        if case := await self._case():
            self.detail.show_anchor(case.current + 1)

    def action_show_anchor(self, index: int) -> None:
        self.detail.show_anchor(index)

    async def action_pick_anchor(self) -> None:
        from legendary_tui.screens.picker import AnchorPicker

        if not (case := await self._case()):
            return
        exhibit = case.exhibit

        async def move(shown: Anchor | None) -> None:
            if shown:
                await self._confirm(
                    [Confirmation(case.memory, {exhibit.position if exhibit else 0: shown})]
                )

        picker = AnchorPicker(f"Anchor {named([case.memory])}", exhibit.check if exhibit else None)
        await self.app.push_screen(picker, move)

    async def action_drop_anchor(self) -> None:
        if not (case := await self._case()):
            return
        if exhibit := case.exhibit:
            memory = case.memory
            kept = [anchor for at, anchor in enumerate(memory.anchors) if at != exhibit.position]
            job = partial(self.workspace.edit, memory.id, seen=memory, anchors=kept)
            await self.change(job, f"Dropped {exhibit.check.anchor.label}")
            await self.detail.catch_up()
        else:
            self.workbench.say("It has no anchor.")

    async def action_open(self) -> None:
        """At the first changed line. With no code to open, opens the memory's own file."""
        if (row := self.rows.row) and row.broken:
            await self.open_in_editor(row.broken.path, row.broken.line)
        elif case := await self._case():
            exhibit = case.exhibit
            if exhibit and (after := exhibit.change.after):
                added = (number for sign, number, _ in exhibit.diff.rows if sign == "+")
                await self.open_in_editor(after.anchor.file, next(added, after.first_line))
            else:
                await self.open_in_editor(case.memory.path)
