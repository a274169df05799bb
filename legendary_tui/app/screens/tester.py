"""The trigger tester: what guard would say to some output, as you type it."""

from __future__ import annotations

import os
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.widgets import Input, Label, TextArea

from legendary_engine.base.errors import Refused
from legendary_engine.base.sanitize import visible
from legendary_engine.model.matches import MatchResult
from legendary_engine.model.memory import Memory, NewMemory
from legendary_tui.app.rendering import match_text
from legendary_tui.app.screens.dialogs import PromptDialog
from legendary_tui.app.screens.memory_form import MemoryForm
from legendary_tui.app.screens.pickers import MemoryPicker
from legendary_tui.app.screens.screen_frame import WorkbenchScreen
from legendary_tui.app.widgets.bars import StatusBar, key
from legendary_tui.app.widgets.drawing import set_titles
from legendary_tui.app.widgets.line_list import LineList
from legendary_tui.app.widgets.state_access import caught_up
from legendary_tui.app.widgets.text_box import TextBox, is_editable
from legendary_tui.app.widgets.text_field import TextField
from legendary_tui.app.widgets.text_pane import TextPane
from legendary_tui.text_input import read_text
from legendary_tui.wording import counted, quoted

_ESCAPE_SHOWN = visible("\x1b")
_NOTHING = MatchResult((), (), "")


