"""The avoid channel: tells an agent that its edit added text which a memory says to avoid."""

from __future__ import annotations

from legendary_engine.anchors.sources import read_source
from legendary_engine.base.errors import GitError
from legendary_engine.base.layout import Layout
from legendary_engine.base.standins import Record, digest
from legendary_engine.delivery import wording
from legendary_engine.delivery.channels import MAX_CHECKED, Request
from legendary_engine.delivery.reply import Entry, Offer
from legendary_engine.model.events import FileEdit
from legendary_engine.model.matches import TriggerMatch
from legendary_engine.model.memory import Memory
from legendary_engine.rules import avoided_text
from legendary_engine.secrets import redact

_MAX_FILES_TOLD = 3
"""An agent that goes on after this many reminders has its reasons."""


class _Breach(Record):
    memory: Memory
    path: str
    match: TriggerMatch
    """Its line counts within the new text."""
    line_in_file: int


def offer(request: Request) -> Offer:
    event, source, told = request.event, request.source, request.ledger
    memories = source.for_edits(event.edits)
    found: dict[str, _Breach] = {}
    for path in dict.fromkeys(edit.path for edit in event.edits):
        edits = [edit for edit in event.edits if edit.path == path]
        for memory in memories:
            files_told = told.delivered(f"avoid:{memory.id}")
            is_due = digest(path) not in files_told and len(files_told) < _MAX_FILES_TOLD
            if memory.id in found or not (is_due and avoided_text.applies_to(memory, path)):
                continue
            if breach := _breach(source.catalogue.layout, memory, edits):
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


def _breach(layout: Layout, memory: Memory, edits: list[FileEdit]) -> _Breach | None:
    """Match the edits of one file together, since text that moves within it is not new."""
    old, new = "\n".join(edit.old for edit in edits), "\n".join(edit.new for edit in edits)
    if not (match := avoided_text.added(memory.avoid, old, new)):
        return None
    path = edits[0].path
    now = (read_source(layout, path) or b"").decode("utf-8", "replace")
    if not old and now.split() == new.split():  # written whole, by a host that keeps no old text
        match = avoided_text.added(memory.avoid, _committed(layout, path), new)
    if not match:
        return None
    number = _line_in_file(now, edits, match.line_number)
    line = now.split("\n")[number - 1].strip() if number else match.line
    return _Breach(memory, path, match.replace(line=redact(line)), number)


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
