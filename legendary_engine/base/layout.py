"""Finds a checkout's store, and names its folders. All of `.legendary/` may come from a stranger.

Hooks, MCP and the commands all choose the store by `Layout.find_store`.
"""

from __future__ import annotations

import os

from legendary_engine.base import files

STORE = ".legendary"
MEMORIES = ".legendary/memories"
SAMPLE_MEMORY = f"{MEMORIES}/mem-00000000.md"
"""For asking git whether it would ignore a new memory."""
CONFIG = ".legendary/config.toml"
PERSONAL = "legendary/personal"
"""In git's common folder: the memories that are never committed."""

_IGNORE_ALL = b"*\n"
_SHARED_BY_WORKTREES = ("drafts", "log", "failures")


class Layout:
    """The folders of one git work tree. Paths are strings, since `pathlib` is slow to import."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.store = os.path.join(root, STORE)
        self.memories = os.path.join(self.store, "memories")

    @classmethod
    def find(cls, start: str) -> Layout | None:
        """Finds the work tree that holds a file or folder, which need not exist."""
        folder = os.path.realpath(start)
        while not cls(folder).is_work_tree:
            folder, name = os.path.split(folder)
            if not name:
                return None
        return cls(folder)

    @classmethod
    def find_store(cls, start: str) -> Layout | None:
        """Finds the work tree whose memories apply to a path: its own, or its superproject's.

        A worktree or a nested clone is never judged by the tree around it.
        """
        layout = cls.find(start)
        while layout and not layout.has_store:
            inner, layout = layout.root, cls.find(os.path.dirname(layout.root))
            if layout and layout.relative(inner) not in layout.submodules():
                return None
        return layout

    @property
    def is_work_tree(self) -> bool:
        return os.path.exists(self.path(".git")) or os.path.exists(self.path(".jj/repo"))

    @property
    def has_store(self) -> bool:
        """Whether there is a `.legendary/`, or personal memories that have outlived it."""
        return files.is_folder(self.store) or files.is_folder(self.path(self.personal))

    @property
    def git_folder(self) -> str:
        """This work tree's own git folder; `.jj` in a Jujutsu workspace that has none."""
        if os.path.isdir(own := self.path(".git")):
            return own
        if (line := _short_text(own)).startswith("gitdir:"):
            return self.path(line.removeprefix("gitdir:").strip())
        return own if os.path.exists(own) else self.path(".jj")

    @property
    def common_git_folder(self) -> str:
        """The git folder that all the worktrees or workspaces of this repository share."""
        own = self.git_folder
        if os.path.basename(own) != ".jj":
            return os.path.realpath(os.path.join(own, _short_text(os.path.join(own, "commondir"))))
        backend = os.path.join(own, _short_text(os.path.join(own, "repo")) or "repo", "store")
        target = os.path.join(backend, _short_text(os.path.join(backend, "git_target")))
        return os.path.realpath(target if os.path.isdir(os.path.join(target, "objects")) else own)

    @property
    def personal(self) -> str:
        """The folder of personal memories: from the root if it lies below, or else absolute."""
        folder = os.path.join(self.common_git_folder, PERSONAL)
        return folder.removeprefix(os.path.join(self.root, "")).replace(os.sep, "/")

    def main_work_tree(self) -> Layout:
        """Returns where drafts and logs are kept, so that they outlive this worktree.

        That is the checkout that it was added to. A bare clone has none, so its git folder serves.
        """
        common = self.common_git_folder
        if common == os.path.realpath(self.git_folder):
            return self
        if os.path.basename(common) == ".git":
            return Layout(os.path.dirname(common))
        shared = _BareClone(common)
        for name in _SHARED_BY_WORKTREES:
            try:  # release 1.0.0 kept them in each worktree
                files.merge_folder(self.local(name, create=False), shared.local(name))
            except OSError:
                pass
        return shared

    def submodules(self) -> list[str]:
        """Lists the paths that `.gitmodules` names."""
        lines = _short_text(self.path(".gitmodules"), 1_000_000).splitlines()
        settings = (line.partition("=") for line in lines)
        return [value.strip().strip('"') for key, _, value in settings if key.strip() == "path"]

    def path(self, relative: str) -> str:
        return os.path.join(self.root, relative)

    def relative(self, path: str, cwd: str | None = None) -> str | None:
        """Spells a path as anchors do, with links resolved; None if it leads outside."""
        try:
            real = os.path.realpath(os.path.join(cwd or self.root, path.replace("\\", "/")))
        except (OSError, ValueError):
            return None
        if real == self.root:
            return "."
        prefix = os.path.join(self.root, "")
        return real[len(prefix) :].replace(os.sep, "/") if real.startswith(prefix) else None

    def local(self, name: str = "", *, create: bool = True) -> str:
        """Returns `local/`, or a folder in it. Raises OSError if that is a link or missing."""
        folder = self._unshared_folder("local", create)
        return _real_folder(os.path.join(folder, name), create) if name else folder

    def private(self, name: str = "", *, create: bool = True) -> str:
        """Return our folder under `.git`, or one in it. Worktrees share it; clones never get it."""
        folder = _real_folder(os.path.join(self.common_git_folder, "legendary"), create)
        return _real_folder(os.path.join(folder, name), create) if name else folder

    def cache_file(self, name: str, *, create: bool = True) -> str:
        """Returns the path of a derived file. Raises OSError as `local` does.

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
                files.merge_folder(stand_in, folder)
        _real_folder(folder, create)
        if create:
            _ignore_all(os.path.join(folder, ".gitignore"))
        return folder


class _BareClone(Layout):
    """Stands for the main work tree that a bare clone lacks. Its root is the git folder."""

    def __init__(self, root: str) -> None:
        super().__init__(root)
        self.store = os.path.join(root, "legendary")

    @property
    def git_folder(self) -> str:
        return self.root


def is_personal(path: str) -> bool:
    """Tells whether a memory's path is that of a personal one."""
    return f"/{PERSONAL}/" in path and not path.startswith(f"{STORE}/")


def native_path(path: str) -> str:
    """On Windows, turn an editor's `/c:/src` or Git Bash's `/c/src` into `c:/src`."""
    if os.name != "nt" or not path.startswith("/"):
        return path
    drive, _, rest = path[1:].removeprefix("cygdrive/").partition("/")
    letter = drive.removesuffix(":")
    return f"{letter}:/{rest}" if len(letter) == 1 and letter.isalpha() else path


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


def _short_text(path: str, limit: int = 4096) -> str:
    try:
        return os.fsdecode(files.read(path, limit)).strip()
    except (OSError, ValueError):
        return ""
