"""Anchors a past fix: works out how it left the code, from git and a transcript's edits."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import accumulate

from legendary_engine.anchors.history.versions import MAX_VERSIONS_TRIED, VersionFinder
from legendary_engine.anchors.sources import read_source
from legendary_engine.anchors.verdicts.judging import judge
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.base.layout import Layout
from legendary_engine.capture import fix_anchors
from legendary_engine.capture.actions import CUT
from legendary_engine.capture.edit_analysis import changed_lines
from legendary_engine.model.events import FileEdit
from legendary_engine.model.memory import Anchor
from legendary_engine.secrets import REDACTED


class HistoricalLocator:
    """Locates a fix, given every edit of the conversation up to the pass at `time`."""

    def __init__(
        self,
        layout: Layout,
        origins: VersionFinder,
        edits_so_far: Sequence[FileEdit],
        time: float,
        output: str,
    ) -> None:
        self._layout = layout
        self._origins = origins
        self._edits_so_far = edits_so_far
        self._time = time
        self._output = output

    def locate(self, path: str, fix: list[FileEdit]) -> list[Anchor]:
        """Anchor the fix in the oldest version that holds it, or that the edits turn into it."""
        data = read_source(self._layout, path)
        today = None if data is None else Outline(path, data)
        known = [edit for edit in fix if edit.old or edit.new]
        for outline, commit in self._versions(path, today) if known else ():
            replayed = self._replayed(path, outline.text)
            if replayed is not None and _holds(replayed, known):
                fixed = Outline(path, replayed.encode("utf-8", "replace"))
                return fix_anchors.anchored(self._layout, fixed, known, set(), commit)
            is_whole = any(edit.new[:1].isspace() or "\n" in edit.new for edit in known)
            if _holds(outline.text, known, whole_lines=is_whole):
                found = fix_anchors.anchored(self._layout, outline, known, set(), commit)
                return _never_verified(found, today)
        return [fix_anchors.lost(path, fix, today, self._output)]

    def _versions(self, path: str, today: Outline | None) -> Iterator[tuple[Outline, str | None]]:
        """Yield the file at the last commit before the fix, at later ones, and as it is now."""
        repository = self._origins.repository(path)
        head = repository.head()
        steps = []
        for step in repository.changes(path, head) if head else ():
            steps.append(step)
            if datetime.fromisoformat(step.commit.date).timestamp() < self._time:
                break
        for step in steps[::-1][:MAX_VERSIONS_TRIED]:
            if outline := self._origins.at_blob(path, step.new_blob):
                yield outline, step.commit.sha[:7]
        if today:
            yield today, head and head[:7]

    def _replayed(self, path: str, text: str) -> str | None:
        """Apply the edits. None unless the last applies; earlier ones may be committed already."""
        applies = False
        for edit in self._edits_so_far:
            if edit.path == path and (edit.old or edit.new):
                is_made = bool(edit.old) and edit.old in edit.new and edit.new in text
                applies = edit.old in text and not is_made and CUT not in edit.new
                if applies:
                    text = text.replace(edit.old, edit.new, 1) if edit.old else edit.new
        return text if applies else None


def _never_verified(anchors: list[Anchor], today: Outline | None) -> list[Anchor]:
    """Strip the hashes of fresh anchors: the code may have changed before the version found."""
    if today is None:
        return anchors
    return [
        check.anchor
        if check.in_doubt
        else check.anchor.replace(content_hash=None, fingerprint=None)
        for check in judge(today.file, today.data, anchors)
    ]


def path_here(layout: Layout, path: str, cwd: str, start: str) -> str | None:
    """Which file of this checkout a conversation meant, having begun in the folder `start`.

    That may have been a subfolder, a worktree that is gone, or a checkout on another machine.
    """
    cwd, start, path = (_with_slashes(each) for each in (cwd or layout.root, start, path))
    full = posixpath.normpath(path if path[1:3] == ":/" else posixpath.join(cwd, path))
    is_local = os.path.isabs(full)
    tree = Layout.find(full) if is_local else None
    main = layout.main_work_tree().root
    if tree and tree.root != layout.root and tree.main_work_tree().root == main:
        return tree.relative(full)
    inside = layout.relative(full) if is_local else None
    if inside and os.path.lexists(layout.path(inside)):
        return inside
    below = full.removeprefix(start.rstrip("/") + "/") if start else full
    parts = full.lstrip("/").split("/")
    if below == full and not inside and not _share_a_project(full, start):
        return None
    shortest = 1 if below == full else below.count("/") + 1
    tails = ["/".join(parts[at:]) for at in range(len(parts) - shortest + 1)]
    found = next((tail for tail in tails if os.path.isfile(layout.path(tail))), None)
    return layout.relative(found or inside or below)


def _share_a_project(path: str, start: str) -> bool:
    """Whether a path lies beside the folder where the conversation began."""
    return not start or path.startswith(posixpath.dirname(start.rstrip("/")) + "/")


def _with_slashes(path: str) -> str:
    return path.replace("\\", "/").replace("\0", "")


def _holds(text: str, fix: list[FileEdit], *, whole_lines: bool = False) -> bool:
    """Whether the text has the lines that the fix added, or lacks those that it only removed."""
    wanted: dict[str, bool] = {}
    for edit in fix:
        removed, added = ([_squeezed(line) for line in side] for side in changed_lines(edit))
        wanted = {line: there for line, there in wanted.items() if line not in removed}
        wanted |= dict.fromkeys(added or removed, bool(added))
    lines = list(map(_squeezed, text.split("\n")))
    code, breaks = "".join(lines), {0, *accumulate(map(len, lines))}

    def has(part: str) -> bool:
        if not whole_lines:
            return part in code
        return any(code.startswith(part, at) and at + len(part) in breaks for at in breaks)

    parts = [part for part in wanted if part != CUT and REDACTED not in part]
    return bool(parts) and all(has(part) == wanted[part] for part in parts)


def _squeezed(text: str) -> str:
    """Drop what a formatter could change: spaces, and the kind of quotes."""
    return "".join(text.split()).replace("'", '"')
