"""Anchors as release 1.0.0 made them, whose fingerprints miss a change to their code."""

import json

import pytest

from legendary_engine import Workspace
from tests.support import FIXTURES

CASES = list(map(json.loads, (FIXTURES / "languages/blind-fp1.jsonl").read_text().splitlines()))
CONDITIONAL = CASES[-3]


def save(repo, case, commit):
    fields = {key: case[key] for key in ("file", "symbol", "lines", "content_hash", "fingerprint")}
    anchor = json.dumps({key: value for key, value in fields.items() if value} | {"commit": commit})
    note = f"---\nid: note\ntype: decision\ntitle: T\nanchors: [{anchor}]\n---\n"
    repo.write(".legendary/memories/note.md", note)


def committed(repo, case):
    repo.write(case["file"], case["source"].encode())
    repo.commit()
    return repo.git("rev-parse", "HEAD").strip()


def edit(repo, case):
    repo.write(case["file"], case["source"].replace(case["old"], case["new"]).encode())


def verdict(repo):
    with Workspace(repo.path) as workspace:
        return workspace.check()[0].verdict


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['file']}-{case['new']}")
def test_the_code_at_the_commit_shows_what_the_fingerprint_missed(repo, case):
    save(repo, case, committed(repo, case))
    repo.commit()
    assert verdict(repo) == "fresh"
    assert repo.git("status", "--porcelain", "--untracked-files=no") == ""
    edit(repo, case)
    assert verdict(repo) == "stale"


def test_it_is_unverified_until_its_commit_is_fetched(repo):
    commit = committed(repo, CONDITIONAL)
    save(repo, CONDITIONAL, commit)
    loose = repo.path / ".git/objects" / commit[:2] / commit[2:]
    aside = loose.rename(repo.path / "aside")
    assert verdict(repo) == "unverified"
    aside.rename(loose)
    assert verdict(repo) == "fresh"
    save(repo, CONDITIONAL, "0" * 8)
    assert verdict(repo) == "unverified"


def test_a_snapshot_shows_a_condition_that_was_removed_when_the_commit_is_gone(repo):
    removal = CASES[-2]
    repo.write(removal["file"], removal["source"])
    own = repo.remember("For its snapshot", "a.py")
    (repo.path / own.path).unlink()
    save(repo, removal, "0" * 8)
    edit(repo, removal)
    assert verdict(repo) == "stale"


def test_code_that_was_anchored_before_its_commit_is_found_in_the_next(repo):
    repo.write("other.py", "")
    repo.commit()
    save(repo, CONDITIONAL, repo.git("rev-parse", "HEAD").strip())
    committed(repo, CONDITIONAL)
    assert verdict(repo) == "fresh"
    edit(repo, CONDITIONAL)
    assert verdict(repo) == "stale"
