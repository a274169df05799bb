"""Finds the files that a command line reads and writes.

Reading means putting a file's text before the agent. Listing, counting and searching are not.
"""

from __future__ import annotations

import os

from legendary_engine.base.layout import native_path
from legendary_engine.commands import may_change_folder, may_touch_files
from legendary_engine.model.events import FileEdit, FileRead

TYPE_CHECKING = False
if TYPE_CHECKING:
    from legendary_engine.commands.shell_syntax import Pipeline, ShellCommand

_PATH_PUNCTUATION = str.maketrans("", "", "/._-")
_UNKNOWN_FOLDER = "<unknown>"
_MAX_GLOB_MATCHES = 20


def files_touched(line: str, cwd: str) -> tuple[tuple[FileRead, ...], tuple[FileEdit, ...]]:
    """The reads and edits of `line` when run in `cwd`, with paths absolute or relative to it."""
    if "\0" in line + cwd or not may_touch_files(line):  # no shell was ever given a NUL
        return (), ()
    from legendary_engine.commands import file_programs

    reads: list[FileRead] = []
    edits: list[FileEdit] = []
    for pipeline, folder in _follow_cd(line)[0]:
        here = os.path.normpath(os.path.join(cwd, folder)) if folder else cwd
        for read in file_programs.reads(pipeline, here):
            reads += [read.replace(path=path) for path in _resolve(read.path, here, cwd)]
        for command in pipeline:
            for edit in [*file_programs.edits(command, here), *_script_edits(command, here)]:
                edits += [edit.replace(path=path) for path in _resolve(edit.path, here, cwd)]
    return tuple(dict.fromkeys(reads)), tuple(dict.fromkeys(edits))


def _script_edits(command: ShellCommand, folder: str) -> list[FileEdit]:
    if "replace(" not in command.heredoc and "re.sub" not in command.heredoc:
        return []
    from legendary_engine.commands.inline_edits import rewritten_by_script

    return [FileEdit(path) for path in rewritten_by_script(command, folder)]


def starting_folder(line: str, final: str) -> str:
    """Works out the folder that `line` began in, from the one that it left the shell in.

    That is `final` itself if the two disagree, or the line went to an absolute path. A folder that
    was left by `cd ..` cannot be named, so the result then holds a name that stands in for it.
    """
    moved = _follow_cd(line)[1] if may_change_folder(line) else ""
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


def working_folder(line: str, cwd: str) -> str:
    """The folder that the last command of `line` to do any work ran in, when begun in `cwd`."""
    first, _, rest = line.partition(" && ")
    is_plain = first[3:].translate(_PATH_PUNCTUATION).isalnum() and first[3] != "-"
    if first.startswith("cd ") and is_plain and not may_change_folder(rest):
        return os.path.normpath(os.path.join(cwd, first[3:]))  # the usual form needs no parser
    from legendary_engine.commands.program_kinds import shows_text

    located = _follow_cd(line)[0]
    working = [each for each in located if not shows_text(each[0][0])] or located
    return os.path.normpath(os.path.join(cwd, working[-1][1])) if working else cwd


def _follow_cd(line: str) -> tuple[list[tuple[Pipeline, str]], str]:
    """Pairs each pipeline with its folder, and gives the final one, all relative to the first."""
    from legendary_engine.commands.shell_syntax import pipelines

    located = []
    visited: dict[tuple[int, ...], list[str]] = {(): [""]}
    for pipeline in pipelines(line):
        command = pipeline[0]
        scope = command.scope
        while scope not in visited:
            scope = scope[:-1]
        folders = visited.setdefault(command.scope, list(visited[scope]))
        targets = [word for word in command.words[1:] if word not in ("-L", "-P", "--")]
        if command.program == "popd" or command.words == ("cd", "-"):
            if len(folders) > 1:
                folders.pop()
        elif command.program in ("cd", "pushd"):
            folders.append(os.path.join(folders[-1], _folder_named(targets[0] if targets else "~")))
        else:
            located.append((pipeline, folders[-1]))
    return located, visited[()][-1]


def _folder_named(word: str) -> str:
    return _UNKNOWN_FOLDER if _needs_a_shell(word) else _expand_home(word)


def _resolve(word: str, here: str, cwd: str) -> list[str]:
    if not word or word == "-" or word.startswith(("/dev/", "/proc/")) or _needs_a_shell(word):
        return []
    path = _expand_home(word)
    located = os.path.normpath(os.path.join(here, path))
    if _UNKNOWN_FOLDER in located:
        return []
    path = path if here == cwd else located
    if "*" not in word:
        return [path]
    import glob

    matches = sorted(glob.glob(path, root_dir=cwd or None))
    return matches if len(matches) <= _MAX_GLOB_MATCHES else []


def _needs_a_shell(word: str) -> bool:
    return "$" in word or "`" in word


def _expand_home(word: str) -> str:
    return os.path.expanduser(word) if word == "~" or word.startswith("~/") else native_path(word)
