"""Stores as released versions wrote them. Never change these fixtures: add one for a new format."""

import json
import os
import subprocess
import sys

import pytest

from bench.payloads import Agent
from legendary_engine.model.config import Config
from legendary_engine.workspace import Workspace
from tests.capture_support import APP, play, struggle
from tests.support import BIN, FIXTURES, LOCKED
from tests.team.team_support import MEMORIES, answer, contents, problems

STORES = FIXTURES / "stores"


def check_out(repo, name):
    for path, data in contents(STORES / name).items():
        repo.write(path, data)
    return repo


def as_far_as(found, recorded):
    """JSON shapes may have gained keys since, and reasons may have been reworded."""
    if isinstance(recorded, dict):
        return {k: v if k == "reason" else as_far_as(found[k], v) for k, v in recorded.items()}
    if isinstance(recorded, list):
        return [as_far_as(*pair) for pair in zip(found, recorded, strict=True)]
    return found


@pytest.mark.parametrize("name", [path.stem for path in sorted(STORES.glob("*.jsonl"))])
def test_it_opens_unchanged_with_the_same_memories_and_verdicts(repo, name):
    recorded = list(map(json.loads, (STORES / f"{name}.jsonl").read_bytes().splitlines()))
    assert as_far_as(check_out(repo, name).json("list", "--all"), recorded) == recorded
    assert sorted(problems(repo).values()) == ["orphaned", "stale"]
    assert [m["title"] for m in answer(repo, "match", stdin=LOCKED)["fired"]] == ["One worker only"]
    assert contents(repo.path / MEMORIES) == contents(STORES / name / MEMORIES)


def test_the_settings_drafts_and_undo_steps_of_the_first_release_still_work(repo):
    with Workspace(check_out(repo, "1.0.0").path) as workspace:
        assert workspace.config == Config(3000, 6000, 5000, brief=False)
        assert sum(len(memory.distinct_from) for memory in workspace.memories()) == 1
        workspace.undo()
        assert "Ship on weekdays" in [memory.title for memory in workspace.memories()]
    [draft] = answer(repo, "inbox")
    assert answer(repo, "show", answer(repo, "accept", draft["id"])["id"])["staleness"] == "fresh"


@pytest.mark.skipif(os.name != "posix", reason="its hook line needs a POSIX shell")
def test_a_checkout_that_the_first_release_worked_in_opens_whole(repo):
    check_out(repo, "1.0.0-in-use")
    recorded = json.loads((STORES / "1.0.0-in-use.json").read_bytes())
    assert as_far_as({name: answer(repo, name) for name in recorded}, recorded) == recorded
    wired = [host["host"] for host in answer(repo, "hosts") if host["wired"] and host["mcp"]]
    assert {"claude", "codex", "gemini"} <= set(wired)

    [[hook]] = [
        entry["hooks"]
        for entry in json.loads(repo.read(".claude/settings.json"))["hooks"]["PostToolUseFailure"]
    ]
    told = subprocess.check_output(
        hook["command"],
        shell=True,
        input=json.dumps(Agent(repo.path).run("make sync", LOCKED, 1)),
        env={**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"},
        text=True,
    )
    assert "Run one worker only" in told

    repo.write("app.py", APP)
    play(repo, struggle())  # the failure that was dismissed
    assert [draft["id"] for draft in answer(repo, "inbox")] == [recorded["inbox"][0]["id"]]
    assert answer(repo, "undo")["undone"].startswith("edit")
    assert [memory["title"] for memory in answer(repo, "list")] == ["One worker only"]
    assert answer(repo, "undo")["undone"].startswith("dismiss")
    assert len(answer(repo, "inbox")) == 2


def test_a_script_written_against_the_first_releases_python_api_runs_unchanged(shop):
    done = shop.run(FIXTURES / "python_api_1_0_0.py", program=sys.executable)
    assert (done.stdout, done.stderr) == ("True\n", "")
