"""The avoid channel: tells an agent that its edit added text which a memory says to avoid."""

from __future__ import annotations

from legendary_engine.anchors.sources import read_source
from legendary_engine.base.errors import GitError
from legendary_engine.base.layout import Layout
from legendary_engine.base.standins import Record, digest
from legendary_engine.delivery import wording
from legendary_engine.delivery.channels import MAX_CHECKED, Request
from legendary_engine.delivery.reply import Entry, Offer
from legendary_engine.model.events import Event, FileEdit
from legendary_engine.model.matches import TriggerMatch
from legendary_engine.model.memory import Memory
from legendary_engine.rules import avoided_text
from legendary_engine.rules.time_limit import TimeLimit
from legendary_engine.secrets import redact

_MAX_FILES_TOLD = 3
"""An agent that goes on after this many reminders has its reasons."""


class _Breach(Record):
    memory: Memory
    path: str
    match: TriggerMatch
    line_in_file: int


def offer(request: Request) -> Offer:
    event, source, told = request.event, request.source, request.ledger
    memories, limit = source.for_new_text(event.new_text), TimeLimit()
    found: dict[str, _Breach] = {}
    for path in dict.fromkeys(edit.path for edit in event.edits):
        file = _EditedFile(source.catalogue.layout, event, path)
        for memory in memories:
            files_told = told.delivered(f"avoid:{memory.id}")
            is_due = digest(path) not in files_told and len(files_told) < _MAX_FILES_TOLD
            if memory.id in found or not (is_due and avoided_text.applies_to(memory, path)):
                continue
            if breach := file.breach(memory, limit):
                found[memory.id] = breach
    ranked = list(found.values())[:MAX_CHECKED]
    checks = source.check([breach.memory for breach in ranked])
    entries = [
        Entry(
            "avoid",
            checked,
            wording.AVOID_HEADING,
            (wording.headline if told.has_whole(breach.memory.id) else wording.whole)(checked)
            + wording.added_line(breach.path, breach.line_in_file, breach.match.line),
            breach.match.trigger,
            "match --as code --file FILE < CODE",
            breach.match,
            occasion=digest(breach.path),
        )
        for breach, checked in zip(ranked, checks, strict=True)
    ]
    return Offer(tuple(entries), len(found) - len(ranked), budget=request.config.avoid_budget)


class _EditedFile:
    """The edits of one file, taken together, since text that moves within it is not new."""

    def __init__(self, layout: Layout, event: Event, path: str) -> None:
        self._layout, self._path = layout, path
        self._edits = [edit for edit in event.edits if edit.path == path]
        self._old = "\n".join(edit.old for edit in self._edits)
        self._new = event.replace(edits=tuple(self._edits)).new_text
        self._is_unknown = any(edit.is_only_a_path for edit in self._edits)
        self._now: str | None = None
        self._before: str | None = None

    def breach(self, memory: Memory, limit: TimeLimit) -> _Breach | None:
        for rule in limit.within(memory.avoid):
            if found := self._added(rule):
                match, number = found
                line = self._text_now().split("\n")[number - 1].strip() if number else match.line
                return _Breach(memory, self._path, match.replace(line=redact(line)), number)
        return None

    def _added(self, rule: str) -> tuple[TriggerMatch, int] | None:
        """Give the match, and its line in the file."""
        if not (match := avoided_text.added((rule,), self._old, self._new)):
            return None
        now = self._text_now()
        if not self._is_unknown and (self._old or now.split() != self._new.split()):
            return match, _line_in_file(now, self._edits, match.line_number)
        # Written whole, or by a command: only the last commit can say what was there before.
        if self._before is None:
            self._before = _committed(self._layout, self._path)
        match = avoided_text.added((rule,), self._before, now)
        return (match, match.line_number) if match else None

    def _text_now(self) -> str:
        if self._now is None:
            self._now = (read_source(self._layout, self._path) or b"").decode("utf-8", "replace")
        return self._now


def _committed(layout: Layout, path: str) -> str:
    from legendary_engine.base import git

    try:
        data = git.ask(layout.root, "cat-file", "blob", f"HEAD:./{path}", timeout=1)
    except GitError:
        return ""
    return data.decode("utf-8", "replace")


def _line_in_file(file: str, edits: list[FileEdit], within: int) -> int:
    """Turn a line of the edits' new texts into one of the file; 0 if its edit is not there."""
    for edit in edits:
        if within <= (length := edit.new.count("\n") + 1):
            break
        within -= length
    file = file.replace("\r\n", "\n")
    start = file.find(edit.new.replace("\r\n", "\n").rstrip())
    return file.count("\n", 0, start) + within if start >= 0 else 0
