"""Saving, changing, re-anchoring and undoing, through the public API."""

import pytest

from legendary_engine import Anchor, LegendaryError, NewMemory, Workspace
from legendary_engine.base.errors import Conflict, NotARepository, NotFound, Refused
from legendary_engine.model.results import Confirmation
from tests.support import CART, LOCKED

TOTAL = Anchor("cart.py", "total")


def decision(title="Round once", **fields):
    return NewMemory("decision", title, **{"body": "Because of cents.", **fields})


def files_of(shop):
    return {path.name: path.read_bytes() for path in shop.path.glob(".legendary/memories/*")}


def test_a_folder_outside_git_is_refused(tmp_path):
    with pytest.raises(NotARepository, match="git init"):
        Workspace(tmp_path)


def test_looking_at_a_repository_with_no_store_creates_none(repo):
    with Workspace(repo.path) as workspace:
        assert (workspace.check(), workspace.broken(), workspace.search("x")) == ([], [], [])
        assert not (repo.path / ".legendary").exists()
        saved = workspace.remember(decision())
        assert workspace.memories() == [saved.memory]


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (NewMemory("episode", "Locked"), "needs a trigger"),
        (NewMemory("episode", "Locked", triggers=("error",)), "error"),
        (NewMemory("episode", "Locked", triggers=(" ",)), "empty"),
        (decision(" \n"), "needs a title"),
        (decision(created="last spring"), "YYYY-MM-DD"),
        (decision(body="<<<<<<< HEAD\n"), "indent it"),
        (decision(anchors=(TOTAL, Anchor("cart.py", "totl"))), "total"),
    ],
)
def test_a_refused_memory_writes_nothing(shop, workspace, request_, message):
    with pytest.raises(Refused, match=message):
        workspace.remember(request_)
    assert files_of(shop) == {}


def test_an_exact_repeat_returns_the_existing_memory(shop, workspace):
    """N8"""
    saves = [workspace.remember(decision(anchors=(TOTAL,))) for _ in range(8)]
    assert [saved.is_new for saved in saves] == [True] + [False] * 7
    assert {saved.memory.id + ".md" for saved in saves} == set(files_of(shop))
    assert workspace.remember(decision(anchors=(Anchor("other.py"),))).is_new


def test_repeating_a_stale_memory_does_not_confirm_it(shop, workspace):
    first = workspace.remember(decision(anchors=(TOTAL,))).memory
    shop.edit("cart.py", "amount, 2", "amount, 3")
    assert "It is stale" in workspace.remember(decision(anchors=(TOTAL,))).notes[0]
    assert shop.verdicts() == {first.id: "stale"}


def test_a_chain_of_reversals_resolves_to_its_end(workspace):
    tabs = workspace.remember(decision("Tabs")).memory
    spaces = workspace.remember(decision("Spaces", supersedes=tabs.id)).memory
    again = workspace.remember(decision("Tabs", supersedes=tabs.id)).memory
    assert workspace.memories() == [again]
    assert workspace.review(tabs.id).successor == again
    assert [old.id for old in workspace.review(again.id).supersedes] == [spaces.id]


def test_a_memory_whose_file_was_renamed_can_be_superseded(shop, workspace):
    """N2"""
    old = workspace.remember(decision(anchors=(TOTAL,))).memory
    shop.git("mv", "cart.py", "basket.py")
    new = decision("Round twice", anchors=(Anchor("basket.py", "total"),), supersedes=old.id)
    assert {workspace.remember(new).memory.id: "fresh"} == shop.verdicts()


def test_ids_can_be_shortened_while_they_stay_unique(shop, workspace):
    for name in ("mem-ab12", "mem-ab34", "mem-ab"):
        shop.write_memory(name, f"title: {name}")
    assert [workspace.get(typed).id for typed in ("ab1", "MEM-AB3", "mem-ab")] == [
        *("mem-ab12", "mem-ab34", "mem-ab")
    ]
    with pytest.raises(Refused, match="mem-ab12"):
        workspace.get("mem-a")
    with pytest.raises(NotFound, match="did you mean mem-ab12"):
        workspace.get("mem-ab129")
    with pytest.raises(NotFound):
        workspace.get("")


