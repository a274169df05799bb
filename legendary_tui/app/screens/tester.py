"""The tester: what the hooks would say to some output, a command, a prompt or code."""

from __future__ import annotations

import os
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.widgets import Input, Label

from legendary_engine.base.errors import Refused
from legendary_engine.model.activity import CHARS_PER_TOKEN
from legendary_engine.model.matches import MatchResult
from legendary_engine.model.memory import Anchor, Memory, NewMemory
from legendary_tui.app.rendering import match_text
from legendary_tui.app.screens.dialogs import PromptDialog
from legendary_tui.app.screens.memory_form import MemoryForm
from legendary_tui.app.screens.pickers import MemoryPicker
from legendary_tui.app.screens.screen_frame import WorkbenchScreen
from legendary_tui.app.state.tester_modes import MODES
from legendary_tui.app.widgets.bars import StatusBar, key
from legendary_tui.app.widgets.choice_field import ChoiceField
from legendary_tui.app.widgets.drawing import set_titles
from legendary_tui.app.widgets.sample_pane import SamplePane
from legendary_tui.app.widgets.state_access import caught_up
from legendary_tui.app.widgets.text_field import TextField
from legendary_tui.app.widgets.text_pane import TextPane
from legendary_tui.text_input import read_text
from legendary_tui.wording import quoted

_NOTHING = MatchResult((), (), "")


