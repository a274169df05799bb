"""The code as a fix left it, worked out long afterwards from git and a transcript's edits."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterator, Sequence
from datetime import datetime

from legendary_engine.anchors.origins import MAX_VERSIONS_TRIED, Origins
from legendary_engine.anchors.outline import Outline
from legendary_engine.anchors.sources import read_source
from legendary_engine.capture import places
from legendary_engine.capture.edits import changed_lines
from legendary_engine.capture.notes import CUT
from legendary_engine.events import FileEdit
from legendary_engine.layout import Layout
from legendary_engine.model import Anchor
from legendary_engine.secrets import REDACTED


class Hindsight:
    """`story` is every edit of the conversation up to the pass, which came at `time`."""

    def __init__(
        self, layout: Layout, origins: Origins, story: Sequence[FileEdit], time: float, output: str
    ) -> None:
        self._layout = layout
        self._origins = origins
        self._story = story
        self._time = time
        self._output = output

    def locate(self, path: str, fix: list[FileEdit]) -> list[Anchor]:
        """The oldest version that holds the fix, or from which the conversation leads to it."""
        data = read_source(self._layout, path)
        today = None if data is None else Outline(path, data)
        if known := [edit for edit in fix if edit.old or edit.new]:
            for outline, commit in self._versions(path, today):
                if not _holds(outline.text, known):
                    outline = Outline(path, self._replayed(path, outline.text).encode())
                if _holds(outline.text, known):
                    return places.anchored(self._layout, outline, known, set(), commit)
        return [places.lost(path, fix, today, self._output)]

    def _versions(self, path: str, today: Outline | None) -> Iterator[tuple[Outline, str | None]]:
        """The last commit before the fix, those after it, and then the work tree."""
        repository = self._origins.repository(path)
        head = repository.head()
        steps = []
        for step in repository.steps(path, head) if head else ():
            steps.append(step)
            if datetime.fromisoformat(step.commit.date).timestamp() < self._time:
                break
        for step in steps[::-1][:MAX_VERSIONS_TRIED]:
            if outline := self._origins.at_blob(path, step.new_blob):
                yield outline, step.commit.sha[:7]
        if today:
            yield today, head and head[:7]

    def _replayed(self, path: str, text: str) -> str:
        for edit in self._story:
            if edit.path == path and CUT not in edit.new:
                if edit.old:
                    text = text.replace(edit.old, edit.new, 1)
                elif edit.new:
                    text = edit.new
        return text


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
    """A conversation that began in a subfolder reaches beside it; a scratch file lies far off."""
    return not start or path.startswith(posixpath.dirname(start.rstrip("/")) + "/")


def _with_slashes(path: str) -> str:
    return path.replace("\\", "/").replace("\0", "")


def _holds(text: str, fix: list[FileEdit]) -> bool:
    """Whether the last word of the fix on each line is what the text says."""
    wanted: dict[str, bool] = {}
    for edit in fix:
        removed, added = changed_lines(edit)
        if not added:
            wanted.update(dict.fromkeys(map(_squeezed, removed), False))
        else:
            for line in removed:
                wanted.pop(_squeezed(line), None)
            wanted.update(dict.fromkeys(map(_squeezed, added), True))
    code = _squeezed(text)
    lines = {line: there for line, there in wanted.items() if line != CUT and REDACTED not in line}
    # Lines that were only moved are there before as well as after.
    is_pending = any(e.old.strip() and e.old in text and e.new not in text for e in fix[-1:])
    return bool(lines) and not is_pending and all((k in code) == v for k, v in lines.items())


def _squeezed(text: str) -> str:
    """As a formatter cannot change it."""
    return "".join(text.split()).replace("'", '"')
