"""Reads the edits out of a patch: the `*** Begin Patch` format, or a unified diff."""

from legendary_engine.model.events import FileEdit

_FILE_HEADERS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")


def patch_edits(patch: str) -> tuple[FileEdit, ...]:
    """Reads a `*** Begin Patch` as one edit a hunk; a deleted or moved file gets an empty one."""
    sections: list[tuple[str, list[str]]] = []
    for line in _lines(patch):
        if line.startswith(_FILE_HEADERS):
            sections.append((line.partition(": ")[2].strip(), []))
        elif sections and not line.startswith("*** "):
            sections[-1][1].append(line)
    return tuple(edit for path, body in sections if path for edit in _hunks(path, body))


def diff_edits(diff: str, path: str = "") -> tuple[FileEdit, ...]:
    """Reads a unified diff as one edit a hunk. `path` names the file if no header does."""
    lines = _lines(diff)
    sections: list[tuple[str, list[str]]] = [(path, [])]
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        if before.startswith("--- ") and line.startswith("+++ "):
            sections.append((_header_path(line) or _header_path(before), []))
        elif not (line.startswith("--- ") and after.startswith("+++ ")):
            sections[-1][1].append(line)
    return tuple(edit for name, body in sections if name for edit in _hunks(name, body))


def _lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").rstrip("\n").split("\n")


def _header_path(line: str) -> str:
    path = line[4:].partition("\t")[0].strip()
    if path == "/dev/null":
        return ""
    return path[2:] if path.startswith(("a/", "b/")) else path


def _hunks(path: str, body: list[str]) -> list[FileEdit]:
    edits = []
    old: list[str] = []
    new: list[str] = []
    for line in [*body, "@@"]:
        if line.startswith("@@"):
            if old != new:
                edits.append(FileEdit(path, "\n".join(old), "\n".join(new)))
            old, new = [], []
            continue
        sign = line[:1] or " "  # models often drop the space that opens an empty context line
        if sign in " -":
            old.append(line[1:])
        if sign in " +":
            new.append(line[1:])
    return edits or [FileEdit(path)]
