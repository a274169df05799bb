"""Stores as released versions wrote them. Never change these fixtures: add one for a new format."""

import json

import pytest

from legendary_engine.settings.config import Config
from legendary_engine.workspace import Workspace
from tests.support import FIXTURES, LOCKED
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
