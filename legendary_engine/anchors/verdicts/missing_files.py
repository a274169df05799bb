"""Gives the verdict on an anchor with no file to read. Only code that is gone is orphaned."""

import errno
import os
from collections.abc import Iterable
from contextlib import suppress

from legendary_engine.anchors.sources import MAX_SOURCE_BYTES, inside, is_lfs_pointer
from legendary_engine.base import files
from legendary_engine.base.errors import GitError
from legendary_engine.base.layout import Layout
from legendary_engine.model.memory import Anchor, AnchorCheck
from legendary_engine.model.path_patterns import covers, is_glob

_MAX_FOLDERS_SEARCHED = 5_000


def judge_all_without_content(layout: Layout, anchors: Iterable[Anchor]) -> list[AnchorCheck]:
    """Checks many such anchors, and excuses those whose files git ignores: no clone has them."""
    checks = [judge_without_content(layout, anchor) for anchor in anchors]
    by_repository: dict[str, dict[str, str]] = {}
    for file in {check.anchor.file for check in checks if check.verdict == "orphaned"}:
        path = layout.path(file)
        if not os.path.lexists(path) and (owner := Layout.find(path)):
            inner = f"{owner.relative(path)}{'/' * file.endswith('/')}"
            by_repository.setdefault(owner.root, {})[inner] = file
    if not by_repository:
        return checks
    from legendary_engine.base import git

    ignored = {named[p] for root, named in by_repository.items() for p in git.ignored(root, named)}
    reason = "git ignores it, and it has not been made in this checkout"
    return [
        AnchorCheck(check.anchor, "unverified", reason=reason)
        if check.anchor.file in ignored
        else check
        for check in checks
    ]


def judge_without_content(layout: Layout, anchor: Anchor) -> AnchorCheck:
    """Checks an anchor whose file `read_source` could not give."""

    def unverified(reason: str) -> AnchorCheck:
        return AnchorCheck(anchor, "unverified", reason=reason)

    def orphaned(reason: str) -> AnchorCheck:
        return AnchorCheck(anchor, "orphaned", reason=reason)

    relative = inside(layout, anchor.file)
    if relative is None:
        return unverified("the path leads outside the work tree")
    path = layout.path(relative)
    if os.path.isfile(path):
        if os.path.getsize(path) > MAX_SOURCE_BYTES:
            return unverified(f"the file is larger than {MAX_SOURCE_BYTES:,} bytes")
        with suppress(OSError):
            if is_lfs_pointer(files.read(path, MAX_SOURCE_BYTES)):
                return unverified("only its Git LFS pointer is here (`git lfs pull` fetches it)")
        return unverified("the file cannot be read")
    if os.path.isdir(path) and (anchor.symbol or anchor.content_hash or anchor.fingerprint):
        return orphaned("a folder stands where the file was")
    if os.path.isdir(path) and matches_a_file(layout, relative):
        return unverified("a folder has no content to check")
    if is_glob(relative) and matches_a_file(layout, anchor.file):
        return unverified("a glob has no content to check")
    if _in_absent_submodule(layout, relative):
        return unverified("its submodule is not checked out")
    try:
        if _left_out_of_sparse_checkout(layout, anchor.file):
            return unverified("it is outside the sparse checkout")
        os.stat(path)
    except GitError as error:
        return unverified(str(error))
    except OSError as error:
        if error.errno in (errno.EACCES, errno.EPERM, errno.EIO, errno.ESTALE):
            return unverified(f"the file cannot be reached ({error.strerror})")
    if is_glob(relative):
        return orphaned("the glob matches no file")
    return orphaned("the folder is gone" if anchor.file.endswith("/") else "the file is gone")


def matches_a_file(layout: Layout, pattern: str) -> bool:
    """Whether a folder or glob covers any file on disk. A search that is cut short says yes."""
    parts = pattern.split("/")
    fixed = next((n for n, part in enumerate(parts) if is_glob(part)), len(parts))
    unbounded = fixed == len(parts) or "**" in pattern or pattern.endswith("/")
    start = "/".join(parts[:fixed]).rstrip("/")
    if inside(layout, start or ".") is None:
        return False
    for searched, (path, folders, names) in enumerate(os.walk(layout.path(start))):
        folder = os.path.relpath(path, layout.root).replace(os.sep, "/") + "/"
        folder = folder.removeprefix("./")
        names += [name for name in folders if os.path.islink(os.path.join(path, name))]
        found = any(covers(pattern, folder + name) for name in names)
        if found or searched == _MAX_FOLDERS_SEARCHED:
            return True
        goes_deeper = unbounded or folder.count("/") + 1 < len(parts)
        folders[:] = set(folders) - {".git", "__pycache__"} if goes_deeper else ()
    return False


def _in_absent_submodule(layout: Layout, relative: str) -> bool:
    holders = (folder for folder in layout.submodules() if f"{relative}/".startswith(f"{folder}/"))
    return any(not os.path.exists(layout.path(f"{folder}/.git")) for folder in holders)


def _left_out_of_sparse_checkout(layout: Layout, pattern: str) -> bool:
    if not os.path.exists(os.path.join(layout.git_folder, "info", "sparse-checkout")):
        return False
    from legendary_engine.base import git

    scope = () if is_glob(pattern) else (pattern,)
    listed = git.ask_paths(layout.root, "ls-files", "-z", "-t", "--", *scope)
    return any(entry.startswith("S ") and covers(pattern, entry[2:]) for entry in listed)
