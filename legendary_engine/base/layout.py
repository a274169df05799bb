"""Where things live in a checkout. Everything under `.legendary/` may come from a stranger."""

from __future__ import annotations

import os

from legendary_engine.base import files

STORE = ".legendary"
MEMORIES = ".legendary/memories"
CONFIG = ".legendary/config.toml"

_IGNORE_ALL = b"*\n"


class Layout:
    """The folders of one git work tree. Paths are strings, since `pathlib` is slow to import."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.store = os.path.join(root, STORE)
        self.memories = os.path.join(self.store, "memories")

    @classmethod
    def find(cls, start: str) -> Layout | None:
        """The work tree that holds a file or folder, which need not exist."""
        folder = os.path.realpath(start)
        while not cls(folder).is_work_tree:
            folder, name = os.path.split(folder)
            if not name:
                return None
        return cls(folder)

    @classmethod
    def find_store(cls, start: str) -> Layout | None:
        """The work tree whose memories apply to a path: its own, or else its superproject's."""
        layout = cls.find(start)
        while layout and not layout.has_store:
            linked = layout._linked_git_folder()
            if not linked or os.path.exists(os.path.join(linked, "commondir")):
                return None  # a worktree or a nested clone is not judged by the tree around it
            layout = cls.find(os.path.dirname(layout.root))
        return layout

    @property
    def is_work_tree(self) -> bool:
        return os.path.exists(os.path.join(self.root, ".git"))

    @property
    def has_store(self) -> bool:
        return files.is_folder(self.store)

    @property
    def git_folder(self) -> str:
        return self._linked_git_folder() or os.path.join(self.root, ".git")

    @property
    def common_git_folder(self) -> str:
        """The git folder that all the worktrees of this repository share."""
        shared = _first_line(os.path.join(self.git_folder, "commondir"))
        return os.path.realpath(os.path.join(self.git_folder, shared))

    def main_work_tree(self) -> Layout:
        """The checkout that this worktree was added to, or else this one."""
        common = self.common_git_folder
        root, name = os.path.split(common)
        is_linked = common != os.path.realpath(self.git_folder)
        return Layout(root) if is_linked and name == ".git" else self

    def path(self, relative: str) -> str:
        return os.path.join(self.root, relative)

    def relative(self, path: str, cwd: str | None = None) -> str | None:
        """A path as anchors spell it, with links resolved; None if it leads outside."""
        try:
            real = os.path.realpath(os.path.join(cwd or self.root, path.replace("\\", "/")))
        except (OSError, ValueError):
            return None
        if real == self.root:
            return "."
        prefix = os.path.join(self.root, "")
        return real[len(prefix) :].replace(os.sep, "/") if real.startswith(prefix) else None

    def local(self, name: str = "", *, create: bool = True) -> str:
        """`local/`, or a folder in it. Raises OSError if that is a link or cannot be had."""
        folder = self._unshared_folder("local", create)
        return _real_folder(os.path.join(folder, name), create) if name else folder

    def cache_file(self, name: str, *, create: bool = True) -> str:
        """The path of a derived file. Raises OSError as `local` does.

        The name carries the inode and change time of the folder's own `.gitignore`. No clone,
        archive or copy can set those, so a cache that was built elsewhere is never opened.
        """
        folder = self._unshared_folder("cache", create)
        mark = os.lstat(os.path.join(folder, ".gitignore"))
        return os.path.join(folder, f"{mark.st_ino:x}-{mark.st_ctime_ns:x}-{name}")

    def _unshared_folder(self, name: str, create: bool) -> str:
        _real_folder(self.store, create)
        folder = os.path.join(self.store, name)
        stand_in = os.path.join(self.git_folder, "legendary", "during-stash", name)
        if not os.path.lexists(folder) or os.path.lexists(stand_in):
            from legendary_engine.base import stash

            place = (self.root, self.common_git_folder, f"{STORE}/{name}", stand_in)
            if not os.path.lexists(folder) and stash.holds(*place):
                folder = stand_in
            elif os.path.lexists(stand_in):
                _ignore_all(os.path.join(_real_folder(folder, True), ".gitignore"))
                stash.move_back(stand_in, folder)
        _real_folder(folder, create)
        if create:
            _ignore_all(os.path.join(folder, ".gitignore"))
        return folder

    def _linked_git_folder(self) -> str | None:
        line = _first_line(os.path.join(self.root, ".git"))
        if not line.startswith("gitdir:"):
            return None
        return os.path.join(self.root, line.removeprefix("gitdir:").strip())


def _ignore_all(path: str) -> None:
    """Make a `.gitignore` ignore all. A sound one stays, as the cache is named after it."""
    try:
        if files.read(path, len(_IGNORE_ALL)) == _IGNORE_ALL:
            return
    except FileNotFoundError:
        files.write_once(path, _IGNORE_ALL)
        return
    except OSError:
        pass
    # Cut short, or shipped by a clone so that git would pick up what is kept here.
    files.write(path, _IGNORE_ALL, durable=False)


def _real_folder(path: str, create: bool) -> str:
    if create and not os.path.lexists(path):
        try:
            os.mkdir(path)  # never its parents: a checkout that was removed must stay so
        except FileExistsError:
            pass
    if not files.is_folder(path):
        raise NotADirectoryError(f"{path} must be a folder, not a link or a file")
    return path


def _first_line(path: str) -> str:
    try:
        return os.fsdecode(files.read(path, 4096)).strip()
    except OSError:
        return ""
