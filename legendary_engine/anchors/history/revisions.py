"""Reads old files from git, and the commits that changed them."""

from __future__ import annotations

import os
import re
import sys
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from glob import glob
from typing import TYPE_CHECKING, NamedTuple, TypeVar, cast

from legendary_engine.base import files, git
from legendary_engine.base.errors import GitError
from legendary_engine.model.memory import Commit
from legendary_engine.secrets import redact

if TYPE_CHECKING:
    from git import Git

Answer = TypeVar("Answer")

MAX_BLOB_BYTES = 8_000_000
MAX_LOG = 200

_HEX = re.compile(r"[0-9a-fA-F]{4,64}")
_ADDED_HASH = re.compile(r"^\+.*?\b((?:fp\d+|sha256):[0-9a-f+]+)", re.MULTILINE)
_UNSAFE_IN_REQUEST = re.compile(r"[\0\r\n\ud800-\udfff]")
"""In a request to `cat-file`, these would end it early, or cannot be encoded."""
_LOG_FORMAT = "--format=%x00%x00%H %P%x00%an%x00%aI%x00%s"
_LOG_ENTRY = re.compile(
    rb"\0\0([0-9a-f]{40,}) ([0-9a-f]*)\0([^\0]*)\0([^\0]*)\0([^\0]*)\0"
    rb"\n:\d+ \d+ ([0-9a-f]+) ([0-9a-f]+) "
)
_PLAIN_LOG = ("log", "--no-show-signature", "--no-follow", "--no-color", "--encoding=UTF-8")
_RAW = ("--raw", "-z", "--no-abbrev", "--ignore-submodules")


class FileChange(NamedTuple):
    """What one commit did to one file. A blob is None where the file did not exist."""

    commit: Commit
    parent: str | None
    old_blob: str | None
    new_blob: str | None


class Revisions:
    """One repository. Paths in and out begin with `prefix`, which is its place as a submodule.

    Every revision given to a method must come from this class, so none can be read as an option.
    Where git fails, the lists of files raise GitError, and history comes back empty. Callers get
    the reason from `git.recording_failures`.
    """

    def __init__(self, root: str, prefix: str = "") -> None:
        self.root = root
        self.prefix = prefix
        self._objects = _Objects(root)
        # What these answer for full commit ids never changes.
        self.changes = _remembered(self._changes, 2048, ())
        self.changed_between = lru_cache(256)(self._changed_between)
        self.renames = _remembered(self._renames, 256, {})
        self.before_hashes = _remembered(self._before_hashes, 1, {})

    def close(self) -> None:
        self._objects.close()

    def head(self) -> str | None:
        return self._objects.find("HEAD", "commit")

    def commit(self, name: str | None) -> str | None:
        """Returns the full id of a commit that an anchor records, if this clone has it."""
        if not name or not _HEX.fullmatch(name):
            return None
        return self._objects.find(f"{name}^{{commit}}", "commit")

    def submodule_commit(self, commit: str, folder: str) -> str | None:
        entry = self._entry(commit, folder)
        return _ask(self.root, "rev-parse", "-q", "--verify", entry).decode().strip() or None

    def blob(self, commit: str, file: str) -> str | None:
        return self._objects.find(self._entry(commit, file), "blob")

    def read(self, blob: str | None) -> bytes | None:
        return self._objects.read(blob) if blob else None

    def files(self) -> list[str]:
        return [self.prefix + file for file in git.work_tree_files(self.root)]

    def uncommitted(self, head: str) -> dict[str, str | None]:
        """Maps each file that may differ from `head` today to its blob there."""
        untracked = git.ask_paths(self.root, "ls-files", "-z", "--others", "--exclude-standard")
        edited = self._old_blobs("diff-index", *_RAW, head, "--")
        return dict.fromkeys(self.prefix + file for file in untracked) | edited

    def unwatched(self) -> list[str]:
        """Lists the files that git was told to take as unchanged, or to leave out."""
        listed = git.ask_paths(self.root, "ls-files", "-z", "-v")
        return [self.prefix + entry[2:] for entry in listed if entry[0] != "H"]

    def history_held(self) -> tuple[bytes, list[str]]:
        """Describes how much history a shallow or partial clone has. A fetch may change that."""
        common = git.ask_line(self.root, "rev-parse", "--git-common-dir") or ""
        folder = os.path.join(self.root, common)
        fetched = sorted(glob("objects/pack/*.promisor", root_dir=folder))
        with suppress(OSError):
            return files.read(os.path.join(folder, "shallow"), MAX_BLOB_BYTES), fetched
        return b"", fetched

    def _changed_between(self, old: str, new: str) -> dict[str, str | None]:
        """Maps each file that differs between two commits to its blob in the older."""
        return {} if old == new else self._old_blobs("diff-tree", "-r", *_RAW, old, new, "--")

    def _renames(self, old: str, new: str) -> dict[str, str]:
        options = ("-r", "-z", "-M", "-l1000", "--diff-filter=R", "--name-status")
        fields = git.ask_paths(self.root, "diff-tree", *options, old, new, "--")
        pairs = zip(fields[1::3], fields[2::3], strict=False)
        return {self.prefix + source: self.prefix + target for source, target in pairs}

    def _changes(self, file: str, head: str, since: str | None = None) -> tuple[FileChange, ...]:
        """Lists the latest changes to a file, newest first."""
        options = ("--full-history", "--topo-order", "--no-merges", "--no-renames", "--root")
        span = f"{since}..{head}" if since else head
        arguments = (*_PLAIN_LOG, *options, *_RAW, _LOG_FORMAT, f"-n{MAX_LOG}", span, "--")
        printed = git.ask(self.root, *arguments, file.removeprefix(self.prefix), timeout=20)
        return tuple(map(_file_change, _LOG_ENTRY.finditer(printed)))

    def _before_hashes(self, folder: str, head: str) -> dict[str, str]:
        """Maps each hash in a folder's files to the parent of the commit that last wrote it."""
        options = ("--min-parents=1", "--no-merges", "--no-textconv", "--no-ext-diff", "-U0")
        arguments = (*_PLAIN_LOG, *options, "--format=%x00%P", "-n2000", head, "--", folder)
        found: dict[str, str] = {}
        for patch in reversed(git.ask(self.root, *arguments, timeout=20).split(b"\0")):
            parent, _, lines = patch.decode("latin-1").partition("\n")
            if _HEX.fullmatch(parent):
                found |= dict.fromkeys(_ADDED_HASH.findall(lines), parent)
        return found

    def _old_blobs(self, *arguments: str) -> dict[str, str | None]:
        fields = git.ask_paths(self.root, *arguments)
        entries = zip(fields[::2], fields[1::2], strict=False)
        # The lists of many commits are kept, and have most of their strings in common.
        return {
            sys.intern(self.prefix + file): _present(sys.intern(status.split()[2]))
            for status, file in entries
        }

    def _entry(self, commit: str, file: str) -> str:
        return f"{commit}:{file.removeprefix(self.prefix)}"


