"""The keys that re-anchor, and undo."""

import errno
import threading

import pytest

from legendary_engine.base import files
from legendary_engine.workspace import Workspace
from legendary_tui.app.widgets import detail_panes
from tests.tui.app.driving import on_disk, opened, verdict
from tests.tui.app.sample import write_memory

pytestmark = pytest.mark.anyio


async def test_r_confirms_the_selected_memory_and_u_takes_that_back(shop):
    async with opened(shop) as ui:
        assert "Stale 3" in ui.text
        assert "round(price * quantity, 4)" in ui.text
        assert "Reprice, and split the helpers" in ui.text
        await ui.press("r")
        assert verdict(shop, "mem-total") == "fresh"
        assert "Stale 2" in ui.text
        assert "total * 0.85" in ui.text
        await ui.press("u")
        assert shop.git("status", "--short") == ""
        assert "round(price * quantity, 4)" in ui.text


async def test_keys_typed_ahead_are_all_taken_in_order(shop):
    async with opened(shop) as ui:
        await ui.press("r", "j", "d", *"rqu", "enter", "r", "r", "r")
        await ui.sees("No stale memories")
    assert verdict(shop, "mem-total") == verdict(shop, "mem-code") == "fresh"
    assert on_disk(shop, "mem-heavy").deprecated_reason == "rqu"
    assert verdict(shop, "mem-retry") == "orphaned", "a spare r must not spill into the next view"


async def test_r_waits_for_a_slow_diff_to_be_shown_before_it_confirms(shop, monkeypatch):
    gate, review = threading.Event(), Workspace.review
    async with opened(shop) as ui:
        monkeypatch.setattr(Workspace, "review", lambda *args: gate.wait() and review(*args))
        ui.send("]", "r")
        await ui.glimpses("Looking for where the code went")
        assert verdict(shop, "mem-retry") == "orphaned"
        gate.set()
        await ui.sees("Orphaned 2")
    assert verdict(shop, "mem-retry") == "fresh"


async def test_r_refuses_code_that_changed_after_it_was_shown(shop, unwatched):
    async with opened(shop) as ui:
        shop.edit("cart.py", "quantity, 4", "quantity, 0")
        await ui.press("r")
        assert verdict(shop, "mem-total") == "stale"
        assert "changed since it was shown" in ui.toasts
        assert "quantity, 0" in ui.text
        await ui.press("r")
        assert verdict(shop, "mem-total") == "fresh"


async def test_r_refuses_a_diff_that_replaced_another_too_lately_to_be_read(shop, monkeypatch):
    monkeypatch.setattr(detail_panes, "REACTION_SECONDS", float("inf"))
    async with opened(shop) as ui:
        shop.edit("cart.py", "quantity, 4", "quantity, 0")
        await ui.sees("quantity, 0")
        await ui.press("r")
        assert "changed just as you pressed r" in ui.text
        assert verdict(shop, "mem-total") == "stale"
        await ui.press("r")
    assert verdict(shop, "mem-total") == "fresh"


async def test_r_refuses_a_memory_that_was_rewritten_after_it_was_shown(shop, unwatched):
    async with opened(shop) as ui:
        shop.edit(".legendary/memories/mem-total.md", "never on the sum", "always on the sum")
        await ui.press("r")
        assert verdict(shop, "mem-total") == "stale"
        assert "always on the sum" in ui.text


async def test_r_shows_and_confirms_every_anchor_in_doubt(shop):
    write_memory(shop, "mem-both", "A pair", "cart.py::line_total", "db.py", "cart.py::tax")
    shop.edit("cart.py", "quantity, 4", "quantity, 5")
    shop.edit("cart.py", "RATES[region]", "VAT[region]")
    async with opened(shop, (80, 24)) as ui:
        await ui.press("/", *"pair", "enter")
        assert "2 of 3 anchors in doubt" in ui.text
        assert "quantity, 5" in ui.text
        assert "VAT[region]" in ui.text
        await ui.press("r")
    assert verdict(shop, "mem-both") == "fresh"


async def test_r_scrolls_to_an_anchor_that_is_out_of_view_before_it_confirms(shop):
    write_memory(shop, "mem-both", "A pair", "cart.py::line_total", "db.py")
    shop.edit("cart.py", "    return round", "    audit()\n" * 12 + "    return round")
    shop.edit("db.py", "timeout=30", "timeout=60")
    async with opened(shop, (80, 24)) as ui:
        await ui.press("/", *"pair", "enter")
        assert "timeout=60" not in ui.text
        await ui.press("r")
        assert "timeout=60" in ui.text
        assert verdict(shop, "mem-both") == "stale"
        await ui.press("r")
    assert verdict(shop, "mem-both") == "fresh"


async def test_r_moves_on_where_the_row_stays_in_view_and_says_when_nothing_is_in_doubt(shop):
    async with opened(shop) as ui:
        await ui.press("]", "]", "]", "r", "r", "k", "r")
        assert "Nothing about it is in doubt" in ui.text
    assert [verdict(shop, f"mem-{name}") for name in ("total", "code", "heavy")] == [
        *("fresh", "fresh", "stale")
    ]


async def test_r_moves_an_orphan_to_the_highlighted_candidate(shop):
    async with opened(shop) as ui:
        await ui.press("]")
        assert "→ http.py::retry" in ui.text
        await ui.press("l", "h", "l")
        assert "→ queue.py::retry" in ui.text
        assert "except Busy" in ui.text
        shop.write("other.py", "X = 1\n")
        await ui.until(lambda: ui.app.live.code_changes > 1)
        await ui.press("r")
    assert anchors(shop, "mem-retry") == ["queue.py::retry"]


