"""Changes memory files: under one lock, with a step for undo, and all or nothing."""

from __future__ import annotations

import errno
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial

from legendary_engine.base import files
from legendary_engine.base.errors import Conflict, NotFound, Refused, StorageError
from legendary_engine.base.layout import MEMORIES, Layout, is_personal
from legendary_engine.base.locks import FileLock
from legendary_engine.model import limits
from legendary_engine.model.memory import BrokenFile, Memory
from legendary_engine.store import writing
from legendary_engine.store.reading import read_memory
from legendary_engine.store.undo_journal import FileReversal, UndoJournal, UndoStep, state_of

DRAFTS = "drafts"
"""`drafts/NAME` names a file in the main work tree's `local/drafts/`."""

_TIMEOUT_SECONDS = 30
_SUFFIXES = (".md", ".markdown", ".json", ".settled")


class PublishFailed(OSError):
    """A file could not be replaced, and the others are as they were."""


class Transaction:
    """Changes to several files that are saved, and later undone, together."""

    def __init__(self, layout: Layout, label: str) -> None:
        self.label = label
        self._layout = layout
        self._before: dict[str, bytes | None] = {}
        self._after: dict[str, bytes | None] = {}
        self._parsed: dict[tuple[bytes, str], Memory] = {}

    def load(self, path: str) -> Memory:
        """Reads a memory as it is on disk now, with this transaction's changes."""
        data = self.read(path)
        if data is None:
            raise NotFound(f"{path} has been removed; `legendary list` shows what is there")
        memory = self._parsed.get((data, path)) or read_memory(path, data)
        if isinstance(memory, BrokenFile):
            raise Refused(f"{path}:{memory.line}: {memory.problem}")
        self._parsed[data, path] = memory
        return memory

    def create(self, memory: Memory) -> None:
        if self.read(memory.path) is not None:
            raise Conflict(f"{memory.path} already exists; try again")
        self.put(memory.path, writing.new_file(memory))

    def replace(self, new: Memory) -> Memory:
        """Saves a changed copy of what `load` gave. Any other copy could undo another's edit."""
        old = self.load(new.path)
        if new != old:
            self.put(new.path, writing.edited_file(self.read(new.path) or b"", old, new))
            self._parsed[self.read(new.path) or b"", new.path] = new
        return new

    def read(self, path: str) -> bytes | None:
        if path not in self._before:
            self._before[path] = self._after[path] = self._on_disk(path)
        return self._after[path]

    def put(self, path: str, data: bytes | None) -> None:
        """Sets a file's content, or with None removes it."""
        if data and len(data) > limits.MAX_FILE_BYTES:
            raise Refused(f"a memory is limited to {limits.MAX_FILE_BYTES:,} bytes; shorten it")
        self.read(path)
        self._after[path] = data

    @property
    def changed(self) -> list[str]:
        return [path for path, data in self._after.items() if data != self._before[path]]

    def save(self, before_publishing: Callable[[list[FileReversal]], None]) -> None:
        """Writes all new content aside, then renames it into place: a full disk changes nothing."""
        prepared: dict[str, str | None] = {}
        try:
            for path in self.changed:
                real, data = self._real_path(path), self._after[path]
                os.makedirs(os.path.dirname(real), exist_ok=True)
                if not os.access(os.path.dirname(real), os.W_OK):
                    raise PermissionError(f"{os.path.dirname(real)} is read-only")
                prepared[path] = None if data is None else self._prepare(real, data)
            reversals = [FileReversal.between(p, self._before[p], self._after[p]) for p in prepared]
            with self._lock_for_personal():
                for path in prepared:  # git and editors do not take our lock
                    if self._on_disk(path) != self._before[path]:
                        raise Conflict(f"{path} was changed a moment ago; try again")
                before_publishing(reversals)
                self._publish(prepared)
        finally:
            for aside in filter(None, prepared.values()):
                files.remove(aside)
        for folder in {os.path.dirname(self._real_path(path)) for path in prepared}:
            files.flush_folder(folder)

    def _lock_for_personal(self) -> AbstractContextManager[None]:
        """Locks out the other worktrees, which share personal memories but not the store's lock."""
        if not any(map(is_personal, self.changed)):
            return nullcontext()
        return FileLock(self._layout.path(f"{self._layout.personal}.lock"), _TIMEOUT_SECONDS)

    def _publish(self, prepared: dict[str, str | None]) -> None:
        """Renames each file into place. If one is refused, those before it are put back."""
        for done, (path, aside) in enumerate(prepared.items()):
            real = self._real_path(path)
            try:
                files.retrying(
                    partial(os.replace, aside, real) if aside else partial(os.unlink, real)
                )
            except OSError as error:
                for earlier in list(prepared)[:done]:
                    if (data := self._before[earlier]) is None:
                        os.unlink(self._real_path(earlier))
                    else:
                        files.write(self._real_path(earlier), data)
                raise PublishFailed(error.errno, error.strerror, real) from error

    def _on_disk(self, path: str) -> bytes | None:
        try:
            return files.retrying(partial(files.read, self._real_path(path), limits.MAX_FILE_BYTES))
        except FileNotFoundError:
            return None

    def _prepare(self, real: str, data: bytes) -> str:
        # A killed process leaves its remains where git does not look.
        staging, folder = self._layout.local("staging"), os.path.dirname(real)
        same_disk = os.stat(staging).st_dev == os.stat(folder).st_dev
        return files.prepare(real, data, staging if same_disk else folder)

    def _real_path(self, path: str) -> str:
        """Locates a file, and refuses any outside the store: a clone can ship undo steps."""
        folder, _, name = path.rpartition("/")
        is_own = is_personal(path) and path.startswith(f"{self._layout.personal}/")
        inner = path.removeprefix(self._layout.personal) if is_own else path
        if "\0" in path or "/." in inner or not path.lower().endswith(_SUFFIXES):
            raise Refused(f"{path!r} is neither a memory nor a draft; it is left alone")
        if folder == DRAFTS and "\\" not in name:
            return os.path.join(self._layout.main_work_tree().local(DRAFTS), name)
        real = os.path.normpath(self._layout.path(path))
        if is_own and os.path.realpath(real) == real and "\\" not in inner:
            return real
        if path.startswith(MEMORIES + "/") and self._layout.relative(real) == path:
            return real
        raise Refused(f"{path} is a link or lies outside {MEMORIES}/; make it a plain file there")


