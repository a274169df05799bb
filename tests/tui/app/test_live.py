"""Following the disk."""

import os
import queue
import shutil
import threading

import pytest
import watchfiles

from legendary_engine.service.watching import HEAD, Watcher
from legendary_engine.workspace import Workspace
from legendary_tui.app.state.checked_store import CheckedStore
from tests.tui.app.driving import opened
from tests.tui.app.sample import write_memory

pytestmark = pytest.mark.anyio


async def test_an_edit_shows_with_no_key_pressed_and_the_cursor_marks_and_form_survive(shop):
    async with opened(shop) as ui:
        screen = ui.app.screen
        await ui.press("space", "e", *" yet")
        write_memory(shop, "mem-early", "An earlier row", "cart.py::line_total")
        shop.edit("cart.py", "quantity, 4", "quantity, 3")
        shop.edit("cart.py", "total * 0.85", "total * 0.5")
        await ui.until(lambda: screen.tabs.counts["stale"] == 4)
        assert "never stack yet" in ui.text
        await ui.press("escape", "escape")
        await ui.sees("total * 0.5")
        assert (screen.rows.row.key, screen.rows.marked) == ("mem-code", {"mem-total"})


@pytest.mark.parametrize("keys", [(), ("j", "k")])
async def test_a_fresh_memory_on_show_is_followed_when_its_code_changes(repo, keys):
    repo.write("db.py", "def connect():\n    return open(timeout=30)\n")
    memory = repo.remember("Wait for the lock", "db.py::connect")
    async with opened(repo) as ui:
        await ui.press(*keys)
        await ui.sees("timeout=30")
        repo.edit("db.py", "timeout=30", "timeout=60")
        await ui.sees("timeout=60")
        await ui.press("r")
        assert repo.verdicts() == {memory.id: "fresh"}


async def test_a_switch_of_branch_shows_and_so_does_a_deleted_cache(shop):
    async with opened(shop) as ui:
        shop.git("switch", "-q", "-c", "before", "HEAD~")
        await ui.until(lambda: "Fresh 8" in ui.text and "shop  before" in ui.text)
        shutil.rmtree(shop.path / ".legendary" / "cache")
        shop.git("switch", "-q", "main")
        await ui.until(lambda: "Stale 3" in ui.text and "Orphaned 3" in ui.text)


async def test_with_no_watches_left_it_polls_and_says_so(shop, monkeypatch):
    def exhausted(*_, **__):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(watchfiles, "watch", exhausted)
    async with opened(shop) as ui:
        await ui.sees("polling for changes")
        shop.edit("db.py", "timeout=30", "timeout=60")
        await ui.sees("Stale 4")


def test_only_what_was_touched_is_checked_again(shop):
    write_memory(shop, "mem-glob", "About the top level", "*.py")
    with Workspace(shop.path) as workspace:
        before = CheckedStore().updated(workspace, ())
        assert before.updated(workspace, {"README.md"}) is before
        shop.edit("db.py", "timeout=30", "timeout=60")
        after = before.updated(workspace, {"db.py"})
    again = {key for key, row in after.rows.items() if row is not before.rows[key]}
    assert again == {"mem-locked", "mem-glob"}
    assert after.rows["mem-locked"].state == "stale"


def test_the_first_screen_never_takes_a_verdict_or_a_text_from_the_cache_on_trust(shop):
    with Workspace(shop.path) as workspace:
        workspace.check()
        shop.edit("db.py", "timeout=30", "timeout=60")
        assert CheckedStore.first_rows(workspace).rows["mem-locked"].state == "stale"
        shop.edit(".legendary/memories/mem-locked.md", "Two writers", "Three writers")
        assert CheckedStore.first_rows(workspace).rows == {}


@pytest.fixture
def watched(shop):
    """Gives a function that waits for a path, and answers with all that was reported up to it."""
    shop.write("build/old.js", "1")
    shop.write("build/schema/api.json", "{}")
    reports = queue.SimpleQueue()
    watcher = Watcher(shop.layout, reports.put, polling=lambda reason: None)
    watcher.insist_on(["build/schema/api.json"])
    watcher.take_stock()
    threading.Thread(target=watcher.run).start()

    def until(path):
        seen = set()
        while path not in seen:
            seen |= reports.get(timeout=60)
        return seen

    yield until
    watcher.stop()


def test_ignored_files_and_our_own_caches_cause_no_work(shop, watched):
    for path in ("build/old.js", "build/new/deep.js", "run.log", ".legendary/local/undo/step"):
        shop.write(path, "2")
    with Workspace(shop.path) as workspace:
        workspace.reindex()
    shop.git("status")
    shop.write("build/schema/api.json", "[]")
    assert watched("build/schema/api.json") - {"build/new"} == {"build/schema/api.json"}


def test_new_moved_and_remade_folders_are_followed(shop, watched):
    shop.write("new/deep/a.py", "A = 1\n")
    watched("new/deep/a.py")
    os.rename(shop.path / "new", shop.path / "newer")
    assert "new/deep/a.py" in watched("newer/deep/a.py")
    shutil.rmtree(shop.path / "newer")
    shop.write("newer/deep/b.py", "B = 1\n")
    watched("newer/deep/b.py")
    shop.write("newer/deep/c.py", "C = 1\n")
    watched("newer/deep/c.py")
    shop.commit()
    watched(HEAD)
