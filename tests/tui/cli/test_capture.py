"""`inbox`, `accept`, `dismiss`, `mine`, `log` and `stats`."""

import pytest

from tests.capture_support import FAILURE, FIXED, TRIGGER, WRONG, play, struggle, with_app
from tests.support import FIXTURES


@pytest.fixture
def app(repo):
    play(with_app(repo), struggle(f"\x1b]0;[bold]\x07\x00{FAILURE}"))
    return repo


def test_the_inbox_lists_drafts_as_memories_and_shows_one_in_full(app):
    [draft] = app.json("inbox")
    assert (draft["type"], draft["triggers"], draft["staleness"]) == ("episode", [TRIGGER], "fresh")
    assert [(a["file"], a["symbol"]) for a in draft["anchors"]] == [("app.py", "port")]
    assert app.json("list") == []
    app.edit("app.py", FIXED, "    return 80")
    shown = app.run("inbox", draft["id"]).stdout
    assert all(part in shown for part in (TRIGGER, f"+{WRONG}", f"+{FIXED}", "changed since"))
    assert "\x1b" not in shown
    assert "\x00" not in shown


def test_the_inbox_gives_a_lessons_kind_cure_and_evidence_and_says_that_it_is_learned(repo):
    steps = [
        ("run", "ruff check .", "bash: ruff: command not found", 127),
        ("run", "uv run ruff check .", "All checks passed!", 0),
    ]
    with_app(repo)
    for session in ("one", "two"):
        play(repo, steps, session=session)
    [draft] = repo.json("inbox")
    assert (draft["kind"], draft["cure"]) == ("command", "uv run ruff check .")
    assert (draft["learning"], draft["times_met"], len(draft["meetings"])) == ("learned", 2, 2)
    assert repo.run("inbox").stdout.split("\t")[-3:-1] == ["command", "learned"]
    shown = repo.run("inbox", draft["id"]).stdout
    assert all(part in shown for part in ("Met in 2 conversations", "Learned:", "did the job"))


def test_a_draft_is_accepted_merged_or_dismissed(app):
    name = app.json("inbox")[0]["id"]
    saved = app.json("accept", name, "--title=Renamed", "--body=-", stdin="Use listen.")
    assert app.json("show", saved["id"])["body"].startswith("Use listen.")
    refused = app.run("dismiss", name)
    assert (refused.returncode, "legendary inbox" in refused.stderr) == (1, True)
    app.json("undo")
    other = app.remember("Other", triggers=["KeyError: 'hots'"])
    assert TRIGGER in app.json("accept", name, "--into", other.id)["triggers"]
    app.json("undo")
    assert app.run("dismiss", name).stdout.startswith(f"Dismissed {name}")
    assert app.json("inbox") == []


def test_mine_says_what_it_held_back_and_why(repo):
    assert "Found no transcripts" in repo.run("mine").stdout
    folder = FIXTURES / "hosts" / "transcripts"
    said = repo.run("mine", folder).stdout
    assert "Read 5 transcripts: 0 new drafts." in said
    assert f"Held back {TRIGGER}: a typo fixed at the first try" in said
    assert [draft["conversations"] for draft in repo.json("mine", "--all", folder)["drafts"]] == [5]


def test_log_and_stats_report_deliveries(app):
    memory = app.remember("Renamed", triggers=[TRIGGER])
    play(app, struggle()[:1] * 2, session="next")
    assert [row["channel"] for row in app.json("log")] == ["guard", "capture"]
    assert [row["title"] for row in app.json("log", memory.id)] == ["Renamed"]
    assert app.run("log", "--channel=guard", "-n1").stdout.count(TRIGGER) == 1
    stats = app.json("stats", "--days=3")
    assert (stats["deliveries"], len(stats["days"])) == (2, 3)
    assert [row["id"] for row in stats["went_on"]] == [memory.id]
    said = app.run("stats").stdout
    assert "the same failure went on" in said
    assert "not proof" in said


def test_the_nudge_run_as_printed_gets_a_warning(app):
    [draft] = app.json("inbox")
    done = app.run("accept", draft["id"], "--title=THE CAUSE", "--body=THE FIX, AND WHY")
    assert "placeholder" in done.stderr
    app.json("undo")
    assert not app.run("accept", draft["id"], "--title=The key was renamed").stderr


def test_the_log_takes_any_id_that_it_lists(app):
    [row] = app.json("log")
    assert app.json("log", row["memory"]) == [row]
    assert "No such delivery" in app.run("log", "--channel=guard").stderr
    assert " 1 delivery\n" in app.run("stats").stdout
