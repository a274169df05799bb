"""Real merges of branches that both touched the store."""

import pytest

from bench.payloads import Agent
from tests.team.team_support import MEMORIES, answer, change_total, command, hook, problems

STYLES = ["merge", "diff3", "zdiff3"]


def diverge(repo, ours, theirs):
    repo.commit("Remember")
    repo.git("switch", "-q", "-c", "theirs")
    theirs()
    repo.commit("Theirs")
    repo.git("switch", "-q", "main")
    ours()
    repo.commit("Ours")


def merge(repo, style="merge", verb="merge"):
    """Returns the files left in conflict."""
    repo.git("-c", f"merge.conflictStyle={style}", verb, "theirs", check=False)
    return repo.git("diff", "--name-only", "--diff-filter=U").split()


def confirming(repo, memory, old, new, *options):
    def work():
        repo.edit("cart.py", old, new)
        answer(repo, "reanchor", memory.id, *options)

    return work


def test_branches_that_add_memories_never_conflict_even_with_the_same_words(shop):
    def add():
        shop.remember("Round once", "cart.py::total")

    diverge(shop, add, add)
    assert merge(shop) == []
    assert list(shop.verdicts().values()) == ["fresh", "fresh"]


def test_branches_that_reanchor_different_memories_never_conflict(shop):
    total, add = shop.remember("Total", "cart.py::total"), shop.remember("Add", "cart.py::Cart.add")
    ours = confirming(shop, total, "amount = 0", "amount = 0\n    amount += 1")
    diverge(shop, ours, confirming(shop, add, "KeyError", "LookupError"))
    assert merge(shop) == []
    assert shop.verdicts() == {total.id: "fresh", add.id: "fresh"}


@pytest.mark.parametrize("style", STYLES)
def test_a_conflict_in_the_body_is_withheld_and_left_to_a_person(shop, style):
    """V11"""
    memory = shop.remember("Rounding", "cart.py::total", body="Round.")

    def advising(advice):
        return lambda: answer(shop, "edit", memory.id, "--body", advice)

    diverge(shop, advising("Always round."), advising("Never round."))
    assert merge(shop, style) == [memory.path]
    text = shop.read(memory.path)
    assert hook(Agent(shop.path).read("cart.py")) == ""
    [broken] = answer(shop, "doctor")
    assert "merge conflict" in broken["problem"]
    assert text.split("\n")[broken["line"] - 1].startswith("<<<<<<<")
    assert answer(shop, "reanchor", "--auto")["merged"] == []
    assert "merge conflict" in command(shop, "reanchor", memory.id).err
    assert shop.read(memory.path) == text


@pytest.mark.parametrize("style", STYLES)
def test_a_conflict_about_anchors_is_settled_without_confirming_the_merged_code(shop, style):
    """C2"""
    memory = shop.remember("Rounding", "cart.py::total")
    ours = confirming(shop, memory, "amount = 0", "amount = 1")
    diverge(shop, ours, confirming(shop, memory, "amount, 2", "amount, 3"))
    assert merge(shop, style) == [memory.path]
    conflicted = shop.read(memory.path)
    assert problems(shop) == {memory.path: "broken"}
    assert (hook(Agent(shop.path).read("cart.py")), answer(shop, "search", "rounding")) == ("", [])

    assert answer(shop, "reanchor", "--auto", "--dry-run")["merged"][0]["id"] == memory.id
    assert shop.read(memory.path) == conflicted
    answer(shop, "reanchor", "--auto")
    assert problems(shop) == {memory.id: "stale"}
    answer(shop, "undo")
    assert shop.read(memory.path) == conflicted
    assert shop.json("reanchor", memory.id)["staleness"] == "fresh"


@pytest.mark.parametrize("kept", ["--ours", "--theirs"])
def test_the_side_whose_code_was_kept_wins(shop, kept):
    memory = shop.remember("Rounding", "cart.py::total", "cart.py::Cart.add")
    ours = confirming(shop, memory, "amount, 2", "amount, 3")
    diverge(shop, ours, confirming(shop, memory, "amount, 2", "amount, 4"))
    assert merge(shop) == [memory.path, "cart.py"]
    shop.git("checkout", kept, "cart.py")
    answer(shop, "reanchor", "--auto")
    assert [a["staleness"] for a in answer(shop, "show", memory.id)["anchors"]] == ["fresh"] * 2


def test_anchors_that_each_side_added_both_stay(shop):
    memory = shop.remember("Rounding", "cart.py::total")

    def adding(anchor):
        return lambda: answer(shop, "edit", memory.id, "--add-anchor", anchor)

    diverge(shop, adding("cart.py::Cart.add"), adding("other.py::unrelated"))
    assert merge(shop) == [memory.path]
    answer(shop, "reanchor", "--auto")
    symbols = [anchor["symbol"] for anchor in answer(shop, "show", memory.id)["anchors"]]
    assert symbols == ["total", "Cart.add", "unrelated"]


def test_a_rename_on_one_side_and_an_edit_on_the_other_leave_one_anchor(shop):
    memory = shop.remember("Rounding", "cart.py::total")
    ours = confirming(shop, memory, "amount, 2", "amount, 3")
    diverge(shop, ours, confirming(shop, memory, "def total", "def cost", "--to=cart.py::cost"))
    assert merge(shop) == [memory.path]
    [anchor] = answer(shop, "reanchor", memory.id)["anchors"]
    assert (anchor["symbol"], anchor["staleness"]) == ("cost", "fresh")


@pytest.mark.parametrize("marker_size", [4, 7, 32])
def test_a_typed_file_is_settled_by_its_id_in_the_middle_of_a_rebase(shop, marker_size):
    shop.write(".gitattributes", f"*.md conflict-marker-size={marker_size}\n")
    memory = shop.remember("Rounding", "cart.py::total", body="Why\n=======\nCents.")
    text = (shop.path / memory.path).read_bytes().replace(b"\n", b"\r\n")
    (shop.path / memory.path).unlink()
    path = shop.write(f"{MEMORIES}/rounding.md", b"\xef\xbb\xbf" + text)
    ours = confirming(shop, memory, "amount = 0", "amount = 1")
    diverge(shop, ours, confirming(shop, memory, "amount, 2", "amount, 3"))
    assert merge(shop, "diff3", "rebase") == [f"{MEMORIES}/rounding.md"]

    settled = answer(shop, "reanchor", memory.id[4:9])
    assert (settled["staleness"], settled["body"]) == ("fresh", memory.body)
    assert path.read_bytes().count(b"\r\n") == path.read_bytes().count(b"\n")
    shop.git("add", "-A")
    shop.git("-c", "core.editor=true", "rebase", "--continue")
    assert (shop.git("status", "--porcelain"), problems(shop)) == ("", {})


def test_a_confirmation_survives_a_squash_and_a_shallow_clone(shop, tmp_path):
    """U9"""
    memory = shop.remember("Rounding", "cart.py::total")
    shop.commit()
    shop.git("switch", "-q", "-c", "work")
    shop.commit("A commit that the squash drops")
    change_total(shop)
    assert answer(shop, "reanchor", memory.id)["staleness"] == "fresh"
    shop.commit()
    shop.git("switch", "-q", "main")
    shop.git("merge", "-q", "--squash", "work")
    shop.commit("Squashed")
    clone = shop.clone(tmp_path / "clone", "--depth=1")
    assert shop.verdicts() == clone.verdicts() == {memory.id: "fresh"}
    clone.edit("cart.py", "amount, 3", "amount, 4")
    assert "-    return round(amount, 3)" in command(clone, "show", memory.id).out
