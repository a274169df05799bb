"""Candidates are kept for as long as all that they depend on is the same, and no longer."""

import os
import sqlite3

import pytest

from legendary_engine.anchors.moves.move_finder import MoveFinder
from legendary_engine.service import following
from legendary_engine.workspace import Workspace
from tests.support import CART

TOTAL, REST = CART.split("\n\n\n")


@pytest.fixture
def moved(shop):
    """The shop, with a memory on `total`, which a commit has since moved to sums.py."""
    shop.remember("Round once", "cart.py::total")
    shop.write("cart.py", REST)
    shop.write("sums.py", TOTAL)
    shop.commit()
    return shop


@pytest.fixture
def searches(monkeypatch):
    """A list that gains the anchors of each search in this process."""
    asked, search = [], MoveFinder.candidates
    monkeypatch.setattr(MoveFinder, "candidates", lambda f, a: asked.append(a) or search(f, a))
    return asked


def offered(repo):
    with Workspace(repo.path) as workspace:
        [checked] = workspace.check(follow=True)
    return {(c.file, c.certain) for c in checked.checks[0].candidates}


def test_a_repeat_searches_for_nothing_even_after_edits_in_other_languages(moved, searches):
    assert offered(moved) == {("sums.py", True)}
    moved.write("report.json", "{}")
    assert offered(moved) == {("sums.py", True)}
    assert len(searches) == 1


def test_each_change_to_the_code_is_seen(moved):
    assert offered(moved) == {("sums.py", True)}
    moved.write("copy.py", TOTAL)
    assert offered(moved) == {("sums.py", False), ("copy.py", False)}
    moved.write(".gitignore", "copy.py")
    assert offered(moved) == {("sums.py", True)}
    moved.git("mv", "sums.py", "money.py")
    moved.commit()
    assert offered(moved) == {("money.py", True)}
    moved.git("update-index", "--assume-unchanged", "money.py")
    assert offered(moved) == {("money.py", True)}
    written = os.stat(moved.path / "money.py")
    moved.edit("money.py", "amount, 2", "amount, 3")
    os.utime(moved.path / "money.py", ns=(written.st_atime_ns, written.st_mtime_ns))
    assert offered(moved) == {("money.py", False)}
    (moved.path / "money.py").unlink()
    assert offered(moved) == set()


def test_history_that_is_fetched_later_is_used(moved, tmp_path):
    clone = moved.clone(tmp_path / "clone", "--depth=1")
    assert offered(clone) == {("sums.py", False)}
    clone.git("fetch", "-q", "--unshallow")
    assert offered(clone) == {("sums.py", True)}


def test_a_search_that_an_edit_overtook_is_not_kept(moved, monkeypatch):
    search = MoveFinder.candidates

    def overtaken(finder, anchors):
        moved.write("copy.py", TOTAL)
        return search(finder, anchors)

    with monkeypatch.context() as patch:
        patch.setattr(MoveFinder, "candidates", overtaken)
        assert ("copy.py", False) in offered(moved)
    (moved.path / "copy.py").unlink()
    assert offered(moved) == {("sums.py", True)}


def test_a_damaged_result_is_searched_for_again(moved):
    offered(moved)
    [index] = (moved.path / ".legendary/cache").glob("*.db")
    with (database := sqlite3.connect(index)):
        assert database.execute("UPDATE candidates SET result = '[['").rowcount == 1
    database.close()
    assert offered(moved) == {("sums.py", True)}


def test_a_search_in_the_background_runs_in_another_process_and_can_be_cancelled(
    moved, workspace, searches, monkeypatch
):
    monkeypatch.setattr(following, "_OWN_PROCESS_FROM_FILES", 0)
    follower, orphans = workspace.codebase.following, workspace.check()
    with monkeypatch.context() as patch:
        call = following.Worker.call
        patch.setattr(following.Worker, "call", lambda *given: follower.cancel() or call(*given))
        assert follower.follow_in_background(orphans) == orphans

    [checked] = follower.follow_in_background(orphans)
    assert checked.checks[0].certain_move.file == "sums.py"
    assert offered(moved) == {("sums.py", True)}
    assert searches == []
