"""Views, the filter, the mouse, themes, help and the palette."""

import re

import pytest

from legendary_engine.workspace import Workspace
from legendary_tui.app.state.arrangement import Arrangement
from legendary_tui.app.state.checked_store import CheckedStore
from legendary_tui.app.state.row_filter import matching
from tests.tui.app.driving import on_disk, opened, verdict
from tests.tui.app.sample import write_memory

pytestmark = pytest.mark.anyio


def selected(ui):
    return ui.app.screen.rows.row.key


async def test_views_count_their_memories_and_browsing_writes_nothing(shop):
    async with opened(shop) as ui:
        tabs = re.findall(r"(\w+) (\d+)", ui.text.split("\n")[1])
        assert [" ".join(tab) for tab in tabs] == [
            *("Stale 3", "Orphaned 3", "Fresh 2", "All 9", "Unverified 1", "Deprecated 1")
        ]
        for keys, row in [
            ("G", "heavy"),
            ("k", "code"),
            ("g", "total"),
            ("]", "retry"),
            ("[[", "old"),
        ]:
            await ui.press(*keys)
            assert selected(ui) == f"mem-{row}"
        await ui.press("q")
        assert ui.app.return_code == 0
    assert shop.git("status", "--short") == ""


async def test_it_opens_on_the_first_view_that_is_not_empty(shop):
    shop.git("checkout", "HEAD~", "--", "cart.py")
    async with opened(shop) as ui:
        assert selected(ui) == "mem-retry"


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("deadlocked", ["locked"]),
        ("parc", ["heavy"]),
        ("type:ep", ["locked"]),
        ("TAG:promo", ["code"]),
        ("file:cart rounded", ["total"]),
        ('file:"n*.py"', ["retry"]),
        ("mem-ta", ["tax"]),
        ('tag:promo "( NEAR [/x', []),
    ],
)
def test_a_filter_takes_words_and_fields(shop, query, found):
    with Workspace(shop.path) as workspace:
        rows = matching(workspace, CheckedStore().updated(workspace, ()), query)["all"]
    assert [row.key for row in rows] == [f"mem-{name}" for name in found]


async def test_the_filter_narrows_as_you_type_and_keys_then_act_on_what_it_found(shop):
    async with opened(shop) as ui:
        await ui.press("/", *"parc")
        assert "Stale 1" in ui.text
        await ui.press("escape", "/", *"stack", "enter", "r")
        assert shop.git("status", "--short") == "M .legendary/memories/mem-code.md"
        assert "Nothing here matches" in ui.text
        await ui.press("escape", "/", *"tag:sql")
        assert selected(ui) == "mem-locked", "with no match in this view, it shows All"


async def test_rows_sort_and_group_and_the_cursor_skips_headings(shop):
    async with opened(shop) as ui:
        await ui.press("s", "g")
        assert selected(ui) == "mem-heavy"
        await ui.press("s", "]", "]", "]")
        assert selected(ui) == "mem-friday"
        await ui.press("s", "f", "g", *"jjjj")
        assert selected(ui) == "mem-locked"
        await ui.press("k")
        assert selected(ui) == "mem-tax"
        items = Arrangement(ui.app.live.store.views["fresh"], by_file=True).items
        assert [getattr(item, "key", item.file) for item in items] == [
            *("cart.py", "mem-tax", "db.py", "mem-locked")
        ]


async def test_the_mouse_reaches_tabs_rows_candidates_keys_and_screens(shop):
    async with opened(shop) as ui:
        await ui.click("Welcome codes")
        await ui.click("still true")
        assert verdict(shop, "mem-code") == "fresh"
        await ui.click("Orphaned")
        await ui.click("queue.py::retry")
        assert "except Busy" in ui.text
        await ui.click("Slugs keep", times=2)
        assert "Edit mem-slug" in ui.text
        await ui.click("cancel")
        await ui.click("Tester")
        assert "The agent would read" in ui.text


async def test_a_long_diff_says_that_it_goes_on_and_scrolls_to_its_end(shop):
    shop.write("cart.py", "def line_total():\n" + "".join(f"    step_{n}()\n" for n in range(70)))
    async with opened(shop, (80, 24)) as ui:
        assert "more below" in ui.text
        await ui.press("z")
        await ui.press(*"J" * 14)
        assert "step_69" in ui.text
        assert "more below" not in ui.text
        await ui.press("K", "escape")
        assert "step_69" not in ui.text
        assert "▌◐" in ui.text


async def test_a_tiny_terminal_breaks_nothing(shop):
    async with opened(shop, (12, 5)) as ui:
        await ui.press("r", "?", "escape", "a", "escape", "e", "escape", "t", "escape", "D")
        await ui.resize(80, 24)
        assert "No memories look alike" in ui.text
    assert verdict(shop, "mem-total") == "fresh"


async def test_the_theme_is_switched_and_remembered(shop):
    async with opened(shop) as ui:
        await ui.press("T")
    async with opened(shop) as ui:
        assert not ui.app.current_theme.dark
    assert shop.git("status", "--short") == ""


async def test_the_palette_runs_a_command_and_help_lists_it(shop):
    async with opened(shop) as ui:
        await ui.press("?")
        assert "Pin to every brief" in ui.text
        await ui.press("escape", ":")
        await ui.press(*"pin to every")
        await ui.sees("Pin to every brief")
        await ui.press("enter")
        await ui.until(lambda: on_disk(shop, "mem-total").pinned)


async def test_a_warning_is_shown_with_its_line(shop):
    shop.edit(".legendary/memories/mem-total.md", "never on", "password = 'hunter2-Xq81zLp0' on")
    [warning] = on_disk(shop, "mem-total").warnings
    async with opened(shop) as ui:
        assert "Warnings 1" in ui.text
        assert f"! line {warning.line} of .legendary/memories/mem-total.md" in ui.text
        assert "hunter2" not in ui.text


async def test_with_no_store_it_offers_init_and_writes_nothing_unasked(repo):
    async with opened(repo) as ui:
        await ui.press("r", "d", "e", "a", "o", "u", "T", "space", "R", "i")
        assert not (repo.path / ".legendary").exists()
        await ui.press("enter")
        await ui.sees("Nothing is recorded yet")
        assert (repo.path / ".legendary").is_dir()
        write_memory(repo, "mem-first", "The first of many")
        await ui.sees("All 1")
