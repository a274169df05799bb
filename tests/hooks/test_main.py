"""Whatever a hook is given, and wherever it runs, it stays out of the agent's way."""

import json
import os
import sqlite3
import subprocess
import sys
import time
from dataclasses import replace

import pytest

from bench.payloads import HOSTS, Agent
from legendary_engine.index.catalogue import Catalogue
from legendary_engine.index.prefilter import Prefilter
from legendary_engine.index.prefilter_building import current_prefilter
from tests.support import BIN, LOCKED

SLOW_IMPORTS = {"re", "json", "typing", "dataclasses", "enum", "pathlib", "hashlib", "subprocess"}
SLOW_IMPORTS |= {"yaml", "tree_sitter", "git", "rich", "textual", "mcp", "legendary_tui"}

_LIST_IMPORTS = """
import sys
before = set(sys.modules)
from legendary_hooks.main import run_hook
reply = run_hook(sys.argv[1], "".join(sys.argv[2:]), sys.stdin.buffer)
print(bool(reply), *set(sys.modules) - before)
"""


@pytest.fixture
def episode(shop):
    return shop.remember("Close the cursor", "cart.py::total", triggers=[LOCKED])


def imports_of(agent, payload):
    command = [sys.executable, "-c", _LIST_IMPORTS, *agent.hook_arguments]
    said, *modules = subprocess.check_output(command, input=json.dumps(payload), text=True).split()
    return said == "True", set(modules)


@pytest.fixture
def warm(shop, episode):
    time.sleep(0.05)  # until the new file's timestamp can be trusted
    shop.json("reindex")


@pytest.mark.parametrize("host", HOSTS)
def test_a_silent_call_imports_nothing_slow_and_no_sqlite(shop, warm, host):
    agent = Agent(shop.path, host=host)
    passing = agent.run("pytest -q | tail", "12 passed", 0)
    mention = agent.run("grep -r locked notes", LOCKED, 0)
    for payload in (agent.read("other.py"), passing, mention):
        said, modules = imports_of(agent, payload)
        assert not said
        assert not modules & {*SLOW_IMPORTS, "_sqlite3", "collections"}


def test_an_ordinary_command_or_prompt_imports_nothing_slow_either(agent, warm):
    for payload in (agent.before("cd . && make | tail"), agent.prompt("yes, commit it and push")):
        said, modules = imports_of(agent, payload)
        assert not said
        assert not modules & {*SLOW_IMPORTS, "_sqlite3", "collections"}
    modules = imports_of(agent, agent.before("make"))[1]
    assert not modules & {"legendary_engine.capture", "legendary_engine.delivery"}


def test_a_delivery_imports_only_sqlite_and_its_repeat_not_even_that(agent, warm):
    for payload in (agent.read("cart.py"), agent.run("pytest", LOCKED, 1)):
        said, modules = imports_of(agent, payload)
        assert said
        assert not modules & SLOW_IMPORTS
        said, modules = imports_of(agent, payload)
        assert not said
        assert "_sqlite3" not in modules


@pytest.mark.parametrize(
    "payload",
    [
        *(b"", b"[]", b"null", b'"x"', b"{", b"\xff\xfe\x00\x01", b"[" * 100_000),
        b'{"hook_event_name": 3, "tool_name": [], "tool_input": "x", "cwd": {}, "session_id": 1}',
        b'{"hook_event_name": "PostToolUse", "tool_name": "Read",'
        b' "tool_input": {"file_path": "\\u0000"}}',
        b'{"hook_event_name": "PostToolUseFailure", "tool_name": "Bash", "error": "\\ud800\xff"}',
    ],
    ids=lambda payload: repr(payload[:30]),
)
def test_malformed_input_is_silent_and_no_failure_of_ours(shop, episode, payload):
    """C4"""
    hook = [BIN / "legendary-hook", "claude"]
    done = subprocess.run(hook, input=payload, capture_output=True, cwd=shop.path)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert not list(shop.path.glob(".legendary/local/hosts/*.failure"))