class TestEditing:
    @pytest.fixture
    def memory(self, workspace):
        return workspace.remember(decision(anchors=(TOTAL,))).memory

    @pytest.mark.parametrize("place", [TOTAL, Anchor("./cart.py", "total")])
    def test_it_never_confirms_changed_code(self, shop, workspace, memory, place):
        shop.edit("cart.py", "amount, 2", "amount, 3")
        workspace.edit(memory.id, title="Round at the end", anchors=[place, Anchor("other.py")])
        [checked] = workspace.check()
        assert checked.memory.title == "Round at the end"
        assert [check.verdict for check in checked.checks] == ["stale", "fresh"]

    def test_it_keeps_what_someone_else_changed_meanwhile(self, workspace, memory):
        workspace.edit(memory.id, body="Theirs.")
        saved = workspace.edit(memory.id, seen=memory, title="Mine", body=memory.body)
        assert (saved.memory.title, saved.memory.body) == ("Mine", "Theirs.")
        with pytest.raises(Conflict, match="body"):
            workspace.edit(memory.id, seen=memory, body="Mine.")

    def test_a_decision_needs_a_trigger_to_become_an_episode(self, workspace, memory):
        with pytest.raises(Refused, match="needs a trigger"):
            workspace.edit(memory.id, type="episode")
        assert workspace.edit(memory.id, type="episode", triggers=[LOCKED]).memory.type == "episode"


class TestReanchoring:
    @pytest.fixture
    def memory(self, workspace):
        return workspace.remember(decision(anchors=(TOTAL,))).memory

    def test_stale_memories_are_confirmed_in_bulk_and_undone_as_one(self, shop, workspace, memory):
        """N1"""
        other = workspace.remember(decision("Whole file", anchors=(Anchor("cart.py"),))).memory
        shop.edit("cart.py", "amount, 2", "amount, 3")
        before = files_of(shop)
        workspace.reanchor([memory.id, other.id])
        assert set(shop.verdicts().values()) == {"fresh"}
        assert workspace.undo() == "re-anchor 2 memories"
        assert files_of(shop) == before

    def test_only_the_code_that_was_shown_is_confirmed(self, shop, workspace, memory):
        shop.edit("cart.py", "amount, 2", "amount, 3")
        shown = workspace.review(memory.id).changes[0].after.anchor
        shop.edit("cart.py", "amount, 3", "amount, 4")
        with pytest.raises(Conflict, match="since it was shown"):
            workspace.reanchoring.confirm([Confirmation(memory, {0: shown})])
        assert shop.verdicts() == {memory.id: "stale"}

    def test_auto_applies_a_certain_move_but_only_reports_it_in_a_dry_run(
        self, shop, workspace, memory
    ):
        shop.edit("cart.py", "def total", "def sum_up")
        [planned] = workspace.reanchoring.auto(dry_run=True).changes
        assert planned.new.label == "cart.py::sum_up"
        assert shop.verdicts() == {memory.id: "orphaned"}
        workspace.reanchoring.auto()
        assert shop.verdicts() == {memory.id: "fresh"}

    def test_code_that_moved_and_changed_waits_for_a_decision(self, shop, workspace, memory):
        shop.git("rm", "-q", "cart.py")
        shop.write("basket.py", CART.replace("amount, 2", "amount, 3"))
        assert workspace.reanchoring.auto().changes == ()
        with pytest.raises(Refused, match=r"basket\.py::total"):
            workspace.reanchor(memory.id)
        workspace.reanchor(memory.id, Anchor("basket.py", "total"))
        assert shop.verdicts() == {memory.id: "fresh"}

    def test_among_several_anchors_the_one_in_doubt_moves(self, shop, workspace):
        anchors = (TOTAL, Anchor("other.py", "unrelated"))
        memory = workspace.remember(decision(anchors=anchors)).memory
        with pytest.raises(Refused, match="which anchor"):
            workspace.reanchor(memory.id, Anchor("cart.py", "Cart"))
        shop.git("rm", "-q", "other.py")
        [moved] = workspace.reanchor(memory.id, Anchor("cart.py", "Cart"))
        assert [anchor.label for anchor in moved.anchors] == ["cart.py::total", "cart.py::Cart"]


