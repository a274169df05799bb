"""Rules about the shape of the code that no single module can keep."""

import ast
from pathlib import Path

import legendary_engine

ROOT = Path(__file__).parent.parent


def nodes_in(folder):
    paths = list((ROOT / folder).rglob("*.py"))
    assert paths
    return [(path, node) for path in paths for node in ast.walk(ast.parse(path.read_bytes()))]


def test_the_engine_never_prints():
    names = nodes_in("legendary_engine")
    assert [path for path, node in names if isinstance(node, ast.Name) and node.id == "print"] == []


def test_every_public_name_loads():
    assert [getattr(legendary_engine, name).__name__ for name in legendary_engine.__all__] == [
        *("Anchor", "CheckedMemory", "LegendaryError", "Memory", "NewMemory", "Workspace")
    ]
