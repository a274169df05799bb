"""Ways to look at a whole store, and to run many commands on it cheaply."""

import contextlib
import io
import json
import sys
from typing import NamedTuple
from unittest import mock

from legendary_hooks.main import run_hook
from legendary_tui import cli

MEMORIES = ".legendary/memories"


class Done(NamedTuple):
    status: int
    out: str
    err: str


class _Output(io.StringIO):
    def __init__(self, is_terminal):
        super().__init__()
        self.isatty = lambda: is_terminal


def command(repo, *arguments, stdin="", terminal=False):
    """The `legendary` entry point, in this process."""
    out, err = _Output(terminal), io.StringIO()
    with (
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()))),
    ):
        status = cli.main(["--repo", str(repo.path), *map(str, arguments)])
    return Done(status, out.getvalue(), err.getvalue())


def answer(repo, *arguments, stdin=""):
    """What a command that must succeed prints for --json."""
    done = command(repo, *arguments, "--json", stdin=stdin)
    assert done.status == 0, done.err
    return json.loads(done.out)


def hook(payload):
    """What the hook, run in this process, tells Claude Code."""
    reply = run_hook("claude", "", io.BytesIO(json.dumps(payload).encode()))
    return reply and json.loads(reply)["hookSpecificOutput"]["additionalContext"]


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def problems(repo, *options):
    """What `doctor` finds, by id or else by path."""
    found = answer(repo, "doctor", *options)
    return {each.get("id") or each["path"]: each["staleness"] for each in found}


def change_total(repo, digits=3):
    repo.edit("cart.py", "round(amount, 2)", f"round(amount, {digits})")
