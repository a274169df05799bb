"""Settling memories that look alike."""

import pytest

from tests.tui.app.driving import on_disk, opened

pytestmark = pytest.mark.anyio


async def test_enter_keeps_the_chosen_one_and_u_brings_the_pair_back(twins):
    async with opened(twins) as ui:
        await ui.press("D")
        await ui.press("enter")
        assert on_disk(twins, "mem-locked").superseded_by == "mem-twin"
        assert "No memories look alike" in ui.text
        await ui.press("u")
        await ui.press("h", "enter", "escape")
        assert "Deprecated 2" in ui.text
    assert on_disk(twins, "mem-twin").superseded_by == "mem-locked"
    assert on_disk(twins, "mem-locked").active


async def test_m_merges_only_after_its_preview(twins):
    async with opened(twins) as ui:
        await ui.press("D")
        await ui.press("h", "l", "m")
        assert "Merge mem-locked into mem-twin" in ui.text
        assert on_disk(twins, "mem-locked").active
        await ui.press("enter")
    merged = on_disk(twins, "mem-twin")
    assert "WAL" in merged.body
    assert "one connection per process" in merged.body
    assert not on_disk(twins, "mem-locked").active


async def test_x_keeps_both_and_stops_listing_them(twins):
    async with opened(twins) as ui:
        await ui.press("D")
        await ui.press("x")
        assert "No memories look alike" in ui.text
    assert on_disk(twins, "mem-locked").distinct_from == ("mem-twin",)
    assert on_disk(twins, "mem-twin").active
