"""Triage by bearing: the order of stale memories, shared diffs, the focus, and group keys."""

import threading

import pytest

from legendary_engine.service.following import Following
from legendary_engine.workspace import Workspace
from legendary_tui.app.state import certain_moves
from tests.tui.app.driving import on_disk, opened, verdict
from tests.tui.app.sample import write_memory

pytestmark = pytest.mark.anyio

DIRECT, ELSEWHERE = ["mem-hold", "mem-receipt"], ["mem-audit", "mem-basket"]


def listed(ui):
    return [getattr(item, "key", "heading") for item in ui.app.screen.rows.items]


def fresh(repo):
    with Workspace(repo.path) as workspace:
        return [checked.memory.id for checked in workspace.check() if checked.verdict == "fresh"]


async def test_direct_comes_first_and_one_key_confirms_elsewhere_and_one_undoes_it(orders):
    async with opened(orders, (100, 30)) as ui:
        assert listed(ui) == [*DIRECT, "heading", *ELSEWHERE]
        await ui.press("j", "j")
        assert "3 of 4" in ui.text
        await ui.press("E")
        assert fresh(orders) == ELSEWHERE
        assert "changed elsewhere" in on_disk(orders, "mem-audit").confirmed_reason
        await ui.press("E")
        assert "there is none" in ui.text
        await ui.press("u")
        assert orders.git("status", "--short") == ""
        await ui.press("/", *"is:else basket", "enter", "E")
    assert fresh(orders) == ["mem-basket"], "only those that the filter lists"


async def test_elsewhere_leaves_out_a_memory_whose_lines_have_changed_since(orders, unwatched):
    async with opened(orders, (80, 24)) as ui:
        orders.edit("orders.py", "freeze_basket(order)", "freeze_basket(None)")
        await ui.press("E")
        assert fresh(orders) == ["mem-audit"]
        assert "Left 1 memory in doubt" in ui.toasts
        assert "heading" not in listed(ui)


async def test_at_80x24_notes_that_share_a_diff_show_with_their_lines_and_settle_together(orders):
    async with opened(orders, (80, 24)) as ui:
        for words in ("outlast a payment", '"for 900"', '"for 60"', "for spam", "html=True"):
            assert words in ui.text
        assert sum("hold_stock" in words for words in ui.underlined) == 3, "note, then and now"
        assert sum("900" in words for words in ui.underlined) == 2, "title and then"
        assert "step_13" not in ui.text
        await ui.press(*"J" * 5)
        assert "step_13(order, rush)" in ui.text, "the whole change follows"
        await ui.press("A")
        assert fresh(orders) == DIRECT
        await ui.press("u", "=", "d", *"No", "enter")
    assert [on_disk(orders, memory_id).active for memory_id in DIRECT] == [False, False]


async def test_a_note_that_there_was_no_room_for_is_not_confirmed_with_the_others(orders):
    orders.edit(".legendary/memories/mem-receipt.md", "for spam.", "for spam." + " Truly." * 150)
    async with opened(orders, (80, 24)) as ui:
        await ui.press("A")
    assert fresh(orders) == ["mem-hold"]


async def test_a_note_is_edited_beside_its_diff_and_confirmed_with_a_reason(orders):
    async with opened(orders, (80, 24)) as ui:
        await ui.press("e")
        assert "Edit mem-hold" in ui.text and '"for 60"' in ui.text
        await ui.press(*["backspace"] * 11, *"60 s", "ctrl+s", "w", *"Agreed", "enter")
    memory = on_disk(orders, "mem-hold")
    assert (memory.title, memory.confirmed_reason) == ("Hold stock for 60 s", "Agreed")
    assert fresh(orders) == ["mem-hold"]


async def test_capital_f_sets_the_focus_and_clears_it(orders, unwatched):
    async with opened(orders, (80, 24)) as ui:
        await ui.press("F", "g", "j", "enter")
        assert on_disk(orders, "mem-hold").focus == ("audit_trail(cashier)",)
        assert listed(ui)[:2] == ["mem-receipt", "heading"]
        await ui.press("F", "j", "space", "enter")
        assert on_disk(orders, "mem-hold").focus == ("audit_trail(cashier)", "freeze_basket(order)")
        await ui.press("F", "x", "F")
        assert on_disk(orders, "mem-hold").focus == ()
        orders.edit("orders.py", "    audit_trail", "    greet()\n    audit_trail")
        await ui.press("enter")
        assert "changed since it was shown" in ui.toasts
    assert on_disk(orders, "mem-hold").focus == ()


async def test_keys_work_while_orphans_candidates_are_sought(shop, monkeypatch):
    follow, found = Following.follow, threading.Event()

    def follow_slowly(following, memories):
        if any(checked.verdict == "orphaned" for checked in memories):
            found.wait(60)
        return follow(following, memories)

    monkeypatch.setattr(Following, "follow", follow_slowly)
    monkeypatch.setattr(certain_moves, "_PATIENCE_SECONDS", 0)
    async with opened(shop, (80, 24), at_rest=False) as ui:
        try:
            ui.send("]", "r")
            await ui.glimpses("Its code is not on show yet")
            ui.send("R")
            await ui.glimpses("Still looking for moved code")
            ui.send("[", "r")
            await ui.glimpses("Stale 2")
        finally:
            found.set()
        await ui.sees("R apply 1 move")


async def test_memories_on_code_that_moved_follow_the_chosen_candidate_together(shop):
    shop.git("checkout", "HEAD~", "--", "net.py")
    write_memory(shop, "mem-tries", "Three tries are enough", "net.py::retry")
    shop.git("checkout", "HEAD", "--", "net.py")
    async with opened(shop) as ui:
        await ui.press("]", "l", "A")
    for memory_id in ("mem-retry", "mem-tries"):
        assert on_disk(shop, memory_id).anchors[0].label == "queue.py::retry"
        assert verdict(shop, memory_id) == "fresh"
