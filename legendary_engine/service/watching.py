"""Tells which files of a checkout have changed, within a moment of the change.

Folders are watched one by one, so those that git ignores take no watch and wake nobody. Events are
only hints: what counts is a file's stamp, which also closes the gap while watches are set up anew.
"""

from __future__ import annotations

import os
import stat
import threading
import time
from collections.abc import Callable, Collection, Iterable

from legendary_engine.base import git
from legendary_engine.base.errors import GitError
from legendary_engine.base.layout import Layout
from legendary_engine.model.results import HEAD, LOCAL, PERSONAL_MEMORIES

_POLL_SECONDS = 0.6
_LOCAL_OF_INTEREST = ("drafts", "log", "failures")
_FOLDER = ()

Stamps = dict[str, tuple[int, ...]]


class Watcher:
    """Calls `changed` with paths; and `polling` with the reason, if it has to poll."""

    def __init__(
        self, layout: Layout, changed: Callable[[set[str]], None], polling: Callable[[str], None]
    ) -> None:
        self._root = layout.root
        self._git = os.path.realpath(layout.git_folder)
        self._common = common = layout.common_git_folder
        self._refs = (
            os.path.join(common, "refs", "heads"),
            *(os.path.join(folder, "reftable") for folder in (common, self._git)),
        )
        self._store = layout.store
        self._personal = os.path.normpath(layout.path(layout.personal))
        self._main_local = os.path.join(layout.main_work_tree().store, "local")
        self._changed, self._polling = changed, polling
        self._anchored: set[str] = set()
        self._folders: set[str] = set()
        self._stamps: Stamps = {}
        self._ignored: dict[str, bool] = {}
        self._stopping, self._outdated = threading.Event(), threading.Event()

    def take_stock(self) -> None:
        """Notes the state of every file. `run` reports each change made after this."""
        self._folders, self._stamps = self._walk()

    def stop(self) -> None:
        self._stopping.set()

    def insist_on(self, files: Collection[str]) -> None:
        """Watches these anchored files even where git ignores them."""
        anchored = {os.path.normpath(os.path.join(self._root, file)) for file in files}
        added, self._anchored = anchored - self._anchored, anchored
        if any(path not in self._stamps and os.path.isfile(path) for path in added):
            self._outdated.set()

    def run(self) -> None:
        """Reports changes until `stop` is called."""
        while not self._stopping.is_set():
            try:
                self._watch()
            except ImportError as error:
                self._poll(f"watchfiles cannot be imported ({error}); install it again")
            except (OSError, RuntimeError) as error:
                # A folder that vanished while it was being added is worth another try.
                if all(map(os.path.isdir, self._folders)) or not os.path.isdir(self._root):
                    self._poll(
                        f"the system gives no more file watches ({error});"
                        " on Linux, raise fs.inotify.max_user_watches"
                    )
            self._rescan()

    def _poll(self, reason: str) -> None:
        self._polling(reason)
        spent = 0.0
        while not self._stopping.wait(max(_POLL_SECONDS, 5 * spent)):  # longer in a huge tree
            started = time.thread_time()
            self._rescan()
            spent = time.thread_time() - started

    def _watch(self) -> None:
        """Reports the system's events, until the set of folders to watch changes."""
        import watchfiles

        folders = self._folders
        batches = watchfiles.watch(
            *folders,
            watch_filter=None,
            debounce=300,
            step=40,
            stop_event=self._stopping,
            rust_timeout=400,
            yield_on_timeout=True,
            recursive=False,
            ignore_permission_denied=True,
        )
        for number, batch in enumerate(batches):
            paths = {path for _, path in batch}
            if not number or self._outdated.is_set():
                self._rescan()
            stamps = {p: self._stamp(p) for p in paths if os.path.dirname(p) in self._folders}
            moved = {path for path, stamp in stamps.items() if stamp != self._stamps.get(path)}
            if any(os.path.basename(path) == ".gitignore" for path in moved):
                self._ignored.clear()
                self._rescan()
            elif any(_FOLDER in (stamps[path], self._stamps.get(path)) for path in moved):
                self._rescan()
            else:
                for path in moved:
                    self._stamps.pop(path, None)
                self._stamps |= {p: stamp for p in moved if (stamp := stamps[p]) is not None}
                self._report(moved)
            # A folder that was removed and made again has the same name and no watch.
            gone = {path for change, path in batch if change == watchfiles.Change.deleted}
            if self._folders != folders or gone & folders:
                return

    def _rescan(self) -> None:
        if self._stopping.is_set():
            return
        self._outdated.clear()
        old = self._stamps
        self._folders, self._stamps = self._walk()
        self._report({path for path, _ in old.items() ^ self._stamps.items()})

    def _walk(self) -> tuple[set[str], Stamps]:
        folders: set[str] = set()
        stamps: Stamps = {}

        def scan(folder: str) -> list[str]:
            try:
                paths = [os.path.join(folder, name) for name in os.listdir(folder)]
            except OSError:
                return []
            folders.add(folder)
            found = {path: stamp for path in paths if (stamp := self._stamp(path)) is not None}
            stamps.update(found)
            return [path for path, stamp in found.items() if stamp == _FOLDER]

        level = [self._root, self._main_local, self._personal, *self._refs]
        while level:
            inner = [path for folder in level if folder not in folders for path in scan(folder)]
            level = self._not_ignored(inner)
        for folder in {os.path.dirname(path) for path in self._anchored} - folders:
            if os.path.realpath(folder).startswith(os.path.join(self._root, "")):
                scan(folder)
        # The folders above are watched too, to notice the first personal memory.
        for folder in {self._git, self._common, os.path.dirname(self._personal)}:
            scan(folder)
        return folders, stamps

    def _is_of_interest(self, path: str) -> bool:
        folder, name = os.path.split(path)
        if self._is_ref(path):
            return not name.endswith(".lock")
        if _is_within(path, self._personal) or path == os.path.dirname(self._personal):
            return True
        in_git = _is_within(path, self._git) or _is_within(path, self._common)
        if in_git and not _is_within(path, self._main_local):  # a bare clone keeps that there
            return path == os.path.join(self._git, "HEAD")
        if folder == self._store:
            return name != "cache" and (name != "local" or path == self._main_local)
        return name in _LOCAL_OF_INTEREST if folder == self._main_local else name != ".git"

    def _is_ref(self, path: str) -> bool:
        return any(_is_within(path, folder) for folder in self._refs)

    def _stamp(self, path: str) -> tuple[int, ...] | None:
        if not self._is_of_interest(path):
            return None
        try:
            status = os.lstat(path)
        except OSError:
            return None
        if stat.S_ISDIR(status.st_mode):
            return _FOLDER
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def _not_ignored(self, paths: Iterable[str]) -> list[str]:
        ours = (self._store, self._main_local, self._git, self._common)
        kept: list[str] = []
        others: list[str] = []
        for path in paths:
            is_kept = path in self._anchored or any(_is_within(path, folder) for folder in ours)
            (kept if is_kept else others).append(path)
        if unknown := [path for path in others if path not in self._ignored]:
            command = ("--no-literal-pathspecs", "check-ignore", "--no-index", "--stdin", "-z")
            try:
                answer = git.ask(self._root, *command, stdin=b"\0".join(map(os.fsencode, unknown)))
            except GitError:  # watching too much is harmless
                answer = b""
            ignored = set(map(os.fsdecode, answer.split(b"\0")))
            self._ignored |= {path: path in ignored for path in unknown}
        return kept + [path for path in others if not self._ignored[path]]

    def _report(self, paths: set[str]) -> None:
        if names := set(map(self._name, self._not_ignored(paths))):
            self._changed(names)

    def _name(self, path: str) -> str:
        if _is_within(path, self._main_local):
            return LOCAL
        if _is_within(path, os.path.dirname(self._personal)):
            return PERSONAL_MEMORIES
        if _is_within(path, self._git) or self._is_ref(path):
            return HEAD
        return os.path.relpath(path, self._root).replace(os.sep, "/")


def _is_within(path: str, folder: str) -> bool:
    return path.startswith(folder) and path[len(folder) : len(folder) + 1] in ("", os.sep)
