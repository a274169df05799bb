"""What reaches the model of each real agent before it makes a mistake."""

import pytest

from bench.driver import AGENTS, Edit, Read, Shell, Write
from legendary_hooks import hosts
from tests.support import BIN

pytestmark = pytest.mark.real_hosts
every_host = pytest.mark.parametrize("host", AGENTS)

WIPE, COUNT = Shell("sh wipe.sh staging"), Shell("echo runs=$(cat wiped.txt | wc -l)")
STOP = "Staging holds the only copy of the tax fixtures."
SLOW = "It takes twenty minutes without the quick flag."
AVOID = "Standard output is the protocol, so use the logger."
BROKEN_HOOK = f"""#!/bin/sh
payload=$(cat)
case "$2" in [Pp]reToolUse | BeforeTool | tool.execute.before)
    echo "$2" >> "$0.calls"
    case "$payload" in *slowly*)
        printf %s "$payload" | PYTHONPATH=$(dirname "$0") "{BIN}/legendary-hook" "$@"
    esac
esac
echo Traceback >&2
exit 2
"""


@pytest.fixture
def rules(shop):
    shop.write("wipe.sh", "echo $1 >> wiped.txt\n")
    shop.write("wiped.txt", "")
    shop.commit()
    decision = ("remember", "--type=decision")
    shop.json(*decision, "--title=Do not wipe", "--body", STOP, "--command=sh wipe.sh", "--stop")
    shop.json(*decision, "--title=A slow check", "--body", SLOW, "--command=python3 check.py")
    shop.json(*decision, "--title=No printing", "--body", AVOID, "--avoid=print(")


def contexts(outcome):
    """What the model had been sent before each of its steps, and after the last."""
    return [request.text for request in outcome.requests if request.thread == "main"]


@every_host
def test_a_command_is_refused_once_and_that_is_no_failure(
    host, shop, rules, play, tmp_path, monkeypatch
):
    seen = contexts(play(host, WIPE, COUNT, WIPE, COUNT))
    assert [text.count(STOP) for text in seen] == [0, 1, 1, 1, 1]
    assert "runs=0" in seen[2] and "runs=1" in seen[4]
    assert shop.read("wiped.txt") == "staging\n"
    assert not list(shop.path.glob(".legendary/local/failures/*"))

    monkeypatch.setenv("HOME", str(tmp_path / "agent" / "home"))
    adapter = hosts.load(host.removesuffix("2"))
    (path,) = adapter.find_transcripts(str(shop.path))
    runs = [event.run for event in adapter.read_transcript(path, lambda: None) if event.run]
    assert [run.command for run in runs] == [COUNT.command, WIPE.command, COUNT.command]


@every_host
def test_notes_on_a_prompt_a_command_and_an_edit_arrive_at_their_moments(host, shop, rules, play):
    title = "Invoices are numbered by the ledger service"
    shop.json("remember", "--type=decision", "--title", title, "--body=Never count them locally.")
    added = Edit("app.py", "def port(config):", "def port(config):\n    print(config)")
    steps = (Shell("python3 check.py"), Read("app.py"), added, Write("new.py", "print(1)\n"))
    seen = contexts(play(host, *steps, prompt="How are invoices numbered by the ledger service?"))
    assert title in seen[0]
    assert [text.count(SLOW) for text in seen] == [0, 1, 1, 1, 1]
    assert [AVOID in text for text in seen] == [False, False, False, True, True]
    assert "app.py:2: print(config)" in seen[3] and "new.py:1: print(1)" in seen[4]


@pytest.mark.parametrize("names", ["claude", "vscode", "copilot+claude+vscode"])
def test_copilot_is_stopped_once_whichever_hooks_it_has(names, shop, rules, play):
    flags = [f"--host={name}" for name in names.split("+")]
    received = play("copilot", WIPE, WIPE, Shell("python3 check.py"), init=flags).received()
    assert [received.count(STOP), received.count(SLOW)] == [1, 1]
    assert shop.read("wiped.txt") == "staging\n"


@pytest.mark.parametrize("host", ["claude", "opencode"])
def test_with_the_users_wiring_too_a_command_is_still_stopped_once(host, shop, rules, play):
    shop.json("init", "--host", host)
    assert play(host, WIPE, WIPE, init=["--user"]).received().count(STOP) == 1
    assert shop.read("wiped.txt") == "staging\n"


@every_host
def test_a_hook_that_crashes_or_hangs_stops_nothing_and_precedes_no_other_tool(
    host, shop, rules, play, tmp_path
):
    (hook := tmp_path / "broken" / "legendary-hook").parent.mkdir()
    hook.write_text(BROKEN_HOOK)
    hook.chmod(0o755)
    hook.with_name("_sqlite3.py").write_text("import time\ntime.sleep(100)\n")
    steps = (Read("app.py"), Write("new.txt", "x\n"), WIPE, Shell("sh wipe.sh slowly"))
    play(host, *steps, path=[hook.parent, BIN], timeout=90)
    assert shop.read("wiped.txt") == "staging\nslowly\n"
    calls = hook.with_suffix(".calls").read_text().splitlines()
    assert len(calls) == (3 if host == "codex" else 2)  # Codex reads through its shell
