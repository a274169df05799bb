import json
import sys
from types import SimpleNamespace

import pytest

from bench import __main__ as command
from bench.harness import Table, Unavailable

SPEED = Table("Speed", ["Tool", "Seconds", "Right"], [["a|b", 1, "1/2 (50.0%)"], ["c", 2, None]])
SIZE = Table("Size", ["Tool", "Bytes"], [["only", 12345]], "Weighed twice.")


def raising(error):
    def run(settings):
        raise error

    return run


@pytest.fixture
def bench(tmp_path, monkeypatch):
    """Runs the command with the given functions standing in for benchmarks."""

    def bench(*options, **benchmarks):
        for name, run in benchmarks.items():
            monkeypatch.setitem(sys.modules, f"bench.{name}", SimpleNamespace(run=run))
        arguments = [*benchmarks, "--out", tmp_path, *options]
        monkeypatch.setattr(sys, "argv", ["bench", *map(str, arguments)])
        return command.main()

    return bench


def saved(folder, name):
    return json.loads((folder / f"{name}.json").read_text())


def test_a_failure_is_reported_and_the_rest_still_run(bench, tmp_path, capsys):
    assert bench("--seed", 7, moves=raising(OSError("disk full")), replay=lambda _: [SPEED]) == 1
    assert "failed: OSError: disk full" in capsys.readouterr().out
    facts = saved(tmp_path, "replay")["provenance"]
    assert facts["seed"] == 7
    assert facts["versions"]["legendary-workbench"] and facts["hardware"]["cores"]
    assert "<svg" in (tmp_path / "replay-1.svg").read_text()


def test_results_accumulate_and_neither_a_skip_nor_a_quick_run_replaces_them(bench, tmp_path):
    assert bench(moves=lambda _: [SIZE]) == 0
    assert bench(moves=raising(Unavailable("no data")), replay=lambda _: []) == 0
    assert bench("--quick", moves=lambda _: [Table("Small", ["Files"], [[3]])]) == 0
    assert saved(tmp_path, "replay")["status"] == "skipped"
    assert saved(tmp_path / "quick", "moves")["tables"][0]["title"] == "Small"
    assert "| only | 12,345 |" in (tmp_path / "README.md").read_text()


def test_only_the_text_between_markers_is_rewritten(bench, tmp_path):
    page = tmp_path / "page.md"
    unmeasured = "<!-- bench:replay -->\nKept.\n<!-- /bench -->\n"
    unclosed = "<!-- bench:moves -->\nProse.\n<!-- bench:moves.1 -->\n<!-- /bench -->\n"
    page.write_text(
        "Before.\n<!-- bench:moves.1 -->\nOld.\n<!-- /bench -->\nAfter.\n" + unmeasured + unclosed
    )
    assert bench("--docs", page, moves=lambda _: [SPEED, SIZE]) == 1
    text = page.read_text()
    assert text.startswith("Before.\n<!-- bench:moves.1 -->\n\n**Speed**")
    assert text.endswith("<!-- /bench -->\nAfter.\n" + unmeasured + unclosed)
    assert "| a\\|b | 1 |" in text and "Old." not in text and "Size" not in text
    bench("--no-run", "--docs", page)
    assert page.read_text() == text
