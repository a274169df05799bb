"""The surface channel: gives an agent the memories on a file that it has read or edited.

A memory that the edit has put in doubt comes as a notice, logged as `stale`.
"""

from __future__ import annotations

from legendary_engine.anchors.sources import read_source
from legendary_engine.delivery import wording
from legendary_engine.delivery.channels import Request
from legendary_engine.delivery.ledger import doubt_line
from legendary_engine.delivery.reply import Entry, Offer
from legendary_engine.model.events import FileEdit
from legendary_engine.model.memory import AnchorCheck, CheckedMemory, Lines
from legendary_engine.model.path_patterns import covers

_MAX_CHECKED = 400


def offer(request: Request) -> Offer:
    event, source, told = request.event, request.source, request.ledger.lines
    found = source.for_files(
        [each.path for each in event.reads] + [each.path for each in event.edits]
    )
    memories = [memory for memory in found if memory.id not in request.offered]
    if not memories:
        return Offer()
    seen: dict[str, list[Lines | None]] = {}
    for read in event.reads:
        seen.setdefault(read.path, []).append(read.lines)
    edited: dict[str, list[Lines | None]] = {}
    for path in dict.fromkeys(edit.path for edit in event.edits):
        data = read_source(source.catalogue.layout, path) or b""
        text = data.decode("utf-8", "replace").replace("\r\n", "\n")
        edited[path] = [_lines_written(text, edit) for edit in event.edits if edit.path == path]
    seen |= edited

    wanted = [memory for memory in memories if edited or f"surface {memory.id}" not in told]
    wanted.sort(key=lambda memory: not any(anchor.file in seen for anchor in memory.anchors))
    ranked = []
    for checked in source.check(wanted[:_MAX_CHECKED]):
        places = [
            (_relevance(check, path, parts), path, check)
            for path, parts in seen.items()
            for check in checked.checks
            if covers(check.anchor.file, path)
            or (check.likely_move and check.likely_move.file == path)
        ]
        if not places:
            continue
        relevance, path, check = max(places, key=lambda place: place[0])
        memory = checked.memory
        is_known = f"surface {memory.id}" in told
        if _is_newly_in_doubt(checked, edited, event.edits, told):
            has_body = is_known or f"guard {memory.id}" in told
            entry = _entry("stale", checked, wording.STALE_HEADING, path, None, not has_body)
        elif not is_known:
            heading = wording.surface_heading(path)
            symbol = None if check.in_doubt else check.anchor.symbol
            entry = _entry("surface", checked, heading, path, symbol, True)
        else:
            continue
        is_notice = entry.channel == "stale"
        order = (
            is_notice,
            relevance,
            not checked.in_doubt,
            memory.pinned,
            memory.type == "episode",
        )
        ranked.append((order, entry))
    ranked.sort(key=lambda pair: pair[0], reverse=True)
    unchecked = sum(f"surface {memory.id}" not in told for memory in wanted[_MAX_CHECKED:])
    return Offer(tuple(entry for _, entry in ranked), unchecked)


def _entry(
    channel: str, checked: CheckedMemory, heading: str, path: str, symbol: str | None, whole: bool
) -> Entry:
    text = wording.headline(checked, symbol)
    if whole:
        text += wording.indented_body(wording.delivered_body(checked.memory))
    return Entry(channel, checked, heading, text, path, wording.listing_of(path))


def _relevance(check: AnchorCheck, path: str, parts: list[Lines | None]) -> int:
    """Score an anchor: 3 for the lines shown, 2 the whole file, 1 other lines, 0 a folder."""
    move = check.likely_move
    if (move.file if move else check.anchor.file) != path:
        return 0
    if not check.anchor.symbol and not check.anchor.lines:
        return 2
    lines = move.lines if move else check.lines
    return 3 if any(_overlap(lines, part) for part in parts) else 1


def _is_newly_in_doubt(
    checked: CheckedMemory,
    edited: dict[str, list[Lines | None]],
    edits: tuple[FileEdit, ...],
    told: set[str],
) -> bool:
    """Whether this edit put the memory in doubt, or it was sound when the agent last heard."""
    doubts = [check for check in checked.checks if check.in_doubt and check.anchor.file in edited]
    if not doubts or doubt_line(checked.memory) in told:
        return False
    if not told.isdisjoint(f"{channel} {checked.memory.id}" for channel in ("surface", "guard")):
        return True
    for check in doubts:
        if check.lines:
            if any(_overlap(check.lines, part) for part in edited[check.anchor.file]):
                return True
        else:
            name = (check.anchor.symbol or "").rpartition(".")[2]
            if any(name in edit.old or not edit.old for edit in edits):
                return True
    return False


def _lines_written(text: str, edit: FileEdit) -> Lines | None:
    """Where an edit's new text stands; None if that could be anywhere."""
    new = edit.new.replace("\r\n", "\n").strip("\n")
    first = text.find(new) if new and edit.old else -1
    if first < 0:
        return None
    return text.count("\n", 0, first) + 1, text.count("\n", 0, text.rfind(new) + len(new)) + 1


def _overlap(lines: Lines | None, part: Lines | None) -> bool:
    return part is None or (lines is not None and lines[0] <= part[1] and part[0] <= lines[1])
