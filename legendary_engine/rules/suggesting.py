"""Writes the `commands` of a lesson in which one command failed and another did the job."""

from __future__ import annotations

from itertools import takewhile

from legendary_engine.commands.calls import ELIDED
from legendary_engine.commands.launchers import launched
from legendary_engine.commands.shell_syntax import ShellCommand, pipelines
from legendary_engine.rules import WILDCARD
from legendary_engine.rules.command_matching import CommandLine

_MAX_SUBCOMMANDS = 2
_PROGRAM_IS_MISSING = ("command not found", ": not found", "is not recognized", "No module named")
_QUOTES_AND_DASHES = str.maketrans("'\"`:", "    ", "-")


def rule_against(failed: str, cure: str, output: str = "") -> tuple[str, ...]:
    """Give a rule for what was wrong: the program, an option, or else that very command.

    A rule such as `go test`, for a lesson about one package, would speak in every conversation.
    """
    calls = [stages[0] for stages in pipelines(failed) if stages[0].program not in ("", "cd")]
    if not calls or ELIDED in calls[-1].words[0]:
        return ()
    call, cured = calls[-1], cure.split()
    head = _head(call)
    rest = call.words[len(head) :]
    # What leads the program, such as `rtk` or `CI=1`, counts if the cure did without it.
    leading = [word for word in call.typed[: -len(call.words)] if word not in cured]
    start = _as_rule([*leading, *head])
    keeps_arguments = f" {cure} ".endswith(f" {' '.join([*rest, ''])}")
    is_swapped = keeps_arguments and not CommandLine(cure).first_match((start,))
    rules = [start] if is_swapped or any(map(output.__contains__, _PROGRAM_IS_MISSING)) else []
    rules += [f"{start} {WILDCARD} {option}" for option in _options_at_fault(rest, cured, output)]
    rules.append(_as_rule([*leading, *call.words]))
    return tuple([rule for rule in rules if CommandLine(failed).first_match((rule,))][:1])


def _head(call: ShellCommand) -> list[str]:
    """Give the words up to the program behind any launcher, and its subcommands."""
    through_program = len(call.words) - len(launched(call)) + 1
    subcommands = list(takewhile(_is_subcommand, call.words[through_program:]))
    return [*call.words[:through_program], *subcommands[:_MAX_SUBCOMMANDS]]


def _options_at_fault(arguments: tuple[str, ...], cure: list[str], output: str) -> list[str]:
    """List the options that the cure dropped, if the output names them or nothing else went."""
    dropped = [word.partition("=")[0] for word in arguments if word not in cure]
    named = output.translate(_QUOTES_AND_DASHES).split()
    options = [word for word in dropped if word.startswith("-") and _is_plain(word)]
    return [word for word in options if len(dropped) == 1 or word.replace("-", "") in named]


def _as_rule(words: list[str]) -> str:
    return " ".join(word if _is_plain(word) and not word.isdigit() else WILDCARD for word in words)


def _is_plain(word: str) -> bool:
    """Whether a word means the same in a rule, with no quotes around it."""
    return bool(word) and all(char.isalnum() or char in "-_./:=@+,~" for char in word)


def _is_subcommand(word: str) -> bool:
    return word[:1].isalpha() and word.translate(dict.fromkeys(b"-_:")).isalnum()
