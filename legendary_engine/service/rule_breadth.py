"""Warns of a rule that would fire on much of the repository's own history or code."""

from __future__ import annotations

from collections.abc import Sequence

from legendary_engine.anchors.sources import read_source
from legendary_engine.base import git
from legendary_engine.base.errors import GitError
from legendary_engine.base.layout import Layout
from legendary_engine.base.word_sets import word_set
from legendary_engine.model.memory import Memory
from legendary_engine.rules import WILDCARD, avoided_text
from legendary_engine.rules.command_matching import CommandLine, may_be_in, steps_of
from legendary_engine.rules.wildcards import has_text
from legendary_engine.service import log_reading

_BROAD_SHARE = 0.1
_FEWEST_RUNS, _FEWEST_LINES, _MANY_LINES = 5, 10, 100
_MAX_LOGGED_COMMANDS, _MAX_FILES_READ = 500, 300
_GREP_SECONDS = 3
_EVERYDAY_PROGRAMS = word_set("""
    git gh npm npx pnpm yarn bun node python python3 uv pip go cargo make docker cd ls cat grep rg
    sed find echo bash sh
""")


def warnings(layout: Layout, memory: Memory, past_commands: Sequence[str] = ()) -> list[str]:
    """Judge each rule. With no `past_commands`, the history is the failures that hooks logged."""
    if memory.commands and not past_commands:
        past_commands = [row.command for row in log_reading.failures(layout, _MAX_LOGGED_COMMANDS)]
    found = [_of_command(rule, past_commands) for rule in memory.commands]
    found += [_of_text(layout, memory, rule) for rule in memory.avoid if has_text(rule)]
    return list(filter(None, found))


def _of_command(rule: str, past: Sequence[str]) -> str:
    cure = "add the subcommand or the flag that it is about"
    runs = sum(bool(CommandLine(c).first_match((rule,))) for c in past if may_be_in(rule, c))
    if runs >= max(_FEWEST_RUNS, _BROAD_SHARE * len(past)):
        return f"{rule!r} matches {runs:,} of {len(past):,} commands that agents ran here; {cure}."
    words = [word for step in steps_of(rule) for word in step if word != WILDCARD]
    if len(words) == 1 and words[0] in _EVERYDAY_PROGRAMS:
        return f"{rule!r} matches every run of {words[0]}; {cure}."
    if "*" in rule.replace(WILDCARD, ""):
        return f"the `*` in {rule!r} matches only a `*`; for any text, write {WILDCARD}."
    return ""


def _of_text(layout: Layout, memory: Memory, rule: str) -> str:
    try:
        grep = ("grep", "-I", "-l", "-z", "-F", "-e", avoided_text.longest_word(rule))
        holding = git.ask(layout.root, *grep, timeout=_GREP_SECONDS).decode("utf-8", "replace")
        tracked = git.ask_paths(layout.root, "ls-files", "-z")
    except GitError:
        return ""
    paths = [path for path in holding.split("\0") if avoided_text.applies_to(memory, path)]
    texts = (read_source(layout, path) or b"" for path in paths[:_MAX_FILES_READ])
    counts = [
        len(avoided_text.occurrences(rule, text.decode("utf-8", "replace"))) for text in texts
    ]
    times, files = sum(counts), sum(map(bool, counts))
    in_scope = sum(avoided_text.applies_to(memory, path) for path in tracked)
    if times < (_FEWEST_LINES if files >= _BROAD_SHARE * in_scope else _MANY_LINES):
        return ""
    at_least = "at least " * (len(paths) > _MAX_FILES_READ)
    return (
        f"{rule!r} is already written {at_least}{times:,} times, in {files:,} of {in_scope:,}"
        " files; make it longer, or anchor the memory to the files where it holds."
    )
