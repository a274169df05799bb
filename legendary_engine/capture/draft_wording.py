"""The title and the body of a draft."""

from __future__ import annotations

import re
from collections.abc import Sequence

from legendary_engine.base.sanitize import one_line
from legendary_engine.capture.edit_analysis import changed_lines
from legendary_engine.model.drafts import Draft
from legendary_engine.model.events import FileEdit
from legendary_engine.model.memory import Anchor

_MAX_FIX_LINES = 12
_MAX_DEAD_ENDS = 5
_LINE_CHARS = 120


def title(trigger: str, anchors: Sequence[Anchor] = ()) -> str:
    failure = one_line(trigger, 90)
    return f"{failure} (fixed in {anchors[0].symbol or anchors[0].file})" if anchors else failure


def body(draft: Draft, why: str | None = None) -> str:
    """Write the body. `why` takes the place of the fix's lines, and the dead ends stay."""
    found = [draft.lesson, _fix(draft) if draft.fix or not draft.lesson else ""]
    parts = found if why is None else [why.strip()]
    if dead_ends := draft.dead_ends[-_MAX_DEAD_ENDS:]:
        tried = (f"- {_gist(end.edits)}: {_result(end.result, draft)}" for end in dead_ends)
        parts.append("\n".join(["Did not work:", *dict.fromkeys(tried)]))
    return "\n\n".join(filter(None, parts))


def fix_lines(draft: Draft) -> list[str]:
    """List what the fix removed and added, each line after its sign."""
    return [
        f"{sign} {one_line(line, _LINE_CHARS)}"
        for edit in draft.fix
        for sign, side in zip("-+", changed_lines(edit), strict=True)
        for line in side
    ]


def _fix(draft: Draft) -> str:
    command = as_code(draft.command)
    if not draft.fix:
        return f"Seen when running {command}."
    paths = ", ".join(dict.fromkeys(edit.path for edit in draft.fix))
    lines = [f"    {line}" for line in fix_lines(draft)]
    if len(lines) > _MAX_FIX_LINES:
        lines[_MAX_FIX_LINES:] = [f"    … and {len(lines) - _MAX_FIX_LINES} more lines"]
    opening = f"{command} passed after a change to {one_line(paths)}"
    return "\n".join([f"{opening}:", "", *lines]) if lines else f"{opening}."


def _gist(edits: Sequence[FileEdit]) -> str:
    if not edits:
        return "an edit"
    edit = edits[-1]
    (removed, added), path = changed_lines(edit), one_line(edit.path)
    if not edit.old and len(added) > 1:  # its first line would say nothing of the attempt
        return f"writing {path} anew"
    if added or removed:
        return f"{'' if added else 'removing '}{as_code((added or removed)[0])} in {path}"
    return f"an edit to {path}"


def _result(result: str, draft: Draft) -> str:
    return "the same failure" if result in draft.triggers else one_line(result, _LINE_CHARS)


def as_code(text: str, limit: int = _LINE_CHARS) -> str:
    line = re.sub("…(?: ?…)+", "…", one_line(text, limit))
    return f"`` {line} ``" if "`" in line else f"`{line}`"