async def test_an_orphan_with_no_candidate_can_only_be_moved_dropped_or_deprecated(shop):
    async with opened(shop) as ui:
        await ui.press("]", "j", "r")
        assert "There is no code to confirm" in ui.text
        assert "DELETE FROM pages" in ui.text
        await ui.press("d", "enter")
        assert on_disk(shop, "mem-purge").deprecated_reason == "purge.py::purge is gone"
        await ui.press("u", "x")
    assert anchors(shop, "mem-purge") == []
    assert on_disk(shop, "mem-purge").active


async def test_capital_r_applies_the_certain_moves_alone(shop):
    async with opened(shop) as ui:
        assert "R apply 1 move" in ui.text
        await ui.press("R")
        assert "Applied 1 certain move" in ui.text
        await ui.press("R")
        assert "No move is certain" in ui.text
    assert shop.git("status", "--short") == "M .legendary/memories/mem-slug.md"
    assert anchors(shop, "mem-slug") == ["urls.py::slugify"]


async def test_the_picker_anchors_to_a_symbol_or_to_lines(shop):
    async with opened(shop) as ui:
        await ui.press("a", *"slgfy")
        assert "title.split()" in ui.text
        await ui.press("enter", "a", *"cart.py:90-99", "enter")
        assert "past its end" in ui.text
        await ui.press("escape", "a", *"db.py:1-2", "enter")
    assert anchors(shop, "mem-total") == ["urls.py::slugify"]
    assert anchors(shop, "mem-code") == ["db.py:1-2"]
    assert verdict(shop, "mem-total") == verdict(shop, "mem-code") == "fresh"


async def test_the_picker_opens_on_an_orphans_namesake(shop):
    shop.write(
        "jobs.py", "class Janitor:\n    def purge(self):\n        raise NotImplementedError\n"
    )
    async with opened(shop) as ui:
        await ui.press("]", "j", "a")
        await ui.press("enter")
    assert anchors(shop, "mem-purge") == ["jobs.py::Janitor.purge"]


async def test_full_stop_chooses_the_anchor_that_the_picker_replaces(shop):
    write_memory(shop, "mem-both", "A pair", "cart.py::discount", "db.py")
    async with opened(shop) as ui:
        await ui.press("]", "]", ".", "a", *"retry", "down", "enter")
    assert anchors(shop, "mem-both") == ["cart.py::discount", "queue.py::retry"]


async def test_marked_rows_are_confirmed_together_and_undone_as_one_after_a_restart(shop):
    async with opened(shop) as ui:
        await ui.press("p", "space", "space", "r")
        assert [verdict(shop, f"mem-{name}") for name in ("total", "code", "heavy")] == [
            *("fresh", "fresh", "stale")
        ]
    async with opened(shop) as ui:
        await ui.press("u")
        assert "Stale 3" in ui.text
        await ui.press("u", "u")
        assert "There is nothing to undo" in ui.text
    assert shop.git("status", "--short") == ""


async def test_marking_all_does_not_confirm_code_that_was_never_on_show(shop):
    async with opened(shop) as ui:
        await ui.press("*", "r")
        assert "Still marked: 2" in ui.text
    assert shop.git("status", "--short") == "M .legendary/memories/mem-total.md"


async def test_undo_refuses_to_overwrite_a_later_edit_and_offers_to_skip_it(shop):
    async with opened(shop) as ui:
        await ui.press("r", "r")
        shop.edit(".legendary/memories/mem-code.md", "Because", "Edited by hand because")
        await ui.press("u")
        assert "Cannot undo" in ui.text
        await ui.press("n", "u", "y", "u")
    assert "Edited by hand" in on_disk(shop, "mem-code").body
    assert (verdict(shop, "mem-code"), verdict(shop, "mem-total")) == ("fresh", "stale")


async def test_a_failed_write_becomes_a_message_and_the_workbench_stays_up(shop, monkeypatch):
    def full_disk(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device [/disk]")

    async with opened(shop) as ui:
        with monkeypatch.context() as patch:
            patch.setattr(files, "prepare", full_disk)
            await ui.press("r")
        assert "No space left on device [/disk]" in ui.toasts
        assert shop.git("status", "--short") == ""
        await ui.press("r")
    assert verdict(shop, "mem-total") == "fresh"


async def test_o_opens_the_editor_at_the_changed_line(shop, editor):
    calls = editor()
    async with opened(shop) as ui:
        await ui.press("j", "o")
    assert calls() == ["+7", str(shop.path / "cart.py")]


def anchors(repo, memory_id):
    return [anchor.label for anchor in on_disk(repo, memory_id).anchors]


async def test_a_row_that_is_still_loading_shows_nothing_of_the_row_before(shop, monkeypatch):
    review, searched = Workspace.review, threading.Event()

    def slow_for_orphans(workspace, memory_id):
        if memory_id in ("mem-retry", "mem-purge", "mem-slug"):
            searched.wait(60)
        return review(workspace, memory_id)

    monkeypatch.setattr(Workspace, "review", slow_for_orphans)
    async with opened(shop) as ui:
        assert "mem-total" in ui.text and "r still true" in ui.text
        ui.send("]")
        try:
            await ui.glimpses("Looking for where the code went")
            assert "mem-retry" in ui.text and "mem-total" not in ui.text
            await ui._wait_for(lambda: "r still true" not in ui.text)
        finally:
            searched.set()
        await ui.sees("r move it here")