class TestUndo:
    def test_it_goes_back_step_by_step_across_restarts(self, shop, workspace):
        states = [files_of(shop)]
        memory = workspace.remember(decision()).memory
        for change in (
            workspace.pin,
            lambda id_: workspace.deprecate(id_, "No"),
            workspace.restore,
        ):
            states.append(files_of(shop))
            change(memory.id)
        for state in reversed(states):
            with Workspace(shop.path) as restarted:
                restarted.undo()
            assert files_of(shop) == state
        assert "Round once" in shop.read(f".legendary/local/undone/{memory.id}.md")
        with pytest.raises(NotFound, match="nothing to undo"):
            workspace.undo()

    def test_it_refuses_to_overwrite_a_later_edit_until_told_to_skip(self, shop, workspace):
        first, second = (workspace.remember(decision(title)).memory for title in ("One", "Two"))
        shop.edit(second.path, "cents", "pence")
        with pytest.raises(LegendaryError, match="changed since"):
            workspace.undo()
        workspace.undo(skip=True)
        assert first.id in workspace.undo()
        assert [memory.body for memory in workspace.memories()] == ["Because of pence."]

    def test_it_takes_back_our_own_change_before_an_agents_later_one(self, shop, workspace):
        workspace.remember(decision("Ours"))
        theirs = shop.remember("Theirs")
        workspace.undo()
        assert workspace.memories() == [theirs]


def test_merging_keeps_everything_of_both_and_deprecates_one(shop, workspace):
    """U12"""
    old = workspace.remember(decision(body="Shared.\n\nOld.", anchors=(TOTAL,), tags=("a",))).memory
    shop.edit("cart.py", "amount, 2", "amount, 3")
    new = workspace.remember(decision(body="Shared.\n\nNew.", tags=("b",))).memory
    before = files_of(shop)
    preview = workspace.duplicates.preview_merge(old.id, new.id)
    assert files_of(shop) == before
    assert workspace.duplicates.merge(old.id, new.id) == preview
    assert (preview.body, preview.tags) == ("Shared.\n\nNew.\n\nOld.", ("b", "a"))
    assert shop.verdicts() == {new.id: "stale"}
    workspace.undo()
    assert files_of(shop) == before


def test_a_request_to_supersede_that_is_made_twice_saves_one_memory(workspace):
    tabs = workspace.remember(decision("Tabs", pinned=True)).memory
    first, second = (workspace.remember(decision("Spaces", supersedes=tabs.id)) for _ in range(2))
    assert (second.is_new, workspace.memories()) == (False, [first.memory])
    assert f"legendary pin {first.memory.id}" in first.notes[0]


def test_code_in_a_worktree_within_this_one_cannot_be_anchored_from_here(shop, workspace):
    memory = workspace.remember(decision(anchors=(TOTAL,))).memory
    shop.git("worktree", "add", "-q", "trees/topic")
    there = Anchor("trees/topic/cart.py", "total")
    with pytest.raises(Refused, match=r"another worktree; anchor cart\.py here"):
        workspace.remember(decision(anchors=(there,)))
    with pytest.raises(Refused, match="another worktree"):
        workspace.reanchor(memory.id, there)
    assert workspace.memories() == [memory]
