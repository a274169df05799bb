"""Reads the edits that `sed -i`, or a script in a here-document, makes to files."""

import os

from legendary_engine.commands.file_programs import sed_scripts
from legendary_engine.commands.shell_syntax import ShellCommand, pipelines
from legendary_engine.model.events import FileEdit

_INTERPRETERS = ("python", "node")
_WRITING = ("write_text(", ".write(", "writeFileSync(")
_OPENERS = ("Path(", "open(", "FileSync(", "=")
_MAX_NAMES = 20


def rewritten_by_script(command: ShellCommand, folder: str) -> list[str]:
    """The files that a here-document reads, replaces text in and writes back."""
    is_run = any(os.path.basename(word).startswith(_INTERPRETERS) for word in command.words[:3])
    if not is_run or not any(map(command.heredoc.__contains__, _WRITING)):
        return []
    parts = command.heredoc.replace('"', "'").split("'")
    names = [
        part
        for at, part in enumerate(parts[1:])
        if parts[at].rstrip().endswith(_OPENERS) and "." in part and "\n" not in part
    ]
    names = list(dict.fromkeys(names))[:_MAX_NAMES]
    return [name for name in names if os.path.isfile(os.path.join(folder, name))]


def with_sed_texts(edits: list[FileEdit], line: str) -> list[FileEdit]:
    """Fills in the texts of each edit that is one `sed -i s/OLD/NEW/` of plain text."""
    scripts: dict[str, list[str]] = {}
    for pipeline in pipelines(line):
        given, files = sed_scripts(pipeline[-1])
        for file in files:
            scripts.setdefault(os.path.basename(file), []).extend(given)
    filled = []
    for edit in edits:
        own = scripts.get(os.path.basename(edit.path), [])
        texts = _substitution(own[0]) if len(own) == 1 and not edit.new else None
        filled.append(edit.replace(old=texts[0], new=texts[1]) if texts else edit)
    return filled


def _substitution(script: str) -> tuple[str, str] | None:
    """The old and new text of `s/OLD/NEW/`, or None if either is a pattern. A dot is literal."""
    script = script.lstrip("0123456789")
    parts = script[2:].split(script[1]) if script[:1] == "s" and script[1:] else []
    if len(parts) != 3 or parts[2] not in ("", "g"):
        return None
    old, new = _plain(parts[0], "*[^$+?|{"), _plain(parts[1], "&$")
    return (old, new) if old and new else None


def _plain(text: str, special: str) -> str:
    bare = text
    for char in ".*[]^$&":
        bare = bare.replace(f"\\{char}", "")
    return "" if any(char in bare for char in f"\\{special}") else text.replace("\\", "")
