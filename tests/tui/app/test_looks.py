"""A snapshot of every screen and dialog. After a change, look at what `--snapshot-update` wrote."""

import shutil

import pytest

from tests.support import Repo
from tests.tui.app.driving import SIZES, opened
from tests.tui.app.sample import LOCKED, write_memory

pytestmark = pytest.mark.anyio


async def test_memories(shop, looks_right):
    shop.write(".legendary/memories/bad.md", "---\ntitle: Mend me\ntype: rumour\n---\n")
    async with opened(shop, SIZES[0]) as ui:
        await looks_right(ui, "stale", [(80, 24), (200, 60), (140, 40)])
        for name, keys in [("orphaned", "]"), ("grouped", "] ] f space"), ("broken", "] ] ]")]:
            await ui.press(*keys.split())
            await looks_right(ui, name)
        await ui.press("escape", "f", "]", "T")
        await looks_right(ui, "light", [(140, 40)])


async def test_bearing(orders, looks_right):
    async with opened(orders, SIZES[0]) as ui:
        await looks_right(ui, "shared")
        await ui.press("F")
        await looks_right(ui, "focus", [(80, 24)])


async def test_dialogs(shop, looks_right):
    async with opened(shop, SIZES[0]) as ui:
        for name, key in [
            ("form", "e"),
            ("picker", "a"),
            ("deprecate", "d"),
            ("tag", "#"),
            ("help", "?"),
        ]:
            await ui.press(key)
            await looks_right(ui, name)
            await ui.press("escape")
        await ui.press("p")
        shop.edit(".legendary/memories/mem-total.md", "Totals are", "Sums are")
        await ui.sees("◐ Sums are")
        await ui.press("u")
        await looks_right(ui, "cannot-undo")


async def test_tester(shop, looks_right):
    rules = {"commands": ("task db:reset",), "stop": True, "avoid": ("DROP TABLE",)}
    write_memory(shop, "mem-wipe", "Resetting the database wipes staging", **rules)
    async with opened(shop, SIZES[0]) as ui:
        await ui.press("t")
        await ui.paste(f"$ python sync.py\n{LOCKED}\n")
        await looks_right(ui, "tester")
        for name, key in [("add-trigger", "ctrl+t"), ("load", "ctrl+o")]:
            await ui.press(key)
            await looks_right(ui, name)
            await ui.press("escape")
        for name, text in [
            ("command", "cd api && task db:reset"),
            ("prompt", "why does resetting the database wipe staging?"),
            ("code", 'def clean(db):\n    db.execute("DROP TABLE orders")'),
        ]:
            await ui.press("ctrl+r")
            await ui.paste(text)
            await looks_right(ui, name, [(80, 24)])


async def test_duplicates(twins, looks_right):
    async with opened(twins, SIZES[0]) as ui:
        await ui.press("D")
        await looks_right(ui, "pair")
        await ui.press("m")
        await looks_right(ui, "merge")


async def test_no_store(tmp_path, looks_right, monkeypatch):
    (tmp_path / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path))  # no agent of the developer's is detected
    async with opened(Repo(tmp_path / "shop"), SIZES[0]) as ui:
        await looks_right(ui, "empty")
        await ui.press("i")
        await looks_right(ui, "init")


async def test_no_colour(shop, looks_right, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with opened(shop, SIZES[0]) as ui:
        await looks_right(ui, "stale", [(80, 24)])
