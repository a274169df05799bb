"""A memory arrives with the command that it is about, and with `stop` has it refused once."""

import io
import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from bench.replies import ours_in_process as told
from legendary_hooks.main import run_hook
from tests.support import LOCKED


def refusal(agent, command, **extra):
    """The reason for which Claude Code is to refuse a command; empty if it may run."""
    payload = json.dumps(agent.before(command) | extra).encode()
    answer = json.loads(run_hook("claude", "", io.BytesIO(payload)) or "{}")
    answer = answer.get("hookSpecificOutput", {})
    assert answer.get("permissionDecision", "deny") == "deny"
    assert "updatedInput" not in answer
    return answer.get("permissionDecisionReason", "")


@pytest.fixture
def stopping(shop):
    return shop.remember("It wipes staging", "cart.py::total", commands=["make wipe"], stop=True)


def test_a_command_is_refused_once_with_the_memory_and_then_runs(agent, stopping, workspace):
    assert refusal(agent, "echo make wipe") == ""
    reason = refusal(agent, "cd . && make wipe")
    assert "run it again" in reason
    assert f"{stopping.id} (verified against current code): It wipes staging" in reason
    assert refusal(agent, "cd . && make wipe") == refusal(agent, "make wipe -j2") == ""
    assert told(agent.run("make wipe", "done", 0)) == told(agent.read("cart.py")) == ""
    [logged] = workspace.activity.deliveries(stopping.id)
    assert (logged.channel, logged.cue, logged.stopped) == ("command", "make wipe", True)
    assert refusal(replace(agent, session="next"), "make wipe")


def test_a_stale_memory_says_so_and_a_deprecated_one_stops_nothing(
    shop, agent, stopping, workspace
):
    shop.edit("cart.py", "amount, 2", "amount, 3")
    assert "[stale" in refusal(agent, "make wipe")
    workspace.deprecate(stopping.id, "Staging is gone")
    assert refusal(replace(agent, session="next"), "make wipe") == ""


def test_a_compaction_does_not_bring_a_second_stop(agent, stopping):
    assert refusal(agent, "make wipe")
    told(agent.start("compact"))
    assert refusal(agent, "make wipe -k") == ""


def test_no_store_stops_one_command_twice_or_a_conversation_more_than_three_times(shop, agent):
    for number in range(70):
        shop.write_memory(f"a{number}", f"title: A{number}\ncommands: ls\nstop: true", "Why. " * 99)
    for number in range(4):
        shop.write_memory(f"b{number}", f"title: B\ncommands: make t{number}\nstop: true")
    assert [bool(refusal(agent, "ls")) for _ in range(2)] == [True, False]
    stopped = [bool(refusal(agent, f"make t{n}", agent_id=f"helper{n}")) for n in range(4)]
    assert stopped == [True, True, False, False]


def test_parallel_calls_are_stopped_once_between_them(shop, agent, stopping):
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(shop.hook, [agent.before(f"make wipe -j{n}") for n in range(4)]))
    assert str(replies).count("'deny'") == 1


def test_a_stop_that_cannot_be_recorded_is_not_made(shop, agent, stopping):
    shop.write(".legendary/local/stops", "in the way")
    assert refusal(agent, "make wipe") == refusal(agent, "make wipe") == ""


@pytest.mark.parametrize("is_asked_before", [True, False])
def test_without_stop_the_memory_arrives_once_beside_the_result(shop, agent, is_asked_before):
    shop.remember("Pass -short", commands=["go test"], triggers=[LOCKED], body="The reason.")
    said = told(agent.before("go test ./...")) if is_asked_before else ""
    said += told(agent.run("go test ./...", LOCKED, 1))
    said += told(agent.before("go test ./...")) + told(agent.run("go test ./...", "ok", 0))
    assert said.count("The reason.") == 1


def test_the_channel_has_its_own_switch_and_budget(shop, agent):
    shop.remember(commands=["make wipe"], stop=True, body="word " * 900)
    shop.write(".legendary/config.toml", "[channels]\ncommand = false\n")
    assert refusal(agent, "make wipe") == told(agent.run("make wipe", "", 0)) == ""
    shop.write(".legendary/config.toml", "[budgets]\ncommand = 500\n")
    assert 400 < len(refusal(agent, "make wipe")) <= 500


def test_match_shows_the_hooks_own_reply_and_uses_up_no_stop(shop, agent, stopping):
    shown = shop.json("match", "--as", "command", stdin="make wipe\n")
    assert shown == shop.json("match", "--command", "make wipe")
    assert [(each["id"], each["stops"]) for each in shown["fired"]] == [(stopping.id, True)]
    assert shown["context"] == refusal(agent, "make wipe")
    mention = shop.json("match", "--command", "echo make wipe")
    assert (mention["fired"], mention["near_misses"][0]["id"]) == ([], stopping.id)


def test_a_preview_names_the_line_of_a_script(stopping, workspace):
    [fired] = workspace.preview("command", "echo make wipe\nmake wipe\nls").fired
    assert fired.match.line_number == 2
    [(_, miss)] = workspace.preview("command", "ls\nls\necho make wipe").near_misses
    assert (miss.line_number, miss.line) == (3, "echo make wipe")
