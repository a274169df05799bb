"""The surface channel: gives an agent the memories on a file that it has read or edited.

After a partial read, those on other lines are only named, and come whole when their code is shown.
A memory that the edit has put in doubt comes as a notice, logged as `stale`, unless the change
is elsewhere in its code.
"""

from __future__ import annotations

from legendary_engine.anchors.sources import read_source
from legendary_engine.base.standins import Record
from legendary_engine.delivery import wording
from legendary_engine.delivery.channels import Request
from legendary_engine.delivery.ledger import doubt_lines
from legendary_engine.delivery.reply import Entry, Offer
from legendary_engine.model.events import LAST_LINE, FileEdit
from legendary_engine.model.memory import AnchorCheck, CheckedMemory, Lines
from legendary_engine.model.path_patterns import covers

_MAX_CHECKED = 400
_MAX_TITLES = 12
_OTHER_LINES, _ITS_FOLDER, _ITS_FILE, _LINES_SHOWN = range(4)


class _Place(Record):
    """The anchor by which a memory concerns a file that the agent has seen."""

    nearness: int
    distance: int
    """In lines, from the nearest part that was shown."""
    path: str
    check: AnchorCheck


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
    whole, others = [], []
    for checked in source.check(wanted[:_MAX_CHECKED]):
        memory, place = checked.memory, _nearest_place(checked, seen)
        if not place:
            continue
        order = place.nearness, not checked.needs_review, memory.pinned, memory.type == "episode"
        if _is_newly_in_doubt(checked, edited, event.edits, told):
            notice = _notice(checked, place.path, request)
            whole.append(((True, *order), notice))
        elif f"surface {memory.id}" in told:
            continue
        elif place.nearness != _OTHER_LINES or (
            place.path in edited and f"surface:title {memory.id}" not in told
        ):
            whole.append(((False, *order), _whole(checked, place)))
        else:
            others.append((place, checked))
    whole.sort(key=lambda pair: pair[0], reverse=True)
    others.sort(key=lambda pair: pair[0].distance)
    titles = [_title(checked, place) for place, checked in others[:_MAX_TITLES]]
    left_out = [*wanted[_MAX_CHECKED:], *(checked.memory for _, checked in others[_MAX_TITLES:])]
    untold = [m for m in left_out if told.isdisjoint((f"surface {m.id}", f"surface:title {m.id}"))]
    return Offer((*(entry for _, entry in whole), *titles), len(untold))


def _notice(checked: CheckedMemory, path: str, request: Request) -> Entry:
    is_undone = any(_undoes_the_fix(edit, checked) for edit in request.event.edits)
    # The body of a fix has the lines to put back.
    is_brief = request.ledger.has_whole(checked.memory.id) and not is_undone
    text = wording.headline(checked) if is_brief else wording.whole(checked)
    heading = wording.UNDONE_HEADING if is_undone else wording.STALE_HEADING
    return Entry("stale", checked, heading, text, path, wording.listing_of(path))


def _undoes_the_fix(edit: FileEdit, checked: CheckedMemory) -> bool:
    """Whether this edit took the fix back, and not an earlier one."""
    if not (checked.undone_fix and checked.undone_fix.anchor.file == edit.path):
        return False
    from legendary_engine.anchors.bearing.undone_fixes import may_have_undone

    return may_have_undone(checked.memory, edit.old, edit.new)


def _whole(checked: CheckedMemory, place: _Place) -> Entry:
    text = wording.whole(checked, None if place.check.in_doubt else place.check.anchor.symbol)
    heading, listing = wording.surface_heading(place.path), wording.listing_of(place.path)
    return Entry("surface", checked, heading, text, place.path, listing)


def _title(checked: CheckedMemory, place: _Place) -> Entry:
    path, lines = place.path, place.check.lines
    heading, listing = wording.other_lines_heading(path), wording.listing_of(path)
    text = wording.inline_title(checked, lines[0] if lines else None)
    return Entry("surface", checked, heading, text, path, listing, is_title=True, is_inline=True)


def _nearest_place(checked: CheckedMemory, seen: dict[str, list[Lines | None]]) -> _Place | None:
    places = [
        _place(check, path, parts)
        for path, parts in seen.items()
        for check in checked.checks
        if covers(check.anchor.file, path) or (check.likely_move and check.likely_move.file == path)
    ]
    return max(places, key=lambda place: (place.nearness, -place.distance), default=None)


def _place(check: AnchorCheck, path: str, parts: list[Lines | None]) -> _Place:
    move = check.likely_move
    if (move.file if move else check.anchor.file) != path:
        return _Place(_ITS_FOLDER, 0, path, check)
    lines = move.lines if move else check.lines
    if not (check.anchor.symbol or check.anchor.lines) or not (lines or check.in_doubt):
        return _Place(_ITS_FILE, 0, path, check)
    if any(_overlap(lines, part) for part in parts):
        return _Place(_LINES_SHOWN, 0, path, check)
    gaps = [max(lines[0] - part[1], part[0] - lines[1]) for part in parts if lines and part]
    return _Place(_OTHER_LINES, min(gaps, default=LAST_LINE), path, check)


def _is_newly_in_doubt(
    checked: CheckedMemory,
    edited: dict[str, list[Lines | None]],
    edits: tuple[FileEdit, ...],
    told: set[str],
) -> bool:
    """Whether this edit put the memory in doubt, or it was sound when the agent last heard."""
    doubts = [c for c in checked.checks if c.needs_review and c.anchor.file in edited]
    if not doubts or told.issuperset(doubt_lines(checked)):
        return False
    if not told.isdisjoint(f"{channel} {checked.memory.id}" for channel in ("surface", "guard")):
        return True
    for check in doubts:
        if check.lines and any(_overlap(check.lines, part) for part in edited[check.anchor.file]):
            return True
        if check.changed_constants or not check.lines:
            symbol = check.changed_constants.partition(",")[0] or check.anchor.symbol or ""
            if any(symbol.rpartition(".")[2] in edit.old or not edit.old for edit in edits):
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
