"""Finds where a repository hints at what its code does not explain: reverts, and warnings."""

from __future__ import annotations

import re
from contextlib import suppress

from legendary_engine.base import git
from legendary_engine.base.errors import GitError
from legendary_engine.base.layout import STORE
from legendary_engine.base.sanitize import one_line
from legendary_engine.secrets import redact

_MAX_COMMITS = 10
_MAX_COMMENTS = 20
_MAX_PER_FILE = 2
_SECONDS = 10
_MAX_LINE = 300
"""A longer line is generated or minified."""

_SUBJECT = r"\b(revert|roll(ed)? back|work-?around|hack|fix.*\bregression)"
_WARNINGS = (  # the most telling first
    "work-?around|hack|on purpose|deliberately|intentionally",
    "(do not|don't|never|must not) (remove|change|use|call|reorder|upgrade)|in sync with",
    "careful|beware|gotcha|important:|warning:",
    r" bug(gy|s?[^a-z])|bugs\.|bugzilla|/issues/[0-9]|race condition|must (not|come|run|stay)",
)
_COMMENT = r"(^|[[:space:]])(#|//|/?\*|--|<!--)[[:space:]].*"
_NOT_OUR_CODE = (
    *(f"{folder}/**" for folder in (STORE, "vendor", "third_party", "node_modules", "test*")),
    *("*_test.*", "*.test.*", "*.spec.*"),
    *("*.md", "*.mdx", "*.rst", "*.txt", "*.lock", "*.snap"),
)


def leads(root: str) -> dict[str, list[str]]:
    """Lists commits and comments that are worth a look, redacted. Without git there are none."""
    found = {}
    for name, find in (("commits", _commits), ("comments", _comments)):
        with suppress(GitError):
            found[name] = [one_line(redact(line), _MAX_LINE) for line in find(root)]
    return {name: lines for name, lines in found.items() if lines}


def _commits(root: str) -> list[str]:
    log = git.ask(root, "log", "-5000", "--no-merges", "--format=%h %s", timeout=_SECONDS)
    lines = log.decode(errors="replace").split("\n")
    by_subject = {line.partition(" ")[2]: line for line in lines}  # a backport repeats one
    found = [line for line in by_subject.values() if re.search(_SUBJECT, line, re.IGNORECASE)]
    return found[:_MAX_COMMITS]


def _comments(root: str) -> list[str]:
    printed = git.ask(
        root,
        *("--no-literal-pathspecs", "grep", "-Iinz", "--no-color", "--no-column", "-E"),
        *("-e", f"{_COMMENT}({'|'.join(_WARNINGS)})", "--"),
        *(f":(exclude,glob)**/{pattern}" for pattern in _NOT_OUR_CODE),
        timeout=_SECONDS,
    )
    rows = re.findall(r"([^\0]+)\0(\d+)\0(.*)\n", printed.decode(errors="replace"))
    by_file: dict[str, list[str]] = {}
    for warning in _WARNINGS:
        for path, number, text in rows:
            if len(text) <= _MAX_LINE and re.search(warning, text, re.IGNORECASE):
                by_file.setdefault(path, []).append(f"{path}:{number}: {text.strip()}")
    picked = (list(dict.fromkeys(lines))[:_MAX_PER_FILE] for lines in by_file.values())
    return [line for lines in picked for line in lines][:_MAX_COMMENTS]
