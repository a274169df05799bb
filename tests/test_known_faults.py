import ast
import re
from pathlib import Path

TESTS = Path(__file__).parent
ROW = r"\b[VSMDCNU]\d+\b"


def test_every_known_fault_has_a_test():
    rows = set(re.findall(rf"^\| ({ROW})", (TESTS / "known_faults.md").read_text("utf-8"), re.M))
    covered = {
        row
        for path in TESTS.rglob("test_*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        and node.name.startswith("test_")
        for row in re.findall(ROW, ast.get_docstring(node) or "")
    }
    assert len(rows) == 77
    assert rows - covered == set()
