"""What the transcript readers share: rows in bounded memory, and a repository's folders."""

import json
import os
import re
from collections.abc import Callable, Generator
from contextlib import closing
from datetime import datetime
from glob import glob
from itertools import islice
from math import inf

from legendary_engine.base import files, git
from legendary_engine.base.layout import Layout
from legendary_hooks import runs
from legendary_hooks.hosts.payloads import Payload, file_end, parse

Skipped = Callable[[], None]

MAX_ROW_BYTES = 4_000_000
_MAX_PENDING_CALLS = 200
_MAX_PENDING_BYTES = 8_000_000
_OPENING_ROWS = 200
_OPENING_BYTES = 16_000_000
_CALL = re.compile(rb'"type": ?"(tool|tool_use|tool\.\w+|\w+_call)"|"toolCalls"')
_PASSED_OVER = re.compile(rb'"name": ?"(Glob|Grep|LS|WebFetch|WebSearch|mcp__[\w-]+)"')


def rows(
    path: str, skipped: Skipped, last_bytes: int = 0, limit: float = inf
) -> Generator[Payload]:
    """The objects of a JSON Lines file, or of about its first `limit` or its `last_bytes`."""
    with open(files.open_regular(os.path.realpath(path)), "rb") as file:
        if last_bytes:
            file.seek(max(0, file.seek(0, os.SEEK_END) - last_bytes))
        while file.tell() < limit and (line := file.readline(MAX_ROW_BYTES)):
            fits = len(line) < MAX_ROW_BYTES
            if fits and (row := parse(line)):
                yield row
            elif line.strip():
                skipped()
            while not fits and line and not line.endswith(b"\n") and file.tell() < limit:
                line = file.readline(MAX_ROW_BYTES)


def opening_row(path: str, wanted: Callable[[Payload], object]) -> Payload:
    """The first wanted row near the top of a file. Empty if there is none, or no such file."""
    try:
        with closing(rows(path, lambda: None, limit=_OPENING_BYTES)) as found:
            return next(filter(wanted, islice(found, _OPENING_ROWS)), {})
    except (OSError, ValueError):
        return {}


def has_calls(path: str) -> bool:
    """Whether a file seems to record tool calls that its reader should have understood.

    Searches and most MCP tools are passed over on purpose, and many subagents use nothing else.
    """
    end = file_end(os.path.realpath(path), _OPENING_BYTES)
    return bool(_CALL.search(end)) and not _PASSED_OVER.search(end)


def file_revision(path: str) -> str:
    status = os.stat(path)
    return f"{status.st_size}-{status.st_mtime_ns}"


def seconds(row: Payload) -> float:
    """When a row was written. Never 0, which would mean "now"."""
    try:
        return datetime.fromisoformat(row["timestamp"]).timestamp()
    except (KeyError, TypeError, ValueError, OverflowError, OSError):
        return 1.0


def matching_files(folder: str, pattern: str) -> list[str]:
    names = glob(pattern, root_dir=folder, recursive=True)
    return sorted(os.path.join(folder, name) for name in names)


class PendingCalls:
    """Tool calls whose results have not come yet. Some never do, so the oldest are dropped."""

    def __init__(self) -> None:
        self._calls: dict[str, str] = {}
        self._size = 0

    def put(self, call_id: str, call: Payload) -> None:
        self.take(call_id)
        self._calls[call_id] = encoded = json.dumps(call)
        self._size += len(encoded) + len(call_id)
        while len(self._calls) > _MAX_PENDING_CALLS or self._size > _MAX_PENDING_BYTES:
            self.take(next(iter(self._calls)))

    def get(self, call_id: str) -> Payload:
        return parse(self._calls.get(call_id, ""))

    def take(self, call_id: str) -> Payload:
        if (encoded := self._calls.pop(call_id, None)) is None:
            return {}
        self._size -= len(encoded) + len(call_id)
        return parse(encoded)


class RepositoryFolders:
    """A repository's checkouts, past and present, to tell its transcripts from others'."""

    def __init__(self, root: str) -> None:
        has_git = os.path.exists(os.path.join(root, ".git"))  # a Jujutsu workspace has none
        listing = git.ask(root, "worktree", "list", "--porcelain") if has_git else b""
        lines = os.fsdecode(listing).split("\n")
        trees = [line.removeprefix("worktree ") for line in lines if line.startswith("worktree ")]
        self._roots = {os.path.realpath(tree) for tree in (root, *trees)}
        former = set(runs.folders_run_in(Layout(root))) - self._roots
        # One that is a checkout still has become another project's.
        self._former = [os.path.join(tree, "") for tree in former if not Layout(tree).is_work_tree]

    def holds(self, folder: str) -> bool:
        """Whether it is ours. A deleted subfolder is; another clone kept inside is not."""
        if not os.path.isabs(folder) or "\0" in folder:
            return False
        real = os.path.realpath(folder)
        layout = Layout.find_store(real) or Layout.find(real)
        owner = os.path.join(layout.root, "") if layout else ""
        inside = [tree for tree in self._former if os.path.join(real, "").startswith(tree)]
        was_ours = any(tree.startswith(owner) for tree in inside)
        return was_ours or (layout.root if layout else real) in self._roots
