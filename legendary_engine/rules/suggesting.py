"""Writes the `commands` of a lesson in which one command failed and another did the job."""

from __future__ import annotations

from itertools import takewhile

from legendary_engine.commands.calls import ELIDED
from legendary_engine.commands.launchers import launched
from legendary_engine.commands.shell_syntax import pipelines
from legendary_engine.rules import WILDCARD
from legendary_engine.rules.command_matching import CommandLine

_MAX_SUBCOMMANDS = 2
_QUOTES_AND_DASHES = str.maketrans("'\"`:", "    ", "-")


def rule_against(failed: str, cure: str, output: str = "") -> tuple[str, ...]:
    """Give a rule for what was wrong: the program, an option, or else that very command.

    A rule such as `go test`, for a lesson about one package, would speak in every conversation.
    """
    calls = [stages[0] for stages in pipelines(failed) if stages[0].program not in ("", "cd")]
    if not calls or ELIDED in calls[-1].words[0]:
        return ()
    typed = calls[-1].words
    words = list(takewhile(_is_plain, typed))
    launchers = len(typed) - len(launched(calls[-1]))
    subcommands = list(takewhile(_is_subcommand, words[launchers + 1 :]))[:_MAX_SUBCOMMANDS]
    head = " ".join([*words[: launchers + 1], *subcommands])
    if f"&& {head} " in f"&& {cure} ":  # the cure starts alike, so the fault is in the rest
        dropped = [word for word in typed if word not in cure.split()]
        named = output.translate(_QUOTES_AND_DASHES).split()
        options = [
            word.partition("=")[0]
            for word in dropped
            if word.startswith("-")
            and (len(dropped) == 1 or word.partition("=")[0].replace("-", "") in named)
        ]
        rules = [f"{head} {WILDCARD} {option}" for option in options if _is_plain(option)]
        rules.append(" ".join(word if _is_plain(word) else WILDCARD for word in typed))
    else:
        rules = [head]
    return tuple([rule for rule in rules if CommandLine(failed).first_match((rule,))][:1])


def _is_plain(word: str) -> bool:
    """Whether a word means the same in a rule, with no quotes around it."""
    return bool(word) and all(char.isalnum() or char in "-_./:=@+,~" for char in word)


def _is_subcommand(word: str) -> bool:
    return word[0].isalpha() and word.translate(dict.fromkeys(b"-_:")).isalnum()