class TesterScreen(WorkbenchScreen):
    AUTO_FOCUS = "#output"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("ctrl+t", "add_trigger", "add as trigger", "Add this line to an episode's triggers"),
        key("ctrl+n", "new_episode", "new episode", "Start an episode from this output"),
        key("ctrl+o", "load", "load", "Load the output from a file"),
        key("ctrl+l", "clear", "clear", "Clear the output"),
        key("escape", "page('memories')", "back", "Go back to the memories"),
        key("tab", "next_field"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._output = TextBox(
            placeholder="Paste a command's output here", numbered=True, id="output"
        )
        self._long_output: LineList[int] = LineList(self._draw_long_line, id="long-output")
        self._long_output.display = False
        self._long_text, self._long_lines = "", [""]
        """Output that is too large to edit. It is matched whole, and listed line by line."""
        self._command = TextField(placeholder="optional", id="command")
        self._status = TextField(id="status")
        self._status.restrict = r"-?\d{0,3}"
        self._matches = TextPane(id="matches")
        self._reply = TextPane(id="reply")
        self._marks: dict[int, str] = {}

    def compose_body(self) -> ComposeResult:
        with Container(id="bench"):
            with Vertical(id="sample"):
                with Vertical(
                    self._output, self._long_output, id="output-pane", classes="pane"
                ) as pane:
                    set_titles(pane, "Output")
                yield Horizontal(
                    Label("Command"), self._command, Label("Exit"), self._status, id="run"
                )
            yield Container(self._matches, self._reply, id="verdicts")

    def label_for(self, binding: Binding) -> str:
        needs_output = binding.action in ("add_trigger", "new_episode", "clear")
        is_idle = needs_output and not (self._long_text or self._output.text)
        return "" if is_idle or binding.action == "page('tester')" else binding.description

    def on_screen_resume(self) -> None:
        self._focus_output()

    def _focus_output(self) -> None:
        self.set_focus(self._long_output if self._long_text else self._output)

    async def action_next_field(self) -> None:
        await caught_up(self.focused)
        self.focus_next()

    @property
    def _text(self) -> str:
        """The output with its colour codes, as guard would meet it."""
        return self._long_text or self._output.text.replace(_ESCAPE_SHOWN, "\x1b")

    @on(TextArea.Changed)
    @on(Input.Changed)
    def reload(self) -> None:
        text, status = self._text, self._status.value
        code = int(status) if status.strip("-") else None
        if text.strip():
            job = partial(self.workspace.match, text, self._command.value, code)
            self.read("match", job, self._show)
            self.query_one(StatusBar).set_position("matching…")
        else:
            self.jobs.cancel("match")
            self._show(None)
        self.refresh_bindings()

    def _show(self, result: MatchResult | None) -> None:
        self.query_one(StatusBar).set_position("")
        self._marks = match_text.marks(result or _NOTHING)
        self._output.mark_lines(self._marks)
        self._long_output.redraw()
        self._matches.show(
            *match_text.reasons(result), title=match_text.tally(result), keep_scroll=True
        )
        reply = result.context if result else ""
        self._reply.show(reply or Text("Nothing.", "muted"), keep_scroll=True)
        size = f"{len(reply):,} characters, about {len(reply) // 4:,} tokens" if reply else ""
        set_titles(self._reply, "The agent would read", size)

    def on_paste(self, event: events.Paste) -> None:
        """Replaces the output with a paste that no field took."""
        self.jobs.spawn(partial(self._replace_output, event.text))

    @on(TextBox.Overfull)
    def _take_long_paste(self, event: TextBox.Overfull) -> None:
        self.jobs.spawn(partial(self._replace_output, self._text + event.text))

    async def _replace_output(self, text: str) -> None:
        def split() -> tuple[str, list[str]]:
            # Terminals paste line breaks as carriage returns.
            whole = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
            return whole, whole.split("\n")

        is_long = not is_editable(text)
        self._long_text, self._long_lines = (
            await self.jobs.call(split, "paste") if is_long else ("", [""])
        )
        self._output.load_text("" if is_long else visible(text))
        self._long_output.set_items(range(len(self._long_lines)), keep_cursor=False)
        self._long_output.action_move_to_end(1)
        self._output.display, self._long_output.display = not is_long, is_long
        size = f"{counted(len(self._long_lines), 'line')}, too large to edit" if is_long else ""
        set_titles(self.query_one("#output-pane"), "Output", size)
        self._focus_output()
        self.reload()

    def _draw_long_line(self, index: int, width: int) -> list[Text]:
        text = visible(self._long_lines[index][: 2 * width]).replace("\n", " ").expandtabs(4)
        number = f"{index + 1:>{len(str(len(self._long_lines)))}} "
        return [Text.assemble((number, "muted"), (text, self._marks.get(index + 1, "")))]

    def action_go_to_line(self, number: int) -> None:
        self._long_output.move_to(number - 1)
        self._output.move_cursor((number - 1, 0), center=True)
        self._focus_output()

    async def action_clear(self) -> None:
        await caught_up(self.focused)
        await self._replace_output("")

    async def action_load(self) -> None:
        def read(typed: str) -> str:
            path = os.path.join(self.workspace.root, os.path.expanduser(typed))
            if not os.path.isfile(path):
                raise Refused(f"there is no file at {path}; check the path")
            return read_text(path)

        async def load(typed: str) -> bool:
            text = await self.jobs.attempt(self.jobs.call(partial(read, typed), "paste"))
            if text is not None:
                await self._replace_output(text)
            return text is not None

        question = "The path of a file, from the root of the repository."
        await self.app.push_screen(PromptDialog("Load output", question, load))

    def _selected_text(self) -> str:
        """Returns the selection, or the nearest line at or above the cursor that is not blank."""
        if self._long_text:
            above = self._long_lines[: self._long_output.cursor + 1]
        else:
            above = [*self._output.document.lines[: self._output.cursor_location[0] + 1]]
            above.append(self._output.selected_text)
        text = next((line for line in reversed(above) if line.strip()), "")
        return Text.from_ansi(text.replace(_ESCAPE_SHOWN, "\x1b")).plain.strip()

    async def action_add_trigger(self) -> None:
        async def add(episode: Memory | None) -> None:
            if episode:
                triggers = (*episode.triggers, trigger)
                job = partial(self.workspace.edit, episode.id, seen=episode, triggers=triggers)
                saved = await self.change(job, f"Added a trigger to {quoted(episode.title, 36)}")
                self.warn(*saved.trigger_warnings if saved else ())

        await caught_up(self.focused)
        if not (trigger := self._selected_text()):
            self.say("Put the cursor on the line that names the failure.")
        elif refusal := self.workspace.lint_trigger(trigger).refusal:
            self.warn(refusal)
        else:
            heading = f"Add {quoted(trigger, 56)} to"
            await self.app.push_screen(MemoryPicker(heading, "type:episode"), add)

    async def action_new_episode(self) -> None:
        await caught_up(self.focused)
        picking = self.jobs.call(partial(self.workspace.pick_triggers, self._text), "paste")
        picked = await self.jobs.attempt(picking) or [self._selected_text()]
        triggers = tuple(filter(None, picked))
        start = NewMemory("episode", "", triggers=triggers, source="human")
        await self.app.push_screen(MemoryForm("New episode", start))
