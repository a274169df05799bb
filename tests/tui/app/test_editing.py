"""The form, and the keys that change a memory's other fields."""

import pytest

from legendary_engine.workspace import Workspace
from tests.tui.app.driving import on_disk, opened, verdict
from tests.tui.app.sample import write_memory

pytestmark = pytest.mark.anyio


def titled(repo, title):
    with Workspace(repo.path) as workspace:
        return [memory for memory in workspace.memories() if memory.title == title]


async def test_n_records_a_memory_with_a_completed_anchor(shop):
    async with opened(shop) as ui:
        await ui.press("n", *"Rates", "tab", *"Net", "tab", *"crt", "tab", *"::ta", "tab")
        assert "✓ tax, lines 15-16" in ui.text
        await ui.press(*["tab"] * 5, *"a, b", "ctrl+s")
        [memory] = titled(shop, "Rates")
        assert ui.app.screen.rows.row.key == memory.id
    assert (memory.body, memory.tags, memory.source) == ("Net", ("a", "b"), "human")
    assert [anchor.label for anchor in memory.anchors] == ["cart.py::tax"]
    assert verdict(shop, memory.id) == "fresh"


async def test_a_refusal_keeps_what_was_typed_and_triggers_are_linted_as_you_type(shop):
    async with opened(shop) as ui:
        await ui.press("n", *"Kept", "shift+tab", "right", "ctrl+s")
        assert "needs a trigger" in ui.text
        assert titled(shop, "Kept") == []
        await ui.press(*["tab"] * 4, *"Error")
        assert "too generic" in ui.text
        await ui.paste(": the ledger of region_eu is sealed")
        assert "Specific enough" in ui.text
        await ui.press("ctrl+s")
    [memory] = titled(shop, "Kept")
    assert (memory.type, memory.triggers) == (
        "episode",
        ("Error: the ledger of region_eu is sealed",),
    )


async def test_e_changes_only_what_was_touched_and_confirms_nothing(shop):
    odd = {
        "body": "a\x1b[1m\tb",
        "focus": ("return round(price * quantity, 4)",),
        "tags": ("x, y",),
        "triggers": ("KeyError: 'a_b'\nin lookup_rate",),
    }
    write_memory(shop, "mem-odd", "Odd", "cart.py::line_total", **odd)
    shop.edit("cart.py", "quantity, 4", "quantity, 5")
    before = on_disk(shop, "mem-odd")
    async with opened(shop) as ui:
        await ui.press("e", *"er", "ctrl+s")
    assert on_disk(shop, "mem-odd") == before.replace(title="Odder")
    assert verdict(shop, "mem-odd") == "stale"


async def test_the_form_does_not_overwrite_someone_elses_edit(shop):
    async with opened(shop) as ui:
        await ui.press("e", *"!!")
        shop.edit(".legendary/memories/mem-total.md", "Totals are", "Sums are")
        await ui.press("ctrl+s")
        assert "changed the title" in ui.text
        assert "per line!!" in ui.text
    assert on_disk(shop, "mem-total").title == "Sums are rounded per line"


async def test_escape_asks_once_before_it_discards_typing(shop):
    async with opened(shop) as ui:
        await ui.press("e", "x", "escape")
        assert "again discards" in ui.text
        await ui.press("escape")
        assert "Edit mem-total" not in ui.text
    assert shop.git("status", "--short") == ""


async def test_d_needs_a_reason_and_restores_what_is_deprecated(shop):
    async with opened(shop) as ui:
        await ui.press("d", "enter")
        assert "Give a reason" in ui.toasts
        await ui.press(*"Moot", "enter")
        assert on_disk(shop, "mem-total").deprecated_reason == "Moot"
        await ui.press("[", "G")
        assert "Deprecated: Moot" in ui.text
        await ui.press("*", "d")
    assert on_disk(shop, "mem-total").active
    assert on_disk(shop, "mem-old").active


async def test_marked_rows_are_tagged_and_deprecated_together(shop):
    async with opened(shop) as ui:
        await ui.press("space", "space", "#", *"vat -promo", "enter")
        assert on_disk(shop, "mem-total").tags == on_disk(shop, "mem-code").tags == ("vat",)
        await ui.press("space", "escape", "g", "space", "space", "d", *"Old", "enter")
    active = [on_disk(shop, f"mem-{name}").active for name in ("total", "code", "heavy")]
    assert active == [False, False, True]


async def test_p_pins_and_unpins_and_warns_past_the_budget(shop):
    shop.write(".legendary/config.toml", "[budgets]\nbrief = 1500\n")
    for number in range(5):
        write_memory(shop, f"mem-{number}", "A long one", body="Many words. " * 30 + str(number))
    async with opened(shop) as ui:
        await ui.press("p")
        assert on_disk(shop, "mem-total").pinned
        assert not ui.toasts
        await ui.press("p", "/", *"long one", "enter", "*", "p")
        assert not on_disk(shop, "mem-total").pinned
        assert "The brief is past its budget" in ui.toasts


async def test_a_broken_file_shows_its_problem_and_opens_at_its_line(shop, editor):
    path = shop.write(".legendary/memories/bad.md", "---\ntitle: Mend me\ntype: rumour\n---\n")
    calls = editor("path.write_text(path.read_text().replace('rumour', 'decision'))")
    async with opened(shop) as ui:
        await ui.press("[", "r")
        assert "Line 3" in ui.text
        assert "3 ▶ type: rumour" in ui.text
        assert "Mend the file first" in ui.text
        await ui.press("e")
        assert "Broken 0" in ui.text
    assert calls() == ["+3", str(path)]


async def test_a_missing_editor_becomes_a_message(shop, monkeypatch):
    monkeypatch.setenv("EDITOR", "no-such-editor")
    async with opened(shop) as ui:
        await ui.press("o")
        assert "set EDITOR" in ui.toasts


async def test_the_form_edits_rules_and_says_which_are_refused_or_too_broad(shop):
    shop.write("noisy.py", "print(1)\n" * 12)
    shop.commit("Print")
    async with opened(shop, (80, 24)) as ui:
        await ui.press("n", *"Calm", *["tab"] * 5, "right", "ctrl+s")
        assert "needs `commands`" in ui.text
        await ui.press("shift+tab", *"<*>")
        assert "only a wildcard" in ui.text
        await ui.press(*["backspace"] * 3, *"git")
        assert "matches every run of git" in ui.text
        await ui.press(*" gc", "tab", "tab", *"print(")
        assert "already written 12 times" in ui.text
        await ui.press("ctrl+s")
        assert "already written 12 times" in ui.toasts
        assert "stops git gc" in ui.text
    [memory] = titled(shop, "Calm")
    assert (memory.commands, memory.stop, memory.avoid) == (("git gc",), True, ("print(",))
