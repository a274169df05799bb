"""The keys and looks of the inbox and the activity screen, on the demo at a fixed moment."""

import shutil
from datetime import datetime
from types import SimpleNamespace

import pytest

from legendary_engine.model.events import Event, Run
from legendary_engine.respond import respond
from legendary_engine.service import activity as observations
from legendary_tui.demo import build_demo
from tests.capture_support import drafts, play, struggle, with_app, write_transcript
from tests.support import Repo
from tests.tui.app.driving import on_disk, opened

pytestmark = pytest.mark.anyio

NOW = datetime(2026, 10, 16, 17).timestamp()  # by the local clock, so any time zone looks the same
CANCEL = "CarrierError: METHOD_RETIRED action=void"


@pytest.fixture(scope="module")
def pristine_demo(tmp_path_factory, isolated_environment):
    build_demo(folder := tmp_path_factory.mktemp("demo") / "shop", NOW)
    return folder


@pytest.fixture
def demo(pristine_demo, tmp_path, monkeypatch):
    monkeypatch.setattr(observations, "time", SimpleNamespace(time=lambda: NOW))
    return Repo(shutil.copytree(pristine_demo, tmp_path / "shop"), init=False)


def added(demo):
    """The memories that git has not seen."""
    paths = demo.git("ls-files", "--others", "--exclude-standard").split()
    return [on_disk(demo, path.rpartition("/")[2].removesuffix(".md")) for path in paths]


async def go_to(ui, words):
    """Opens the inbox on the draft with these words in its title."""
    await ui.press("3")
    titles = [waiting.draft.title for waiting in ui.app.screen.query_one("#drafts").items]
    await ui.press("g", *"j" * next(at for at, title in enumerate(titles) if words in title))


def told_at_a_missing_ruff(demo, conversation):
    run = Run("bash: ruff: command not found", "ruff check .", 127)
    event = Event("tool", "claude", str(demo.path), conversation, run=run, time=NOW)
    return respond(demo.layout, event, 4_000).text


async def test_each_kind_of_lesson_shows_its_cure_its_evidence_and_whether_it_is_learned(demo):
    expected = {
        "uv run ruff": (
            "run uv run ruff",
            "Met in 4 conversations, last on 2026-10-16",
            "Learned:",
        ),
        "npm run generate": ("first npm run generate", "Met 4 times in 3", "Withdrawn: its cure"),
        "SearchError": ("What is known", "Not learned: fewer than three"),
        "CHANGES.md": ("What the user said", "Accepting pins it", "Said in 1 conversation"),
        "METHOD_RETIRED": ("What did not work", "The fix", "The episode that accepting saves"),
    }
    async with opened(demo, (170, 40)) as ui:
        for title, parts in expected.items():
            await go_to(ui, title)
            assert [part for part in parts if part not in ui.text] == []
        assert "2 learned" in ui.text


async def test_one_key_accepts_a_learned_lesson_keeps_it_personal_or_unlearns_it(demo):
    assert "not reviewed" in told_at_a_missing_ruff(demo, "first")
    async with opened(demo) as ui:
        await go_to(ui, "uv run ruff")
        await ui.press("d")
        assert "uv run" not in told_at_a_missing_ruff(demo, "second")
        await ui.press("u")
        await go_to(ui, "uv run ruff")
        await ui.press("p")
        told = told_at_a_missing_ruff(demo, "third")
        assert "uv run ruff" in told and "not reviewed" not in told
        assert added(demo) == []
        await go_to(ui, "CHANGES.md")
        await ui.press("e", *" and taxes", "ctrl+s")
        [rule] = added(demo)
        assert (rule.type, rule.pinned, rule.title[-9:]) == ("decision", True, "and taxes")


async def test_both_screens_look_right(demo, looks_right):
    async with opened(demo, (80, 24)) as ui:
        await ui.press("3")
        await looks_right(ui, "inbox")
        await go_to(ui, "METHOD_RETIRED")
        await looks_right(ui, "fix")
        await ui.press("4")
        await looks_right(ui, "activity")
        await ui.press("[")
        await looks_right(ui, "recurring")


async def test_a_accepts_and_d_dismisses_even_typed_ahead_and_u_takes_each_back(demo):
    before = drafts(demo)
    async with opened(demo) as ui:
        await ui.press("3", "a", "d")
        assert [memory.triggers for memory in added(demo)] == [before[0].triggers]
        assert drafts(demo) == before[2:]
        assert f"Inbox {len(before) - 2}" in ui.text
        await go_to(ui, "LedgerError")
        assert "The code has changed since" in ui.text
        await ui.press("a")
        assert "does not start out verified" in ui.toasts
        await ui.press("u", "u", "u")
        assert (drafts(demo), added(demo)) == (before, [])
        assert f"Inbox {len(before)}" in ui.text


