"""Real agents, wired and moved about as people do."""

import json
import sys

import pytest

from bench.driver import AGENTS, Mcp, Read, Shell, Tool, Write
from tests.hosts_support import GUARD, SURFACE
from tests.support import Repo

pytestmark = pytest.mark.real_hosts
every_host = pytest.mark.parametrize("host", AGENTS)

CHECK = Shell("python3 -B check.py")
CONNECT = Shell("sleep 8")  # servers connect late
# By hand, since a second server as slow to start as ours can outlast a host's patience.
SYMBOL_SERVER = """
import json, sys

schema = {"type": "object", "properties": {"relative_path": {"type": "string"}}}
results = {
    "initialize": {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "symbols", "version": "1"},
    },
    "tools/list": {"tools": [{"name": "find_symbol", "inputSchema": schema}]},
    "tools/call": {"content": [{"type": "text", "text": "found the symbol"}]},
}
for request in map(json.loads, sys.stdin):
    result = results.get(request["method"])
    answer = {"result": result} if result else {"error": {"code": -32601, "message": "unknown"}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
"""


@every_host
def test_the_users_wiring_is_enough(host, shop, play):
    shop.commit()
    recall = Mcp("legendary", "recall", {"query": "low ports"})
    allowed = ["--allowedTools", "mcp__legendary"] * (host == "claude")
    received = play(host, CHECK, CONNECT, recall, init=["--user"], arguments=allowed).received()
    assert (received.count(GUARD), received.count(SURFACE)) == (1, 1)
    assert shop.git("status", "--short") == ""


@every_host
def test_with_both_wirings_nothing_arrives_twice(host, shop, play):
    shop.json("init", "--host", host.removesuffix("2"))
    received = play(host, CHECK, Read("app.py"), init=["--user"]).received()
    assert (received.count(GUARD), received.count(SURFACE)) == (1, 1)


def test_copilot_is_told_once_beside_the_wiring_of_vs_code(shop, play):
    for names in (["vscode"], ["vscode", "copilot", "claude"]):
        flags = [f"--host={name}" for name in names]
        assert play("copilot", CHECK, init=flags).received().count(GUARD) == 1


def test_an_agent_in_a_worktree_remembers_there(shop, play):
    shop.json("init", "--host=claude")
    shop.commit()
    memory = {"type": "decision", "title": "Fees are flat", "body": "By contract."}
    play(
        "claude",
        CONNECT,
        Tool("EnterWorktree", {"name": "fees"}),
        Write(".claude/worktrees/fees/fees.py", "def fee():\n    return 1\n"),
        Mcp("legendary", "remember", memory | {"anchors": ["fees.py::fee"]}),
        arguments=["--allowedTools", "EnterWorktree"],
    )
    tree = Repo(shop.path / ".claude/worktrees/fees", init=False)
    (saved,) = tree.verdicts().keys() - shop.verdicts().keys()
    assert tree.verdicts()[saved] == "fresh"


def test_a_background_failure_is_guarded(play):
    started = Tool("Bash", {"command": CHECK.command, "run_in_background": True})
    # The pattern may also name this slow command's own output, which `cat` refuses to read.
    shown = Shell("sleep 3; cat $TMPDIR/claude*/*/*/tasks/*.output 2>/dev/null || true")
    assert GUARD in play("claude", started, shown).received()


def test_codex_runs_our_hooks_from_beside_the_users_own(shop, play):
    own = '[[hooks.SessionStart]]\nhooks = [{ type = "command", command = "touch theirs" }]\n'
    shop.write(".codex/config.toml", own)
    outcome = play("codex", CHECK)
    assert GUARD in outcome.received()
    assert (shop.path / "theirs").exists()
    assert "hooks.json" not in outcome.stderr


@pytest.mark.parametrize(
    ("host", "file", "section"),
    [
        ("claude", ".mcp.json", "mcpServers"),
        ("gemini", ".gemini/settings.json", "mcpServers"),
        ("copilot", ".mcp.json", None),
        ("copilot", ".github/mcp.json", "mcpServers"),
        ("opencode", "opencode.json", "mcp"),
        ("opencode2", "opencode.json", "mcp"),
    ],
)
def test_the_users_own_server_still_loads_and_its_reads_surface(host, file, section, shop, play):
    words = [sys.executable, str(shop.write("symbols.py", SYMBOL_SERVER))]
    entry = {"command": words[0], "args": words[1:]}
    servers = {"symbols": {"type": "local", "command": words} if section == "mcp" else entry}
    shop.write(file, json.dumps({section: servers} if section else servers))
    find = Mcp("symbols", "find_symbol", {"relative_path": "app.py"})
    received = play(host, CONNECT, find).received()
    assert "found the symbol" in received
    assert SURFACE in received
