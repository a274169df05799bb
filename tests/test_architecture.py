"""Rules about the shape of the code that no single module can keep."""

import ast
from pathlib import Path

import pytest

import legendary_engine

ROOT = Path(__file__).parent.parent
TERMINAL = {"legendary_tui", "textual", "rich", "watchfiles"}


def nodes_in(folder):
    paths = list((ROOT / folder).rglob("*.py"))
    assert paths
    return [(path, node) for path in paths for node in ast.walk(ast.parse(path.read_bytes()))]


def imported_by(node):
    if isinstance(node, ast.Import):
        return {alias.name.partition(".")[0] for alias in node.names}
    return {(node.module or "").partition(".")[0]} if isinstance(node, ast.ImportFrom) else set()


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("legendary_engine", {*TERMINAL, "legendary_hooks", "mcp", "bench"}),
        ("hooks", {*TERMINAL, "bench"}),
        ("legendary_tui", {"bench"}),
    ],
)
def test_imports_run_from_the_workbench_through_the_hooks_to_the_engine(folder, forbidden):
    assert [path for path, node in nodes_in(folder) if imported_by(node) & forbidden] == []


def test_the_engine_never_prints():
    names = nodes_in("legendary_engine")
    assert [path for path, node in names if isinstance(node, ast.Name) and node.id == "print"] == []


def test_every_public_name_loads():
    assert [getattr(legendary_engine, name).__name__ for name in legendary_engine.__all__] == [
        *("Anchor", "CheckedMemory", "LegendaryError", "Memory", "NewMemory", "Workspace")
    ]