class TesterScreen(WorkbenchScreen):
    AUTO_FOCUS = "#output"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("ctrl+r", "next_mode", "next mode", "Try output, a command, a prompt or code"),
        key("ctrl+t", "add_rule", "add as", "Add this line to a memory's triggers or rules"),
        key("ctrl+n", "new_memory", "new memory", "Start a memory from this text"),
        key("ctrl+o", "load", "load", "Load the text from a file"),
        key("ctrl+l", "clear", "clear", "Clear the text"),
        key("escape", "page('memories')", "back", "Go back to the memories"),
        key("tab", "next_field"),
    ]
    FOOTER_ORDER = ("next_mode", "add_rule", "new_memory", "page('memories')")

    def __init__(self) -> None:
        super().__init__()
        self._mode = MODES["output"]
        self._modes = ChoiceField(list(MODES), self._mode.moment, id="moment")
        self._modes.can_focus = False
        self._sample = SamplePane()
        self._set_aside: dict[str, str] = {}
        """The text of each mode that has been left."""
        self._command = TextField(placeholder="optional", id="command")
        self._status = TextField(id="status")
        self._status.restrict = r"-?\d{0,3}"
        self._file = TextField(placeholder="optional", id="file")
        self._matches = TextPane(id="matches")
        self._reply = TextPane(id="reply")

    def compose_body(self) -> ComposeResult:
        yield self._modes
        with Container(id="bench"):
            with Vertical(self._sample, id="sample"):
                run = Label("Command"), self._command, Label("Exit"), self._status
                yield Horizontal(*run, id="for-output", classes="circumstances")
                yield Horizontal(Label("File"), self._file, id="for-code", classes="circumstances")
            yield Container(self._matches, self._reply, id="verdicts")

    def on_mount(self) -> None:
        self._name_the_mode()

    def label_for(self, binding: Binding) -> str:
        mode, has_text = self._mode, bool(self._sample.text)
        can_save = has_text and bool(mode.field)
        labels = {
            "add_rule": f"add as {mode.rule}" * can_save,
            "new_memory": f"new {'episode' if mode.moment == 'output' else 'memory'}" * can_save,
            "clear": "clear" * has_text,
            "page('tester')": "",
        }
        return labels.get(binding.action, binding.description)

    def on_screen_resume(self) -> None:
        self._sample.take_focus()

    async def action_next_field(self) -> None:
        await caught_up(self.focused)
        self.focus_next()

    async def action_next_mode(self) -> None:
        await caught_up(self.focused)
        self._modes.action_step(1)
        await self._change_mode()

    @on(ChoiceField.Changed)
    async def _change_mode(self) -> None:
        if (chosen := MODES[self._modes.value]) is not self._mode:
            self._set_aside[self._mode.moment], self._mode = self._sample.text, chosen
            self._name_the_mode()
            self._show(None)
            await self._sample.replace(self._set_aside.get(chosen.moment, ""))

    def _name_the_mode(self) -> None:
        set_titles(self._sample, self._mode.title)
        self._sample.box.placeholder = self._mode.placeholder
        self.set_class(self._mode.moment in ("command", "prompt"), "-short-text")
        for row in self.query(".circumstances"):
            row.display = row.id == f"for-{self._mode.moment}"

    @on(SamplePane.Changed)
    @on(Input.Changed)
    def reload(self) -> None:
        if self._sample.text.strip():
            self.jobs.spawn(self._match, "match")
            self.query_one(StatusBar).set_position("matching…")
        else:
            self._show(None)
        self.refresh_bindings()

    async def _match(self) -> None:
        text, moment, status = self._sample.text, self._mode.moment, self._status.value
        if moment == "output":
            code = int(status) if status.strip("-") else None
            job = partial(self.workspace.match, text, self._command.value, code)
        else:
            job = partial(self.workspace.preview, moment, text, self._file.value.strip())
        result = await self.jobs.call(job, "match")
        if not self.is_running:
            return
        self._show(result)
        warnings = await self.jobs.call(partial(self.shared.broad_rules.fired_in, result), "rules")
        if warnings and self.is_running:
            self._matches.show(*match_text.reasons(self._mode, result, warnings), keep_scroll=True)

    def _show(self, result: MatchResult | None) -> None:
        if result is None:
            self.jobs.cancel("match")
        self.query_one(StatusBar).set_position("")
        self._sample.mark_lines(match_text.marks(result or _NOTHING))
        if result is None:
            reasons = match_text.invitation(self._mode, self.live.store.views["all"])
        else:
            reasons = match_text.reasons(self._mode, result)
        self._matches.show(*reasons, title=match_text.tally(result), keep_scroll=True)
        reply = result.context if result else ""
        self._reply.show(reply or Text("Nothing.", "muted"), keep_scroll=True)
        size = f"{len(reply):,} characters, about {len(reply) // CHARS_PER_TOKEN:,} tokens"
        title = "Refused once, with this" if result and result.refuses else "The agent would read"
        set_titles(self._reply, title, size * bool(reply))

    def on_paste(self, event: events.Paste) -> None:
        """Replaces the text with a paste that no field took."""
        self.jobs.spawn(partial(self._sample.replace, event.text))

    def action_go_to_line(self, number: int) -> None:
        self._sample.go_to_line(number)

    async def action_clear(self) -> None:
        await caught_up(self.focused)
        await self._sample.replace("")

    async def action_load(self) -> None:
        def read(typed: str) -> str:
            path = os.path.join(self.workspace.root, os.path.expanduser(typed))
            if not os.path.isfile(path):
                raise Refused(f"there is no file at {path}; check the path")
            return read_text(path)

        async def load(typed: str) -> bool:
            text = await self.jobs.attempt(self.jobs.call(partial(read, typed), "paste"))
            if text is not None:
                if self._mode.moment == "code":
                    self._file.value = typed
                await self._sample.replace(text)
            return text is not None

        question = "The path of a file, from the root of the repository."
        await self.app.push_screen(PromptDialog(f"Load {self._mode.moment}", question, load))

    async def _has_rules(self) -> bool:
        await caught_up(self.focused)
        if not self._mode.field:
            self.say("Prompts are matched by a memory's own words, so there is no rule to add.")
        return bool(self._mode.field)

    async def action_add_rule(self) -> None:
        async def add(memory: Memory | None) -> None:
            if memory:
                rules = {mode.field: (*getattr(memory, mode.field), rule)}
                job = partial(self.workspace.edit, memory.id, seen=memory, **rules)
                saved = await self.change(job, f"Added a {mode.rule} to {quoted(memory.title, 36)}")
                self.warn(*saved.trigger_warnings if saved else ())

        if not await self._has_rules():
            return
        mode, rule = self._mode, self._sample.selected_text
        is_output = mode.moment == "output"
        if not rule:
            self.say("Put the cursor on the line to add, or select a part of it.")
        elif is_output and (refusal := self.workspace.lint_trigger(rule).refusal):
            self.warn(refusal)
        else:
            picker = MemoryPicker(f"Add {quoted(rule, 56)} to", "type:episode" * is_output)
            await self.app.push_screen(picker, add)

    async def action_new_memory(self) -> None:
        if not await self._has_rules():
            return
        mode, picked = self._mode, [self._sample.selected_text]
        start = NewMemory("episode" if mode.moment == "output" else "decision", "", source="human")
        if mode.moment == "output":
            job = partial(self.workspace.pick_triggers, self._sample.text)
            picked = [*(await self.jobs.attempt(self.jobs.call(job, "paste")) or picked)]
        elif mode.moment == "code" and (file := self._file.value.strip()):
            start = start.replace(anchors=(Anchor(file),))
        start = start.replace(**{mode.field: tuple(filter(None, picked))})
        await self.app.push_screen(MemoryForm(f"New {start.type}", start))
