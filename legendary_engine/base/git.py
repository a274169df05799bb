"""Runs read-only git commands. A failure is an error with git's reason, never an empty answer."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from legendary_engine.base.errors import GitError

# A git hook inherits these, and they would point git at another repository than the one named.
_REDIRECTING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
_MAX_REASON_CHARS = 500
_failures: ContextVar[list[str]] = ContextVar("failures")


def environment() -> dict[str, str]:
    """Returns variables under which git takes no lock, fetches nothing and expands no path."""
    kept = {name: value for name, value in os.environ.items() if name not in _REDIRECTING}
    quiet = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "GIT_NO_LAZY_FETCH": "1"}
    return {**kept, **quiet, "GIT_LITERAL_PATHSPECS": "1"}


def ask(root: str, *arguments: str, stdin: bytes = b"", timeout: float = 60) -> bytes:
    """Returns what git prints, or raises GitError. A silent exit 1 is git's "no", and is empty."""
    if not os.path.exists(os.path.join(root, ".git")):  # git would answer for a folder above
        raise _recorded(f"{root} has no .git, so git has no history of it")
    try:
        done = subprocess.run(
            ["git", "-C", root, *arguments],
            input=stdin,
            capture_output=True,
            env=environment(),
            timeout=timeout,
        )
    except subprocess.TimeoutExpired:
        reason = f"git gave no answer in {timeout:g} seconds"
    except (OSError, ValueError) as error:
        reason = f"git cannot be run ({error}); check that it is installed"
    else:
        if done.returncode == 0 or (done.returncode == 1 and not done.stderr):
            return done.stdout
        said = " ".join(done.stderr.decode(errors="replace").split())[-_MAX_REASON_CHARS:]
        reason = f"git says: {said or f'exit code {done.returncode}'}"
    raise _recorded(reason)


def _recorded(reason: str) -> GitError:
    _failures.get([]).append(reason)
    return GitError(reason)


@contextmanager
def recording_failures() -> Iterator[list[str]]:
    """Collects the reason of each failure in this thread, even where a caller goes on without."""
    reasons: list[str] = []
    token = _failures.set(reasons)
    try:
        yield reasons
    finally:
        _failures.reset(token)
        _failures.get([]).extend(reasons)


def ask_line(root: str, *arguments: str) -> str | None:
    return os.fsdecode(ask(root, *arguments)).strip() or None


def ask_paths(root: str, *arguments: str) -> list[str]:
    """Splits the output of a command that was given `-z`."""
    return [os.fsdecode(path) for path in ask(root, *arguments).split(b"\0") if path]


def head_commit(root: str) -> str | None:
    """Returns HEAD's short id; None before the first commit, or if git cannot tell."""
    with suppress(GitError):
        return ask_line(root, "rev-parse", "--short", "--verify", "--quiet", "HEAD")
    return None


def branch(root: str) -> str | None:
    """Returns the branch's name, or the commit when HEAD is detached; None if git cannot tell."""
    with suppress(GitError):
        return ask_line(root, "symbolic-ref", "--short", "--quiet", "HEAD") or head_commit(root)
    return None


def ignored(root: str, paths: Iterable[str]) -> dict[str, str]:
    """Maps those of the paths that git ignores to the rule, such as `.gitignore:3`.

    The paths need not exist. A tracked one is not ignored, nor is any if git cannot tell.
    """
    asked = b"\0".join(os.fsencode(f"./{path}") for path in paths)
    command = ("--no-literal-pathspecs", "check-ignore", "--verbose", "--stdin", "-z")
    try:
        fields = os.fsdecode(asked and ask(root, *command, stdin=asked)).split("\0")
    except GitError:
        return {}
    rows = zip(*[iter(fields)] * 4, strict=False)
    return {path[2:]: f"{file}:{line}" for file, line, rule, path in rows if rule[:1] != "!"}


def work_tree_files(root: str) -> list[str]:
    """Lists tracked files, present or not, and untracked ones that git does not ignore."""
    listed = ask_paths(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return sorted(set(listed))
