"""The form for a new memory or an edit."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical, VerticalScroll
from textual.widgets import Label, TextArea

from legendary_engine.base.sanitize import visible
from legendary_engine.model.anchor_syntax import parse_anchor
from legendary_engine.model.memory import MEMORY_TYPES, Memory, NewMemory
from legendary_engine.model.results import Saved
from legendary_engine.workspace import Workspace
from legendary_tui.app.rendering import form_notes
from legendary_tui.app.rendering.anchor_diffs import AnchorDiffsText
from legendary_tui.app.rendering.memory_details import MemoryDetails
from legendary_tui.app.rendering.text import prose, shortened, with_keys
from legendary_tui.app.screens.dialogs import Dialog
from legendary_tui.app.state.anchor_hints import AnchorHint, AnchorHints
from legendary_tui.app.state.jobs import error_text
from legendary_tui.app.widgets.bars import key
from legendary_tui.app.widgets.choice_field import ChoiceField
from legendary_tui.app.widgets.state_access import caught_up
from legendary_tui.app.widgets.text_box import TextBox, is_editable
from legendary_tui.app.widgets.text_field import TextField
from legendary_tui.app.widgets.text_pane import TextPane
from legendary_tui.wording import quoted

_LINE_BREAK = " ⏎ "
"""Stands for a line break within one trigger or rule."""
_AUDIENCES = ("shared", "personal")
_EFFECTS = ("tell", "stop")
_EDITED = ("type", "title", "body", "anchors", "triggers", "commands", "stop", "avoid", "tags")
_TYPING_SECONDS = 0.3


class MemoryForm(Dialog[Saved]):
    """Edits a memory's fields, and hands them to `save`, which by default records a new memory.

    `save` runs on a thread, and if it raises, the form stays open.
    A field that was not touched is handed to `save` exactly as it was in `start`.
    The diffs of `in_doubt` are shown beside the fields.
    """

    AUTO_FOCUS = "#title"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("ctrl+s", "save", "save"),
        key("tab", "tab", "next field"),
        key("shift+tab", "app.focus_previous"),
        key("ctrl+n", "step_completion(1)", "other completion"),
        key("alt+down", "scroll_diffs(0.5)"),
        key("alt+up", "scroll_diffs(-0.5)"),
    ]

    def __init__(
        self,
        heading: str,
        start: NewMemory,
        save: Callable[[NewMemory], Saved] | None = None,
        in_doubt: MemoryDetails | None = None,
    ) -> None:
        super().__init__(heading)
        self._start, self._save, self._in_doubt = start, save, in_doubt
        body_fits = is_editable(start.body)
        self._type = ChoiceField(MEMORY_TYPES, start.type, id="type")
        self._personal = ChoiceField(_AUDIENCES, _AUDIENCES[start.personal], id="personal")
        self._title = TextField(start.title, id="title")
        self._body = TextBox(start.body if body_fits else shortened(start.body, 5_000), id="body")
        self._body.read_only = not body_fits
        self._anchors = TextBox("\n".join(anchor.label for anchor in start.anchors), id="anchors")
        self._triggers = TextBox(_one_a_line(start.triggers), id="triggers")
        self._commands = TextBox(_one_a_line(start.commands), id="commands")
        self._stop = ChoiceField(_EFFECTS, _EFFECTS[start.stop], id="stop")
        self._avoid = TextBox(_one_a_line(start.avoid), id="avoid")
        self._tags = TextField(", ".join(start.tags), id="tags")
        self._rows: list[tuple[ChoiceField | TextField | TextBox, ...]] = [
            *((field,) for field in (self._type, self._title, self._body, self._anchors)),
            (self._triggers,),
            (self._commands, self._stop),
            (self._avoid,),
            (self._tags, self._personal),
        ]
        self._note = TextPane(id="note")
        self._note.can_focus = False
        self._untouched = self._texts()
        self._warned_at: dict[str, str] | None = None
        self._hints: AnchorHints | None = None
        self._hint, self._completion = AnchorHint(), 0

    @classmethod
    def for_editing(
        cls, workspace: Workspace, memory: Memory, in_doubt: MemoryDetails | None = None
    ) -> MemoryForm:
        def save(typed: NewMemory) -> Saved:
            return workspace.edit(memory.id, seen=memory, **form_fields(typed))

        form = cls(f"Edit {memory.id}", NewMemory(**form_fields(memory)), save, in_doubt)
        form._personal.display = False  # an edit cannot move a memory into git, or out of it
        return form

    def compose_body(self) -> ComposeResult:
        with Container(id="form"):
            with Vertical(id="fields"):
                with VerticalScroll(can_focus=False):
                    for row in self._rows:
                        name = str(row[0].id)
                        yield Horizontal(Label(name.title()), *row, classes=f"row {name}")
                yield self._note
            if self._in_doubt:
                self.add_class("-with-diff")
                diffs = TextPane(AnchorDiffsText(self._in_doubt), title="Then and now", id="diffs")
                diffs.more_hint = "↓ more below: alt+↓"
                yield diffs

    def label_for(self, binding: Binding) -> str:
        offers = len(self._hint.completions) if self.focused is self._anchors else 0
        if binding.action == "tab" and offers:
            return "complete"
        return "" if "completion" in binding.action and offers < 2 else binding.description

    def _texts(self) -> dict[str, str]:
        fields = (field for row in self._rows for field in row)
        return {str(f.id): f.text if isinstance(f, TextBox) else f.value for f in fields}

    def _typed(self) -> NewMemory:
        start = self._start
        anchors = {visible(anchor.label): anchor for anchor in start.anchors}
        readers: dict[str, Callable[[str], object]] = {
            "anchors": lambda text: tuple(anchors.get(a) or parse_anchor(a) for a in _lines(text)),
            "personal": lambda text: text == "personal",
            "stop": lambda text: text == "stop",
            **dict.fromkeys(("triggers", "commands", "avoid"), _entries),
            "tags": lambda text: tuple(_lines(text.replace(",", "\n"))),
        }
        changed = {name: t for name, t in self._texts().items() if t != self._untouched[name]}
        return start.replace(**{name: readers.get(name, str)(t) for name, t in changed.items()})

    async def action_save(self) -> None:
        await caught_up(self.focused)
        self.jobs.cancel("hints")
        try:
            job = partial(self._save or self.workspace.remember, self._typed())
            saved = await self.live.write(job)
        except Exception as error:
            self._note.show(prose(f"× {error_text(error)}", "orphaned"))
            return
        self.say(f"Saved {quoted(saved.memory.title)} · u undoes it" * saved.is_new)
        alike = [f"It looks like “{other.title}”; D compares them." for other in saved.similar[:1]]
        self.warn(*saved.notes, *alike)
        memory, start = saved.memory, self._start
        if (memory.commands, memory.avoid) != (start.commands, start.avoid):
            self.jobs.spawn(partial(self._warn_of_broad_rules, memory))
        self.answer(saved)

    async def _warn_of_broad_rules(self, memory: Memory) -> None:
        job = partial(self.shared.broad_rules.among, memory.commands, memory.avoid, memory.anchors)
        self.warn(*await self.jobs.call(job, "rules"))

    async def action_cancel(self) -> None:  # type: ignore[override]
        await caught_up(self.focused)
        if self._texts() in (self._untouched, self._warned_at):
            self.answer(None)
        else:
            self.jobs.cancel("hints")
            self._warned_at = self._texts()
            self._note.show(with_keys("`esc` again discards what you typed. `^s` saves it."))

    async def action_tab(self) -> None:
        await caught_up(self.focused)
        if self.focused is self._anchors:
            await self.jobs.attempt(self._hint_at_anchor())
            if self._hint.completions:
                self._anchors.replace_current_line(self._hint.completions[self._completion])
                return
        self.focus_next()

    def action_step_completion(self, step: int) -> None:
        if self.focused is self._anchors and self._hint.completions:
            self._completion = (self._completion + step) % len(self._hint.completions)
            self._show_hint()

    def action_scroll_diffs(self, pages: float) -> None:
        for pane in self.query("#diffs").results(TextPane):
            pane.scroll_pages(pages)

    def on_input_submitted(self) -> None:
        self.focus_next()

    @on(TextBox.Overfull)
    def _refuse_paste(self) -> None:
        self._note.show(
            Text("× That paste is too large for a memory; keep what matters.", "orphaned")
        )

    def on_descendant_focus(self) -> None:
        self._guide()

    @on(TextArea.SelectionChanged, "#anchors")
    @on(TextArea.Changed, "#anchors, #triggers, #commands, #avoid")
    def _guide(self) -> None:
        field = self.focused
        if field is self._anchors and self._anchors.current_line.strip():
            self.jobs.spawn(self._hint_at_anchor, "hints")
            return
        self._hint = AnchorHint()
        if field is self._triggers and (triggers := _entries(self._triggers.text)):
            job = partial(form_notes.on_triggers, self.workspace, triggers)
            self.read("hints", job, lambda notes: self._note.show(*notes))
        elif field in (self._commands, self._avoid) and self._texts()[str(field.id)].strip():
            self.jobs.spawn(partial(self._judge_rules, str(field.id)), "hints")
        elif field:
            self.jobs.cancel("hints")
            self._note.show(with_keys(form_notes.GUIDANCE.get(str(field.id), "")))
        self.refresh_bindings()

    async def _judge_rules(self, name: str) -> None:
        await asyncio.sleep(_TYPING_SECONDS)  # it searches the whole repository
        typed = self._typed().replace(**{"avoid" if name == "commands" else "commands": ()})
        job = partial(form_notes.on_rules, self.workspace, self.shared.broad_rules, typed)
        notes = await self.jobs.call(job, "rules")
        if self.is_running:
            self._note.show(*notes)

    async def _hint_at_anchor(self) -> None:
        typed = self._anchors.current_line.strip()
        self._hints = self._hints or AnchorHints(self.workspace, self._start.anchors)
        hint = await self.jobs.call(partial(self._hints.for_line, typed), "hints")
        if hint != self._hint:
            self._hint, self._completion = hint, 0
        if self.is_running and self.focused is self._anchors and typed:
            self._show_hint()

    def _show_hint(self) -> None:
        self._note.show(*form_notes.on_anchor(self._hint, self._completion))
        self.refresh_bindings()


def form_fields(memory: Memory | NewMemory) -> dict[str, Any]:
    """Returns the values of the fields that the form edits."""
    return {name: getattr(memory, name) for name in _EDITED}


def _lines(text: str) -> list[str]:
    return [part.strip() for part in text.split("\n") if part.strip()]


def _one_a_line(entries: tuple[str, ...]) -> str:
    return "\n".join(entry.replace("\n", _LINE_BREAK) for entry in entries)


def _entries(text: str) -> tuple[str, ...]:
    return tuple(typed.replace(_LINE_BREAK, "\n") for typed in _lines(text))
