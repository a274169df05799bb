"""Anchors for a fix: the symbols that its edits touched, fingerprinted as the fix left them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

from legendary_engine.anchors import fingerprints
from legendary_engine.anchors.history.snapshots import Snapshots
from legendary_engine.anchors.sources import read_source
from legendary_engine.anchors.syntax.definitions import Definition
from legendary_engine.anchors.verdicts.outline import Outline
from legendary_engine.base import git
from legendary_engine.base.errors import GitError
from legendary_engine.base.layout import Layout
from legendary_engine.capture.edit_analysis import changed_lines
from legendary_engine.model.events import FileEdit
from legendary_engine.model.memory import Anchor, Excerpt

MAX_ANCHORS = 6

_MAX_FILES = 6
_MAX_PLACES = 50
_GIT_SECONDS = 1.0
_HUNK = re.compile(rb"^@@ \S+ \+(\d+)(?:,(\d+))? @@", re.M)

Locate = Callable[[str, list[FileEdit]], list[Anchor]]
"""The anchors for some edits to one file."""


def anchors_for(fix: Sequence[FileEdit], locate: Locate) -> tuple[Anchor, ...]:
    paths = list(dict.fromkeys(edit.path for edit in fix))[:_MAX_FILES]
    found = [a for path in paths for a in locate(path, [e for e in fix if e.path == path])]
    return tuple(found[:MAX_ANCHORS])


def in_work_tree(layout: Layout, path: str, edits: list[FileEdit]) -> list[Anchor]:
    """Anchor a fix that has only just been made."""
    data = read_source(layout, path)
    if data is None:
        return []
    outline = Outline(path, data)
    options = ("--no-ext-diff", "--no-textconv", "--no-color", "-U0")
    try:
        diff = git.ask(layout.root, "diff", *options, "HEAD", "--", path, timeout=_GIT_SECONDS)
    except GitError:  # then the edits' own text has to place the fix
        diff = b""
    uncommitted = {
        line
        for start, count in _HUNK.findall(diff)
        for line in range(int(start), int(start) + max(int(count or 1), 1))
    }
    return anchored(layout, outline, edits, uncommitted, git.head_commit(layout.root))


def anchored(
    layout: Layout, outline: Outline, edits: list[FileEdit], changed: set[int], commit: str | None
) -> list[Anchor]:
    """Anchor the code that edits touched. `changed` holds the lines that are known to be new."""
    lines = sorted({line for edit in edits for line in _lines_of(edit, outline, changed)})
    excerpts = _excerpts(outline, lines)[:MAX_ANCHORS]
    snapshots = Snapshots(layout.main_work_tree())
    for excerpt in excerpts:
        snapshots.keep(outline, excerpt)
    return [excerpt.anchor.replace(commit=commit) for excerpt in excerpts]


def lost(path: str, edits: list[FileEdit], today: Outline | None, output: str) -> Anchor:
    """Anchor a fix that is in no version of its file, with a fingerprint that matches no code."""
    texts = [text for edit in edits for text in (edit.old, edit.new)]
    words = set(re.findall(r"\w+", "\n".join([output, *texts])))
    named = [d for d in (today.definitions if today else []) if d.name in words and _is_code(d)]
    fingerprint = fingerprints.of_tokens(["\0lost", *texts]) if any(texts) else None
    return Anchor(path, named[0].symbol if len(named) == 1 else None, fingerprint=fingerprint)


def _lines_of(edit: FileEdit, outline: Outline, changed: set[int]) -> set[int]:
    """Find where an edit stands in the file that it led to."""
    if not edit.old and changed:  # a file written whole, or through the shell
        return changed
    places = _whole_matches(edit, outline.text) or [
        {number}
        for number, line in enumerate(outline.lines, 1)
        if any(len(new.strip()) > 3 and new.strip() in line for new in changed_lines(edit)[1])
    ]
    places = [place for place in places if place & changed] or places
    return set().union(*places) if places else changed


def _whole_matches(edit: FileEdit, text: str) -> list[set[int]]:
    old, new = edit.old.split("\n"), edit.new.split("\n")
    offsets = {
        offset
        for tag, _, _, start, end in SequenceMatcher(None, old, new).get_opcodes()
        if tag != "equal"
        for offset in range(start, end) or [max(start - 1, 0)]
    }
    found = re.finditer(re.escape(edit.new), text) if edit.new.strip() else ()
    starts = [match.start() for match, _ in zip(found, range(_MAX_PLACES), strict=False)]
    return [{text.count("\n", 0, start) + 1 + offset for offset in offsets} for start in starts]


def _excerpts(outline: Outline, lines: list[int]) -> list[Excerpt]:
    """Take the innermost definition around each line; or the lines; or else the file."""
    lines = [n for n in lines if 0 < n <= len(outline.lines) and outline.lines[n - 1].strip()]
    owners = (_innermost(outline.definitions, line) for line in lines)
    if definitions := list(dict.fromkeys(filter(None, owners))):
        return [outline.excerpt_of(definition) for definition in definitions]
    excerpt = (lines and outline.excerpt_at((lines[0], lines[-1]))) or outline.excerpt_at(None)
    return [excerpt] if excerpt else []


def _innermost(definitions: list[Definition], line: int) -> Definition | None:
    around = [d for d in definitions if d.lines[0] <= line <= d.lines[1]]
    return min(reversed(around), key=lambda d: d.lines[1] - d.lines[0], default=None)


def _is_code(definition: Definition) -> bool:
    return definition.kind in ("function", "method")