@pytest.mark.parametrize("arguments", [[], ["nonesuch"], ["--repo", "x", "y"]])
def test_wrong_arguments_still_exit_zero(shop, arguments):
    done = shop.run(*arguments, stdin="{}", program="legendary-hook")
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.parametrize("session", ["../../../escaped", "a/b", "s" * 300])
def test_ids_from_a_payload_never_become_paths(shop, agent, episode, session):
    """D6"""
    assert episode.id in shop.told(replace(agent, session=session).read("cart.py"))
    assert [len(path.name) for path in shop.path.glob(".legendary/local/ledgers/*")] == [32]
    assert not list(shop.path.parent.rglob("escaped"))


@pytest.mark.parametrize("where", ["start", "end"])
def test_both_ends_of_huge_output_are_scanned(shop, agent, episode, where):
    """C9"""
    middle = 'say "\\é"\n' * 400_000
    output = f"{LOCKED}\n{middle}" if where == "start" else f"{middle}\n{LOCKED}"
    assert episode.id in shop.told(agent.run("make", output, 2))


def test_a_repository_with_no_store_is_left_untouched(repo):
    repo.write("a.py", "x = 1\n")
    agent = Agent(repo.path)
    for payload in (agent.start(), agent.read("a.py"), agent.run("pytest", LOCKED, 1)):
        assert repo.hook(payload) is None
    assert sorted(os.listdir(repo.path)) == [".git", "a.py"]


def test_it_delivers_where_nothing_can_be_written(shop, agent):
    """C7"""
    shop.write_memory("mem-1", f"title: Close it\nanchors: [cart.py]\ntriggers: ['{LOCKED}']")
    for name in ("cache", "local"):  # unlike permission bits, this stops root too
        shop.write(f".legendary/{name}", "not a folder\n")
    assert "mem-1" in shop.told(agent.run("pytest", LOCKED, 1))
    assert "mem-1" in shop.told(agent.read("cart.py"))


def test_it_delivers_while_the_index_is_locked(shop, agent, episode, warm):
    [index] = shop.path.glob(".legendary/cache/*.db")
    holder = sqlite3.connect(index)
    holder.execute("BEGIN EXCLUSIVE")
    assert episode.id in shop.told(agent.read("cart.py"))
    holder.close()


def test_a_cold_index_is_built_over_several_calls_when_time_is_short(shop):
    for number in range(600):
        shop.write_memory(f"mem-{number:08x}", f"title: Note {number}\nanchors: [cart.py]")
    time.sleep(0.05)
    indexed = []
    while Prefilter.open(shop.layout) is None and len(indexed) < 10:
        catalogue = Catalogue(shop.layout, deadline=0)
        current_prefilter(catalogue)
        indexed.append(len(catalogue.memories(deprecated=True)))
    assert indexed == [250, 500, 600]


def test_it_can_be_silenced(shop, agent, episode, monkeypatch):
    monkeypatch.setenv("LEGENDARY_OFF", "1")
    assert shop.hook(agent.read("cart.py")) is None


def test_its_own_failure_is_logged_for_hosts_to_show(shop, agent, episode, monkeypatch, tmp_path):
    (tmp_path / "_sqlite3.py").write_text("raise ImportError('this Python has no SQLite')")
    with monkeypatch.context() as patch:
        patch.setenv("PYTHONPATH", str(tmp_path))
        assert shop.hook(agent.read("cart.py")) is None
    assert "this Python has no SQLite" in json.dumps(shop.json("hosts"))


@pytest.mark.skipif(os.name != "posix", reason="uses process groups")
@pytest.mark.parametrize("command", [["legendary-hook", "claude"], ["legendary", "mcp"]])
def test_no_process_outlives_its_call(shop, agent, episode, command):
    """U3"""
    shop.git("rm", "-q", "cart.py")
    payload = json.dumps(agent.run("pytest", LOCKED, 1)) if "claude" in command else ""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    argv = [BIN / command[0], *command[1:]]
    process = subprocess.Popen(argv, cwd=shop.path, start_new_session=True, **pipes)
    process.communicate(payload.encode(), timeout=60)
    assert process.returncode == 0
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
