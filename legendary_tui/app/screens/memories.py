"""The memories screen, with the keys that record, edit, deprecate, pin and tag."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual import on
from textual.binding import Binding, BindingType

from legendary_engine.model.memory import Memory, NewMemory
from legendary_engine.model.results import Saved
from legendary_tui.app.screens.anchor_keys import named
from legendary_tui.app.screens.bearing_keys import BearingKeys
from legendary_tui.app.screens.dialogs import ConfirmDialog, PromptDialog
from legendary_tui.app.state.checked_store import MemoryRow
from legendary_tui.app.widgets.bars import key
from legendary_tui.app.widgets.line_list import LineList


class MemoriesScreen(BearingKeys):
    BINDINGS: ClassVar[list[BindingType]] = [
        *BearingKeys.BINDINGS,
        key("e", "edit", "edit", "Edit this memory, or open a broken file"),
        key("d", "deprecate", "deprecate", "Deprecate with a reason, or restore"),
        key("n", "new", "new", "Record a new memory"),
        key("p", "pin", "pin", "Pin to every brief, or unpin"),
        key("number_sign", "tag", "tag", "Add or remove tags"),
        key("D", "duplicates", "duplicates", "Settle memories that look alike"),
        key("i", "init", "init", "Create the store, and wire up the agents in use"),
    ]
    FOOTER_ORDER = (
        "init",
        "confirm",
        "confirm_sharers",
        "step_candidate(1)",
        "edit",
        "deprecate",
        "confirm_elsewhere",
        "apply_moves",
        "undo",
        "set_focus",
        "page('tester')",
        "step_view(1)",
    )

    def label_for(self, binding: Binding) -> str:
        row, action = self.rows.row, binding.action
        state, marks = row.state if row else "", len(self.rows.marked)
        if self.focused is self.filter:
            return {"back": "clear the filter", "enter": "keep it"}.get(action, "")
        has_memory = bool(marks or (row and row.memory))
        applies = {
            "init": not self.workspace.layout.has_store,
            "edit": bool(row) and not marks,
            "deprecate": has_memory,
            "pin": has_memory and state != "deprecated",
            "tag": bool(marks),
            "mark": has_memory,
            "new": not marks,
            "duplicates": len(self.store.rows) > 1 and not marks,
            "back": bool(marks or self.filter.value),
            "filter": False,
            "enter": False,
        }
        if not applies.get(action, True):
            return ""
        if action == "deprecate" and state == "deprecated":
            return "restore"
        if action == "pin" and row and row.memory and row.memory.pinned:
            return "unpin"
        return super().label_for(binding)

    def _targets(self) -> list[Memory]:
        """Returns the marked memories, or else the selected one. Says so if there is none."""
        marked = [self.store.rows.get(key) for key in sorted(self.rows.marked)]
        memories = [row.memory for row in marked or [self.rows.row] if row and row.memory]
        if not memories:
            self.say_no_memory()
        return memories

    async def _apply(self, verb: str, memories: list[Memory], job: Callable[..., object]) -> bool:
        ids = [memory.id for memory in memories]
        if done := await self.change(partial(job, ids), f"{verb} {named(memories)}") is not None:
            self.set_marks(set())
        return done

    async def action_undo(self) -> None:
        """Undoes the last change, and puts the cursor on the memory that it concerned."""
        before = self.store.versions
        await super().action_undo()
        await self.jobs.attempt(self.apply_filter())
        now = self.store.versions
        for item in self.rows.items:
            if isinstance(item, MemoryRow) and now.get(item.key) != before.get(item.key):
                self.rows.select(item.key)
                break

    async def action_new(self) -> None:
        from legendary_tui.app.screens.memory_form import MemoryForm

        form = MemoryForm("New memory", NewMemory("decision", "", source="human"))
        await self.app.push_screen(form, self._go_to_saved)

    def _go_to_saved(self, saved: Saved | None) -> None:
        row = self.store.rows.get(saved.memory.id) if saved else None
        if row and not self.rows.select(row.key):
            self.filter.clear()
            self.reload()
            self.action_view(row.state)
            self.rows.select(row.key)

    @on(LineList.Chosen)
    async def action_edit(self) -> None:
        from legendary_tui.app.screens.memory_form import MemoryForm

        row = self.rows.row
        if row and row.memory:
            details = await self.selected_details() if row.state == "stale" else self.panes.details
            in_doubt = details if details and details.in_doubt else None
            form = MemoryForm.for_editing(self.workspace, row.memory, in_doubt)
            await self.app.push_screen(form, self._show_edited)
        elif row:
            await self.action_open()
        else:
            self.say_no_memory()

    async def _show_edited(self, saved: Saved | None) -> None:
        """Shows the new text before the next key, which is often `r`."""
        if saved:
            await self.jobs.attempt(self.apply_filter())
            await self.panes.catch_up()

    async def action_deprecate(self) -> None:
        async def deprecate(reason: str) -> bool:
            job = partial(self.workspace.deprecate, reason=reason)
            return await self._apply("Deprecated", active, job)

        memories = self._targets()
        if active := [memory for memory in memories if memory.active]:
            details = self.panes.details
            lost = details.lost if details and [details.memory.id] == [m.id for m in active] else []
            is_gone = self.view == "orphaned" and len(active) > 1
            default = (
                f"{lost[0].check.anchor.label} is gone" if lost else "Its code is gone" * is_gone
            )
            question = (
                "Why does it no longer hold?" if len(active) == 1 else "Why do they no longer hold?"
            )
            await self.app.push_screen(
                PromptDialog(f"Deprecate {named(active)}", question, deprecate, default)
            )
        elif memories:
            await self._apply("Restored", memories, self.workspace.restore)

    async def action_pin(self) -> None:
        if memories := self._targets():
            pinned = not all(memory.pinned for memory in memories)
            job = partial(self.workspace.pin, pinned=pinned)
            if await self._apply("Pinned" if pinned else "Unpinned", memories, job) and pinned:
                self.read("pins", self.workspace.editing.pin_warning, self.warn)

    async def action_tag(self) -> None:
        async def tag(typed: str) -> bool:
            words = typed.replace(",", " ").split()
            add = [word for word in words if not word.startswith("-")]
            remove = [word[1:] for word in words if word.startswith("-")]
            return await self._apply(
                "Tagged", memories, partial(self.workspace.editing.tag, add=add, remove=remove)
            )

        if memories := self._targets():
            question = "Tags to add. Put - before one to remove it."
            await self.app.push_screen(PromptDialog(f"Tag {named(memories)}", question, tag))

    async def action_duplicates(self) -> None:
        from legendary_tui.app.screens.duplicates import DuplicatesScreen

        await self.app.push_screen(DuplicatesScreen())

    async def action_init(self) -> None:
        from legendary_hooks import install

        async def init(agreed: bool | None) -> None:
            if agreed and (report := await self.change(partial(install.init, layout))):
                self.say(f"Wired {', '.join(report.hosts)}. Commit the files to share that.")
                for refused in report.refused:
                    self.warn(f"Left {refused.path} alone: {refused.reason}.")
                self.warn(*report.next_steps)

        layout = self.workspace.layout
        dry_run = self.jobs.call(partial(install.init, layout, dry_run=True), "write")
        if plan := await self.jobs.attempt(dry_run):
            if steps := "\n".join(f"{change.action} {change.path}" for change in plan.changes):
                await self.app.push_screen(
                    ConfirmDialog("Set up legendary", steps, "go ahead"), init
                )
            else:
                self.say(f"Already wired: {', '.join(plan.hosts)}.")