class Store:
    """Runs transactions on one checkout's memory files, and undoes them."""

    def __init__(self, layout: Layout, on_saved: Callable[[list[str]], None]) -> None:
        self._layout = layout
        self._on_saved = on_saved
        self._own_steps: list[str] = []

    @contextmanager
    def changing(self, label: str, *, joined: bool = False) -> Iterator[Transaction]:
        """Runs a transaction. With `joined`, it becomes part of this store's last undo step."""
        with self._locked() as journal:
            transaction = Transaction(self._layout, label)
            yield transaction

            def record(reversals: list[FileReversal]) -> None:
                onto = self._own_steps[-1] if joined and self._own_steps else None
                name = journal.record(transaction.label, reversals, onto)
                if name != onto:
                    self._own_steps.append(name)

            if transaction.changed:
                steps = len(self._own_steps)
                try:
                    transaction.save(record)
                except PublishFailed:
                    if len(self._own_steps) > steps:
                        journal.forget(self._own_steps.pop())
                    raise
                self._on_saved(transaction.changed)

    def undo(self, *, skip: bool = False) -> str:
        """Takes back the last change and returns its label. With `skip`, only forgets it.

        Our own changes come first, so that undoing in the workbench does not take back what an
        agent happened to save a moment later.
        """
        with self._locked() as journal:
            step = self._last_step(journal)
            if not skip:
                transaction = self._reverted(step)
                transaction.save(self._keep_removed)
                self._on_saved(transaction.changed)
            journal.forget(step.name)
            return step.label

    def _last_step(self, journal: UndoJournal) -> UndoStep:
        for name in sorted(journal.names(), key=self._own_steps.__contains__)[::-1]:
            if (step := journal.load(name)).reversals:
                return step
        raise NotFound("there is nothing to undo")

    def _reverted(self, step: UndoStep) -> Transaction:
        transaction = Transaction(self._layout, step.label)
        for reversal in reversed(step.reversals):
            current = transaction.read(reversal.path)
            if state_of(current) == reversal.after:
                transaction.put(reversal.path, reversal.apply(current))
            # An interrupted change or undo leaves some files already as they were.
            elif all(
                state_of(current) != r.before for r in step.reversals if r.path == reversal.path
            ):
                raise Conflict(
                    f"cannot undo '{step.label}': {reversal.path} has been changed since."
                    " `legendary undo --skip` gives up on this step"
                )
        return transaction

    def _keep_removed(self, reversals: list[FileReversal]) -> None:
        """Keeps a copy of each memory that an undo removes, since git may never have seen it."""
        for reversal in reversals:
            if reversal.after is None and not reversal.path.startswith(f"{DRAFTS}/"):
                kept = os.path.join(self._layout.local("undone"), os.path.basename(reversal.path))
                files.write(kept, reversal.apply(None) or b"")

    @contextmanager
    def _locked(self) -> Iterator[UndoJournal]:
        try:
            with FileLock(os.path.join(self._layout.local(), "lock"), _TIMEOUT_SECONDS):
                files.prune(self._layout.local("staging"), keep=0, days=0)
                yield UndoJournal(self._layout)
        except OSError as error:
            raise StorageError(
                f"could not save to {error.filename or self._layout.store}"
                f" ({error.strerror or error}); {_cure(error)}"
            ) from error


def _cure(error: OSError) -> str:
    if isinstance(error, TimeoutError):
        return "try again when it has finished"
    if isinstance(error, (NotADirectoryError, IsADirectoryError)) or error.errno == errno.ELOOP:
        return "remove what stands there, and try again"
    if files.LOCKS_OPEN_FILES and error.errno == errno.EACCES:
        return "another program may have it open: close that, or check that it is writable"
    return "check that it is writable and that the disk has room"
