"""Drafts and nudges, from live hooks."""

import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from bench.payloads import HOSTS, Agent
from legendary_engine.settings.parsing import MIN_BUDGET
from tests.capture_support import (
    BROKEN,
    CHECK,
    FAILURE,
    FIXED,
    TRIGGER,
    WRONG,
    drafts,
    everything_kept,
    payloads,
    play,
    struggle,
)
from tests.support import Repo

_LIST_IMPORTS = """
import sys
before = set(sys.modules)
from legendary_hooks.main import run_hook
run_hook("claude", "", sys.stdin.buffer)
print(*set(sys.modules) - before)
"""


def labels(app):
    return [anchor.label for draft in drafts(app) for anchor in draft.anchors]


@pytest.mark.parametrize("host", HOSTS)
def test_two_attempts_leave_one_draft_on_the_edited_function_and_one_nudge(app, host, tmp_path):
    fields = {"host": host, "transcript": tmp_path / "rollout.jsonl"}
    arguments = Agent(app.path, host=host).hook_arguments
    steps = [*struggle(), ("run", CHECK, "ok", 0)]
    replies = [app.hook(payload, *arguments) for payload in payloads(app, steps, **fields)]
    [draft] = drafts(app)
    assert [draft.id in json.dumps(reply) for reply in replies] == [False] * 4 + [True, False]
    assert (labels(app), draft.triggers) == (["app.py::port"], (TRIGGER,))
    assert app.git("status", "--short") == "M app.py"


def test_the_nudge_is_three_framed_lines_and_its_command_works(app):
    opening, *lines, closing = play(app, struggle())[-1].split("\n")
    assert (opening, len(lines), closing) == ("<legendary-notes>", 3, "</legendary-notes>")
    assert "nothing to undo" in app.run("undo").stderr
    assert play(app, struggle()[:1], session="early") == [""]
    app.json(*shlex.split(lines[2].split("`")[1])[1:])
    assert "THE FIX, AND WHY" in play(app, struggle()[:1], session="next")[0]


def test_the_nudge_shares_the_budget_with_whatever_else_is_said(app):
    app.write(".legendary/config.toml", f"[budgets]\nreply = {MIN_BUDGET}\n")
    app.write("notes.py", "")
    app.remember("Notes", "notes.py", body="word " * 80)
    told = play(app, [*struggle()[:-1], ("run", f"cat notes.py; {CHECK}", "ok", 0)])[-1]
    assert "legendary accept" in told
    assert len(told) <= MIN_BUDGET


def test_the_switch_turns_all_of_capture_off(app):
    app.write(".legendary/config.toml", "[channels]\ncapture = false\n")
    assert play(app, struggle()) == [""] * 5
    assert TRIGGER.encode() not in everything_kept(app)


def test_a_failure_that_a_pipe_hides_counts(app):
    steps = struggle(command=f"{CHECK} 2>&1 | tail -5")
    assert play(app, [(*step[:3], 0) if step[0] == "run" else step for step in steps])[-1]


def test_an_edit_through_the_shell_is_placed_by_git(app):
    play(app, struggle()[:3])
    app.edit("app.py", WRONG, FIXED)
    play(app, [("run", f"sed -i 's/a/b/' app.py && {CHECK}", "ok", 0)])
    assert labels(app) == ["app.py::port"]


def test_of_two_places_with_the_new_text_the_changed_one_is_anchored(app):
    play(app, struggle(codes=(BROKEN, WRONG, '    return config["host"]')))
    assert labels(app) == ["app.py::port"]


def test_a_failure_that_an_episode_covers_is_not_drafted(app):
    app.remember("Known", triggers=[TRIGGER])
    assert (play(app, struggle())[-1], drafts(app)) == ("", [])


def test_a_subagent_and_its_parent_never_mix(app):
    for number, payload in enumerate(payloads(app, struggle())):
        assert app.hook({**payload, "agent_id": "child" * (number < 2)}) is None


def test_parallel_passes_make_one_draft_and_one_nudge(app):
    play(app, struggle()[:-1])
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(app.told, [Agent(app.path).run(CHECK, "ok", 0)] * 4))
    assert (sum(map(bool, replies)), len(drafts(app))) == (1, 1)


def test_a_draft_outlives_its_worktree(app, tmp_path):
    app.git("worktree", "add", "-q", tmp_path / "tree")
    play(Repo(tmp_path / "tree", init=False), struggle())
    app.git("worktree", "remove", "--force", tmp_path / "tree")
    assert labels(app) == ["app.py::port"]
    assert [row["channel"] for row in app.json("log")] == ["capture"]


def test_secrets_reach_no_draft_log_or_memory(app):
    """U5"""
    token, password = "ghp_" + "a1B2" * 9, "s3cr3t-Tr0ub4dor"
    app.edit("app.py", BROKEN, f'    password = "first"\n{BROKEN}')
    across_the_cut, filler = f"{'x' * 1970} {token}", "filler\n" * 900
    failure = f"no API key needed\n{across_the_cut}\n{filler}{FAILURE}using {token}"
    steps = struggle(failure, f"PGPASSWORD={password} {CHECK}", ("first", password, "last"))
    play(app, steps[:-1])
    kept = everything_kept(app)
    play(app, steps[-1:])
    kept += everything_kept(app)
    app.json("accept", drafts(app)[0].id)
    kept += everything_kept(app)
    assert b"no API key needed" in kept
    assert [secret for secret in (token[:9], password) if secret.encode() in kept] == []


def test_a_damaged_trail_is_read_as_far_as_it_goes(app):
    play(app, struggle()[:2])
    [trail] = [path for path in app.path.glob(".legendary/local/trails/*") if not path.suffix]
    trail.write_bytes(b'\xff\n[1]\n{"a": 1}' + trail.read_bytes() + b'\n["fail", 1.0, "')
    assert play(app, struggle()[2:])[-1]


def test_capture_loads_one_module_for_reading_and_nothing_slow_while_a_failure_is_open(app):
    def imports_of(payload):
        command = [sys.executable, "-c", _LIST_IMPORTS]
        return set(subprocess.check_output(command, input=json.dumps(payload), text=True).split())

    agent = Agent(app.path)
    app.json("reindex")
    failure, unrelated = (
        agent.run("go test", FAILURE, 1),
        agent.run("make docs | tail", "3 built", 0),
    )
    for payload in (failure, agent.edit("app.py", WRONG, BROKEN), unrelated):
        assert not imports_of(payload) & {"re", "json", "_sqlite3", "tree_sitter"}
    for payload in (agent.run("ls tests", "a.py", 0), {**unrelated, "session_id": "no failure"}):
        modules = imports_of(payload)
        assert [name for name in modules if "capture" in name] == ["legendary_engine.capture"]
