"""Deciding on drafts, and drafts that a stranger shipped."""

import json
import os

import pytest

from legendary_engine.base.errors import NotFound, Refused
from legendary_engine.capture import draft_folder as drafts_module
from legendary_engine.capture.draft_folder import DraftFolder, count_drafts
from tests.capture_support import BROKEN, FIXED, TRIGGER, WRONG, drafts, play, struggle


@pytest.fixture
def draft(app):
    play(app, struggle())
    [only] = drafts(app)
    return only


def struggle_again(app):
    app.edit("app.py", FIXED, BROKEN)
    return play(app, struggle(), session="later")[-1]


def test_accepting_saves_a_verified_episode_and_undo_brings_the_draft_back(app, workspace, draft):
    memory = workspace.inbox.accept(draft.id[6:10], why="It is renamed.", title="Renamed").memory
    assert (memory.type, memory.title, memory.triggers) == ("episode", "Renamed", (TRIGGER,))
    assert memory.body.startswith("It is renamed.\n\nDid not work:")
    assert WRONG.strip() in memory.body
    assert (app.verdicts(), drafts(app)) == ({memory.id: "fresh"}, [])
    workspace.undo()
    assert (app.verdicts(), drafts(app)) == ({}, [draft])


def test_code_that_changed_after_the_fix_does_not_start_out_verified(app, workspace, draft):
    app.edit("app.py", FIXED, FIXED + " + 1")
    listed = workspace.inbox.waiting([draft, draft.replace(anchors=())])
    assert [each.checked.verdict for each in listed] == ["stale", "unverified"]
    saved = workspace.inbox.accept(draft.id)
    assert app.verdicts() == {saved.memory.id: "stale"}
    assert "changed since" in saved.notes[0]
    assert workspace.review(saved.memory.id).changes[0].before.text.endswith(FIXED)


def test_a_refused_draft_stays(app, workspace, draft):
    with pytest.raises(Refused, match="title"):
        workspace.inbox.accept(draft.id, title=" ")
    assert drafts(app) == [draft]


def test_merging_adds_to_an_episode_and_keeps_its_own_words(app, workspace, draft):
    old = app.remember("Old", "app.py::host", body="Settings move.", triggers=["KeyError: 'hots'"])
    assert [memory.id for memory in workspace.inbox.similar(draft)] == [old.id]
    new = workspace.inbox.merge(draft.id, old.id).memory
    assert (new.title, new.triggers) == ("Old", ("KeyError: 'hots'", TRIGGER))
    assert [anchor.symbol for anchor in new.anchors] == ["host", "port"]
    assert new.body.startswith("Settings move.")
    workspace.undo()
    assert (workspace.get(old.id).body, drafts(app)) == (old.body, [draft])


def test_merging_does_not_lend_a_fresh_anchor_to_a_fix_whose_code_has_changed(
    app, workspace, draft
):
    app.edit("app.py", FIXED, "    return 80")
    old = app.remember("Old", "app.py::port", triggers=["KeyError: 'hots'"])
    assert "changed since" in workspace.inbox.merge(draft.id, old.id).notes[0]
    assert app.verdicts() == {old.id: "stale"}


def test_a_dismissed_failure_is_never_drafted_again_unless_that_is_undone(app, workspace, draft):
    workspace.inbox.dismiss([draft.id])
    assert (struggle_again(app), drafts(app)) == ("", [])
    workspace.undo()
    assert drafts(app) == [draft]


def test_a_failure_that_comes_back_raises_its_draft_and_makes_no_second(app, draft):
    assert draft.id in struggle_again(app)
    [again] = drafts(app)
    assert (again.id, len(again.conversations)) == (draft.id, 2)


def test_a_remember_that_covers_the_failure_consumes_the_draft(app, workspace, draft):
    app.remember("Other", triggers=["KeyError: 'region'"])
    assert drafts(app) == [draft]
    app.remember("Same", triggers=[TRIGGER])
    assert drafts(app) == []
    workspace.undo()
    assert (len(app.verdicts()), drafts(app)) == (1, [draft])


def test_undo_restores_a_draft_whose_json_looks_like_a_secret(app, workspace):
    failure = f'password: "hunter2hunter2"\ntoken=\n{TRIGGER}\nPGPASSWORD=hunter2hunter2\nnext "a"'
    play(app, struggle(failure))
    [draft] = drafts(app)
    workspace.inbox.dismiss([draft.id])
    workspace.undo()
    assert drafts(app) == [draft]


@pytest.mark.parametrize("name", ["", "draft-0", "../../config", "\0"])
def test_an_unknown_id_says_where_to_look(workspace, draft, name):
    with pytest.raises(NotFound, match="legendary inbox"):
        workspace.inbox.get(name)


@pytest.mark.parametrize(
    "change",
    [
        {"title": 5},
        {"time": 1e300},
        {"attempts": "many"},
        {"fix": [None]},
        {"anchors": [dict.fromkeys(drafts_module.Anchor._fields) | {"file": "../outside.py"}]},
    ],
)
def test_a_malformed_draft_is_left_out(app, draft, change):
    path = app.path / f".legendary/local/drafts/{draft.id}.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    assert drafts(app) == []


def test_a_link_is_not_followed(app, draft, tmp_path):
    folder = app.path / ".legendary/local/drafts"
    folder.rename(tmp_path / "outside")
    folder.symlink_to(tmp_path / "outside")
    before = (tmp_path / "outside" / f"{draft.id}.json").read_bytes()
    assert (struggle_again(app), drafts(app)) == ("", [])
    assert [path.read_bytes() for path in (tmp_path / "outside").iterdir()] == [before]


def test_drafts_are_bounded_in_number_and_age(app, draft, monkeypatch):
    monkeypatch.setattr(drafts_module, "MAX_DRAFTS", 3)
    folder = app.path / ".legendary/local/drafts"
    os.utime(folder / f"{draft.id}.json", (1, 1))
    assert count_drafts(app.layout) == 0
    for number in range(5):
        DraftFolder(app.layout).save(draft.replace(id=f"draft-{number:08}"))
    assert len(list(folder.iterdir())) == 3


def test_a_dismissal_by_the_first_release_holds_though_the_trigger_has_lost_its_prefix(app):
    missing = ("run", "golangci-lint run", "(eval):1: command not found: golangci-lint", 127)
    steps = [missing, ("run", "mise exec -- golangci-lint run", "0 issues.", 0)]
    dismissal = app.write(".legendary/local/drafts/draft-4e05539a.settled", "inf")
    play(app, steps, session="first")
    assert drafts(app) == []
    dismissal.unlink()
    play(app, steps, session="second")
    assert [draft.kind for draft in drafts(app)] == ["command"]
