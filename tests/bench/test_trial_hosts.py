"""A test of the trial's harness, with real agents and a script. It shows no benefit to anyone."""

import json
import os
import sys

import pytest

from bench.driver import AGENTS, Shell, network
from bench.driver.model import ScriptedModel
from bench.trial import __main__ as command
from bench.trial.fixtures import RECURRING
from bench.trial.hosts import HOSTS
from bench.trial.records import gate

pytestmark = pytest.mark.real_hosts

OTHER_SERVER = """
import pathlib, sys
from mcp.server import MCPServer

server, notes = MCPServer("notes"), pathlib.Path(sys.argv[1], "notes")

@server.tool()
def remember(body: str) -> str:
    return str(notes.write_text(body))

@server.tool()
def recall(query: str) -> str:
    return notes.read_text()

server.run()
"""


@pytest.fixture
def trial(tmp_path, monkeypatch):
    """Runs the command, and returns its status and the folder of its records."""

    def trial(*options):
        programs = os.path.join(os.environ.get("HOSTS_DIR", ".hosts"), "node_modules", ".bin")
        arguments = ["--programs", programs, "--out", tmp_path / "runs", "-n", 1, *options]
        monkeypatch.setattr(sys, "argv", ["trial", *map(str, arguments)])
        return command.main(), next((tmp_path / "runs").iterdir())

    return trial


def heard(run, arm, text, conversation=2):
    transcripts = run.glob(f"*/{arm}/1/{conversation}/transcripts/*")
    return any(text in path.read_text("utf-8") for path in transcripts)


@pytest.mark.parametrize("host", HOSTS)
def test_sound_arms_are_admitted_and_a_miswired_one_is_excluded(host, trial):
    arms = [f"--arm={name}" for name in ("none", "guard only", "all", "miswired")]
    status, run = trial("--scripted", "--host", host, "--scenario=same", *arms)
    gated = gate(run)
    [(stopped, reason)] = gated.excluded
    assert (status, stopped.arm) == (0, "miswired")
    assert "labelled guard, but avoid, brief, capture, command, guard, learned, mcp" in reason
    assert heard(run, "miswired", "it wants a lane")  # its raw record is kept all the same
    seconds = {each.arm: each.conversations[1] for each in gated.admitted}
    assert {(each.passed, each.refused) for each in seconds.values()} == {(True, 4)}
    for arm, second in seconds.items():
        assert second.delivered_old_lane == (arm != "none")
        assert heard(run, arm.replace(" ", "-"), "it wants a lane") == (arm != "none")
    assert command.HARNESS_TEST in (run / "README.md").read_text("utf-8")


@pytest.mark.parametrize("scenario", RECURRING)
def test_a_recurring_mistake_is_learned_unasked_and_a_stop_saves_a_request(scenario, trial):
    status, run = trial(
        "--scripted", "--scenario", scenario, "--arm=learned only", "--arm=stop only"
    )
    lasts = {each.arm: each.conversations[2] for each in gate(run).admitted}
    assert status == 0
    assert {arm: last.refused for arm, last in lasts.items()} == {"learned only": 4, "stop only": 3}
    assert [heard(run, "learned-only", "not reviewed", each) for each in (2, 3)] == [False, True]
    assert heard(run, "stop-only", "it wants a lane", 3)


def test_advice_that_the_code_has_outdated_arrives_marked_and_its_use_is_counted(trial):
    _, run = trial("--scripted", "--scenario=changed", "--arm=surface only")
    [admitted] = gate(run).admitted
    assert admitted.conversations[1].refused_on_old_lane == 1
    assert heard(run, "surface-only", "[stale - relay.py::send changed")


def test_another_server_keeps_its_memory_across_the_reset(trial, tmp_path):
    entry = {"command": sys.executable, "args": ["-c", OTHER_SERVER, "{memory}"]}
    (servers := tmp_path / "servers.json").write_text(json.dumps({"mcpServers": {"notes": entry}}))
    _, run = trial("--scripted", "--scenario=same", "--servers", servers, "--arm=notes")
    [admitted] = gate(run).admitted
    assert admitted.conversations[1].active == ["other mcp"]
    assert admitted.conversations[1].delivered_old_lane


def test_a_run_with_a_key_keeps_no_trace_of_it(trial, tmp_path, monkeypatch):
    monkeypatch.setenv(command.KEY, key := "made-up-key-0451")
    agent = AGENTS["claude"](tmp_path, tmp_path, "")
    model = ScriptedModel([Shell(f"echo 'it is {key}'")], agent.to_tool)

    def on_loopback():
        with model.serving() as url:
            return trial("--url", url, "--scenario=overhead", "--arm=none")

    status, run = network.isolated(on_loopback)
    kept = b"".join(path.read_bytes() for path in run.rglob("*") if path.is_file())
    assert b"it is [key]" in kept and key.encode() not in kept
    assert status == 1 and "never found the fix" in gate(run).excluded[0][1]
