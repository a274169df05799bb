"""The simple commands of a line, each as it could be typed again, and how to show one. Light."""

from __future__ import annotations

import os

from legendary_engine.base.standins import Record, cached
from legendary_engine.base.word_sets import word_set
from legendary_engine.commands.launchers import program_name
from legendary_engine.commands.program_kinds import shows_text
from legendary_engine.commands.shell_syntax import pipelines

ELIDED = "…"

_GLUE = word_set("echo printf true false : sleep set exit for test [ [[ pwd wait popd")
_MEASURING = word_set("time timeout gtimeout nice")
_LONGEST_WORD = 70
_LONGEST_TEXT = 40


class Call(Record):
    """One simple command, and where it ran."""

    typed: tuple[str, ...]
    """Its words with their quotes, and with any `VAR=x` or `sudo` before them."""
    folder: str
    only_shows_text: bool = False
    is_filter: bool = False
    """Whether it reads from a pipe."""
    is_redirected: bool = False
    """Whether a here-document feeds it or it writes a file, so that its words do not tell all."""

    @property
    def words(self) -> list[str]:
        """The words unquoted, with `--name=value` as two."""
        pairs = (word.split("=", 1) if word[:1] == "-" else [word] for word in self.typed)
        return [part.strip("'\"") for pair in pairs for part in pair]

    @property
    def program(self) -> str:
        return next((program_name(word) for word in self.words if "=" not in word), "")

    def shown(self) -> str:
        """Write it out for someone on another task: with relative paths, and no long texts."""
        return " ".join(_shown_word(word, self.folder) for word in self.typed)


@cached(500)
def calls_in(line: str, folder: str) -> list[Call]:
    """List the calls of a line in order, leaving out `cd`, `echo` and the like."""
    found = []
    for stages in pipelines(line):
        for at, stage in enumerate(stages):
            if stage.program in ("cd", "pushd"):
                folder = os.path.normpath(os.path.join(folder, *stage.words[1:][-1:]))
            elif stage.words and stage.program not in _GLUE:
                typed = _without_timing(stage.typed)
                is_viewer = shows_text(stage) and stage.program not in ("export", "unset")
                writes = [path for path in stage.writes if not _is_discarded(path)]
                found.append(Call(typed, folder, is_viewer, at > 0, bool(stage.heredoc or writes)))
    return found


def _is_discarded(path: str) -> bool:
    return path.startswith(("/dev/", "/tmp/")) or path.endswith(".log")


def _without_timing(typed: tuple[str, ...]) -> tuple[str, ...]:
    """Drop `time` and `timeout 60`, which change nothing about what is run."""
    if typed[0] not in _MEASURING:
        return typed
    rest = typed[1:]
    while rest and (rest[0][0] == "-" or rest[0][0].isdigit()):
        rest = rest[1:]
    return rest or typed


def _shown_word(word: str, folder: str) -> str:
    if folder.strip("/"):
        word = "." if word == folder else _from_folder(word, folder.rstrip("/") + "/")
    for homes in ("/home/", "/Users/"):
        before, found, after = word.partition(homes)
        if found and before[-1:] in ("", '"', "'", "=") and "/" in after:
            word = f"{before}{'$HOME' if before else '~'}/{after.partition('/')[2]}"
    is_text = any(mark in word for mark in (" ", "\n", "$("))
    if "\n" in word or len(word) > (_LONGEST_TEXT if is_text else _LONGEST_WORD):
        name, equals, _ = word.partition("=")
        return f"{name}={ELIDED}" if equals and name.lstrip("-").isidentifier() else ELIDED
    return word


def _from_folder(word: str, folder: str) -> str:
    """Drop a folder where a path starts with it. `/app/` is also the middle of `src/app/a.py`."""
    shown, *rest = word.split(folder)
    for part in rest:
        is_start = not shown or shown[-1] in " \"'=:,(@" or (len(shown) == 2 and shown[0] == "-")
        shown += part if is_start else folder + part
    return shown
