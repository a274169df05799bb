"""The form for a new memory or an edit."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Label, TextArea

from legendary_engine.base.sanitize import visible
from legendary_engine.model.anchor_syntax import parse_anchor
from legendary_engine.model.memory import MEMORY_TYPES, Memory, NewMemory
from legendary_engine.model.results import Saved
from legendary_engine.workspace import Workspace
from legendary_tui.app.rendering.text import line, prose, shortened, with_keys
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
"""Stands for a line break within one trigger."""
_AUDIENCES = ("shared", "personal")
_EDITED = ("type", "title", "body", "anchors", "triggers", "tags")
_GUIDANCE = {
    "type": "`←` `→` A decision says why, an episode answers a failure, a procedure says how.",
    "personal": "`←` `→` A personal memory is true of this machine only, and stays out of git.",
    "title": "One line that states the point.",
    "body": "What could not be guessed from the code. Markdown.",
    "anchors": "One a line: file, file::Class.method or file:10-20.",
    "triggers": "One a line: the part of the error that will look the same next time.",
    "tags": "Separated by commas.",
}


class MemoryForm(Dialog[Saved]):
    """Edits a memory's fields, and hands them to `save`, which by default records a new memory.

    `save` runs on a thread, and if it raises, the form stays open.
    A field that was not touched is handed to `save` exactly as it was in `start`.
    """

    AUTO_FOCUS = "#title"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("ctrl+s", "save", "save"),
        key("tab", "tab", "next field"),
        key("shift+tab", "app.focus_previous"),
        key("ctrl+n", "step_completion(1)", "other completion"),
    ]

    def __init__(
        self, heading: str, start: NewMemory, save: Callable[[NewMemory], Saved] | None = None
    ) -> None:
        super().__init__(heading)
        self._start, self._save = start, save
        triggers = (trigger.replace("\n", _LINE_BREAK) for trigger in start.triggers)
        body_fits = is_editable(start.body)
        self._type = ChoiceField(MEMORY_TYPES, start.type, id="type")
        self._personal = ChoiceField(_AUDIENCES, _AUDIENCES[start.personal], id="personal")
        self._title = TextField(start.title, id="title")
        self._body = TextBox(start.body if body_fits else shortened(start.body, 5_000), id="body")
        self._body.read_only = not body_fits
        self._anchors = TextBox("\n".join(anchor.label for anchor in start.anchors), id="anchors")
        self._triggers = TextBox("\n".join(triggers), id="triggers")
        self._tags = TextField(", ".join(start.tags), id="tags")
        self._rows = self._type, self._title, self._body, self._anchors, self._triggers, self._tags
        self._note = TextPane(id="note")
        self._note.can_focus = False
        self._untouched = self._texts()
        self._warned_at: dict[str, str] | None = None
        self._hints: AnchorHints | None = None
        self._hint, self._completion = AnchorHint(), 0

    @classmethod
    def for_editing(cls, workspace: Workspace, memory: Memory) -> MemoryForm:
        def save(typed: NewMemory) -> Saved:
            return workspace.edit(memory.id, seen=memory, **form_fields(typed))

        form = cls(f"Edit {memory.id}", NewMemory(**form_fields(memory)), save)
        form._personal.display = False  # an edit cannot move a memory into git, or out of it
        return form

    def compose_body(self) -> ComposeResult:
        for field in self._rows:
            with Horizontal(classes=f"row {field.id}"):
                yield Label(str(field.id).title())
                yield field
                if field is self._tags:
                    yield self._personal
        yield self._note

    def label_for(self, binding: Binding) -> str:
        offers = len(self._hint.completions) if self.focused is self._anchors else 0
        if binding.action == "tab" and offers:
            return "complete"
        return "" if "completion" in binding.action and offers < 2 else binding.description

    def _texts(self) -> dict[str, str]:
        fields = *self._rows, self._personal
        return {str(f.id): f.text if isinstance(f, TextBox) else f.value for f in fields}

    def _typed(self) -> NewMemory:
        start = self._start
        anchors = {visible(anchor.label): anchor for anchor in start.anchors}
        readers: dict[str, Callable[[str], object]] = {
            "anchors": lambda text: tuple(anchors.get(a) or parse_anchor(a) for a in _lines(text)),
            "personal": lambda text: text == "personal",
            "triggers": lambda text: tuple(map(_trigger, _lines(text))),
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
        self.answer(saved)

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

    def on_input_submitted(self) -> None:
        self.focus_next()

    @on(TextBox.Overfull)
    def _refuse_paste(self) -> None:
        self._note.show(
            Text("× That paste is too large for a memory; keep what matters.", "orphaned")
        )

    def on_descendant_focus(self) -> None:
        self._guide()

    @on(TextArea.SelectionChanged, "#anchors, #triggers")
    @on(TextArea.Changed, "#anchors, #triggers")
    def _guide(self) -> None:
        field = self.focused
        if field is self._anchors and self._anchors.current_line.strip():
            self.jobs.spawn(self._hint_at_anchor, "hints")
            return
        self._hint = AnchorHint()
        if field is self._triggers and (triggers := _lines(self._triggers.text)):
            self.read(
                "hints",
                partial(_linted, self.workspace, triggers),
                lambda notes: self._note.show(*notes),
            )
        elif field:
            self.jobs.cancel("hints")
            self._note.show(with_keys(_GUIDANCE[str(field.id)]))
        self.refresh_bindings()

    async def _hint_at_anchor(self) -> None:
        typed = self._anchors.current_line.strip()
        self._hints = self._hints or AnchorHints(self.workspace, self._start.anchors)
        hint = await self.jobs.call(partial(self._hints.for_line, typed), "hints")
        if hint != self._hint:
            self._hint, self._completion = hint, 0
        if self.is_running and self.focused is self._anchors and typed:
            self._show_hint()

    def _show_hint(self) -> None:
        hint = self._hint
        offers = [
            Text.assemble(("→ " if at == self._completion else "  ", "accent"), line(place))
            for at, place in enumerate(hint.completions)
        ]
        remark = f"{'✓' if hint.is_valid else '×'} {hint.remark}"
        self._note.show(*offers or [prose(remark, "fresh" if hint.is_valid else "warning")])
        self.refresh_bindings()


def form_fields(memory: Memory | NewMemory) -> dict[str, Any]:
    """Returns the values of the fields that the form edits."""
    return {name: getattr(memory, name) for name in _EDITED}


def _lines(text: str) -> list[str]:
    return [part.strip() for part in text.split("\n") if part.strip()]


def _trigger(typed: str) -> str:
    return typed.replace(_LINE_BREAK, "\n")


def _linted(workspace: Workspace, triggers: list[str]) -> list[Text]:
    notes = []
    for found in map(workspace.lint_trigger, map(_trigger, triggers)):
        if found.refusal:
            notes.append(prose(f"× {found.refusal}", "orphaned"))
        elif found.advice:
            better = f" Try: {found.suggestion}" if found.suggestion else ""
            notes.append(prose(f"! {found.advice}{better}", "warning"))
    return notes or [Text("✓ Specific enough to tell this failure from others.", "fresh")]
