"""What an edit amounts to: which lines it changed, and whether that could have fixed anything."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from legendary_engine.model.events import FileEdit

_PROSE = (".md", ".rst", ".adoc")
_ASIDE = re.compile(
    r"#(?![a-z!\[])|//|/\*|--\s|(?:e?print(?:ln|f)?!?|pprint|dbg!|breakpoint|var_dump|fmt\.Print\w*"
    r"|console\.\w+|System\.(?:out|err)\.print\w*|log(?:ger|ging)?\.debug|t\.Logf?)\(|puts |echo "
)
_TOKEN = re.compile(r"\w+|\S")
_MISSPELT_FROM = 0.7


@lru_cache(256)
def changed_lines(edit: FileEdit) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """List the lines that an edit removed and those that it added, blank ones aside."""
    old, new = edit.old.split("\n"), edit.new.split("\n")
    spans = [op[1:] for op in SequenceMatcher(None, old, new).get_opcodes() if op[0] != "equal"]
    removed = (line for start, end, _, _ in spans for line in old[start:end])
    added = (line for _, _, start, end in spans for line in new[start:end])
    return tuple(filter(str.strip, removed)), tuple(filter(str.strip, added))


def is_aside(edit: FileEdit, output: str) -> bool:
    """Whether it only touches prose or comments, or puts in or takes out debugging output."""
    if edit.path.endswith(_PROSE):
        return edit.path.rpartition("/")[2] not in output
    removed, added = changed_lines(edit)
    only_one_way = bool(edit.old) and not (removed and added)
    return only_one_way and all(_ASIDE.match(line.strip()) for line in (*removed, *added))


def is_respelling(edits: Sequence[FileEdit]) -> bool:
    """Whether they correct one word, wherever it stood, or only put punctuation right."""
    corrections = set()
    for edit in edits:
        old, new = (_TOKEN.findall("\n".join(lines)) for lines in changed_lines(edit))
        if not (old and new):
            return False
        for tag, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
            if tag != "equal":
                corrections.add(("".join(old[start:end]), "".join(new[new_start:new_end])))
    return len(corrections) == 1 and _is_typo(*corrections.pop())


def _is_typo(old: str, new: str) -> bool:
    if not (old + new).strip(":;,)]}'\""):
        return True
    is_close = SequenceMatcher(None, old.lower(), new.lower()).ratio() >= _MISSPELT_FROM
    return old.isidentifier() and new.isidentifier() and (is_close or sorted(old) == sorted(new))


def lasting(edits: Iterable[FileEdit]) -> list[FileEdit]:
    """Drop each edit that a later one takes back, and that later one."""
    kept: list[FileEdit] = []
    for edit in edits:
        undone = next((earlier for earlier in kept if _undoes(edit, earlier)), None)
        if undone:
            kept.remove(undone)
        else:
            kept.append(edit)
    return kept


def _undoes(edit: FileEdit, earlier: FileEdit) -> bool:
    lines = changed_lines(edit)
    return edit.path == earlier.path and any(lines) and lines == changed_lines(earlier)[::-1]


def from_the_start(edit: FileEdit, dead_ends: Sequence[FileEdit]) -> FileEdit:
    """Restate an edit as a change to the code that first failed, before any attempt."""
    old = edit.old
    for earlier in reversed(dead_ends):
        if earlier.path == edit.path and earlier.old and earlier.new.strip():
            old = old.replace(earlier.new, earlier.old, 1)
    return edit.replace(old=old)


def rewrites(edit: FileEdit, earlier: FileEdit) -> bool:
    """Whether an edit changes the lines that an earlier one wrote."""
    if edit.path != earlier.path:
        return False
    written = {line.strip() for line in changed_lines(earlier)[1]}
    replaced = [line.strip() for line in changed_lines(edit)[0]]
    is_unknown = not (edit.old and earlier.new)  # then the same file has to do
    return is_unknown or any(old in new or new in old for old in replaced for new in written)
