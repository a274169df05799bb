"""Records that a hook has run or failed in a checkout, for `legendary hosts` and `mine`."""

import os

from legendary_engine.base import files
from legendary_engine.base.layout import Layout

_MAX_BYTES = 1_000_000


def run_mark(host: str, *, for_user: bool) -> str:
    return f"{host}.user.ran" if for_user else f"{host}.ran"


def failure_mark(host: str) -> str:
    return f"{host}.failure"


def record_run(layout: Layout, mark: str) -> None:
    """Touch the mark. It holds the checkout's folder, so that a new or renamed one is noticed."""
    root = os.fsencode(layout.root)
    try:
        if _read(path := os.path.join(layout.local("hosts"), mark)) == root:
            os.utime(path)
            return
        files.write(path, root, durable=False)
        if layout.root not in folders_run_in(layout):
            os.makedirs(os.path.dirname(_folders_file(layout)), exist_ok=True)
            files.append(_folders_file(layout), root + b"\0")
    except OSError:
        pass


def record_failure(layout: Layout, host: str) -> None:
    """Keep the exception that is being handled."""
    import traceback

    from legendary_engine.secrets import redact

    report = redact(traceback.format_exc())[-4000:].encode("utf-8", "replace")
    try:
        files.write(os.path.join(layout.local("hosts"), failure_mark(host)), report, durable=False)
    except OSError:
        pass


def last_written(layout: Layout, mark: str) -> float:
    """When a mark was last written, or 0."""
    try:
        return os.lstat(os.path.join(layout.local("hosts", create=False), mark)).st_mtime
    except OSError:
        return 0


def last_failure(layout: Layout, host: str) -> str:
    try:
        path = os.path.join(layout.local("hosts", create=False), failure_mark(host))
    except OSError:
        return ""
    return _read(path).decode(errors="replace").strip()


def folders_run_in(layout: Layout) -> list[str]:
    """Every folder that was a checkout of this repository when a hook ran there."""
    return [os.fsdecode(each) for each in _read(_folders_file(layout)).split(b"\0") if each]


def _folders_file(layout: Layout) -> str:
    """It is in git's folder, which outlives a worktree and which no clone can supply."""
    return os.path.join(layout.common_git_folder, "legendary", "folders")


def _read(path: str) -> bytes:
    try:
        return files.read(path, _MAX_BYTES)
    except OSError:
        return b""
