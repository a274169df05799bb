"""The installed workbench on a real pseudo-terminal, which starts and ends unlike a pilot's."""

import os
import re
import signal
import subprocess

import pytest

from bench.mcp_client import Server
from bench.terminal import Terminal
from tests.support import BIN, LOCKED, Repo

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses a pseudo-terminal")

ESCAPE = "\x1b[27u"
"""Spelt so that it cannot be read as alt with the next key."""
MODES = {"alternate screen": 1049, "mouse clicks": 1000, "mouse moves": 1003, "pasting": 2004}


def workbench(repo, *arguments, **environment):
    command = [BIN / "legendary", *(arguments or ("--repo", repo.path))]
    return Terminal(command, {**os.environ, **environment}, timeout=45)


def press(terminal, keys, shows):
    terminal.type(keys)
    terminal.until(shows)


def pasted(data):
    return b"\x1b[200~" + data + b"\x1b[201~"


def assert_restored(terminal):
    terminal.rest(0.3)
    for name, mode in MODES.items():
        switched = re.findall(rb"\x1b\[\?%d([hl])" % mode, terminal.written)
        assert switched[-1:] == [b"l"], f"{name} was left on"
    assert b"\x1b[?25h" in terminal.written, "the cursor was left hidden"
    assert terminal.echoes


def assert_ends(terminal, status=0):
    while terminal.process.poll() is None:
        terminal.rest(0.1)
        assert terminal.until("") < 45, "it did not end"
    assert terminal.process.returncode == status, terminal.written[-2000:]
    assert_restored(terminal)


def test_the_tour(tmp_path):
    demo = Repo(tmp_path / "demo", init=False)
    with workbench(demo, "demo", demo.path) as terminal:
        terminal.until("line.discount")
        press(terminal, "r", "Re-anchored")
        assert demo.json("status")["stale"] == 6
        press(terminal, "u", "Undid")
        assert demo.json("status")["stale"] == 7
        press(terminal, "]", "move it here")
        press(terminal, "a", "A file or a symbol")
        press(terminal, ESCAPE, "next view")
        press(terminal, "e", "One line that states the point")
        press(terminal, ESCAPE, "next view")
        press(terminal, "?", "Open the command palette")
        press(terminal, "q", "next view")
        press(terminal, "D", "Older")
        press(terminal, "3", "The cure")
        press(terminal, "4", "Deliveries a day")
        press(terminal, "2", "Paste or type")
        press(terminal, pasted(b"WarehouseError: 429 client suspended"), "1 would fire")
        press(terminal, ESCAPE, "Stale 7")
        terminal.resize(80, 24)
        terminal.until("╭[^╮]{78}╮")
        terminal.type("q")
        assert_ends(terminal)


def test_an_episode_is_recorded_delivered_doubted_and_confirmed(shop):
    shop.json("init", "--host", "claude")
    with subprocess.Popen(
        [BIN / "legendary", "mcp", "--repo", shop.path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        episode = {"title": "Close the cursor", "body": "Why.", "triggers": [LOCKED]}
        anchors = [{"file": "cart.py", "symbol": "total"}]
        Server(process).call("remember", type="episode", anchors=anchors, **episode)
    shop.commit()
    failure = {"hook_event_name": "PostToolUseFailure", "tool_name": "Bash", "error": LOCKED}
    told = shop.told({**failure, "cwd": str(shop.path), "tool_input": {"command": "pytest"}})
    assert "Close the cursor" in told and "verified" in told

    with workbench(shop) as terminal:
        terminal.until("Fresh 1")
        terminal.type()
        shop.edit("cart.py", "amount, 2", "amount, 3")
        terminal.until(r"(?s)- +return round\(amount, 2\).*\+ +return round\(amount, 3\)")
        terminal.rest(0.5)  # `r` is refused for a diff that has only just appeared
        press(terminal, "r", "Re-anchored")
        assert shop.json("status")["fresh"] == 1
        press(terminal, "u", "Undid")
        assert shop.json("status")["stale"] == 1
        terminal.type("q")
        assert_ends(terminal)


def test_a_paste_that_is_not_utf_8_is_taken(shop):
    with workbench(shop) as terminal:
        terminal.until("Nothing is recorded")
        press(terminal, "t", "Paste or type")
        press(terminal, pasted("Wert ungültig".encode("latin-1")), "None would fire")
        terminal.until("Wert ung.ltig")


@pytest.mark.parametrize("name", ["SIGTERM", "SIGINT"])
def test_suspending_and_being_told_to_end_both_restore_the_terminal(shop, name):
    with workbench(shop) as terminal:
        terminal.until("Nothing is recorded")
        if name == "SIGINT":  # from a text box too, which would take the key for undo
            press(terminal, "t", "Paste or type")
        terminal.type("\x1a")
        while not os.waitpid(terminal.process.pid, os.WUNTRACED | os.WNOHANG)[0]:
            terminal.rest(0.1)
            assert terminal.until("") < 45, "it was not suspended"
        assert_restored(terminal)
        terminal.type()
        terminal.process.send_signal(signal.SIGCONT)
        terminal.until("Inbox")
        terminal.process.send_signal(signal.Signals[name])
        assert_ends(terminal, 128 + signal.Signals[name])


@pytest.mark.parametrize(
    "options",
    [("init",), ("init", "--ref-format=reftable")],
    ids=["files", "reftable"],
)
def test_commits_and_switches_are_followed_however_git_keeps_its_refs(tmp_path, options):
    repo = Repo(tmp_path, init=False)
    if not repo.git(*options, "-b", "main", check=False):
        pytest.skip("this git has no reftable")
    repo.git("config", "core.logAllRefUpdates", "false")
    repo.write("db.py", "def connect():\n    return open(timeout=30)\n")
    repo.commit()
    repo.json("remember", "--title", "Wait for the lock", "--anchor", "db.py::connect")
    repo.commit()
    repo.edit("db.py", "timeout=30", "timeout=60")
    with workbench(repo) as terminal:
        terminal.until("timeout=60")
        terminal.rest(1)
        repo.commit("Wait a minute")
        terminal.until("Wait a minute")
        repo.git("switch", "-q", "-c", "waiting")
        terminal.until("waiting")


def test_without_watchfiles_it_polls_and_says_so(shop, tmp_path):
    (tmp_path / "watchfiles.py").write_text("raise ImportError('no wheel for this system')")
    shop.remember("Round once", "cart.py::total")
    with workbench(shop, PYTHONPATH=str(tmp_path)) as terminal:
        terminal.until("polling for changes")
        terminal.until("watchfiles cannot be")
        shop.edit("cart.py", "amount, 2", "amount, 3")
        terminal.until("Stale 1")