def _remembered(ask: Callable[..., Answer], size: int, empty: object) -> Callable[..., Answer]:
    """Keeps git's answers, but not its failures: each of those is recorded anew, and is `empty`."""
    kept = lru_cache(size)(ask)

    def answer(*arguments: str | None) -> Answer:
        with suppress(GitError):
            return kept(*arguments)
        return cast("Answer", empty)

    return answer


def _file_change(entry: re.Match[bytes]) -> FileChange:
    sha, parent, author, date, subject, old, new = (
        field.decode("utf-8", "replace") for field in entry.groups()
    )
    commit = Commit(sha, author, date, redact(subject))
    return FileChange(commit, parent or None, _present(old), _present(new))


def _ask(root: str, *arguments: str, stdin: bytes = b"", timeout: float = 60) -> bytes:
    with suppress(GitError):
        return git.ask(root, *arguments, stdin=stdin, timeout=timeout)
    return b""


def _present(blob: str) -> str | None:
    return blob if blob.strip("0") else None


class _Objects:
    """Reads objects through GitPython's long-lived `git cat-file`, one thread at a time."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._lock = threading.Lock()
        self._opened = False
        self._git: Git | None = None

    def close(self) -> None:
        with self._lock:
            if self._git:
                self._git.clear_cache()

    def find(self, name: str, kind: str) -> str | None:
        if _UNSAFE_IN_REQUEST.search(name):
            return None
        with self._lock:
            found = self._header(name)
        return found[0] if len(found) == 3 and found[1] == kind else None

    def read(self, blob: str) -> bytes | None:
        with self._lock:
            if not (reader := self._reader):
                found = self._header(blob)
                fits = len(found) == 3 and int(found[2]) <= MAX_BLOB_BYTES
                data = _ask(self._root, "cat-file", "blob", blob) if fits else b""
                return data if fits and len(data) == int(found[2]) else None
            from git.exc import GitError as ReaderError

            try:
                _, _, size, stream = reader.stream_object_data(blob)
                if size <= MAX_BLOB_BYTES:
                    return stream.read(size)
                while stream.read(MAX_BLOB_BYTES):  # the next answer comes only after it
                    pass
            except (OSError, ValueError, ReaderError) as error:
                _recover(reader, error)
            return None

    def _header(self, name: str) -> list[str]:
        """Returns an object's id, type and size."""
        if not (reader := self._reader):
            printed = _ask(self._root, "cat-file", "--batch-check", stdin=name.encode())
            return os.fsdecode(printed).split()
        from git.exc import GitError as ReaderError

        try:
            sha, kind, size = reader.get_object_header(name)
        except (OSError, ValueError, ReaderError) as error:
            _recover(reader, error)
            return []
        return [os.fsdecode(sha), os.fsdecode(kind), str(size)]  # it gives bytes, whatever it says

    @property
    def _reader(self) -> Git | None:
        if not self._opened:
            self._opened, self._git = True, self._open()
        return self._git

    def _open(self) -> Git | None:
        """Starts GitPython's reader. Returns None without git, or where ids are SHA-256."""
        asked = ("--absolute-git-dir", "--git-common-dir", "--show-object-format")
        answer = os.fsdecode(_ask(self._root, "rev-parse", *asked)).strip().split("\n")
        if len(answer) != 3 or answer[2] != "sha1":
            return None
        try:
            from git import Git
        except ImportError:
            return None
        reader = Git(self._root)
        # GitPython passes on the whole environment, so what is inherited must be overridden.
        own = {"GIT_DIR": answer[0], "GIT_COMMON_DIR": os.path.join(self._root, answer[1])}
        reader.update_environment(**git.environment() | own | {"GIT_WORK_TREE": self._root})
        weakref.finalize(self, reader.clear_cache)
        return reader


def _recover(reader: Git, error: Exception) -> None:
    if not str(error).endswith("missing'"):
        reader.clear_cache()  # it died, or is filling a pipe that nobody reads
