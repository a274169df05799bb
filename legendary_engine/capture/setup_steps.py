"""Picks out the commands, run between a failure and its pass, that may have prepared the way."""

from __future__ import annotations

import re

from legendary_engine.base.word_sets import word_set
from legendary_engine.commands.calls import Call

_PREPARING = word_set("""
    install i add sync update upgrade download get vendor tidy restore bootstrap setup init prepare
    build rebuild compile make cmake configure generate gen codegen protoc migrate seed createdb
    up start restart serve activate source export use login auth trust link ln mkdir cp touch chmod
    rm clean fix format fmt submodule lfs venv publishtomavenlocal create reset load db
""")
_LOOKING = word_set("""
    test tests check lint vet typecheck status list ls show view info log logs diff help version
    which whereis ps lsof env printenv curl wget api doctor capture inspect describe ci
    freeze debug repro probe mypy pyright clippy rubocop eslint nproc df free uname whoami id pgrep
    netstat ss
""")
_SCRIPTS = (".sh", ".py", ".js", ".ts")
_EVERYDAY_GIT = word_set("""
    add commit push pull fetch stash rebase merge checkout switch branch reset restore remote
    cherry-pick worktree rm mv tag fsck
""")
"""Every agent knows these, so neither they nor their failures make a lesson."""


def may_prepare(call: Call) -> bool:
    """Whether a call could have changed the checkout or the machine."""
    if call.only_shows_text or call.is_filter or call.is_redirected or is_everyday_git(call):
        return False
    if call.program in ("mkdir", "touch", "cp") and call.words[-1].startswith("/tmp/"):
        return False
    if any(word.startswith("/tmp/") and word.endswith(_SCRIPTS) for word in call.words[:2]):
        return False  # a throwaway script, which the next agent will not have
    if {"--help", "--version", "-version"}.intersection(call.words) or call.words[1:2] in (
        ["-c"],
        ["-e"],
        ["-h"],
    ):
        return False
    firsts = (piece for word in _plain_words(call)[:4] for piece in _pieces(word)[:1])
    return surely_prepares(call) or _LOOKING.isdisjoint(firsts)


def surely_prepares(call: Call) -> bool:
    """Whether a call is named like one that installs, builds, starts or clears something."""
    if call.program in (".", "") or not {"--fix", "--write"}.isdisjoint(call.words):
        return True
    program, *verbs = _plain_words(call)[:4]
    for word in (*verbs, program):
        known = [piece for piece in _pieces(word) if piece in _PREPARING | _LOOKING]
        if known:  # `lint:fix` fixes, and `test:ci` tests
            return known[-1] in _PREPARING or word == "ci"
    return False


def sets_environment(call: Call) -> bool:
    """Whether a call changes only its own shell, and so belongs on the line of the next."""
    return call.program in ("export", "source", ".", "") or call.words[1:2] in (
        ["activate"],
        ["use"],
    )


def is_everyday_git(call: Call) -> bool:
    plain = _plain_words(call)
    return "git" in plain[:2] and not _EVERYDAY_GIT.isdisjoint(plain[plain.index("git") + 1 :][:1])


def step_name(step: Call) -> str:
    """Name a step by its program and what it does, as `make build` or `npm install`."""
    verbs = [word for word in _plain_words(step)[1:] if word not in ("run", "exec")]
    telling = [word for word in verbs if not _PREPARING.isdisjoint(_pieces(word))]
    if step.program in ("export", ""):
        return " ".join(word.partition("=")[0] for word in step.words[:2])
    return " ".join([step.program, *(telling or verbs)[: step.program != "rm"]])


def _plain_words(call: Call) -> list[str]:
    """List the program, and the arguments that name a subcommand or a script."""
    named = (
        word.rpartition("/")[2] if word.endswith(_SCRIPTS) else word for word in call.words[1:]
    )
    return [
        call.program,
        *(w for w in named if re.fullmatch(r"[a-zA-Z][\w:.-]*", w) and w != call.program),
    ]


def _pieces(word: str) -> list[str]:
    return re.findall(r"[a-z]+", word.lower())
