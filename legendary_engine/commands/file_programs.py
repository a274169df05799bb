"""Knows which files and lines `cat`, `sed`, `mv` and their like read or write."""

import os

from legendary_engine.base import files
from legendary_engine.base.layout import Layout
from legendary_engine.commands import VIEWERS
from legendary_engine.commands.shell_syntax import Pipeline, ShellCommand
from legendary_engine.model.events import LAST_LINE, FileEdit, FileRead

Span = tuple[int, int]

_WHOLE = (1, LAST_LINE)
_MAX_COUNTED_BYTES = 2_000_000
_GET_CONTENT_OPTIONS = "-TotalCount -Head -First -Tail -Last -Encoding"
_OPTIONS_WITH_A_VALUE = {
    "awk": "-F -v -f",
    "bat": "-l -r -H --language --line-range --style",
    "cp": "-t -S",
    **dict.fromkeys(("Get-Content", "get-content", "gc", "type"), _GET_CONTENT_OPTIONS),
    "git": "-L",
    "head": "-n -c --lines --bytes",
    "mv": "-t -S",
    "nl": "-b -d -f -h -i -l -n -s -v -w",
    "perl": "-e -E",
    "sed": "-e -f --expression --file",
    "tail": "-n -c -s --lines --bytes",
    "touch": "-d -r -t",
}


class _Arguments:
    """A command's arguments, sorted into switches, options with a value, and operands."""

    def __init__(self, command: ShellCommand) -> None:
        self.program = command.program
        self.switches: set[str] = set()
        self.values: dict[str, list[str]] = {}
        self.operands: list[str] = []
        self.folder = ""
        words = list(command.words[1:])
        if self.program == "git":
            self._take_git_command(words)
        self._sort(words, _OPTIONS_WITH_A_VALUE.get(command.program, "").split())
        self.scripts = self.given("-e", "-E", "--expression")
        if self.program in ("sed", "awk", "perl") and not self.scripts + self.given("-f", "--file"):
            self.scripts, self.operands = self.operands[:1], self.operands[1:]

    def given(self, *options: str) -> list[str]:
        return [value for option in options for value in self.values.get(option, ())]

    @property
    def in_place(self) -> bool:
        return self.program in ("sed", "perl") and bool({"-i", "--in-place"} & self.switches)

    def _take_git_command(self, words: list[str]) -> None:
        while words and words[0].startswith("-"):
            option = words.pop(0)
            if option in ("-C", "-c") and words:
                value = words.pop(0)
                self.folder = value if option == "-C" else self.folder
        self.program = f"git {words.pop(0)}" if words else "git"

    def _sort(self, words: list[str], with_value: list[str]) -> None:
        rest = iter(words)
        for word in rest:
            if word == "--":
                self.operands += rest
            elif not word.startswith("-"):
                self.operands += [word] if word else []  # BSD sed takes an empty word after -i
            elif word[1:].isdigit():
                self.values["-n"] = [word[1:]]
            elif word.startswith("--") or word in with_value:
                name, equals, value = word.partition("=")
                self.switches.add(name)
                if name in with_value:
                    self.values.setdefault(name, []).append(value if equals else next(rest, ""))
            else:
                for after, letter in enumerate(word[1:], 2):
                    self.switches.add(name := f"-{letter}")
                    if name in with_value:
                        self.values.setdefault(name, []).append(word[after:] or next(rest, ""))
                    if name in with_value or name == "-i":  # the rest is a value, not more letters
                        break


def reads(pipeline: Pipeline, folder: str) -> list[FileRead]:
    """The files that a pipeline shows, each narrowed to the lines that come through it."""
    if any(not target.startswith("/dev/std") for target in pipeline[-1].writes):
        return []
    calls = [_Arguments(command) for command in pipeline]
    found = []
    for stage, (command, call) in enumerate(zip(pipeline, calls, strict=True)):
        for path in _shown(call, folder) or ([command.stdin] if command.stdin else []):
            spans = [_WHOLE]
            for later in calls[stage:]:
                if later.program not in VIEWERS and not later.program.startswith("git "):
                    break  # past a filter, line numbers are no longer the file's
                location = os.path.join(folder, path)
                spans = [part for span in spans for part in _narrow(span, later, location)]
            found += [FileRead(path, None if span == _WHOLE else span) for span in spans]
    return found


