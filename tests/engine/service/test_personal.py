"""Personal memories: kept out of git, and otherwise like any other."""

import json
import queue
import threading

import pytest
from mcp import Client

from bench.payloads import Agent
from legendary_engine import LegendaryError, NewMemory, Workspace
from legendary_engine.index import store_listing
from legendary_engine.model.results import PERSONAL_MEMORIES
from legendary_hooks.mcp.server import build_server
from tests.capture_support import play, struggle, with_app
from tests.support import LOCKED, Repo
from tests.team.team_support import (
    MEMORIES,
    answer,
    change_total,
    command,
    contents,
    hook,
    problems,
)

PERSONAL = ("remember", "--personal", "--title=My disk is slow", "--anchor=cart.py::total")


@pytest.fixture
def tree(shop, tmp_path):
    shop.git("worktree", "add", "-q", tmp_path / "tree")
    return Repo(tmp_path / "tree", init=False)


def guard(repo, session="session"):
    return hook(Agent(repo.path, session).run("make", LOCKED, 1))


def test_git_never_sees_it_and_it_outlives_a_clean_in_every_worktree(shop, tree):
    saved = tree.json(*PERSONAL, "--trigger", LOCKED)
    assert saved["personal"] is True
    for repo in (shop, tree):
        assert repo.git("status", "--porcelain", "--untracked-files=all") == ""
        repo.git("clean", "-xfd")
        assert not (repo.path / ".legendary").exists()
        assert "My disk is slow" in repo.told(Agent(repo.path).run("make", LOCKED, 1))
        assert "verified" in hook(Agent(repo.path, "reader").read("cart.py"))
        [found] = answer(repo, "search", "slow disk")
        assert (found["id"], found["personal"], found["staleness"]) == (saved["id"], True, "fresh")
        assert "My disk is slow" in repo.read(found["path"])
        assert repo.git("status", "--porcelain") == ""
    shop.git("worktree", "remove", "--force", tree.path)
    assert [memory["id"] for memory in answer(shop, "list", "--personal")] == [saved["id"]]


def test_it_is_edited_reanchored_and_undone_from_any_worktree(shop, tree):
    memory_id = answer(shop, *PERSONAL)["id"]
    change_total(tree)
    assert (problems(shop), problems(tree)) == ({}, {memory_id: "stale"})
    assert "+    return round(amount, 3)" in command(tree, "show", memory_id).out
    answer(tree, "reanchor", memory_id)
    answer(tree, "edit", memory_id, "--title=Slower still")
    assert answer(shop, "show", memory_id)["title"] == "Slower still"
    assert (problems(shop), problems(tree)) == ({memory_id: "stale"}, {})
    for repo in (tree, tree, shop):
        answer(repo, "undo")
    assert answer(tree, "list") == []
    assert (shop.path / f".legendary/local/undone/{memory_id}.md").exists()


def test_reports_for_review_leave_it_out(shop):
    memory = answer(shop, "show", answer(shop, *PERSONAL)["id"])
    (shop.path / memory["path"]).with_name("broken.md").touch()
    change_total(shop)
    assert sorted(problems(shop).values()) == ["broken", "stale"]
    for option in ("--since=HEAD", "--format=github", "--format=markdown"):
        done = command(shop, "doctor", "--all", "--check", option)
        assert (done.status, memory["id"] in done.out, "broken.md" in done.out) == (0, False, False)


def test_no_committed_file_ever_depends_on_one(shop, workspace):
    team = shop.remember("Round once")
    own = shop.remember("Round once", personal=True, tags=["mine"], pinned=True)
    before = contents(shop.path / MEMORIES)
    for change in (
        lambda: workspace.remember(NewMemory("decision", "No", supersedes=team.id, personal=True)),
        lambda: workspace.duplicates.keep_one(own.id, team.id),
        lambda: workspace.duplicates.merge(team.id, own.id),
    ):
        with pytest.raises(LegendaryError, match="a personal memory cannot replace it"):
            change()
    assert workspace.duplicates.mark_distinct(own.id, team.id).id == own.id
    assert (own.personal, workspace.duplicates.pairs()) == (True, [])
    assert contents(shop.path / MEMORIES) == before


def test_saving_it_again_for_the_team_shares_it(shop, workspace):
    own = shop.remember("Round once", personal=True)
    shared = shop.remember("Round once", supersedes=own.id)
    assert (shared.personal, workspace.memories()) == (False, [shared])
    assert own.id not in shop.read(shared.path)


def test_a_committed_file_cannot_make_itself_personal(shop, workspace):
    shop.write_memory("legendary/personal/note", "title: Mine\npersonal: true")
    [memory] = workspace.memories()
    assert (memory.personal, "--personal" in memory.warnings[0].problem) == (False, True)


@pytest.mark.anyio
async def test_json_lines_mcp_and_the_inbox_can_each_save_one(repo):
    app = with_app(repo)
    play(app, struggle())
    [draft] = answer(app, "inbox")
    assert answer(app, "accept", draft["id"], "--personal")["personal"]
    command(app, "remember", "--jsonl=-", stdin=json.dumps({"title": "Lines", "personal": True}))
    with Workspace(app.path) as workspace:
        async with Client(build_server(workspace)) as client:
            fields = {"type": "decision", "title": "Tools", "body": "", "personal": True}
            await client.call_tool("remember", fields)
            recalled = await client.call_tool("recall", {"query": "tools"})
        assert [memory.personal for memory in workspace.memories()] == [True] * 3
    assert json.loads(recalled.content[0].text)[0]["personal"]
    assert app.git("status", "--porcelain", ".legendary") == ""


def test_a_large_store_notices_the_first_one_that_another_worktree_saves(shop, tree, monkeypatch):
    monkeypatch.setattr(store_listing, "ALWAYS_LIST_UP_TO", 0)
    shop.remember("Round once", "cart.py")
    for session in range(50):  # until the files have settled, and the hook trusts the folders
        assert guard(shop, str(session)) == ""
        if list(shop.path.glob(".legendary/cache/*prefilter*")):
            break
    tree.remember("My disk is slow", triggers=[LOCKED], personal=True)
    assert "My disk is slow" in guard(shop)


def test_it_is_found_after_the_repository_has_moved(shop, tree, tmp_path):
    tree.remember("My disk is slow", triggers=[LOCKED], personal=True)
    assert "My disk is slow" in guard(tree, "before")
    moved = Repo(shop.path.rename(tmp_path / "moved"), init=False)
    moved.git("worktree", "repair")
    assert "My disk is slow" in guard(tree)


def test_the_watcher_sees_the_first_one_and_later_changes(shop, tree):
    reports = queue.Queue()
    with Workspace(tree.path) as workspace:
        watcher = workspace.watch(reports.put, polling=lambda reason: None)
        watcher.take_stock()
        threading.Thread(target=watcher.run).start()
        try:
            memory = shop.remember(personal=True)
            while PERSONAL_MEMORIES not in reports.get(timeout=20):
                pass
            answer(shop, "pin", memory.id)
            while PERSONAL_MEMORIES not in reports.get(timeout=20):
                pass
            assert workspace.get(memory.id).pinned
        finally:
            watcher.stop()
