"""Builds a sample repository from `shop.toml`, with history and memories in every state."""

from __future__ import annotations

import os
import subprocess
import tomllib
from pathlib import Path
from typing import Any

from legendary_engine.base.errors import Refused
from legendary_engine.workspace import Workspace
from legendary_tui.demo.activity import add_activity


def build_demo(folder: Path, now: float | None = None) -> None:
    """Builds the sample, with the same commits and ids each time, and activity up to `now`."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Refused(f"{folder} is not an empty folder; name a new one, or none")
    folder.mkdir(parents=True, exist_ok=True)
    story = tomllib.loads(Path(__file__).with_name("shop.toml").read_text(encoding="utf-8"))
    _git(folder, "init", "--quiet")
    _git(folder, "symbolic-ref", "HEAD", "refs/heads/main")
    with Workspace(folder) as workspace:
        for commit in story["commit"]:
            _change_files(folder, commit)
            for fields in commit.get("memory", ()):
                workspace.editing.plant({"created": commit["date"], **fields})
            _git(folder, "add", "--all")
            _git(folder, "commit", "--quiet", "--message", commit["message"], date=commit["date"])
        add_activity(workspace, now)


def _change_files(folder: Path, commit: dict[str, Any]) -> None:
    for name, text in commit.get("write", {}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    for edit in commit.get("edit", ()):
        path = folder / edit["file"]
        path.write_bytes(path.read_bytes().replace(edit["old"].encode(), edit["new"].encode()))
    for name in commit.get("remove", ()):
        (folder / name).unlink()


def _git(folder: Path, *arguments: str, date: str = "") -> None:
    # The user's own settings could sign commits, run hooks or convert line ends.
    own = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    for role in ("AUTHOR", "COMMITTER"):
        own[f"GIT_{role}_NAME"] = "Shop team"
        own[f"GIT_{role}_EMAIL"] = "shop@example.invalid"
        own[f"GIT_{role}_DATE"] = date
    try:
        environment = {name: v for name, v in os.environ.items() if not name.startswith("GIT_")}
        subprocess.run(["git", *arguments], cwd=folder, env=environment | own, check=True)
    except (OSError, subprocess.CalledProcessError) as error:
        raise Refused(f"the demo needs a working git ({error}); install it") from None