def _shown(call: _Arguments, folder: str) -> list[str]:
    if call.program == "git blame":
        return [os.path.join(call.folder, path) for path in call.operands[-1:]]
    if call.program == "git show":
        paths = [operand.partition(":")[2] for operand in call.operands]
        return [_git_object_path(path, folder, call.folder) for path in paths if path]
    return call.operands if call.program in VIEWERS and not call.in_place else []


def _git_object_path(path: str, folder: str, git_folder: str) -> str:
    """Locates the path in `REV:path`: from the work tree's top, unless it opens with a dot."""
    is_relative = path.startswith(("./", "../"))
    layout = None if is_relative else Layout.find(os.path.join(folder, git_folder))
    return layout.path(path) if layout else os.path.join(git_folder, path)


def _narrow(span: Span, call: _Arguments, path: str) -> list[Span]:
    first, last = span
    count = "".join(call.given("-n", "--lines")[-1:]) or "10"
    if call.program in ("head", "tail") and call.given("-c", "--bytes"):
        return [span]
    if call.program == "tail" and (lines := _number(count.removeprefix("-"))):
        if last == LAST_LINE:
            last = _line_count(path)
        return [(max(first, last - lines + 1), last)] if last else [span]
    wanted = _lines_wanted(call, count)
    parts = [(first + start - 1, min(last, first + end - 1)) for start, end in wanted]
    return [(start, end) for start, end in parts if start <= end] or [span]


def _lines_wanted(call: _Arguments, count: str) -> list[Span]:
    if call.program == "head":
        return [(1, _number(count))]
    if call.program == "tail":
        return [(_number(count.removeprefix("+")) or 1, LAST_LINE)]
    if call.program == "sed" and {"-n", "--quiet", "--silent"} & call.switches:
        steps = [step.strip() for step in ";".join(call.scripts).split(";")]
        return [_span(step[:-1]) for step in steps if step.endswith("p")][:20]
    if call.program == "awk" and "NR" in (script := "".join(call.scripts).partition("{")[0]):
        numbers = "".join(char if char.isdigit() else " " for char in script).split()
        return [_span(",".join(numbers))] if len(numbers) == 2 else []
    return [_span(text.replace(":", ",")) for text in call.given("-L", "-r", "--line-range")]


def _span(text: str) -> Span:
    """Reads `5`, `5,9`, `5,+4` or `5,$`. Anything else may be anywhere in the file."""
    start, comma, end = (part.strip() for part in text.partition(","))
    if not (first := _number(start)):
        return _WHOLE
    if end.startswith("+"):
        return first, first + _number(end[1:])
    return first, (_number(end) or LAST_LINE) if comma else first


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def _line_count(path: str) -> int:
    try:
        content = files.read(path, _MAX_COUNTED_BYTES)
    except (OSError, ValueError):
        return 0
    return content.count(b"\n") + (content[-1:] not in b"\n")


def edits(command: ShellCommand, folder: str) -> list[FileEdit]:
    call = _Arguments(command)
    text = command.heredoc if call.program in ("cat", "tee") else ""
    found = [FileEdit(path, new=text) for path in command.writes]
    if call.program in ("apply_patch", "patch", "git apply"):
        from legendary_engine.commands import patches

        if call.program == "apply_patch":
            return [*found, *patches.patch_edits(command.heredoc or "".join(command.words[1:2]))]
        dry = {"--check", "--dry-run", "--stat"} & call.switches
        return found if dry else [*found, *patches.diff_edits(command.heredoc)]
    paths = _written(call, os.path.join(folder, call.folder))
    return found + [FileEdit(os.path.join(call.folder, path), new=text) for path in paths]


def sed_scripts(command: ShellCommand) -> tuple[list[str], list[str]]:
    """The scripts and files of a `sed -i`; both are empty for any other command."""
    call = _Arguments(command)
    return (call.scripts, call.operands) if call.program == "sed" and call.in_place else ([], [])


def _written(call: _Arguments, folder: str) -> list[str]:
    if call.in_place or call.program in ("tee", "touch"):
        return call.operands
    if call.program in ("rm", "git rm"):
        return [] if {"-r", "-R", "--recursive", "--cached"} & call.switches else call.operands
    if call.program not in ("mv", "git mv", "cp") or len(call.operands + call.given("-t")) < 2:
        return []
    *sources, target = call.operands + call.given("-t")
    targets = [target]
    if len(sources) > 1 or target.endswith("/") or os.path.isdir(os.path.join(folder, target)):
        targets = [os.path.join(target, os.path.basename(source)) for source in sources]
    return targets if call.program == "cp" else targets + sources
