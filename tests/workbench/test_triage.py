"""The keys that re-anchor, and undo."""

import pytest

from tests.workbench.driving import opened, verdict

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
