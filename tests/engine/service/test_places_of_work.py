"""One memory wherever people work: submodules, bare clones, other tools and other systems."""

import os
import shutil
import subprocess
import unicodedata

import pytest

from bench.payloads import Agent
from legendary_engine import Anchor, LegendaryError, NewMemory, Workspace
from legendary_engine.base import files
from tests.capture_support import play, struggle, with_app
from tests.support import CART, FIXTURES, LOCKED, Repo
from tests.team.team_support import MEMORIES, answer, change_total, command, contents, hook

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'ab' * 32}\nsize 9\n"


def add_worktree(repo, path):
    repo.git("worktree", "add", "-q", path)
    return Repo(path, init=False)


def test_a_submodule_with_no_store_uses_the_superprojects_in_hooks_and_tools(shop, tmp_path):
    outer = Repo(tmp_path / "outer")
    outer.write("cart.py", "def total():\n    return 0\n")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", shop.path, "shop")
    episode = outer.remember("One worker", triggers=[LOCKED])
    inner = Repo(outer.path / "shop", init=False)
    assert [hit["id"] for hit in inner.json("search", "worker")] == [episode.id]
    assert inner.remember("Inner", "cart.py::total").anchors[0].file == "shop/cart.py"
    typed = inner.json("remember", "--title=Typed", "--anchor=../cart.py", "--anchor=cart.py")
    assert [anchor["file"] for anchor in typed["anchors"]] == ["cart.py", "shop/cart.py"]
    assert ".legendary" not in command(inner, "init", "--user", "--dry-run").out
    assert not (inner.path / ".legendary").exists()
    assert "One worker" in hook(Agent(inner.path).run("make", LOCKED, 1))
    assert "no longer uses" in command(inner, "init", "--host=claude").err
    assert ((inner.path / ".mcp.json").exists(), answer(inner, "list")) == (True, [])


def test_a_clone_inside_another_never_uses_its_store(shop):
    shop.remember("One worker", triggers=[LOCKED])
    nested = shop.clone(shop.path / "vendor", "--separate-git-dir", shop.path.with_name("apart"))
    assert (answer(nested, "list"), hook(Agent(nested.path).run("make", LOCKED, 1))) == ([], "")


def test_worktrees_of_a_bare_clone_share_drafts_and_logs_that_outlive_them(repo, tmp_path):
    with_app(repo).clone(tmp_path / "project" / ".bare", "--bare")
    project = Repo(tmp_path / "project", init=False)
    project.write(".git", "gitdir: ./.bare\n")
    one, other = (add_worktree(project, project.path / name) for name in ("one", "other"))
    old = FIXTURES / "stores" / "1.0.0" / ".legendary" / "local" / "drafts"
    shutil.copytree(old, one.path / ".legendary" / "local" / "drafts")  # where 1.0.0 kept it
    assert "run this in one of its worktrees" in command(project, "init").err
    play(one, struggle())
    project.git("worktree", "remove", "--force", one.path)
    [draft] = [each for each in answer(other, "inbox") if each["id"] != "draft-660539e2"]
    assert len(answer(other, "inbox")) == 2
    assert [row["memory"] for row in answer(other, "log")] == [draft["id"]]
    answer(other, "accept", draft["id"])
    answer(other, "undo")
    assert len(answer(other, "inbox")) == 2


@pytest.mark.parametrize("rule", [".*", "*.md"])
def test_saving_and_doctor_say_when_git_ignores_the_memories(shop, rule):
    shop.write(".gitignore", f"{rule}\n")
    for arguments in (["remember", "--title=Lost to the team"], ["doctor", "--check"]):
        done = command(shop, *arguments)
        assert (done.status, "(.gitignore:1), so they will not reach" in done.err) == (0, True)
    shop.write(".gitignore", f"{rule}\n!.legendary\n!{MEMORIES}/*\n")
    assert command(shop, "doctor").err == ""
    shop.write(".legendary/.gitignore", "*\n")  # hidden on purpose
    assert command(shop, "doctor").err == ""


@pytest.mark.parametrize(
    ("rule", "ignored"),
    [
        (".claude/", [".claude/settings.json"]),
        ("*.md", [f"{MEMORIES}/"]),
        (".*", [f"{MEMORIES}/", ".claude/settings.json", ".mcp.json"]),
        ("build/", []),
    ],
)
def test_init_and_hosts_name_what_git_ignores(repo, rule, ignored):
    repo.write(".gitignore", f"{rule}\n")
    named = [f"{path} (.gitignore:1)" for path in ignored]
    assert answer(repo, "init", "--host=claude", "--dry-run")["ignored"] == named
    for arguments in (["init", "--host=claude"], ["hosts"]):
        warning = command(repo, *arguments).err
        assert (", ".join(named) in warning, "Git ignores" in warning) == (True, bool(named))


def test_an_ignored_file_that_a_clone_lacks_is_unverified(shop, tmp_path):
    base = shop.commit()
    shop.write(".gitignore", "gen/\n*.lock\n")
    shop.write("gen/client.py", CART)
    shop.write("tracked.lock", "a\n")
    shop.git("add", "--force", "tracked.lock")
    generated = shop.remember("Generated", "gen/client.py::total", "gen/", "gen/*.py")
    tracked = shop.remember("Tracked", "tracked.lock")
    shop.commit()
    clone = shop.clone(tmp_path / "clone")
    assert clone.verdicts() == {generated.id: "unverified", tracked.id: "fresh"}
    assert command(clone, "doctor", "--check", f"--since={base}").status == 0
    (clone.path / "tracked.lock").unlink()
    clone.write("gen/client.py", "x = 1\n")
    assert clone.verdicts() == {generated.id: "orphaned", tracked.id: "orphaned"}


