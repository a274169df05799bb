"""Tells whether a command line runs what a memory's `commands` name, or only mentions it."""

from __future__ import annotations

from legendary_engine.base.word_sets import word_set
from legendary_engine.commands.readings import (
    plain_name,
    readings_of,
    respelt,
    simple_commands,
    unquoted,
)
from legendary_engine.commands.shell_syntax import ShellCommand, pipelines
from legendary_engine.model.matches import TriggerMatch
from legendary_engine.rules import WILDCARD
from legendary_engine.rules.key_words import needed_by, words_in_command
from legendary_engine.rules.wildcards import end_of_match, has_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_WILDCARD_AS_WORD = "\ue000"
"""Stands for `<*>` while a rule is parsed, since a shell would take that for redirections."""
_WORD_START, _WORD_END = "\x02", "\x03"
_TAKE_PROSE = word_set("""
    git hg jj svn gh glab echo printf grep egrep rg ag sed awk legendary cat head tail less ls wc
    chmod which man write-host write-output select-string findstr get-content
""")
"""Programs whose arguments are text or the names of files, and never something to run."""
_RUN_SCRIPTS = word_set("python node tsx ruby perl php bash sh zsh")
_HELP_FLAGS = word_set("--help -help")
_TAKE_H_FOR_HELP = word_set("""
    git gh glab npm pnpm yarn bun cargo go pip uv poetry pytest make just task kubectl helm
""")
"""For many other programs `-h` is a host, or readable sizes, or `shutdown`'s halt."""


class CommandLine:
    """A command line, parsed once for any number of rules."""

    def __init__(self, line: str) -> None:
        commands = simple_commands(line)
        self._commands = [
            (command, is_piped, [words + _redirections(command) for words in readings_of(command)])
            for command, is_piped in zip(commands, _piped(commands), strict=False)
        ]

    def first_match(self, rules: Iterable[str]) -> TriggerMatch | None:
        """Give the first rule that it runs, with the simple command in which that was found."""
        for rule in rules:
            if command := self._running(_stages_of(rule)):
                return TriggerMatch(rule, " ".join(command.typed), 1, "exact")
        return None

    def _running(self, stages: list[ShellCommand]) -> ShellCommand | None:
        """Find each step after the one before, as for `curl <*> | sh`, and give the last."""
        remaining, found = iter(self._commands), None
        for step, needs_pipe in zip(map(_step, stages), _piped(stages), strict=False):
            runs = (
                command
                for command, is_piped, readings in remaining
                if (is_piped or not needs_pipe)
                and any(_leads(step, each) for each in readings)
                and _help_flags(readings).issubset(step)
            )
            if (found := next(runs, None)) is None:
                break
        return found


def steps_of(rule: str) -> list[list[str]]:
    """Give the words of each simple command in a rule; none if it would match everything."""
    return [_step(stage) for stage in _stages_of(rule)]


def _stages_of(rule: str) -> list[ShellCommand]:
    """Parse a rule, which may have been copied with a shell's prompt or Markdown's backticks."""
    if rule.startswith("`"):
        rule = rule.strip("`")
    line = rule.removeprefix("$ ").replace(WILDCARD, _WILDCARD_AS_WORD)
    # `sudo` or `SKIP=1` is no command by itself, and means any command behind it.
    found = pipelines(line) or pipelines(f"{line} {_WILDCARD_AS_WORD}")
    stages = [stage for stages in found for stage in stages if stage.typed]
    return stages if any(has_text(word) for stage in stages for word in _step(stage)) else []


def _step(stage: ShellCommand) -> list[str]:
    words = respelt([unquoted(word) for word in stage.typed])
    if redirections := _redirections(stage):
        words += [WILDCARD, *redirections]
    return [word.replace(_WILDCARD_AS_WORD, WILDCARD) for word in words]


def _redirections(command: ShellCommand) -> list[str]:
    """Give the files that a command writes as words, so that `cat > .env` is not every `cat`."""
    return [word for file in command.writes if file != "/dev/null" for word in (">", file)]


def _piped(commands: list[ShellCommand]) -> list[bool]:
    """Say of each command whether it reads the output of the one before."""
    return [False, *(command.then in ("|", "|&") for command in commands)]


def key_words(rule: str) -> list[bytes]:
    """Give the words that any line which runs a rule must hold. Folders and `run` may be absent."""
    names = (plain_name(word.rstrip("/")) for step in steps_of(rule) for word in step)
    return [word for word in needed_by(" ".join(names)) if word not in (b"run", b"script")]


def may_be_in(rule: str, line: str) -> bool:
    """Whether a line holds a rule's words at all, be it only as a mention."""
    return words_in_command(line).issuperset(key_words(rule))


def _help_flags(readings: list[list[str]]) -> set[str]:
    """Find the flags with which a command only asks for help. After `--` they are operands."""
    found: set[str] = set()
    for words in readings:
        options = words[: words.index("--")] if "--" in words else words
        found |= _HELP_FLAGS.intersection(options)
        if options[-1:] == ["-h"] and plain_name(words[0]) in _TAKE_H_FOR_HELP:
            found.add("-h")
    return found


def _leads(step: list[str], words: list[str]) -> bool:
    """Whether a command's words begin with those of a rule."""
    takes_prose = plain_name(words[0]) in _TAKE_PROSE
    if step[0].startswith(WILDCARD) and "/" not in step[0]:
        if takes_prose:
            return False
    elif _is_same_program(step[0], words[0]):
        has_script = plain_name(step[0]) in _RUN_SCRIPTS and step[1:] and words[1:]
        is_same_script = has_script and "." in step[1] and _is_same_program(step[1], words[1])
        step, words = (step[2:], words[2:]) if is_same_script else (step[1:], words[1:])
    else:
        return False
    # A wildcard that stands alone is any number of words, even none.
    pattern = _joined(step).replace(f"{_WORD_START}{WILDCARD}{_WORD_END}", WILDCARD)
    if takes_prose and WILDCARD in pattern:  # or it would reach into a commit message
        words = [word if len(word.split()) < 2 else "…" for word in words]
    return end_of_match(pattern, _joined(words), 0, lambda _: True) >= 0


def _joined(arguments: list[str]) -> str:
    """Write arguments in one way, each between two marks: `--to=./a/` is `--to a`."""
    parts = (part for word in arguments for part in word.split("=", word[:1] == "-"))
    plain = (part.removeprefix("./").rstrip("/") or part for part in parts)
    return "".join(f"{_WORD_START}{word}{_WORD_END}" for part in plain for word in part.split())


def _is_same_program(wanted: str, found: str) -> bool:
    """Whether two words name one program. Either may leave out the folders above it."""
    if "=" in wanted or WILDCARD in wanted:
        return end_of_match(wanted, found, 0, lambda at: at == len(found)) >= 0
    if not (name := plain_name(wanted)):
        return wanted == found  # `build/` and `/` both lack a name, and are not alike for that
    if name != plain_name(found):
        return False
    if "/" in wanted and not {*found} & {*"/\\."}:
        return wanted.startswith("/")  # `./test` is not the system's `test`
    return all(one == other for one, other in zip(_folders(wanted), _folders(found), strict=False))


def _folders(program: str) -> list[str]:
    """List the named folders of a path, innermost first."""
    parts = program.replace("\\", "/").split("/")[:-1]
    return [part for part in reversed(parts) if part.strip(".~") and part[0] != "$"]
