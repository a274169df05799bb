"""The old code, and the commits that changed it."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from legendary_engine.anchors.history import snapshots
from legendary_engine.model.memory import Anchor
from tests.engine.anchors.anchored import CART, Anchored
from tests.support import Repo


@pytest.fixture
def cart(repo):
    repo.write("cart.py", CART)
    repo.commit("Add the cart")
    with Anchored(repo) as anchored:
        yield anchored


def subjects(change):
    return [commit.subject for commit in change.commits]


def test_shows_both_sides_and_only_the_commits_that_changed_the_code(cart):
    anchor = cart.anchor("cart.py::Cart.total")
    cart.forget_snapshots()
    cart.repo.edit("cart.py", "subtotal, 2", "subtotal, 3")
    cart.repo.commit("Round finer")
    cart.repo.edit("cart.py", "self.items = []", "self.items = list()")
    cart.repo.commit("Touch another method")
    cart.repo.edit("cart.py", "subtotal, 3)", "subtotal,3)  # cents")
    cart.repo.commit("Reformat")
    cart.repo.edit("cart.py", "subtotal,3", "subtotal, 4")
    cart.repo.commit("Round finer still")

    change = cart.change(anchor)

    assert "subtotal, 2" in change.before.text
    assert change.after == cart.binder.bind(Anchor("cart.py", "Cart.total"))
    assert subjects(change) == ["Round finer still", "Round finer"]
    assert (change.commits[0].author, change.note) == ("Test", "")


def test_code_that_was_never_committed_comes_from_its_snapshot(cart):
    cart.repo.edit("cart.py", "subtotal, 2", "subtotal, 5")
    anchor = cart.anchor("cart.py::Cart.total")
    cart.repo.edit("cart.py", "subtotal, 5", "subtotal, 6")

    assert "subtotal, 5" in cart.history.old_code(anchor).text
    assert cart.repo.git("status", "--short") == "M cart.py"


def test_the_commit_that_first_held_the_anchored_code_did_not_change_it(cart):
    cart.repo.edit("cart.py", "subtotal, 2", "subtotal, 5")
    anchor = cart.anchor("cart.py::Cart.total")
    cart.repo.commit("Commit what was anchored")
    cart.repo.edit("cart.py", "subtotal, 5", "subtotal, 6")
    cart.repo.commit("Change it")
    cart.forget_snapshots()

    change = cart.change(anchor)

    assert "subtotal, 5" in change.before.text
    assert subjects(change) == ["Change it"]


def squash_a_branch_with_an_anchor(cart):
    cart.repo.git("switch", "-qc", "topic")
    cart.repo.edit("cart.py", "subtotal, 2", "subtotal, 5")
    cart.repo.commit("Work in progress")
    cart.repo.edit("cart.py", "item.count", "item.quantity")
    anchor = cart.anchor("cart.py::Cart.total")
    cart.repo.commit("More work")
    cart.repo.git("switch", "-q", "main")
    cart.repo.git("merge", "--squash", "topic")
    cart.repo.commit("Squashed")
    cart.repo.git("branch", "-D", "topic")
    return anchor


def test_the_diff_survives_a_squash_merge(cart, tmp_path):
    """N5"""
    anchor = squash_a_branch_with_an_anchor(cart)
    cart.repo.edit("cart.py", "subtotal, 5", "subtotal, 6")
    cart.repo.commit("Change it")

    with Anchored(cart.repo.clone(tmp_path / "clone")) as clone:
        change = clone.change(anchor)
        assert clone.repo.git("cat-file", "-t", anchor.commit, check=False) == ""

    assert "subtotal, 5" in change.before.text
    assert subjects(change) == subjects(cart.change(anchor)) == ["Change it"]


def test_an_uncommitted_anchor_is_fresh_in_a_shallow_clone_of_the_squash(cart, tmp_path):
    """U9"""
    anchor = squash_a_branch_with_an_anchor(cart)

    with Anchored(cart.repo.clone(tmp_path / "clone", "--depth=1")) as clone:
        assert cart.check(anchor).verdict == clone.check(anchor).verdict == "fresh"
        clone.repo.edit("cart.py", "subtotal, 5", "subtotal, 6")
        change = clone.change(anchor)

    assert "subtotal, 5" in change.before.text
    assert change.commits == ()


def test_says_so_and_shows_todays_code_when_the_old_is_lost(cart, tmp_path):
    anchor = cart.anchor("cart.py::Cart.total")
    cart.repo.edit("cart.py", "subtotal, 2", "subtotal, 3")
    cart.repo.commit()

    with Anchored(cart.repo.clone(tmp_path / "clone", "--depth=1")) as clone:
        change = clone.change(anchor)

    assert (change.before, change.commits) == (None, ())
    assert "subtotal, 3" in change.after.text
    assert "no snapshot or commit" in change.note


def test_an_orphan_has_no_today_until_it_is_given_a_target(cart):
    anchor = cart.anchor("cart.py::Cart.total")
    cart.repo.git("mv", "cart.py", "basket.py")
    cart.repo.commit("Rename the file")
    cart.repo.edit("basket.py", "subtotal, 2", "subtotal, 3")
    cart.repo.commit("Round finer")

    alone = cart.change(anchor)
    moved = cart.change(anchor, Anchor("basket.py", "Cart.total"))
    missing = cart.change(anchor, Anchor("basket.py", "Cart.sum"))

    assert (alone.after, subjects(alone)) == (None, ["Rename the file"])
    assert "the file is gone" in alone.note
    assert moved.after == cart.binder.bind(Anchor("basket.py", "Cart.total"))
    assert subjects(moved) == ["Round finer", "Rename the file"]
    assert missing.after is None
    assert "does not define" in missing.note


STEPS = [f"step number {number} of the procedure" for number in range(1, 31)]


@pytest.mark.parametrize(
    "now",
    [
        [STEPS[9], "a new step", "and another", *STEPS[10:14]],
        ["a new first step", *STEPS[10:13], "a new last step", "that is longer"],
        [STEPS[9], STEPS[13]],
        ["nothing that was", "there before"],
    ],
)
def test_a_changed_range_is_found_again_by_its_old_text(cart, now):
    cart.repo.write("steps.txt", "\n".join(STEPS))
    anchor = cart.anchor("steps.txt:10-14")
    cart.repo.commit()
    cart.repo.write("steps.txt", "\n".join([*["preface"] * 40, *STEPS[:9], *now, *STEPS[14:]]))

    change = cart.change(anchor)

    assert change.before.text.splitlines() == STEPS[9:14]
    assert change.after == cart.binder.bind(Anchor("steps.txt", lines=(50, 49 + len(now))))


def test_a_snapshot_that_does_not_match_is_ignored(cart):
    anchor = cart.anchor("cart.py::Cart.total")
    (snapshot,) = cart.snapshots()
    snapshot.write_text(snapshot.read_text().replace("subtotal, 2", "forged()"))

    assert "subtotal, 2" in cart.history.old_code(anchor).text


def test_no_snapshot_holds_a_secret(cart):
    secret = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    cart.repo.write(
        "keys.py", f"def token():\n    return '{secret}'\n\ndef port():\n    return 80\n"
    )
    cart.repo.write("settings.env", "UNRECOGNISED=opensesame\nPORT=8080\n")
    token, port = cart.anchor("keys.py::token"), cart.anchor("keys.py::port")
    setting = cart.anchor("settings.env:2-2")

    kept = "".join(path.read_text() for path in cart.snapshots())
    assert secret not in kept
    assert "opensesame" not in kept
    assert cart.history.old_code(token) is None
    assert cart.history.old_code(port).first_line == 4
    assert cart.history.old_code(setting).text == "PORT=8080"


def test_snapshots_are_shared_and_bounded(cart, monkeypatch):
    cart.anchor("cart.py::Cart.total")
    cart.anchor("cart.py::Cart.add")
    assert len(cart.snapshots()) == 1

    monkeypatch.setattr(snapshots, "MAX_COUNT", 10)
    for number in range(120):
        cart.repo.write("limit.py", f"LIMIT = {number}\n")
        cart.history.keep(excerpt := cart.binder.bind(Anchor("limit.py")))

    assert len(cart.snapshots()) <= 60
    assert cart.history.old_code(excerpt.anchor) == excerpt


def test_anchoring_goes_on_where_no_snapshot_can_be_written(cart, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (cart.repo.path / ".legendary").mkdir()
    (cart.repo.path / ".legendary/local").symlink_to(outside)

    anchor = cart.anchor("cart.py::Cart.total")

    assert list(outside.iterdir()) == []
    assert "subtotal, 2" in cart.history.old_code(anchor).text


@pytest.mark.parametrize("field", ["commit", "file"])
def test_no_field_of_an_anchor_instructs_git(cart, field):
    anchor = cart.anchor("cart.py::Cart.total")
    cart.forget_snapshots()
    texts = ["--output=made", "HEAD\nHEAD", ":(glob)*", "../x", "\udcff", "\0"]
    odd = [anchor.replace(**{field: text}) for text in texts]

    is_lost = [cart.history.old_code(each) is None for each in odd]
    cart.follower.candidates(odd)

    assert is_lost == [field == "file"] * len(odd)
    assert not (cart.repo.path / "made").exists()
    assert "subtotal, 2" in cart.history.old_code(anchor).text


def test_inherited_git_variables_do_not_misdirect_it(cart, tmp_path, monkeypatch):
    anchor = cart.anchor("cart.py::Cart.total")
    cart.forget_snapshots()
    other = Repo(tmp_path / "other")
    for name in ("GIT_DIR", "GIT_COMMON_DIR"):
        monkeypatch.setenv(name, str(other.path / ".git"))

    assert "subtotal, 2" in cart.history.old_code(anchor).text


def test_works_in_a_worktree(cart, tmp_path):
    anchor = cart.anchor("cart.py::Cart.total")
    cart.repo.git("worktree", "add", "-q", tmp_path / "side")

    with Anchored(Repo(tmp_path / "side", init=False)) as side:
        side.repo.edit("cart.py", "subtotal, 2", "subtotal, 3")
        side.repo.commit("On the side")
        change = side.change(anchor)

    assert "subtotal, 2" in change.before.text
    assert subjects(change) == ["On the side"]


def test_works_inside_a_submodule(cart, tmp_path):
    outer = Repo(tmp_path / "outer")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", cart.repo.path, "vendor/shop")
    outer.commit()
    inner = Repo(outer.path / "vendor/shop", init=False)

    with Anchored(outer) as anchored:
        anchor = anchored.anchor("vendor/shop/cart.py::Cart.total")
        anchored.forget_snapshots()
        inner.git("mv", "cart.py", "basket.py")
        inner.commit("Rename inside")
        change = anchored.change(anchor)
        (moved,) = anchored.follow(anchor)

    assert "subtotal, 2" in change.before.text
    assert subjects(change) == ["Rename inside"]
    assert (moved.file, moved.certain) == ("vendor/shop/basket.py", True)


def test_works_where_object_ids_are_sha256(tmp_path):
    repo = Repo(tmp_path, init=False)
    repo.git("init", "-q", "--object-format=sha256")
    repo.write("my cart.py", CART)
    repo.commit()

    with Anchored(repo) as anchored:
        anchor = anchored.anchor("my cart.py::Cart.total")
        anchored.forget_snapshots()
        repo.edit("my cart.py", "subtotal, 2", "subtotal, 3")
        repo.commit("Round finer")
        change = anchored.change(anchor)

    assert "subtotal, 2" in change.before.text
    assert subjects(change) == ["Round finer"]


@pytest.mark.parametrize("has_git", [True, False])
def test_works_with_no_commit_and_with_no_git(repo, monkeypatch, has_git):
    repo.write("cart.py", CART)
    if not has_git:
        monkeypatch.setenv("PATH", "")

    with Anchored(repo) as anchored:
        anchor = anchored.anchor("cart.py::Cart.total")
        repo.edit("cart.py", "def total", "def amount")
        change = anchored.change(anchor)
        (renamed,) = anchored.follow(anchor)

    assert "def total" in change.before.text
    assert (renamed.symbol, renamed.certain) == ("Cart.amount", has_git)


def test_threads_get_their_own_answers(cart):
    for number in range(8):
        cart.repo.write(f"limit{number}.py", f"LIMIT = {number}\n")
    cart.repo.commit()
    anchors = [cart.anchor(f"limit{number}.py") for number in range(8)]
    cart.forget_snapshots()

    with ThreadPoolExecutor(8) as pool:
        texts = [excerpt.text for excerpt in pool.map(cart.history.old_code, anchors * 20)]

    assert texts == [f"LIMIT = {number}" for number in range(8)] * 20


SCRIPT = """
import os, shutil, sys
from legendary_engine.anchors.binding import Binder
from legendary_engine.anchors.history.anchor_history import AnchorHistory
from legendary_engine.base.layout import Layout
from legendary_engine.model.memory import Anchor

def has_children():
    try:
        return os.waitpid(-1, os.WNOHANG) is not None
    except ChildProcessError:
        return False

layout = Layout(os.getcwd())
history = AnchorHistory(layout, binder := Binder(layout))
history.keep(excerpt := binder.bind(Anchor("cart.py")))
print("git" in sys.modules)
shutil.rmtree(".legendary")
print(history.old_code(excerpt.anchor) == excerpt, has_children())
history.close()
print(has_children())
"""


@pytest.mark.skipif(not hasattr(os, "WNOHANG"), reason="needs POSIX processes")
def test_git_is_loaded_late_and_no_process_outlives_close(cart):
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT], cwd=cart.repo.path, capture_output=True, text=True
    )

    assert (done.stdout.split(), done.stderr) == (["False", "True", "True", "False"], "")
