"""The dialog that chooses the lines of code that a memory is about."""

from __future__ import annotations

from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from legendary_engine.base.errors import Conflict
from legendary_engine.model.memory import Memory
from legendary_engine.workspace import Workspace
from legendary_tui.app.rendering.code_diff import CodeDiff
from legendary_tui.app.rendering.memory_details import AnchorDiff, MemoryDetails
from legendary_tui.app.rendering.memory_text import FOCUS_MARK
from legendary_tui.app.screens.dialogs import Dialog
from legendary_tui.app.widgets.bars import key
from legendary_tui.app.widgets.drawing import set_titles
from legendary_tui.app.widgets.line_list import LineList
from legendary_tui.app.widgets.text_pane import TextPane
from legendary_tui.wording import quoted


class FocusPicker(Dialog[None]):
    """Lists an anchor's diff line by line, with today's focus chosen."""

    AUTO_FOCUS = "LineList"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space", "toggle_line", "add or remove"),
        key("enter", "save", "save"),
        key("x", "clear", "let its words decide"),
    ]

    def __init__(self, details: MemoryDetails, code: AnchorDiff) -> None:
        super().__init__(f"Which lines is {quoted(details.memory.title, 50)} about?")
        self._memory, self._note, self._code = details.memory, details.note, code
        self._chosen = set(code.diff.find(code.change.focus_before, code.change.focus_after))
        self._has_toggled = False
        self._lines: LineList[int] = LineList(self._draw)

    @staticmethod
    def gather(workspace: Workspace, memory: Memory, shown: AnchorDiff) -> AnchorDiff:
        """Reads all of an anchor's code. Of a fresh one, the workbench has only the start."""
        if shown.check.in_doubt:
            return shown
        change = workspace.codebase.change(memory, shown.check)
        return AnchorDiff(shown.position, shown.check, change, CodeDiff(change))

    def compose_body(self) -> ComposeResult:
        yield TextPane(*self._note, classes="note")
        yield self._lines

    def on_mount(self) -> None:
        set_titles(self._lines, self._code.check.anchor.label)
        self._lines.set_items(range(len(self._code.diff.rows)))
        self._lines.move_to(min(self._chosen, default=0))

    def label_for(self, binding: Binding) -> str:
        if binding.action == "save" and not self._has_toggled:
            return "this line alone"
        return binding.description * (binding.action != "clear" or bool(self._memory.focus))

    def _draw(self, at: int, width: int) -> list[Text]:
        return [self._code.diff.one_line(at, FOCUS_MARK * (at in self._chosen), width)]

    @on(LineList.Chosen)
    def action_toggle_line(self) -> None:
        self._chosen ^= {self._lines.cursor}
        self._has_toggled = True
        self._lines.redraw()
        self._lines.action_move(1)
        self.refresh_bindings()

    async def action_save(self) -> None:
        await self._save(self._chosen if self._has_toggled else {self._lines.cursor})

    async def action_clear(self) -> None:
        await self._save(set())

    async def _save(self, chosen: set[int]) -> None:
        done = f"{'Set' if chosen else 'Cleared'} the focus of {quoted(self._memory.title, 36)}"
        if await self.change(partial(self._write, chosen), done):
            self.answer(None)

    def _write(self, chosen: set[int]) -> Memory:
        workspace, code = self.workspace, self._code
        [checked] = workspace.check([self._memory])
        today = workspace.codebase.history.change(checked.checks[code.position]).after
        if today != code.change.after:  # the numbers would name other lines
            raise Conflict(f"{code.check.anchor.label} has changed since it was shown; try again")
        rows = [code.diff.rows[at] for at in chosen]
        return workspace.set_focus(
            self._memory.id,
            [row.number for row in rows if row.sign != "-"],
            old_lines=[row.number for row in rows if row.sign == "-"],
            anchor=code.position,
        )
