"""The everyday commands, as installed."""

import json
import os
import shlex
import subprocess
import sys

import pytest

from legendary_engine.base import __version__
from tests.support import BIN, LOCKED, Repo

MEMORY_KEYS = {"id", "type", "title", "body", "tags", "triggers", "staleness", "anchors"}
ANCHOR_KEYS = {"file", "symbol", "lines", "commit", "staleness", "candidates"}


def test_a_memory_lives_its_whole_life_on_the_command_line(shop):
    """N7"""
    flags = ["--title", "Close it", "--body", "Why.", "--anchor", "cart.py::total", "--tag", "db"]
    memory_id = shop.json("remember", *flags, "--trigger", LOCKED)["id"]
    [listed] = shop.json("list")
    assert listed.keys() >= MEMORY_KEYS
    assert listed["anchors"][0].keys() >= ANCHOR_KEYS
    assert (listed["type"], listed["source"], listed["staleness"]) == ("episode", "human", "fresh")

    shop.edit("cart.py", "amount, 2", "amount, 3")
    shop.commit("Round to mills")
    assert [memory["id"] for memory in shop.json("doctor")] == [memory_id]
    shown = shop.run("show", memory_id[4:8]).stdout
    assert "-    return round(amount, 2)\n+    return round(amount, 3)" in shown
    assert "Round to mills" in shown
    assert shop.json("reanchor", memory_id)["staleness"] == "fresh"
    shop.json("undo")
    assert shop.json("status")["stale"] == 1

    shop.json("edit", memory_id, "--title", "Close the cursor")
    shop.json("tag", memory_id, "--add", "sqlite", "--remove", "db")
    shop.json("deprecate", memory_id, "--reason", "Fixed")
    assert shop.json("list") == []
    assert shop.json("list", "--state", "deprecated")[0]["deprecated_reason"] == "Fixed"
    restored = shop.json("restore", memory_id)
    assert (restored["title"], restored["tags"]) == ("Close the cursor", ["sqlite"])


def test_reading_leaves_git_status_clean(shop):
    memory = shop.remember("Round once", "cart.py::total")
    shop.edit("cart.py", "def total", "import os\n\n\ndef total")
    shop.commit()
    for command in (["list"], ["doctor"], ["show", memory.id], ["search", "round"], ["reindex"]):
        shop.json(*command)
    assert shop.git("status", "--short") == ""


def test_json_lines_get_one_reply_each_and_undo_together(shop):
    good = {"type": "decision", "title": "One", "body": "", "created": "2024-05-06T07:08:09+02:00"}
    lines = [json.dumps(good), "{oops", "[]", '{"title": 3}', "", '{"title": "Two"}']
    done = shop.run("remember", "--jsonl", "-", stdin="\n".join(lines))
    replies = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 1
    assert ["id" in reply for reply in replies] == [True, False, False, False, True]
    assert shop.json("show", replies[0]["id"])["created"] == "2024-05-06T05:08:09Z"
    shop.json("undo")
    assert shop.json("list") == []


def test_triggers_are_picked_from_a_failures_output(shop):
    output = f'Traceback (most recent call last):\n  File "a.py", line 9, in save\n{LOCKED}\n'
    saved = shop.json("remember", "--title", "Close it", "--from-output", "-", stdin=output)
    assert saved["triggers"] == [LOCKED]


def test_an_anchor_counts_from_the_current_folder_or_else_from_the_root(shop):
    shop.write("pkg/mod.py", "x = 1\n")
    anchors = ["--anchor", "mod.py", "--anchor", "cart.py:2-3", "--anchor", "../other.py"]
    done = shop.run("remember", "--title", "Here", *anchors, "--json", cwd="pkg")
    files = [anchor["file"] for anchor in json.loads(done.stdout)["anchors"]]
    assert files == ["pkg/mod.py", "cart.py", "other.py"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["show", "mem-404"], 1, "legendary list"),
        (["remember", "--title", "x", "--anchor", "cart.py:900-950"], 1, "12"),
        (["remember", "--title", "x", "--from-output", "absent.log"], 1, "cannot read absent.log"),
        (["list", "--repo", "/no/such/folder"], 1, "does not exist"),
        (["undo"], 1, "nothing to undo"),
        (["remember"], 2, "--title"),
        (["reanchor"], 2, "--auto"),
        (["deprecate", "mem-1"], 2, "--reason"),
        (["nonesuch"], 2, "invalid choice"),
    ],
)
def test_bad_input_gets_a_message_and_no_traceback(shop, arguments, status, message):
    done = shop.run(*arguments)
    assert done.returncode == status
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_outside_a_repository_it_says_so(tmp_path):
    done = Repo(tmp_path, init=False).run("doctor")
    assert done.returncode == 1
    assert "not in a git repository" in done.stderr


