"""`init --user`, and `hosts --check`."""

import json
import os

import pytest

from legendary_hooks import hosts, install
from tests.support import BIN, LOCKED, Repo


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    home = Repo(tmp_path / "home", init=False)
    home.path.mkdir()
    monkeypatch.setenv("HOME", str(home.path))
    monkeypatch.setenv("USERPROFILE", str(home.path))
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    return home


def tree(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_every_host_is_wired_for_the_user_and_unwired_byte_for_byte(repo, home):
    home.write(".claude.json", '{\n  "projects": {},\n  "mcpServers": {}\n}')
    (home.path / ".codex").mkdir()
    before = tree(home.path)
    assert not install.init(repo.layout, hosts.NAMES, user=True).refused
    assert {(one.scopes, one.mcp) for one in install.status(repo.layout)} == {(("user",), True)}
    assert install.init(repo.layout, hosts.NAMES, user=True).changes == ()
    repo.remember()
    assert repo.git("status", "--short") == ""
    assert repo.run("uninstall", "--user").returncode == 0
    assert tree(home.path) == before


def test_a_plain_init_then_shares_the_store(repo):
    install.init(repo.layout, ["claude"], user=True)
    install.init(repo.layout, ["claude"])
    assert ".legendary/" in repo.git("status", "--short")


def test_a_teams_store_is_not_hidden(repo):
    memory = repo.remember()
    install.init(repo.layout, ["claude"], user=True)
    assert memory.id in repo.git("status", "--short", "--untracked-files")


def test_it_works_outside_a_repository_where_hooks_do_nothing(home, agent):
    assert home.run("init", "--user", "--host=claude").returncode == 0
    before = tree(home.path)
    assert home.hook(agent.start() | {"cwd": str(home.path)}, "claude", "--user") is None
    assert tree(home.path) == before


@pytest.mark.parametrize("link", [".claude", ".claude/settings.json"])
def test_settings_that_are_linked_to_dotfiles_are_left_alone(link, home):
    home.write("dotfiles/.claude/settings.json", "{}")
    (home.path / link).parent.mkdir(exist_ok=True)
    (home.path / link).symlink_to(home.path / "dotfiles" / link)
    (refusal,) = install.init(None, ["claude"], user=True).refused
    assert "link" in refusal.reason
    assert home.read("dotfiles/.claude/settings.json") == "{}"


def test_the_users_hook_stands_aside_once_the_repositorys_is_seen_to_run(shop, agent):
    episode = shop.remember("Close the cursor", triggers=[LOCKED])
    install.init(shop.layout, ["claude"])

    def told(session, *flags):
        return episode.id in str(
            shop.hook(agent.run("pytest", LOCKED, 1) | {"session_id": session}, "claude", *flags)
        )

    assert [told("a", "--user"), told("a")] == [True, False]
    assert [told("b", "--user"), told("b")] == [False, True]


def test_the_users_hook_stops_a_command_where_the_repositorys_wiring_is_too_old_to(shop, agent):
    shop.remember("No deploys", commands=["make deploy"], stop=True)
    ours, theirs = ({"hooks": [{"command": line}]} for line in ("legendary-hook claude", "lint"))
    hooks = {"PostToolUse": [ours], "PreToolUse": [theirs]}
    shop.write(".claude/settings.json", json.dumps({"hooks": hooks}))
    shop.hook(agent.read("cart.py"))
    call = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "cwd": str(shop.path)}
    call["tool_input"] = {"command": "make deploy"}
    assert "deny" in str(shop.hook(call | {"session_id": "a"}, "claude", "--user"))
    install.init(shop.layout, ["claude"])
    assert shop.hook(call | {"session_id": "b"}, "claude", "--user") is None


def test_check_proves_each_hosts_wiring_and_logs_nothing(shop, monkeypatch):
    install.init(shop.layout, hosts.NAMES)
    install.init(shop.layout, ["gemini"], user=True)
    monkeypatch.setenv("PATH", str(BIN))  # it needs no git
    findings = shop.json("hosts", "--check")
    assert len(findings) == 2 * len(hosts.NAMES) + 2
    assert shop.json("log") == []
    assert not any(one.last_ran for one in install.status(shop.layout))


def test_check_says_what_is_wrong_and_how_to_mend_it(shop, tmp_path, monkeypatch):
    handler = {"command": "legendary-hook cursor 2>/dev/null || true"}
    shop.write(".cursor/hooks.json", json.dumps({"hooks": {"postToolUse": [handler]}}))
    shop.write(".gemini/settings.json", "{")
    done = shop.run("hosts", "--check")
    assert done.returncode == 1
    assert "did not reach the hook. Run `legendary init --host cursor`" in done.stdout
    assert "cursor MCP: the server is not wired" in done.stdout
    assert done.stdout.count("Mend the file") == done.stdout.count("not valid JSON") == 2
