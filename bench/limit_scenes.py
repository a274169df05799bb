"""Repositories in which a memory's old or moved code lies at a limit, or past it.

Each scene leaves one memory, `note`, anchored on a function that has since changed or moved.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path

from bench.harness import Settings

Scene = Callable[[Settings, Path], None]

NOTE = ".legendary/memories/note.md"


def padded_snapshot(size: int) -> Scene:
    def scene(settings: Settings, repo: Path) -> None:
        _anchor(settings, repo).write_text(_code(0, size))

    return scene


def newer_snapshots(count: int) -> Scene:
    def scene(settings: Settings, repo: Path) -> None:
        snapshot = _anchor(settings, repo)
        for number in range(1, count + 1):
            snapshot.with_name(f"{snapshot.name}{number}").write_text(_code(number, 20_000))

    return scene


def committed_versions(count: int, size: int) -> Scene:
    """The anchored version is the oldest, and only git has it."""

    def scene(settings: Settings, repo: Path) -> None:
        _anchor(settings, repo).unlink()
        for number in range(count):
            (repo / "cart.py").write_text(_code(number, size))
            settings.commit(repo)
        (repo / "cart.py").write_text(_code(count))

    return scene


def moved_into(count: int, size: int) -> Scene:
    def scene(settings: Settings, repo: Path) -> None:
        _anchor(settings, repo)
        (repo / "cart.py").unlink()
        for number in range(count):
            (repo / f"moved{number}.py").write_text(_code(0, size))

    return scene


def _anchor(settings: Settings, repo: Path) -> Path:
    """Anchors version 0, puts version 1 in its place, and returns the snapshot that was taken."""
    (repo / "cart.py").write_text(_code(0))
    [saved] = settings.remember(repo, [{"title": "Totals", "anchors": ["cart.py::total"]}])
    path = (repo / NOTE).with_stem(saved["id"])
    (repo / NOTE).write_text(re.sub(r"(?m)^id: .*\n", "", path.read_text()))
    path.unlink()
    (repo / "cart.py").write_text(_code(1))
    [snapshot] = (repo / ".legendary/local/snapshots").iterdir()
    return snapshot


def _code(version: int, padding: int = 0) -> str:
    function = f"def total(items):\n    return sum(item.price for item in items) + {version}\n"
    return function + f"assert {'x' * 92}\n" * (padding // 100)
