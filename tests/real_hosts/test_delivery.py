"""What the model of each real agent receives."""

import pytest

from bench.driver import AGENTS, Delegate, Edit, Mcp, Read, Shell
from legendary_hooks import hosts
from tests.hosts_support import GUARD, SURFACE

pytestmark = pytest.mark.real_hosts
every_host = pytest.mark.parametrize("host", AGENTS)

CHECK = Shell("python3 -B check.py")
FIX = Edit("app.py", '    return config["prot"]', '    return config["port"]')
PINNED = "Never deploy on the last day of a quarter."


def pin(shop):
    shop.json("remember", "--type=decision", "--title=Deploys", "--pin", "--body", PINNED)


def first_heard(outcome, text):
    """How many of the main agent's steps had been played when the model first had `text`."""
    requests = [request.text for request in outcome.requests if request.thread == "main"]
    return next((played for played, request in enumerate(requests) if text in request), None)


@every_host
def test_each_note_arrives_at_its_moment_and_once(host, shop, play):
    """M1 M7"""
    pin(shop)
    outcome = play(host, CHECK, Read("app.py"), CHECK, Shell("cat app.py"), FIX)
    for text, played in {PINNED: 0, GUARD: 1, SURFACE: 2}.items():
        assert first_heard(outcome, text) == played, text
    before_the_edit, at_the_end = (request.text for request in outcome.requests[-2:])
    assert [before_the_edit.count(text) for text in (PINNED, GUARD, SURFACE)] == [1, 1, 1]
    assert at_the_end.count("reanchor") > before_the_edit.count("reanchor")
    assert not any(row["last_failure"] for row in shop.json("hosts"))


@every_host
def test_a_file_read_after_cd_is_surfaced(host, shop, play):
    """U1"""
    shop.write("sub/note.txt", "")
    outcome = play(host, Shell("cd sub && sed -n 1,9p ../app.py"))
    assert first_heard(outcome, SURFACE) == 1


@every_host
def test_remember_works_over_mcp(host, shop, play):
    memory = {"type": "decision", "title": "Checks print ok", "body": "The monitor greps for it."}
    play(host, Shell("sleep 3"), Mcp("legendary", "remember", memory))  # servers connect late
    assert memory["title"] in [listed["title"] for listed in shop.json("list")]


@every_host
def test_a_subagent_gets_its_own_copy(host, play):
    """U13"""
    outcome = play(host, Read("app.py"), Delegate([Read("app.py"), CHECK]), Shell("sleep 4"), CHECK)
    for thread in ("main", "subagent"):
        assert [outcome.received(thread).count(text) for text in (SURFACE, GUARD)] == [1, 1]


@pytest.mark.parametrize("host", ["claude", "codex", "copilot", "opencode"])
def test_what_compaction_drops_is_given_again(host, shop, play):
    pin(shop)
    filling = Shell("echo full", tokens=990_000)
    # Codex asks for its summary as it would for a reply, and so takes one of the steps for it.
    outcome = play(host, CHECK, Shell("echo"), filling, Shell("echo"), Shell("echo"), CHECK)
    assert GUARD not in outcome.requests[-2].text
    assert [outcome.received().count(text) for text in (PINNED, GUARD)] == [1, 1]


def test_opencode_2_is_told_again_too_though_it_keeps_the_latest_turns(shop, play):
    outcome = play("opencode2", CHECK, Shell("echo full", tokens=990_000), Shell("echo"), CHECK)
    assert outcome.received().count(GUARD) == outcome.requests[-2].text.count(GUARD) + 1


@pytest.mark.parametrize("on_path", [["claude"], ["claude", "copilot"]], ids="+".join)
def test_copilot_is_told_once_whichever_hooks_it_has(on_path, shop, play):
    pin(shop)
    outcome = play("copilot", CHECK, Read("app.py"), on_path=on_path)
    assert [row["host"] for row in shop.json("hosts") if row["wired"]] == on_path
    assert [outcome.received().count(text) for text in (PINNED, GUARD, SURFACE)] == [1, 1, 1]


@pytest.mark.parametrize("host", ["copilot", "opencode", "opencode2"])
def test_a_model_that_edits_by_patch_gets_the_stale_notice(host, play):
    outcome = play(host, Read("app.py"), FIX, model="gpt-5.5")
    before_the_edit, at_the_end = (request.text for request in outcome.requests[-2:])
    assert '-    return config["prot"]' in at_the_end.replace('\\"', '"')
    assert at_the_end.count("reanchor") > before_the_edit.count("reanchor")


@pytest.mark.parametrize("host", ["codex", "gemini", "copilot", "opencode", "opencode2"])
def test_a_failure_at_the_end_of_long_output_is_caught(host, play):
    assert GUARD in play(host, Shell(f"seq 50000; {CHECK.command}")).received()


@pytest.mark.parametrize("host", ["codex", "copilot", "opencode", "opencode2"])
def test_starting_in_a_subfolder(host, shop, play):
    shop.write("sub/note.txt", "hello")
    note = ("--type=decision", "--title=Notes", "--anchor=sub/note.txt", "--body=Keep it short.")
    shop.json("remember", *note)
    assert "Keep it short." in play(host, Shell("cat note.txt"), subfolder="sub").received()


@every_host
def test_a_teammate_without_legendary_is_not_disturbed(host, shop, play):
    outcome = play(host, Read("app.py"), CHECK, FIX, CHECK, path=())
    assert "ok 80" in outcome.received()
    said = outcome.received() + outcome.stdout + outcome.stderr
    assert "legendary-notes" not in said
    assert "legendary-hook: " not in said  # as a shell would open its complaint


@every_host
def test_the_transcript_of_a_run_is_found_and_read(host, shop, play, tmp_path, monkeypatch):
    """U11"""
    play(host, CHECK, Read("app.py"), FIX, CHECK)
    monkeypatch.setenv("HOME", str(tmp_path / "agent" / "home"))
    adapter, skipped = hosts.load(host.removesuffix("2")), []
    (path,) = adapter.find_transcripts(str(shop.path))
    events = adapter.read_transcript(path, lambda: skipped.append(1))
    prompt, failure, read, edit, success, remark = events
    assert (prompt.text.strip('"'), remark.text) == ("Fix the failing check.", "Done.")
    assert (failure.run.exit_code, success.run.exit_code, skipped) == (1, 0, [])
    assert read.reads and edit.edits
    assert GUARD not in failure.run.output