async def test_e_edits_first_and_confirms_no_changed_code(demo):
    async with opened(demo) as ui:
        count = len(drafts(demo))
        await go_to(ui, "LedgerError")
        await ui.press("e", "escape")
        assert len(drafts(demo)) == count
        await ui.press("e")
        await ui.press(*" in cents", "ctrl+s")
        [memory] = added(demo)
        assert (memory.title[-9:], demo.verdicts()[memory.id]) == (" in cents", "stale")
        assert f"Inbox {count - 1}" in ui.text


async def test_m_merges_into_the_likeliest_episode_after_a_preview(demo):
    async with opened(demo) as ui:
        count = len(drafts(demo))
        await go_to(ui, "METHOD_RETIRED")
        await ui.press("m")
        await ui.sees("Afterwards: ")
        target = ui.app.screen.list.selected
        assert target.anchors[0].file == "shipping/labels.py"
        await ui.press("enter")
        assert CANCEL in on_disk(demo, target.id).triggers
        assert (len(drafts(demo)), added(demo)) == (count - 1, [])


async def test_drafts_arrive_from_a_hook_and_from_capital_m_and_stay_text(
    repo, tmp_path, monkeypatch
):
    monkeypatch.setenv("HOME", str(tmp_path))
    with_app(repo)
    long_failure = "[/bold] OSError: bad [quota]\n" + "".join(f"row {n}.\n" for n in range(60))
    write_transcript(tmp_path / ".claude/projects/a/b.jsonl", struggle(long_failure), repo.path)
    async with opened(repo) as ui:
        await ui.press("3", "M")
        assert "Found 1 transcript: 1 new draft" in ui.text
        assert "[/bold] OSError: bad [quota]" in ui.text
        await ui.press("J")
        assert "row 0." not in ui.text
        await ui.press("K")
        assert "row 0." in ui.text
        play(repo, struggle())
        await ui.sees("KeyError: 'prot' (fixed in port)")


async def test_brackets_go_through_the_lists_and_enter_opens_a_memory(demo):
    async with opened(demo) as ui:
        await ui.press("4")
        for words in ("Money is Decimal", "Never edit a migration", "after 2 of 2", "SearchError"):
            await ui.press("]")
            assert words in ui.text
        await ui.press("[", "enter")
        assert ui.app.screen.rows.row.key == "mem-e93a51c8"
        await ui.press("4")
        await ui.click("Costliest")
        assert "Memories by estimated tokens" in ui.text


async def test_n_starts_a_draft_for_a_recurring_failure_which_needs_its_fix_written(demo):
    async with opened(demo) as ui:
        count = len(drafts(demo))
        await ui.press("4", "n")
        assert len(drafts(demo)) == count
        await ui.press("[")
        await ui.click("LockNotAvailable")
        await ui.press("n")
        assert "No fix has been seen yet" in ui.text
        await ui.press("a")
        await ui.press("tab", *"Stop the app. ", "ctrl+s")
        [memory] = added(demo)
        assert "Stop the app." in memory.body
        await ui.press("4")
        assert "LockNotAvailable" not in ui.text
        await ui.press("g", "enter")
        assert (ui.app.current_mode, "The cure" in ui.text) == ("inbox", True)


async def test_the_feed_is_live(demo):
    async with opened(demo) as ui:
        await ui.press("4")
        assert "opencode" not in ui.text
        run = Run("WarehouseError: 429 client suspended", "./sync", 1)
        respond(demo.layout, Event("tool", "opencode", str(demo.path), run=run, time=NOW), 4_000)
        await ui.sees("orphaned · opencode · WarehouseError")


async def test_with_no_store_both_screens_say_what_would_fill_them(repo):
    async with opened(repo, (80, 24)) as ui:
        await ui.press("3")
        assert "No drafts" in ui.text
        await ui.press("d")
        assert "There is no draft." in ui.text
        await ui.press("4", "enter")
        assert "Nothing has been delivered" in ui.text
    assert not (repo.path / ".legendary").exists()


async def test_the_workbench_can_open_on_the_inbox(demo):
    async with opened(demo, page="inbox") as ui:
        await ui.press("a")
        assert len(added(demo)) == 1
        await ui.press("1")
        assert "Then and now" in ui.text
