"""The inbox screen, which shows drafts to accept, edit, merge or dismiss."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container

from legendary_engine.model.drafts import Draft, Waiting
from legendary_engine.model.memory import Memory, NewMemory
from legendary_engine.model.results import Saved
from legendary_tui.app.rendering.draft_text import Blocks, draft_row, panes
from legendary_tui.app.rendering.memory_text import describe
from legendary_tui.app.rendering.text import with_keys
from legendary_tui.app.screens.memory_form import MemoryForm, form_fields
from legendary_tui.app.screens.pickers import MemoryPicker
from legendary_tui.app.screens.screen_frame import WorkbenchScreen
from legendary_tui.app.widgets.bars import key
from legendary_tui.app.widgets.drawing import set_titles
from legendary_tui.app.widgets.line_list import LineList
from legendary_tui.app.widgets.text_pane import TextPane
from legendary_tui.wording import counted, quoted

_PANES = ("problem", "evidence", "cure", "saved")
_ADVICE = (
    "Lessons turn up here as agents work: a command that had to be changed, a setup step,"
    " a failure that keeps coming back, a hard-won fix, or a rule that you gave them.",
    "`M` looks for lessons in this repository's past conversations.",
)


class InboxScreen(WorkbenchScreen):
    AUTO_FOCUS = "#drafts"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("a", "accept", "accept", "Accept the draft as a memory"),
        key("p", "accept(True)", "personal", "Accept the draft as a personal memory, not in git"),
        key("e", "edit", "edit first", "Edit the draft, then accept it"),
        key("m", "merge", "merge", "Merge the draft into a similar memory"),
        key("d", "dismiss_draft", "dismiss", "Dismiss the draft for good, and unlearn it"),
        key("M", "mine", "mine", "Look for drafts in past conversations"),
        key("J", "scroll_panes(0.5)", "", "Scroll the draft down"),
        key("K", "scroll_panes(-0.5)", "", "Scroll the draft up"),
    ]
    FOOTER_ORDER = ("accept", "edit", "dismiss_draft", "accept(True)", "merge", "undo")

    def __init__(self) -> None:
        super().__init__()
        self._drafts: LineList[Waiting] = LineList(draft_row, lambda w: w.draft.id, id="drafts")
        self._panes = {name: TextPane(id=name) for name in _PANES}
        self._shown: Waiting | None = None
        self._is_loaded = False

    def compose_body(self) -> ComposeResult:
        yield self._drafts
        yield Container(*self._panes.values(), id="draft")

    def label_for(self, binding: Binding) -> str:
        is_idle = binding.action in self.FOOTER_ORDER[:-1] and not self._drafts.items
        return "" if is_idle else binding.description

    def reload(self) -> None:
        self.jobs.spawn(self._load, "drafts")

    async def select(self, draft_id: str) -> None:
        await self.jobs.attempt(self._load())
        self._drafts.select(draft_id)

    async def _load(self) -> None:
        waiting = await self.jobs.call(self.workspace.inbox.waiting, "drafts")
        if self.is_running and (waiting != self._drafts.items or not self._is_loaded):
            self._is_loaded = True
            self._drafts.set_items(waiting)

    @on(LineList.Moved)
    def _show_selected(self) -> None:
        drafts, waiting = self._drafts, self._drafts.selected
        self.set_class(waiting is None, "-nothing")
        self.refresh_bindings()
        if waiting is None:
            self.jobs.cancel("draft")
            self._shown = None
            advice = Text("No drafts", "bold"), Text(), *map(with_keys, _ADVICE)
            self._panes["problem"].show(*advice, title="")
            return
        position = f"{waiting.draft.id} · {drafts.cursor + 1} of {len(drafts.items)}"
        learned = sum(each.draft.learning == "learned" for each in drafts.items)
        set_titles(drafts, "Drafts, best first" + f" · {learned} learned" * bool(learned), position)
        self.read("draft", partial(panes, waiting), partial(self._fill, waiting))

    def _fill(self, waiting: Waiting, contents: dict[str, tuple[str, Blocks]]) -> None:
        is_same = self._shown is not None and self._shown.draft.id == waiting.draft.id
        self._shown = waiting
        for name in _PANES:
            self.set_class(name not in contents, f"-no-{name}")
        for name, (title, blocks) in contents.items():
            self._panes[name].show(*blocks, title=title, keep_scroll=is_same)

    async def _selected(self) -> Draft | None:
        """Returns the selected draft, after loading the list again for a key typed ahead."""
        await self.jobs.attempt(self._load())
        if self._drafts.selected is None:
            self.say("There is no draft.")
        return self._drafts.selected.draft if self._drafts.selected else None

    async def _save(self, job: Callable[[], Saved], done: str) -> None:
        if saved := await self.change(job, done):
            self.warn(*saved.notes)

    async def action_accept(self, personal: bool = False) -> None:
        if (draft := await self._selected()) and (draft.fix or draft.lesson):
            job = partial(self.workspace.inbox.accept, draft.id, personal=personal)
            await self._save(job, f"Accepted {quoted(draft.title)}" + " as personal" * personal)
        elif draft:
            await self.action_edit(personal)

    async def action_edit(self, personal: bool = False) -> None:
        if not (draft := await self._selected()):
            return

        def save(typed: NewMemory) -> Saved:
            return self.workspace.inbox.accept(
                draft.id, personal=typed.personal, **form_fields(typed)
            )

        start = NewMemory(**form_fields(self.workspace.inbox.preview(draft)), personal=personal)
        await self.app.push_screen(MemoryForm(f"Complete {draft.id}", start, save))

    async def action_merge(self) -> None:
        if not (draft := await self._selected()):
            return

        async def merge(into: Memory | None) -> None:
            if into:
                job = partial(self.workspace.inbox.merge, draft.id, into.id)
                await self._save(job, f"Merged into {quoted(into.title)}")

        await self.app.push_screen(_MergePicker(draft), merge)

    async def action_dismiss_draft(self) -> None:
        if draft := await self._selected():
            job = partial(self.workspace.inbox.dismiss, [draft.id])
            await self.change(job, f"Dismissed {quoted(draft.title)}")

    def action_mine(self) -> None:
        self.jobs.spawn(self._mine, "mining")

    async def _mine(self) -> None:
        from legendary_hooks.hosts.mining import mine

        live = self.live
        try:
            job = partial(mine, self.workspace, progress=live.progress)
            mined = await self.jobs.call(job, "mining")
        finally:
            await live.refresh()
        read = counted(mined.read + mined.unchanged, "transcript")
        held = f", {len(mined.held_back)} held back" if mined.held_back else ""
        self.say(f"Found {read}: {counted(len(mined.drafts), 'new draft')}{held}")

    def action_scroll_panes(self, pages: float) -> None:
        for pane in self._panes.values():
            pane.scroll_pages(pages)


class _MergePicker(MemoryPicker):
    """Picks the memory to merge a draft into, likeliest first, and previews the result."""

    def __init__(self, draft: Draft) -> None:
        super().__init__(
            f"Merge {draft.id} into", "" if draft.kind == "correction" else "type:episode"
        )
        self._draft = draft

    def find(self, typed: str) -> list[Memory]:
        likely = [] if typed.strip() else self.workspace.inbox.similar(self._draft)
        return list({memory.id: memory for memory in (*likely, *super().find(typed))}.values())

    def examine(self, item: Memory) -> tuple[str, list[RenderableType], Memory]:
        merged = self.workspace.inbox.preview(self._draft, item)
        return f"Afterwards: {item.title}", describe(merged), item
