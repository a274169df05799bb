"""Drafts from past transcripts."""

import os
from unittest import mock

import pytest

from legendary_engine.base.errors import Refused
from legendary_engine.capture import edit_lessons as lessons
from legendary_engine.workspace import Workspace
from legendary_hooks.hosts.mining import mine
from tests.capture_support import (
    BROKEN,
    CHECK,
    FAILURE,
    FIXED,
    TRIGGER,
    WRONG,
    drafts,
    everything_kept,
    play,
    struggle,
    with_app,
    write_transcript,
)
from tests.support import FIXTURES

TRANSCRIPTS = FIXTURES / "hosts" / "transcripts"


@pytest.fixture
def app(repo):
    with mock.patch.dict(os.environ, GIT_AUTHOR_DATE="2020-01-01T00:00:00Z"):
        return with_app(repo)


@pytest.fixture
def projects(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    return tmp_path / "home/.claude/projects/any"


def mined(repo, *paths, **options):
    with Workspace(repo.path) as workspace:
        return mine(workspace, list(map(str, paths)), **options)


def verdicts(repo):
    with Workspace(repo.path) as workspace:
        checks = [check for one in workspace.inbox.waiting() for check in one.checked.checks]
    return {check.anchor.label: check.verdict for check in checks}


@pytest.mark.parametrize("host", ["claude", "codex", "copilot", "gemini", "opencode"])
def test_a_typo_is_held_back_with_its_reason_unless_all_are_asked_for(repo, host):
    repo.write("app.py", 'def port(config):\n    return config["prot"]\n')
    repo.commit()
    repo.edit("app.py", "prot", "port")
    plain = mined(repo, TRANSCRIPTS / f"{host}.jsonl")
    assert [(held.failure, held.reason) for held in plain.held_back] == [(TRIGGER, lessons.TYPO)]
    assert (drafts(repo), plain.skipped_rows) == ([], 0)
    assert len(mined(repo, TRANSCRIPTS / f"{host}.jsonl", everything=True).drafts) == 1
    assert verdicts(repo) == {"app.py::port": "fresh"}


def test_discovery_is_incremental_and_leaves_out_other_projects(app, projects, tmp_path):
    ours = write_transcript(projects / "ours.jsonl", struggle()[:3], app.path)
    write_transcript(projects / "theirs.jsonl", struggle("OSError: bad quota"), tmp_path / "other")
    assert (mined(app).read, drafts(app)) == (1, [])
    write_transcript(ours, struggle(), app.path)
    [draft] = mined(app).drafts
    assert draft.transcript == "~/.claude/projects/any/ours.jsonl"
    again = mined(app)
    assert (again.read, again.unchanged, again.drafts) == (0, 1, ())
    assert (mined(app, ours).drafts, mined(app, everything=True).read) == ((), 1)
    assert drafts(app) == [draft]


def test_drafts_are_ranked_by_how_often_their_failure_came_back(app, projects):
    write_transcript(projects / "a.jsonl", struggle(), app.path, "a")
    write_transcript(
        projects / "b.jsonl", struggle("OSError: bad quota"), app.path, "b", "2021-01-01"
    )
    assert mined(app).drafts[1].triggers == (TRIGGER,)
    write_transcript(projects / "c.jsonl", struggle()[:1], app.path, "c")
    mined(app)
    assert (drafts(app)[0].triggers, len(drafts(app)[0].conversations)) == ((TRIGGER,), 2)


def test_what_a_hook_drafted_or_a_person_decided_is_not_drafted_again(app, projects):
    play(app, struggle(), session="past")
    [draft] = drafts(app)
    path = write_transcript(projects / "a.jsonl", struggle(), app.path)
    assert (mined(app).drafts, drafts(app)) == ((), [draft])
    with Workspace(app.path) as workspace:
        workspace.deprecate(workspace.inbox.accept(draft.id).memory.id, "Wrong after all")
    assert mined(app, path).drafts == ()


@pytest.mark.parametrize(
    ("today", "verdict"),
    [
        (FIXED, "fresh"),
        (FIXED + " or 80", "stale"),
        (f"    check(config)\n{FIXED}", "stale"),
        ("    return 80", "stale"),
        (BROKEN, "stale"),
    ],
)
def test_only_code_that_is_as_the_fix_left_it_starts_out_verified(app, tmp_path, today, verdict):
    app.edit("app.py", BROKEN, today)
    app.commit()
    mined(app, write_transcript(tmp_path / "a.jsonl", struggle(), "/elsewhere"))
    assert verdicts(app) == {"app.py::port": verdict}


@pytest.mark.parametrize(
    ("codes", "today", "verdict"),
    [
        ((BROKEN, WRONG, FIXED), FIXED + " or 80", "stale"),
        ((BROKEN, WRONG, FIXED), "    return 80", "stale"),
        (('"prot"', '"p"', '"listen"'), FIXED, "unverified"),
        ((BROKEN, WRONG, FIXED), f"    check(config)\n{FIXED}", "unverified"),
    ],
)
def test_with_no_history_to_replay_the_fix_on_nothing_is_verified(
    repo, tmp_path, codes, today, verdict
):
    repo.write("app.py", f"def port(config):\n{today}\n")
    mined(repo, write_transcript(tmp_path / "a.jsonl", struggle(codes=codes), "/elsewhere"))
    assert verdicts(repo) == {"app.py::port": verdict}


def test_a_fix_to_a_file_that_is_gone_is_orphaned(repo, tmp_path):
    mined(repo, write_transcript(tmp_path / "a.jsonl", struggle(), "/elsewhere"))
    assert verdicts(repo) == {"app.py": "orphaned"}


@pytest.mark.parametrize("cwd", ["/elsewhere/shop/api", "{root}/api", "{root}/.trees/gone/api"])
def test_paths_are_found_from_a_subfolder_wherever_it_was(repo, tmp_path, cwd):
    repo.write("api/app.py", f"def port(config):\n{FIXED}\n")
    repo.write("app.py", "")
    mined(repo, write_transcript(tmp_path / "a.jsonl", struggle(), cwd.format(root=repo.path)))
    assert verdicts(repo) == {"api/app.py::port": "unverified"}


def test_text_that_we_injected_makes_no_draft(app, tmp_path):
    """U11"""
    notes = f"ok\n<legendary-notes>\n{FAILURE}</legendary-notes>"
    for command in (f"{CHECK} | tail", "legendary inbox draft-1"):
        output = notes if "tail" in command else FAILURE
        steps = [(*s[:3], 0) if s[0] == "run" else s for s in struggle(output, command)]
        result = mined(
            app, write_transcript(tmp_path / "a.jsonl", steps, app.path), everything=True
        )
        assert (result.drafts, result.held_back) == ((), ())


def test_secrets_in_a_transcript_are_not_kept(app, tmp_path):
    """U5"""
    steps = struggle(f"{FAILURE}DB_PASSWORD=Tr0ub4dor3", f"PGPASSWORD=Tr0ub4dor3 {CHECK}")
    assert mined(app, write_transcript(tmp_path / "a.jsonl", steps, app.path)).drafts
    assert b"Tr0ub4dor3" not in everything_kept(app)


def test_bad_rows_are_skipped_and_counted(app, tmp_path):
    path = write_transcript(tmp_path / "a.jsonl", struggle(), app.path, date="never")
    path.write_text('{"type": "unheard-of"}\n' + path.read_text() + '{"type": "user", "mess')
    result = mined(app, tmp_path)
    assert (len(result.drafts), result.skipped_rows) == (1, 2)


@pytest.mark.parametrize(("name", "problem"), [("no", "not exist"), ("app.py", "not a readable")])
def test_a_path_that_is_no_transcript_is_refused(app, name, problem):
    with pytest.raises(Refused, match=problem):
        mined(app, app.path / name)
