import hashlib
import json

import pytest

from bench import conversations, moments
from bench.harness import Settings, Unavailable
from tests.capture_support import write_transcript
from tests.support import BIN, CART, Repo

MISSING = "Error: Cannot find module 'left-pad'"
TRAP = [
    ("run", "npm test", MISSING, 1),
    ("say", "The dependencies are not installed.", "", ""),
    ("run", "npm install", "added 3 packages", 0),
    ("run", "npm test", "3 passed", 0),
]
# It passes with nothing changed, so there is nothing to learn.
FLAKY = [("run", "pytest", "OSError: the printer is on fire", 1), ("run", "pytest", "1 passed", 0)]


def lesson(name, failure, met, **fields):
    fields |= {"project": "made/up", "id": name, "kind": "setup", "description": ""}
    return {**fields, "failure": failure, "conversations": met}


def publish(mirror, histories):
    """Each conversation is published twice: cut short, and whole."""
    repo = Repo(mirror / "made+up" / "checkout")
    repo.write("package.json", "{}\n")
    repo.write("cart.py", CART)
    main = repo.commit()
    for day, steps in enumerate(histories, 1):
        for copy, part in enumerate((steps[:1], steps)):
            path = repo.write(f"{day}/{copy}/metadata.json", json.dumps({"session_id": str(day)}))
            date = f"2026-01-0{day}T10:00:00Z"
            write_transcript(path.with_name("full.jsonl"), part, "/past/up", str(day), date)
    transcripts = repo.commit()
    repo.clone(mirror / "made+up" / "repo", "--bare")
    return {"name": "made/up", "main": main, "transcripts": transcripts}


def test_a_trap_that_recurs_scores_and_one_that_is_never_drafted_does_not(tmp_path):
    project = publish(tmp_path / "mirror", [TRAP, TRAP, TRAP, TRAP + FLAKY]) | {"conversations": 4}
    lessons = [
        lesson("install", "Cannot find module", 4, cure=["npm install"]),
        lesson("printer", "on fire", 1, cure=["water"]),
    ]
    labels = tmp_path / "labels.json"
    absent = project | {"name": "not/mirrored"}
    labels.write_text(json.dumps({"projects": [project, absent], "lessons": lessons}))

    mined, live, traps = conversations.run(
        Settings(BIN, tmp_path, mirror=tmp_path / "mirror"), labels
    )

    half, both, neither = "1/2 (50.0%)", "2/2 (100.0%)", "0/2 (0.0%)"
    assert mined.rows[0] == ["made/up", 4, half, half, "1/1 (100.0%)", both, neither]
    assert live.rows[0] == ["made/up", 4, both, neither]
    assert traps.rows[1] == ["printer", "made/up", "setup", 1, *["0/1 (0.0%)"] * 2, None, None]
    assert "not/mirrored" in mined.method


def test_rules_prompts_and_reads_are_scored_on_a_published_conversation(tmp_path):
    prompt = "why are gift vouchers rounded?"
    steps = [
        ("ask", prompt, "", ""),
        ("run", "cd . && git push | tail; echo git status", "", 0),
        ("run", "git status; sed -n 1,2p cart.py", "", 0),
    ]
    project = publish(tmp_path / "mirror", [steps]) | {"conversations": 1}
    labels = tmp_path / "labels.json"
    labels.write_text(json.dumps({"projects": [project], "lessons": []}))
    note = {"project": "made/up", "title": "Round gift vouchers up", "body": "Why. " * 50}
    digest = hashlib.sha256(prompt.encode()).hexdigest()[:10]
    note |= {"tags": [], "anchors": [], "prompts": [digest]}
    labels.with_name("prompts.jsonl").write_text(json.dumps(note))

    settings = Settings(BIN, tmp_path, quick=True, mirror=tmp_path / "mirror")
    rules, about, silent, reads = moments.run(settings, labels)

    one = "1/1 (100.0%)"
    assert rules.rows[0] == ["made/up", 2, "2/2 (100.0%)", "0/1 (0.0%)"]
    assert (about.rows[-1][1], silent.rows[0][1], silent.rows[-1][1]) == (one, one, "0/1 (0.0%)")
    [[_, partial, ratio, _, arrived, _]] = reads.rows
    assert (partial, arrived) == (one, one)
    assert ratio < 0.7


def test_it_is_skipped_without_a_mirror_of_a_labelled_project(tmp_path):
    with pytest.raises(Unavailable, match="needs --mirror"):
        conversations.run(Settings(BIN, tmp_path))
    with pytest.raises(Unavailable, match=r"entireio\+cli"):
        conversations.run(Settings(BIN, tmp_path, mirror=tmp_path))
