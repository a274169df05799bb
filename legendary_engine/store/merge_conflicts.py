"""Finds and splits merge conflicts in a memory file, in git's three styles and Jujutsu's."""

from __future__ import annotations

import re

_FULL_SIZE = re.compile(r"^(?:<{7,}|>{7,}|\|{7,})(?: |$)", re.M)
_OPENING = re.compile(r"^(<{3,6}) ", re.M)


def first_marker(text: str) -> int | None:
    """Returns the line on which a conflict starts. A lone `=======` is a heading's underline."""
    if "<<<" not in text and ">>>>>>>" not in text and "|||||||" not in text:
        return None
    found = _FULL_SIZE.search(text)
    if not found and (found := _OPENING.search(text)):
        # `conflict-marker-size` can shorten markers; then all three must be there.
        size = len(found[1])
        if f"\n{'=' * size}\n" not in text or f"\n{'>' * size} " not in text:
            return None
    return text.count("\n", 0, found.start()) + 1 if found else None


def sides(lines: list[str]) -> tuple[str, str]:
    """Returns the file as each branch would have it."""
    size = max((len(found[0]) for line in lines if (found := re.match("<+(?= )", line))), default=7)
    markers = re.compile(rf"([<|=>])\1{{{size - 1}}}(?: |\s*$)")
    ours, theirs, part = [], [], ">"
    for line in lines:
        marker = markers.match(line)
        if marker and (marker[1] == "<" or part != ">"):
            part = marker[1]
            continue
        if part in "<>":
            ours.append(line)
        if part in "=>":
            theirs.append(line)
    return "".join(ours), "".join(theirs)
