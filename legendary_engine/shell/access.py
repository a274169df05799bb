"""Which files a command line reads and writes. Light.

Reading means putting a file's text before the agent. Listing, counting and searching are not.
"""

from __future__ import annotations

import os

from legendary_engine.events import FileEdit, FileRead

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.shell.syntax import Pipeline

LAST_LINE = 1_000_000_000
"""Ends a range of lines that runs to the end of its file."""

VIEWERS = ("cat", "nl", "bat", "tac", "less", "more", "head", "tail", "sed", "awk", "Get-Content")
WRITERS = ("tee", "sed", "perl", "mv", "cp", "rm", "touch", "patch", "apply_patch")

_PROGRAMS = frozenset((*VIEWERS, *WRITERS, "show", "blame", "apply"))
_SEPARATORS = str.maketrans(";&|()'\"/", "        ")
_UNKNOWN_FOLDER = "<unknown>"
_MAX_GLOB_MATCHES = 20


def files_touched(
    line: str, cwd: str, *, cwd_is_final: bool = False
) -> tuple[tuple[FileRead, ...], tuple[FileEdit, ...]]:
    """What `line` reads and writes. Each path is absolute, or relative to `cwd`.

    `cwd` is where the line began or, with `cwd_is_final`, where its `cd` left the shell.
    """
    if not _may_touch_files(line):
        return (), ()
    from legendary_engine.shell import programs, syntax

    located, last_folder = _follow_cd(syntax.pipelines(line))
    start = _start_folder(cwd, last_folder) if cwd_is_final else cwd
    reads: list[FileRead] = []
    edits: list[FileEdit] = []
    for pipeline, folder in located:
        here = os.path.normpath(os.path.join(start, folder)) if folder or start != cwd else cwd
        for read in programs.reads(pipeline, here):
            reads += [read.replace(path=path) for path in _resolve(read.path, here, cwd)]
        for command in pipeline:
            for edit in programs.edits(command, here):
                edits += [edit.replace(path=path) for path in _resolve(edit.path, here, cwd)]
    return tuple(dict.fromkeys(reads)), tuple(dict.fromkeys(edits))


def _may_touch_files(line: str) -> bool:
    """Most commands name no file, and this spares them the import of the parser."""
    line = line.replace("2>&1", "").replace(">/dev/null", "").replace("> /dev/null", "")
    return (
        "<" in line or ">" in line or not _PROGRAMS.isdisjoint(line.translate(_SEPARATORS).split())
    )


def _follow_cd(pipelines: list[Pipeline]) -> tuple[list[tuple[Pipeline, str]], str]:
    """Each pipeline with the folder that it ran in, and the folder at the end, from the start."""
    located = []
    trails: dict[tuple[int, ...], list[str]] = {(): [""]}
    for pipeline in pipelines:
        command = pipeline[0]
        scope = command.scope
        while scope not in trails:
            scope = scope[:-1]
        trail = trails.setdefault(command.scope, list(trails[scope]))
        targets = [word for word in command.words[1:] if word not in ("-L", "-P", "--")]
        if command.program == "popd" or command.words == ("cd", "-"):
            if len(trail) > 1:
                trail.pop()
        elif command.program in ("cd", "pushd"):
            trail.append(os.path.join(trail[-1], _folder_named(targets[0] if targets else "~")))
        else:
            located.append((pipeline, trail[-1]))
    return located, trails[()][-1]


def _folder_named(word: str) -> str:
    return _UNKNOWN_FOLDER if _needs_a_shell(word) else _expand_home(word)


def _start_folder(final: str, moved: str) -> str:
    """Walks `moved` backwards from `final`. If they disagree, the shell did not stay moved."""
    if not moved or os.path.isabs(moved):
        return final
    start, left = os.path.normpath(final), 0
    for name in reversed(os.path.normpath(moved).split(os.sep)):
        if name == "..":
            left += 1
        elif name != ".":
            start, last = os.path.split(start)
            if last != name:
                return final
    return os.path.join(start, *[_UNKNOWN_FOLDER] * left)


def _resolve(word: str, here: str, cwd: str) -> list[str]:
    if not word or word == "-" or word.startswith(("/dev/", "/proc/")) or _needs_a_shell(word):
        return []
    path = _expand_home(word)
    if here != cwd:
        path = os.path.normpath(os.path.join(here, path))
    if _UNKNOWN_FOLDER in path or "\0" in path + cwd:
        return []
    if "*" not in word:
        return [path]
    import glob

    matches = sorted(glob.glob(path, root_dir=cwd or None))
    return matches if len(matches) <= _MAX_GLOB_MATCHES else []


def _needs_a_shell(word: str) -> bool:
    return "$" in word or "`" in word


def _expand_home(word: str) -> str:
    return os.path.expanduser(word) if word == "~" or word.startswith("~/") else word
