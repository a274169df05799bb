"""Keeps `cache/` and `local/` out of the way while `git stash --all` holds them.

Git refuses to pop a stash over files that have been made again. So until the stash is popped or
dropped, those folders live in git's own folder, and afterwards what they gathered is moved back.
"""

from __future__ import annotations

import os

from legendary_engine.base import files


def holds(root: str, common_folder: str, relative: str, stand_in: str) -> bool:
    """Tells whether a stash holds a folder. A yes is kept by its stand-in until stashes change."""
    lists = (os.path.join(common_folder, n) for n in ("logs/refs/stash", "reftable/tables.list"))
    found = next(filter(os.path.isfile, lists), None)
    if found is None:
        return False
    answer_file = f"{stand_in}.answer"
    stamp = f"{os.path.getsize(found)} {os.path.getmtime(found)}".encode()
    if os.path.isfile(answer_file) and files.read(answer_file, 100) == stamp:
        return True
    from legendary_engine.base import git
    from legendary_engine.base.errors import GitError

    try:  # a stash's third parent has its untracked files
        wanted = git.ask(root, "stash", "list", f"--format=%H^3:{relative}")
        if b" tree " not in git.ask(root, "cat-file", "--batch-check", stdin=wanted):
            return False
    except GitError:
        return False
    os.makedirs(os.path.dirname(answer_file), exist_ok=True)
    files.write(answer_file, stamp, durable=False)
    return True
