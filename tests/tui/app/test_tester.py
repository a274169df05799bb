"""The tester, in each of its modes."""

import pytest

from legendary_engine.service.log_reading import deliveries
from legendary_engine.workspace import Workspace
from tests.tui.app.driving import on_disk, opened
from tests.tui.app.sample import LOCKED, write_memory

pytestmark = pytest.mark.anyio

SEALED = "LedgerError: the ledger of region_eu is sealed"


async def test_it_shows_exactly_what_guard_would_say_and_records_nothing(shop):
    output = f"starting\n\x1b[31m{LOCKED}\x1b[0m\n"
    with Workspace(shop.path) as workspace:
        context = workspace.match(output).context
    async with opened(shop, (400, 40)) as ui:
        await ui.press("t")
        await ui.paste(output)
        assert "● fires Two writers lock the database" in ui.text
        assert "line 2" in ui.text
        assert ui.app.screen.query_one("#reply").text == context
        assert f"{len(context)} characters" in ui.text
        await ui.press("ctrl+l", *"qu")
        assert "None would fire" in ui.text
        await ui.press("escape")
        assert "Stale 3" in ui.text
    assert deliveries(shop.layout) == []
    assert shop.git("status", "--short") == ""


async def test_the_command_and_its_status_can_hold_a_match_back(shop):
    async with opened(shop) as ui:
        await ui.press("2")
        await ui.paste(LOCKED)
        await ui.press("tab", *"cat notes.md", "tab", *"0x")
        assert "None would fire, 1 near miss" in ui.text


async def test_a_near_miss_becomes_a_trigger_of_its_episode(shop):
    line = "sqlite3.OperationalError: database is busy"
    async with opened(shop) as ui:
        await ui.press("t")
        await ui.paste(f"starting\n{line}\n")
        assert "○ missed Two writers" in ui.text
        await ui.press("ctrl+t", "enter")
        assert "● fires Two writers" in ui.text
    assert on_disk(shop, "mem-locked").triggers == (LOCKED, line)


async def test_a_loaded_file_starts_an_episode_with_its_trigger_picked(shop):
    shop.write("run.log", f"collecting\n{SEALED}\ndone in 3s\n")
    async with opened(shop) as ui:
        await ui.press("t", "ctrl+o", *"run.lo", "enter")
        assert "There is no file" in ui.toasts
        await ui.press("g", "enter", "ctrl+n", *"Sealed", "ctrl+s")
        assert "● fires Sealed" in ui.text
    with Workspace(shop.path) as workspace:
        [firing] = workspace.match(SEALED).fired
    assert (firing.memory.type, firing.memory.source) == ("episode", "human")


async def test_a_huge_paste_is_listed_and_matched_without_an_editor(shop):
    noise = "compiling one more module of many\n" * 150_000
    async with opened(shop) as ui:
        await ui.press("t")
        await ui.paste(f"{noise}{LOCKED}\n")
        assert "too large to edit" in ui.text
        assert "● fires Two writers" in ui.text
        assert f" 150001 {LOCKED}" in ui.text
        await ui.press("g")
        await ui.click("line 150001")
        assert f"▌150001 {LOCKED}" in ui.text
        await ui.press("ctrl+l")
        assert "Paste a command's output" in ui.text


async def test_a_command_shows_its_refusal_and_a_mere_mention_misses(shop):
    write_memory(shop, "mem-wipe", "Reset wipes staging", commands=("task db:reset",), stop=True)
    line = "cd api && ENV=ci task db:reset --force"
    with Workspace(shop.path) as workspace:
        context = workspace.preview("command", line).context
    async with opened(shop, (400, 24), "tester") as ui:
        await ui.paste(LOCKED)
        await ui.press("ctrl+r")
        assert "• task db:reset" in ui.text
        await ui.paste(line)
        assert "● stops Reset wipes staging" in ui.text
        assert "Refused once" in ui.text
        assert ui.app.screen.query_one("#reply").text == context
        await ui.press("ctrl+l")
        await ui.paste("echo task db:reset")
        assert "○ missed Reset wipes staging" in ui.text
        await ui.press("ctrl+l", *"npm", "ctrl+t", *"wipes", "enter")
        assert "matches every run of npm" in ui.text
        await ui.click("output")
        assert "● fires Two writers" in ui.text, "each mode keeps its text"
    assert on_disk(shop, "mem-wipe").commands == ("task db:reset", "npm")
    assert deliveries(shop.layout) == []


async def test_a_prompt_gets_titles_and_code_gets_what_its_file_must_avoid(shop):
    write_memory(shop, "mem-float", "Money is never a float", "cart.py", avoid=("float(",))
    async with opened(shop, (120, 24), "tester") as ui:
        await ui.press("ctrl+r", "ctrl+r")
        await ui.paste("thanks, carry on")
        assert "Most prompts get nothing" in ui.text
        await ui.paste(" with @db.py")
        assert "● fires Two writers" in ui.text
        await ui.press("ctrl+r")
        await ui.paste("total = 0\ntotal += float(price)")
        assert "it holds only in cart.py" in ui.text
        await ui.press("tab", *"cart.py")
        assert "● fires Money is never a float" in ui.text and "line 2" in ui.text
        await ui.press("ctrl+l", *"eval(", "ctrl+n", *"No eval", "ctrl+s")
        assert "● fires No eval" in ui.text
