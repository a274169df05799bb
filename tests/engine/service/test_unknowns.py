"""What git or the disk cannot tell is reported with the reason, and never taken for no change."""

import json
import sys

import pytest

from bench.payloads import Agent
from tests.engine.store.test_disk_faults import WITHOUT_PRIVILEGES, run
from tests.support import BIN, LOCKED
from tests.team.team_support import MEMORIES, change_total, contents


@pytest.fixture
def memory(shop):
    saved = shop.remember("Round once", "cart.py::total")
    shop.commit()
    return saved


def test_a_branch_answers_for_code_whose_old_version_a_partial_clone_lacks(shop, memory, tmp_path):
    shop.git("switch", "-q", "-c", "work")
    change_total(shop)
    shop.commit()
    shop.git("config", "uploadpack.allowFilter", "true")
    clone = shop.clone(tmp_path / "clone", "--filter=blob:none")
    clone.git("remote", "set-url", "origin", tmp_path / "unreachable")
    done = clone.run("doctor", "--since", "origin/main", "--check")
    assert (done.returncode, memory.id in done.stdout) == (1, True)
    assert "earlier state is unknown; git says" in done.stdout


def test_a_repository_that_git_refuses_is_reported_in_gits_words(shop, memory, monkeypatch):
    shop.git("mv", "cart.py", "basket.py")
    shop.commit()
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    for arguments in (
        ["doctor", "--since=main"],
        ["doctor"],
        ["show", memory.id],
        ["reanchor", memory.id],
        ["reanchor", "--auto"],
        ["remember", "--title=New", "--anchor=other.py"],
        ["mine"],
    ):
        done = shop.run(*arguments)
        assert "dubious ownership" in done.stdout + done.stderr, arguments
        assert "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="drops Linux capabilities")
def test_a_folder_that_cannot_be_read_is_not_taken_for_an_empty_one(shop):
    shop.write("billing/tax.py", "RATE = 1\n")
    shop.remember("Rate", "billing/tax.py")
    shop.write_memory("team/note", "title: Hidden")
    script = WITHOUT_PRIVILEGES.replace("from legendary_tui.cli import main", ENTRY_POINT)
    run(shop, "chmod", "0", "billing", f"{MEMORIES}/team")
    try:
        done = run(shop, BIN / "python", "-c", script, "doctor", "--all", "--json")
    finally:
        run(shop, "chmod", "700", "billing", f"{MEMORIES}/team")
    anchored, folder = json.loads(done.stdout)
    assert anchored["staleness"] == "unverified"
    assert "Permission denied" in anchored["anchors"][0]["reason"]
    assert (folder["path"], "Permission denied" in folder["problem"]) == (f"{MEMORIES}/team", True)


ENTRY_POINT = """
from importlib.metadata import entry_points
main = entry_points(group="console_scripts")["legendary"].load()
"""

AFTER_THE_CHECKOUT_WENT = """
import subprocess, sys
from legendary_engine import LegendaryError, NewMemory, Workspace
workspace = Workspace(".")
[memory] = workspace.memories()
subprocess.run(sys.argv[1:], check=True)
for request in (
    lambda: workspace.remember(NewMemory("decision", "Lost")),
    lambda: workspace.search("round"),
    lambda: workspace.check([memory]),
):
    try:
        print(request())
    except LegendaryError as error:
        print(error)
"""


@pytest.mark.parametrize("verb", ["move", "remove"])
def test_a_checkout_that_has_gone_is_refused_and_not_made_again(shop, memory, tmp_path, verb):
    tree = tmp_path / "tree"
    shop.git("worktree", "add", "-q", tree)
    places = [tree, tmp_path / "new"] if verb == "move" else ["--force", tree]
    going = ["git", "-C", shop.path, "worktree", verb, *places]
    done = shop.run("-c", AFTER_THE_CHECKOUT_WENT, *going, program="python", cwd=tree)
    assert ["moved or removed" in line for line in done.stdout.splitlines()] == [True] * 3
    assert not tree.exists()


@pytest.mark.parametrize("ending", ["pop", "drop"])
def test_hooks_and_saves_during_a_stash_of_everything_let_it_end_and_lose_nothing(shop, ending):
    shop.remember("One worker", "cart.py", triggers=[LOCKED])
    shop.commit()
    assert "One worker" in shop.told(Agent(shop.path, "before").read("cart.py"))
    shop.git("stash", "--all")
    during = Agent(shop.path, "during").read("cart.py")
    assert "One worker" in shop.told(during)
    shop.json("remember", "--title=Meanwhile")
    shop.git("stash", ending)
    assert shop.told(during) == ""
    assert len(shop.json("log")) == (2 if ending == "pop" else 1)
    assert "Meanwhile" in shop.json("undo")["undone"]
    assert shop.git("status", "--porcelain") == ""


def test_reanchoring_a_memory_in_conflict_is_all_or_nothing_and_one_undo(shop, memory):
    text = shop.read(memory.path)
    [line] = [line for line in text.splitlines(True) if "commit:" in line]
    sides = f"<<<<<<< ours\n{line}=======\n  commit: abcdef1\n>>>>>>> theirs\n"
    shop.write(memory.path, text.replace(line, sides).encode())
    before = contents(shop.path / MEMORIES)
    assert shop.run("reanchor", memory.id, "--to=other.py::missing").returncode == 1
    assert contents(shop.path / MEMORIES) == before
    assert shop.json("reanchor", memory.id[:9], "--to=other.py")["staleness"] == "fresh"
    shop.json("undo")
    assert contents(shop.path / MEMORIES) == before
