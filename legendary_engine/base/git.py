"""Short questions to the git program."""

from __future__ import annotations

import os
import subprocess

# A git hook inherits these, and they would point git at another repository than the one named.
_REDIRECTING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")


def environment() -> dict[str, str]:
    """For a git that only reads: it takes no lock, fetches nothing and reads paths literally."""
    kept = {name: value for name, value in os.environ.items() if name not in _REDIRECTING}
    quiet = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "GIT_NO_LAZY_FETCH": "1"}
    return {**kept, **quiet, "GIT_LITERAL_PATHSPECS": "1"}


def ask(root: str, *arguments: str, stdin: bytes = b"", timeout: float = 60) -> bytes | None:
    """What git prints, or None if it fails or is not installed."""
    try:
        done = subprocess.run(
            ["git", "-C", root, *arguments],
            input=stdin,
            capture_output=True,
            env=environment(),
            timeout=timeout,
        )
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
    return done.stdout if done.returncode == 0 else None


def ask_line(root: str, *arguments: str) -> str | None:
    return os.fsdecode(ask(root, *arguments) or b"").strip() or None


def ask_paths(root: str, *arguments: str) -> list[str]:
    """For commands given `-z`."""
    return [os.fsdecode(path) for path in (ask(root, *arguments) or b"").split(b"\0") if path]


def head_commit(root: str) -> str | None:
    return ask_line(root, "rev-parse", "--short", "--verify", "--quiet", "HEAD")


def branch(root: str) -> str | None:
    """The branch's name, or the commit when HEAD is detached."""
    return ask_line(root, "symbolic-ref", "--short", "--quiet", "HEAD") or head_commit(root)


def work_tree_files(root: str) -> list[str]:
    """Tracked files, present or not, and untracked ones that git does not ignore."""
    listed = ask_paths(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return sorted(set(listed))
