"""Finds the script that a command gives to a shell: `bash -c`, `pwsh -Command`, `ssh HOST`."""

from __future__ import annotations

from legendary_engine.base.word_sets import word_set
from legendary_engine.commands.options import from_first_operand
from legendary_engine.commands.shell_syntax import SHELLS

POWERSHELLS = word_set("pwsh powershell")

_SHELLS = SHELLS | word_set("fish ksh ash")
_SCRIPT_FOLLOWS = {
    **dict.fromkeys(POWERSHELLS, ("-c", "-command")),
    "cmd": ("/c", "//c", "/k"),
    "su": ("-c",),
    "nix-shell": ("--run", "--command"),
}
TAKE_SCRIPTS = frozenset((*_SHELLS, *_SCRIPT_FOLLOWS, "eval", "watch", "ssh"))


def script_given(program: str, arguments: list[str], heredoc: str) -> str:
    """The script that one of `TAKE_SCRIPTS` runs; empty if it runs none."""
    if program in _SHELLS:
        return _of_shell(arguments, heredoc)
    if flags := _SCRIPT_FOLLOWS.get(program):
        starts = (at + 1 for at, word in enumerate(arguments) if word.lower() in flags)
        return " ".join(arguments[next(starts, len(arguments)) :])
    operands = from_first_operand(program, arguments)
    if program == "ssh":
        remote = from_first_operand(program, operands[1:])
        is_shell = not remote or remote[0] in _SHELLS
        return _of_shell(remote[1:], heredoc) if is_shell else " ".join(remote)
    return " ".join(operands)


def only_checks_syntax(program: str, arguments: list[str]) -> bool:
    """Whether an interpreter is asked to parse its script, and not to run it."""
    if program in _SHELLS:
        return "n" in _short_flags(arguments)
    return (program, *arguments[:1]) in (("node", "--check"), ("php", "-l"))


def _of_shell(arguments: list[str], heredoc: str) -> str:
    operands, flags = from_first_operand("sh", arguments), _short_flags(arguments)
    if "n" in flags:
        return ""
    return "".join(operands[:1]) if "c" in flags else "" if operands else heredoc


def _short_flags(arguments: list[str]) -> str:
    options = arguments[: len(arguments) - len(from_first_operand("sh", arguments))]
    return "".join(word for word in options if word[:1] == "-" and word[:2] != "--")
