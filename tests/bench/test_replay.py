import json
import subprocess
import sys

import pytest

from bench import replay
from bench.harness import Settings
from bench.histories import write_transcript
from bench.report.provenance import ROOT
from tests.support import BIN

LOCKED = "sqlite3.OperationalError: database is locked"
FAILURE = {"command": "python sync.py", "output": f"Syncing\n{LOCKED}\n", "exit": 1}


@pytest.fixture
def transcripts(tmp_path):
    """The same failure on 5, 6 and 7 January, listed out of order."""
    paths = {day: tmp_path / f"day-{day}.jsonl" for day in (2, 0, 1)}
    for day, path in paths.items():
        write_transcript(path, day, [FAILURE])
    return list(map(str, paths.values()))


def record(repo, **fields):
    memory = {"title": "Close the cursor", "triggers": [LOCKED], **fields}
    assert repo.run("remember", "--jsonl", "-", stdin=json.dumps(memory)).returncode == 0
    repo.commit()


def replayed(repo, transcripts):
    settings, tasks = Settings(BIN, repo.path.parent), replay.tasks_in(transcripts)
    return replay.replay(settings, repo.path, tasks, lambda run: "locked", "legendary")


def test_a_recurrence_is_met_only_after_its_memory_was_made(repo, transcripts):
    record(repo, created="2026-01-06T20:00:00Z", transcript=transcripts[2])
    command = [sys.executable, "-m", "bench.replay", repo.path, *transcripts]
    printed = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8").stdout
    [row] = [line for line in printed.splitlines() if line.startswith("| legendary")]
    assert row.startswith("| legendary | 1/2 (50.0%) | 0/1 (0.0%) |")
    assert row.endswith("| 1 | 1 |")
    assert f"| {LOCKED} | 2 | 1 |" in printed and "delivery, not effect" in printed


@pytest.mark.parametrize(
    "fields",
    [
        {"created": "2026-01-07T20:00:00Z"},
        {"created": "2026-01-01T00:00:00Z", "transcript": "claude conversation day-2"},
    ],
    ids=["made later", "made from it"],
)
def test_the_audit_raises_on_a_leak_that_the_filter_lets_by(repo, transcripts, fields, monkeypatch):
    record(repo, **fields)
    assert replayed(repo, transcripts[:1]).characters == 0
    monkeypatch.setattr(replay, "withholding", lambda memory, task: "")
    with pytest.raises(replay.Leak, match="day-2"):
        replayed(repo, transcripts[:1])
