"""The avoid channel: tells an agent that its edit added text which a memory says to avoid."""

from __future__ import annotations

from legendary_engine.anchors.sources import read_source
from legendary_engine.base.errors import GitError
from legendary_engine.base.layout import Layout
from legendary_engine.base.standins import digest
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


def offer(request: Request) -> Offer:
    event, source, told = request.event, request.source, request.ledger
    memories = source.for_edits(event.edits)
    found: dict[str, tuple[Memory, str, TriggerMatch]] = {}
    for path in dict.fromkeys(edit.path for edit in event.edits):
        edits = [edit for edit in event.edits if edit.path == path]
        for memory in memories:
            files_told = told.delivered(f"avoid:{memory.id}")
            is_due = digest(path) not in files_told and len(files_told) < _MAX_FILES_TOLD
            if memory.id in found or not (is_due and avoided_text.applies_to(memory, path)):
                continue
            if match := _added(source.catalogue.layout, memory, edits):
                found[memory.id] = memory, path, match
    ranked = list(found.values())[:MAX_CHECKED]
    entries = [
        Entry(
            "avoid",
            checked,
            wording.AVOID_HEADING,
            (wording.headline(checked) if told.has_whole(memory.id) else wording.whole(checked))
            + wording.added_line(path, match.line_number, match.line),
            match.trigger,
            match=match,
            occasion=digest(path),
        )
        for (memory, path, match), checked in zip(
            ranked, source.check([memory for memory, _, _ in ranked]), strict=True
        )
    ]
    return Offer(tuple(entries), len(found) - len(ranked), budget=request.config.avoid_budget)


def _added(layout: Layout, memory: Memory, edits: list[FileEdit]) -> TriggerMatch | None:
    """Match the edits of one file together, since text that moves within it is not new."""
    old, new = ("\n".join(texts) for texts in zip(*((e.old, e.new) for e in edits), strict=True))
    if not (match := avoided_text.added(memory.avoid, old, new)):
        return None
    path = edits[0].path
    now = (read_source(layout, path) or b"").decode("utf-8", "replace")
    if not old and now.split() == new.split():  # written whole, by a host that keeps no old text
        match = avoided_text.added(memory.avoid, _committed(layout, path), new)
    if not match:
        return None
    match = _located(match, now, [edit.new for edit in edits])
    return match.replace(line=redact(match.line))


def _committed(layout: Layout, path: str) -> str:
    from legendary_engine.base import git

    try:
        data = git.ask(layout.root, "cat-file", "blob", f"HEAD:./{path}", timeout=1)
    except GitError:
        return ""
    return data.decode("utf-8", "replace")


def _located(match: TriggerMatch, file: str, written: list[str]) -> TriggerMatch:
    """Number a line by its file and not by the edits; 0 if its edit is not there as given."""
    file, within = file.replace("\r\n", "\n"), match.line_number
    for new in written:
        if within <= new.count("\n") + 1:
            break
        within -= new.count("\n") + 1
    if (start := file.find(new.replace("\r\n", "\n").rstrip())) < 0:
        return match.replace(line_number=0)
    number = file.count("\n", 0, start) + within
    return match.replace(line=file.split("\n")[number - 1].strip(), line_number=number)
