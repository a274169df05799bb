"""Writes the `commands` of a lesson in which one command failed and another did the job."""

from __future__ import annotations

from itertools import takewhile

from legendary_engine.commands.calls import ELIDED
from legendary_engine.commands.launchers import launched
from legendary_engine.commands.shell_syntax import pipelines
from legendary_engine.rules import WILDCARD
from legendary_engine.rules.command_matching import CommandLine

_MAX_SUBCOMMANDS = 2


def rule_against(failed: str, cure: str) -> tuple[str, ...]:
    """Give the shortest rule that covers the failed command, and if possible not the cure."""
    calls = [stages[0] for stages in pipelines(failed) if stages[0].program not in ("", "cd")]
    if not calls or ELIDED in calls[-1].words[0]:
        return ()
    words = list(takewhile(_is_plain, calls[-1].words))
    launchers = len(calls[-1].words) - len(launched(calls[-1]))
    subcommands = list(takewhile(_is_subcommand, words[launchers + 1 :]))[:_MAX_SUBCOMMANDS]
    head = " ".join([*words[: launchers + 1], *subcommands])
    rest = calls[-1].words[launchers + 1 + len(subcommands) :]
    options = [word.partition("=")[0] for word in rest if word.startswith("-")]
    rules = [head, *(f"{head} {WILDCARD} {option}" for option in options if _is_plain(option))]
    rules = [rule for rule in rules if CommandLine(failed).first_match((rule,))]
    sparing = [rule for rule in rules if not CommandLine(cure).first_match((rule,))]
    return tuple((sparing or rules)[:1])


def _is_plain(word: str) -> bool:
    """Whether a word means the same in a rule, with no quotes around it."""
    return bool(word) and all(char.isalnum() or char in "-_./:=@+,~" for char in word)


def _is_subcommand(word: str) -> bool:
    return word[0].isalpha() and word.translate(dict.fromkeys(b"-_:")).isalnum()
