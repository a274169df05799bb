"""Captured payloads through the installed `legendary-hook`, after a plain `init`."""

import json
import os
import subprocess

import pytest

from bench.payloads import Agent
from legendary_hooks import hosts
from tests.hosts_support import AFTER_TOOL, BORROWED, GUARD, SURFACE, captured, seeded_shop
from tests.support import BIN, Repo

KEY_ERROR = "Traceback (most recent call last):\nKeyError: 'prot'\n"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    repo = seeded_shop(Repo(tmp_path_factory.mktemp("original")))
    repo.json("init", *(f"--host={name}" for name in AFTER_TOOL))
    repo.commit()
    return repo


@pytest.fixture
def shop(original, tmp_path):
    """Another clone, under a path that needs quoting."""
    return original.clone(tmp_path / "dev's shop")


def moved(repo, folder, case):
    payload, name = captured(folder, case)
    payload = json.loads(json.dumps(payload).replace("/repo", str(repo.path)))
    return {"cwd": str(repo.path), **payload}, name


def told(repo, host, case, folder=None):
    """The text in the one reply shape that the host is known to pass to its model."""
    payload, name = moved(repo, folder or host, case)
    reply = repo.hook(payload, host, *[name] * (host in ("copilot", "opencode")))
    if reply is None:
        return ""
    if host in ("copilot", "opencode") or folder == BORROWED:
        assert list(reply) == ["additionalContext"]
        return reply["additionalContext"]
    assert list(reply) == ["hookSpecificOutput"]
    assert reply["hookSpecificOutput"]["hookEventName"] == name
    return reply["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize("host", AFTER_TOOL)
def test_guard_surface_and_the_stale_notice_each_arrive_once(host, shop):
    """M1 U1"""
    after = AFTER_TOOL[host]
    failure = f"{'PostToolUseFailure' if host == 'claude' else after}-bash-fail"
    assert GUARD in told(shop, host, failure)
    assert told(shop, host, failure) == told(shop, host, f"{after}-bash-ok") == ""
    assert SURFACE in told(shop, host, f"{after}-bash-cat")
    assert told(shop, host, f"{after}-read") == ""
    shop.edit("app.py", "prot", "port")
    assert "reanchor" in told(shop, host, f"{after}-edit")
    assert told(shop, host, f"{after}-edit") == ""
    (status,) = (row for row in shop.json("hosts") if row["host"] == host)
    assert status["wired"] and status["last_ran"] and not status["last_failure"]


def test_a_file_made_by_the_shell_under_a_glob_anchor_brings_its_memory_once(shop):
    """U1"""
    shop.write("migrations/001.sql", "")
    rule = ("--title=Migrations", "--anchor=migrations/*.sql", "--body=Each needs a rollback.")
    shop.json("remember", "--type=decision", *rule)
    shop.write("migrations/002.sql", "select 1;")
    payload, _ = moved(shop, "codex", "PostToolUse-bash-ok")
    payload["tool_input"] = {"command": "cd migrations && echo 'select 1;' > 002.sql"}
    assert "Each needs a rollback." in str(shop.hook(payload, "codex"))
    assert shop.hook(payload, "codex") is None


def test_copilot_is_told_once_whichever_hooks_it_has(shop):
    assert told(shop, "claude", "PostToolUse-bash-fail", BORROWED) == ""
    assert GUARD in told(shop, "copilot", "postToolUse-bash-fail")
    shop.json("uninstall", "--host", "copilot")
    assert GUARD in told(shop, "claude", "PostToolUse-bash-fail", BORROWED)


def test_the_committed_command_works_in_a_worktree_and_a_subfolder(shop, tmp_path):
    """M6 M7"""
    shop.git("worktree", "add", "-q", "--detach", tmp_path / "a work tree")
    tree = Repo(tmp_path / "a work tree", init=False)
    (group,) = json.loads(tree.read(".claude/settings.json"))["hooks"]["PostToolUseFailure"]
    payload, _ = moved(tree, "claude", "PostToolUseFailure-bash-fail")
    folder = tree.write("sub/note.txt", "").parent
    done = subprocess.run(
        group["hooks"][0]["command"],
        shell=True,
        cwd=folder,
        env={**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"},
        input=json.dumps({**payload, "cwd": str(folder)}),
        capture_output=True,
        text=True,
    )
    assert GUARD in done.stdout


def test_a_clone_of_a_store_with_no_memories_is_briefed(repo, tmp_path):
    repo.json("init")
    repo.commit()
    clone = repo.clone(tmp_path / "clone")
    assert "remember" in told(clone, "claude", "SessionStart-startup")
    assert clone.git("status", "--short") == ""


@pytest.mark.parametrize("host", hosts.NAMES)
def test_an_unknown_event_is_met_with_silence(host, original):
    payload = {"hook_event_name": "Teleport", "cwd": str(original.path), "new": [1]}
    assert original.hook(payload, host, "Teleport") is None


def test_vs_code_gets_the_brief_in_its_own_shape_from_copilots_line(shop):
    payload = {"hook_event_name": "SessionStart", "timestamp": "2026", "cwd": str(shop.path)}
    reply = shop.hook(payload, "copilot", "sessionStart")
    assert "remember" in reply["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize(
    ("tool", "arguments", "response"),
    [
        ("Read", {"file_path": "/tmp/s/tasks/b7.output"}, {"file": {"content": KEY_ERROR}}),
        ("Bash", {"command": "tail /tmp/s/tasks/b7.output"}, {"stdout": KEY_ERROR}),
        ("TaskOutput", {"task_id": "b7"}, {"task": {"output": KEY_ERROR, "exitCode": 1}}),
    ],
)
def test_a_background_failure_is_guarded_when_its_output_is_read(tool, arguments, response, shop):
    payload, _ = moved(shop, "claude", "PostToolUse-read")
    call = {"tool_name": tool, "tool_input": arguments, "tool_response": response}
    assert GUARD in shop.told(payload | call)


def test_a_wrapper_around_a_reader_is_that_reader(shop, agent):
    shop.write("notes.md", KEY_ERROR)
    assert shop.told(agent.run("rtk read notes.md", KEY_ERROR, 0)) == ""
    assert SURFACE in shop.told(agent.run("rtk read -l aggressive app.py", "def port", 0))


def test_a_failure_in_another_checkout_gets_that_checkouts_episode(shop, tmp_path):
    other = Repo(tmp_path / "other")
    other.remember("Theirs", body="Known only there.", triggers=["KeyError: 'prot'"])
    told = shop.told(Agent(shop.path).run("cd ../other && make | tail", KEY_ERROR, 2))
    assert "Known only there." in told
    assert GUARD not in told


def test_nothing_is_spent_on_a_prompt_hook_whose_reply_cursor_drops(shop):
    payload = {"cwd": str(shop.path), "conversation_id": "c1", "prompt": "Go on."}
    assert shop.hook(payload, "cursor", "preCompact") is None
    assert shop.hook(payload, "cursor", "beforeSubmitPrompt") is None
    call = {"tool_name": "Shell", "tool_input": {"command": "true"}}
    assert "remember" in shop.hook(payload | call, "cursor", "postToolUse")["additional_context"]
