"""Every kind of checkout: a memory is saved, goes stale, is shown and is confirmed there."""

import shlex

import pytest

from bench.payloads import Agent
from legendary_engine.workspace import Workspace
from tests.support import BIN, CART, Repo
from tests.team.team_support import MEMORIES, answer, command, hook, problems


def worktree(shop, path):
    shop.git("worktree", "add", "-q", "-b", "tree", path)
    return Repo(path, init=False)


def worktree_of_a_bare_clone(shop, path):
    return worktree(shop.clone(path.with_name("bare.git"), "--bare"), path)


def submodule(shop, path):
    outer = Repo(path)
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", shop.path, "shop")
    outer.commit()
    return Repo(path / "shop", init=False)


def shallow(shop, path):
    shop.commit()
    return shop.clone(path, "--depth=1")


def sparse(shop, path):
    clone = shop.clone(path, "--sparse")
    clone.git("sparse-checkout", "add", ".legendary")
    return clone


def detached(shop, _):
    shop.git("switch", "-q", "--detach")
    return shop


def rebasing(shop, _):
    shop.git("rebase", "--root", "--exec", "false", check=False)
    assert (shop.path / ".git" / "rebase-merge").is_dir()
    return shop


def no_commit(_, path):
    repo = Repo(path)
    repo.write("cart.py", CART)
    return repo


@pytest.mark.parametrize(
    "make",
    [worktree, worktree_of_a_bare_clone, submodule, shallow, sparse, detached, rebasing, no_commit],
)
def test_the_whole_cycle_works_in(make, shop, tmp_path):
    repo = make(shop, tmp_path / "other place")
    memory_id = answer(repo, "remember", "--title=Round once", "--anchor=cart.py::total")["id"]
    assert "verified" in hook(Agent(repo.path).read("cart.py"))
    repo.edit("cart.py", "amount, 2", "amount, 3")
    assert problems(repo) == problems(repo, "--since=HEAD") == {memory_id: "stale"}
    assert "+    return round(amount, 3)" in command(repo, "show", memory_id).out
    assert answer(repo, "reanchor", memory_id)["staleness"] == "fresh"
    assert command(repo, "status").status == 0
    untracked = repo.git("ls-files", "--others", "--exclude-standard", ".legendary")
    assert untracked == f"{MEMORIES}/{memory_id}.md"


def test_code_in_a_submodule_is_judged_and_its_absence_is_no_alarm(shop, tmp_path):
    inner = submodule(shop, tmp_path / "outer")
    outer = Repo(tmp_path / "outer", init=False)
    memory = outer.remember("Round once", "shop/cart.py::total")
    outer.commit()
    assert outer.clone(tmp_path / "clone").verdicts() == {memory.id: "unverified"}
    inner.edit("cart.py", "amount, 2", "amount, 3")
    inner.commit()
    assert problems(outer, "--since=HEAD") == {memory.id: "stale"}
    assert "-    return round(amount, 2)" in command(outer, "show", memory.id).out


def test_a_sparse_checkout_says_what_it_leaves_out(shop, tmp_path):
    shop.write("billing/cart.py", CART)
    memory = shop.remember("Round once", "billing/cart.py::total")
    shop.commit()
    clone = shop.clone(tmp_path / "clone", "--sparse")
    done = command(clone, "doctor", "--check", "--since=HEAD")
    assert (done.status, "git sparse-checkout add .legendary" in done.out) == (1, True)
    clone.git("sparse-checkout", "add", ".legendary")
    assert (clone.verdicts(), problems(clone)) == ({memory.id: "unverified"}, {})


def test_it_runs_inside_a_git_hook(shop, tmp_path):
    """A worktree's hooks are given GIT_DIR, and `commit -a` gives them a temporary index."""
    memory = shop.remember("Round once", "cart.py::total")
    shop.commit()
    script = f"#!/bin/sh\n{shlex.quote(str(BIN / 'legendary'))} doctor --check --since HEAD"
    shop.write(".git/hooks/pre-commit", f"{script} --format markdown >report\n").chmod(0o755)
    tree = worktree(shop, tmp_path / "tree")
    tree.edit("cart.py", "amount, 2", "amount, 3")
    tree.git("commit", "-a", "-m", "Stopped", check=False)
    assert "+    return round(amount, 3)" in tree.read("report")
    assert tree.git("log", "-1", "--format=%s") != "Stopped"
    answer(tree, "reanchor", memory.id)
    tree.git("commit", "-a", "-m", "Confirmed")


def test_the_variables_of_another_repositorys_hook_do_not_mislead_it(shop, tmp_path, monkeypatch):
    head, other = shop.commit(), Repo(tmp_path / "other")
    other.commit()
    monkeypatch.setenv("GIT_DIR", str(other.path / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(other.path / ".git" / "index"))
    memory = shop.remember("Round once", "cart.py::total")
    assert memory.anchors[0].commit == head
    shop.edit("cart.py", "def total", "def cost")
    assert answer(shop, "reanchor", "--auto")["moved"][0]["to"]["symbol"] == "cost"


def test_a_store_in_a_subfolder_is_reported_rather_than_ignored(shop):
    shop.write("api/.legendary/memories/old.md", "---\ntitle: Old\n---\n")
    with Workspace(shop.path / "api") as workspace:
        [problem] = workspace.broken()
    assert problem.path == "api/.legendary/memories"
    assert "move its files" in problem.problem