class TestEditingInAnEditor:
    @pytest.fixture
    def typing(self, monkeypatch):
        def replace(old, new):
            script = "import sys, pathlib; p = pathlib.Path(sys.argv[1]);"
            script += f"p.write_text(p.read_text().replace({old!r}, {new!r}))"
            monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", script]))

        return replace

    def test_what_was_typed_is_saved_and_new_anchors_are_bound(self, shop, typing):
        memory = shop.remember()
        typing("status: active", "status: active  # checked\nanchors:\n- cart.py::total")
        shop.json("edit", memory.id)
        assert "# checked" in shop.read(memory.path)
        assert shop.verdicts() == {memory.id: "fresh"}

    def test_an_editor_that_returns_at_once_is_not_said_to_have_saved(self, shop, monkeypatch):
        monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", "pass"]))
        done = shop.run("edit", shop.remember().id)
        assert done.stdout.startswith("Nothing changed")
        assert "--wait" in done.stderr

    def test_a_mistake_replaces_nothing_and_is_kept(self, shop, typing):
        memory = shop.remember()
        before = shop.read(memory.path)
        typing("type: decision", "type: notion")
        done = shop.run("edit", memory.id)
        assert done.returncode == 1
        assert shop.read(memory.path) == before
        assert "type: notion" in shop.read(done.stderr.split("kept in ")[1].strip())


@pytest.mark.skipif(os.name != "posix", reason="uses a pseudo-terminal")
@pytest.mark.parametrize("command", [["list"], ["show", "mem-1"], ["doctor", "--all"]])
def test_a_terminal_gets_colour_but_no_markup_or_escapes_from_a_memory(shop, command, monkeypatch):
    import pty

    monkeypatch.setenv("TERM", "xterm")
    shop.write_memory("mem-1", 'title: "[bold] [/x] \\e[2J"', "\x1b]0;title\x07")
    screen, terminal = pty.openpty()
    subprocess.run([BIN / "legendary", *command], cwd=shop.path, stdout=terminal, check=True)
    drawn = os.read(screen, 100_000).decode()
    assert "\x1b[34m" in drawn
    assert "[bold] [/x] ␛[2J" in drawn
    assert "\x1b]" not in drawn


def test_the_shell_completes_commands_and_ids(shop, monkeypatch, tmp_path):
    memory = shop.remember()
    assert "_ARGCOMPLETE" in shop.run("completion", "bash").stdout
    monkeypatch.setenv("_ARGCOMPLETE", "1")
    monkeypatch.setenv("_ARGCOMPLETE_STDOUT_FILENAME", str(tmp_path / "offered"))
    for line, expected in (("legendary rean", "reanchor"), ("legendary show mem", memory.id)):
        monkeypatch.setenv("COMP_LINE", line)
        monkeypatch.setenv("COMP_POINT", str(len(line)))
        shop.run()
        assert (tmp_path / "offered").read_text().strip() == expected


def test_it_knows_its_version(repo):
    assert repo.run("--version").stdout == f"legendary {__version__}\n"


def test_the_demo_has_every_state_and_prints_its_counts_with_no_terminal(repo, tmp_path):
    done = repo.run("demo", tmp_path / "demo")
    assert "7 stale, 3 orphaned, 8 fresh, 4 unverified, 1 deprecated, 1 broken" in done.stdout
    demo = Repo(tmp_path / "demo", init=False)
    assert ", 2 elsewhere)" in demo.run("doctor").stdout
    assert {"command", "avoid", "prompt"} < demo.json("stats")["channels"].keys()
    assert demo.git("status", "--short") == ""
    assert "not an empty folder" in repo.run("demo", tmp_path / "demo").stderr


def test_jsonl_refuses_the_flags_that_it_would_ignore(shop):
    for flag in ("--pin", "--tag=billing", "--type=procedure", "--supersedes=mem-1"):
        done = shop.run("remember", "--jsonl", "-", flag, stdin='{"title": "One"}')
        assert (done.returncode, done.stdout) == (2, "")