def test_a_large_files_pointer_is_never_judged_or_anchored_in_its_place(shop):
    shop.write("rates.csv", "EUR,1.10\n")
    memory = shop.remember("Rates", "rates.csv")
    shop.write("rates.csv", POINTER)
    shop.commit()
    assert shop.verdicts() == {memory.id: "unverified"}
    with pytest.raises(LegendaryError, match="git lfs pull"):
        shop.remember("Again", "rates.csv")
    shop.write("rates.csv", "EUR,1.20\n")  # git's side of the comparison is still a pointer
    assert command(shop, "doctor", "--check", "--since=HEAD").status == 1


def jujutsu_workspace(repo, path):
    """Made by `jj` where that is installed, and otherwise laid out as it does."""
    if shutil.which("jj"):
        for arguments in (["git", "init", "--colocate"], ["workspace", "add", path]):
            subprocess.run(["jj", *arguments], cwd=repo.path, check=True, capture_output=True)
        return Repo(path, init=False)
    shutil.copytree(repo.path, path, ignore=shutil.ignore_patterns(".git", "cache", "local"))
    repo.write(".jj/repo/store/git_target", b"../../../.git")
    workspace = Repo(path, init=False)
    workspace.write(".jj/repo", os.fsencode(os.path.relpath(repo.path / ".jj/repo", path / ".jj")))
    return workspace


def test_a_jujutsu_workspace_with_no_git_folder_delivers_judges_and_saves(shop, tmp_path):
    memory = shop.remember("Round once", "cart.py::total")
    own = shop.remember("My disk is slow", personal=True)
    shop.commit()
    workspace = jujutsu_workspace(shop, tmp_path / "workspace")
    assert not (workspace.path / ".git").exists()
    assert "verified" in workspace.told(Agent(workspace.path).read("cart.py"))
    change_total(workspace)
    assert workspace.verdicts() == {memory.id: "stale", own.id: "unverified"}
    assert answer(workspace, "reanchor", memory.id)["staleness"] == "fresh"
    assert "notes" not in answer(workspace, "remember", "--title=New", "--anchor=other.py")
    assert "has no .git" in command(workspace, "doctor", "--since=main").err
    assert [row["memory"] for row in answer(shop, "log")] == [memory.id]
    assert [command(workspace, name).status for name in ("init", "mine")] == [0, 0]


def test_an_anchor_is_saved_as_the_repository_spells_it(shop):
    composed = "src/caf\u00e9.py"
    shop.write(composed, CART)
    typed = (f"{unicodedata.normalize('NFD', composed).upper()}::total", "Cart.PY", "SRC/", "Src/*")
    anchors = shop.remember("Round once", *typed).anchors
    assert [anchor.file for anchor in anchors] == [composed, "cart.py", "src/", "src/*"]


def test_an_absolute_path_in_another_worktree_saves_the_memory_there(shop, workspace, tmp_path):
    tree = add_worktree(shop, tmp_path / "tree")
    tree.edit("cart.py", "def total", "def subtotal")
    place = Anchor(str(tree.path / "cart.py"), "subtotal")
    saved = workspace.remember(NewMemory("decision", "Round once", anchors=(place,)))
    assert str(tree.path) in saved.notes[-1]
    typed = shop.json("remember", "--title=Typed", "--anchor=../tree/cart.py::subtotal")
    assert tree.verdicts() == {saved.memory.id: "fresh", typed["id"]: "fresh"}
    assert shop.verdicts() == {}
    stranger = shop.clone(tmp_path / "clone")
    with pytest.raises(LegendaryError, match="outside the work tree"):
        shop.remember("Elsewhere", str(stranger.path / "cart.py"))


def hold_open(monkeypatch, memory, attempts):
    """Refuses to replace a file, as Windows does while another program has it open."""
    replace, left = os.replace, iter(range(attempts))

    def refusing(source, target):
        if memory.id in target and next(left, None) is not None:
            raise PermissionError(13, "Access is denied", source)
        replace(source, target)

    monkeypatch.setattr(files, "LOCKS_OPEN_FILES", True)
    monkeypatch.setattr(os, "replace", refusing)


def test_saving_waits_for_a_program_that_has_the_file_open(shop, workspace, monkeypatch):
    memory = shop.remember()
    hold_open(monkeypatch, memory, attempts=3)
    workspace.pin(memory.id)
    assert workspace.get(memory.id).pinned


def test_a_file_that_stays_open_is_named_and_no_other_changes(shop, workspace, monkeypatch):
    first, held = shop.remember("First"), shop.remember("Held")
    before = contents(shop.path / MEMORIES)
    hold_open(monkeypatch, held, attempts=1_000)
    monkeypatch.setattr(files, "RETRY_SECONDS", 0.1)
    with pytest.raises(LegendaryError, match=f"{held.id}.md .* another program may have it open"):
        workspace.pin([first.id, held.id])
    assert contents(shop.path / MEMORIES) == before
    monkeypatch.undo()
    assert workspace.undo().startswith("remember")


def test_looking_in_a_repository_with_no_store_creates_nothing(repo):
    before = sorted(repo.path.rglob("*"))
    with Workspace(repo.path) as workspace:
        assert (workspace.search("x"), workspace.check(), workspace.inbox.waiting()) == ([], [], [])
        assert (workspace.brief().entries, workspace.activity.deliveries()) == ((), [])
    assert sorted(repo.path.rglob("*")) == before
