"""Personal memories in the workbench."""

import pytest

from tests.support import Repo
from tests.tui.app.driving import opened

pytestmark = pytest.mark.anyio


async def test_the_form_saves_one_out_of_git_and_it_is_marked_and_can_be_filtered(shop):
    async with opened(shop, (80, 24)) as ui:
        await ui.press("n", *"Use port 5433", "shift+tab", "shift+tab")
        assert "● shared   ○ personal" in ui.text
        await ui.press("right", "ctrl+s")
        assert shop.git("status", "--short") == ""
        assert "decision · personal, not in git" in ui.text
        await ui.press("/", *"is:personal", "enter")
        assert "All 1 " in ui.text
        assert any("Use port 5433" in row and "personal" in row for row in ui.text.split("\n"))
        await ui.press("e")
        assert "shared" not in ui.text


async def test_from_a_worktree_a_broken_one_is_shown_and_mended(shop, tmp_path, editor):
    shop.git("worktree", "add", "-q", tmp_path / "tree")
    editor("path.write_text(path.read_text().replace('notion', 'decision'))")
    async with opened(Repo(tmp_path / "tree", init=False)) as ui:
        memory = shop.remember("Use port 5433", personal=True)
        await ui.sees("All 10")
        shop.edit(memory.path, "type: decision", "type: notion")
        await ui.sees("Broken 1")
        await ui.click("Broken 1")
        await ui.sees("type: notion")
        await ui.press("e")
        await ui.sees("All 10")
