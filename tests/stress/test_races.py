"""Hooks, MCP servers and commands, all at once on one store."""

import shutil
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from legendary_engine.workspace import Workspace
from tests.support import LOCKED

ROLES = ["commands", "hooks", "mcp", "commands"]


@pytest.mark.parametrize(
    ("count", "seconds"), [(4, 0), pytest.param(16, 60, marks=pytest.mark.stress)]
)
def test_racing_processes_lose_no_update_and_raise_no_error(shop, count, seconds):
    shared = shop.remember("Shared", "cart.py::total", triggers=[LOCKED]).id
    for folder in ("cache", "local"):
        shutil.rmtree(shop.path / ".legendary" / folder)

    def work(number):
        arguments = [ROLES[number % len(ROLES)], shop.path, shared, f"w{number}", str(seconds)]
        argv = [sys.executable, "-m", "tests.stress.workers", *arguments]
        return subprocess.run(argv, cwd=Path(__file__).parents[2], capture_output=True, text=True)

    with ThreadPoolExecutor(count) as pool:
        results = list(pool.map(work, range(count)))
    for done in results:
        assert not done.returncode and not done.stderr, done.stderr
    reported = defaultdict(set)
    for kind, name in (line.split() for done in results for line in done.stdout.splitlines()):
        reported[kind].add(name)
    print({kind: len(names) for kind, names in reported.items()})

    with Workspace(shop.path) as workspace:
        assert set(workspace.get(shared).tags) == reported["tag"]
        memories = workspace.memories(deprecated=True)
        assert {m.id for m in memories if m.active} == reported["active"] | {shared}
        assert {m.id for m in memories if not m.active} == reported["deprecated"]
        assert workspace.broken() == []
    assert list(shop.path.glob(".legendary/local/hosts/*.failure")) == []


def test_threads_that_change_one_memory_lose_no_update(shop):
    memory = shop.remember()
    tags = [f"tag{number}" for number in range(24)]
    with Workspace(shop.path) as workspace, ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda tag: workspace.editing.tag(memory.id, [tag]), tags))
        assert sorted(workspace.get(memory.id).tags) == sorted(tags)
