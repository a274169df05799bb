import json
import os
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from legendary_engine.base.errors import Refused, StorageError
from legendary_hooks import hosts, install
from tests.support import Repo

SETTINGS = ".claude/settings.json"
THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./lint.sh"}]}
OTHER_TOOLS = {
    SETTINGS: json.dumps({"hooks": {"PostToolUse": [THEIRS], "Stop": []}, "z": "é"}, indent="\t"),
    ".mcp.json": '{"mcpServers": {"db": {"command": "db"}}}',
    ".codex/hooks.json": '{\r\n    "hooks": { }\r\n}\r\n',
    ".codex/config.toml": '# mine\r\nmodel = "x"\r\n\r\n[mcp_servers.db]\r\ncommand = "db"',
    ".gemini/settings.json": '// mine\n{\n  "hooks": { /* none */ },\n  "ui": 1 // why\n}\n',
    "opencode.jsonc": '{\n  "mcp": {\n    "db": {},\n  },\n}\n',
    ".cursor/hooks.json": '{\n  "version": 1\n}\n',
    ".cursor/mcp.json": "",
}


def tree(repo):
    """Every file and folder outside the store, with its bytes."""
    paths = (path.relative_to(repo.path) for path in repo.path.rglob("*"))
    return {
        path.as_posix(): (repo.path / path).is_file() and (repo.path / path).read_bytes()
        for path in paths
        if path.parts[0] not in (".git", ".legendary")
    }


def write_all(repo, files):
    for name, text in files.items():
        repo.write(name, text.encode())


def commands(repo, event):
    groups = json.loads(repo.read(SETTINGS))["hooks"].get(event, [])
    lines = [handler["command"] for group in groups for handler in group["hooks"]]
    return ["legendary-hook" if "legendary-hook claude" in line else line for line in lines]


@pytest.fixture
def bare_machine(monkeypatch, tmp_path, repo):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    return Repo(tmp_path, init=False)


def test_claude_code_is_wired_when_no_host_is_found(repo, bare_machine):
    """M1"""
    report = install.init(repo.layout)
    assert (report.hosts, report.defaulted) == (("claude",), True)
    assert "PATH" in report.next_steps[0]
    for event in ("SessionStart", "SubagentStart", "PostToolUse", "PostToolUseFailure"):
        assert commands(repo, event) == ["legendary-hook"]
    assert commands(repo, "Stop") == []


def test_hosts_are_found_in_the_repository_the_home_folder_and_path(repo, bare_machine):
    repo.write("GEMINI.md", "")
    bare_machine.write("home/.codex/config.toml", "")
    bare_machine.write("bin/opencode", "").chmod(0o755)
    assert install.init(repo.layout).hosts == ("codex", "gemini", "opencode")


def test_one_hosts_wiring_is_no_sign_of_another(repo, bare_machine):
    repo.write(".vscode/mcp.json", "{}")
    assert install.init(repo.layout).hosts == install.init(repo.layout).hosts == ("vscode",)


def test_a_plain_init_updates_a_wired_host_that_shows_no_other_sign(repo, bare_machine):
    install.init(repo.layout, ["vscode"])
    repo.edit(".github/hooks/legendary-vscode.json", '"timeoutSec": 5', '"timeoutSec": 1')
    assert install.init(repo.layout).hosts == ("vscode",)
    assert not any(each.outdated for each in install.status(repo.layout))


@pytest.mark.parametrize("files", [{}, OTHER_TOOLS], ids=["no settings", "other tools"])
def test_init_twice_then_uninstall_gives_back_every_byte_in_any_clone(files, repo, tmp_path):
    """U4"""
    write_all(repo, files)
    original = tree(repo)
    assert not install.init(repo.layout, hosts.NAMES).refused
    assert all(host.wired and host.mcp for host in install.status(repo.layout))
    assert install.init(repo.layout, hosts.NAMES).changes == ()
    repo.commit()
    for checkout in (repo.clone(tmp_path / "clone"), repo):
        assert not install.uninstall(checkout.layout).refused
        assert tree(checkout) == original
        assert (checkout.path / ".legendary/README.md").exists()
        assert not (checkout.path / ".legendary/uninstall.json").exists()


def test_additions_follow_the_files_own_style(repo):
    write_all(repo, OTHER_TOOLS)
    install.init(repo.layout, hosts.NAMES)
    now = tree(repo)
    settings = json.loads(now[SETTINGS])
    assert settings["hooks"]["PostToolUse"][0] == THEIRS
    assert now[SETTINGS].decode() == json.dumps(settings, indent="\t")
    assert b"\n" not in now[".mcp.json"]
    assert b'"ui": 1, // why\n' in now[".gemini/settings.json"]
    assert list(tomllib.loads(repo.read(".codex/config.toml"))["mcp_servers"]) == [
        "db",
        "legendary",
    ]
    for name in (".codex/hooks.json", ".codex/config.toml"):
        assert now[name].count(b"\n") == now[name].count(b"\r\n")


SETTINGS_VALUES = st.fixed_dictionaries(
    {},
    optional={
        "hooks": st.dictionaries(
            st.sampled_from(["AfterTool", "SessionStart", "AfterAgent"]),
            st.lists(st.just(THEIRS), max_size=2),
        ),
        "mcpServers": st.dictionaries(st.just("db"), st.just({})),
        "note": st.text(max_size=5),
    },
)


@given(SETTINGS_VALUES, st.sampled_from([None, 0, 3, "\t"]), st.sampled_from(["", "\n", "// x\n"]))
def test_any_layout_of_settings_comes_back(settings, indent, ending):
    wiring, empties = hosts.load("gemini").wiring("/repo"), {}
    original = json.dumps(settings, indent=indent) + ending
    wired = wiring.server.add(wiring.hooks.add(original, empties), empties)
    assert "legendary" in json.loads(wired.removesuffix(ending))["mcpServers"]
    assert wiring.server.remove(wiring.hooks.remove(wired, empties), empties) == original


@pytest.mark.parametrize("original", ["", "a = 1", "a = 1\n", "a = 1\n\n", "# only\r\n", "\n"])
def test_any_ending_of_a_toml_file_comes_back(original):
    server, empties = hosts.load("codex").wiring("/repo").server, {}
    assert server.remove(server.add(original, empties), empties) == original


def test_what_was_added_since_init_survives_uninstall(repo):
    install.init(repo.layout, ["claude", "codex"])
    settings = json.loads(repo.read(SETTINGS))
    settings["hooks"]["PostToolUse"][0]["hooks"] += THEIRS["hooks"]
    repo.write(SETTINGS, json.dumps(settings))
    repo.write(".codex/config.toml", repo.read(".codex/config.toml") + "# mine\n[tui]\na = 1\n")
    install.uninstall(repo.layout)
    assert list(json.loads(repo.read(SETTINGS))["hooks"]) == ["PostToolUse"]
    assert commands(repo, "PostToolUse") == ["./lint.sh"]
    assert repo.read(".codex/config.toml") == "# mine\n[tui]\na = 1\n"


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        (SETTINGS, b'{\n"permissions": {"deny": ["Bash(rm *)"]},\n}', "trailing comma on line 2"),
        (SETTINGS, b'\xef\xbb\xbf{"permissions": {}}', "byte order mark"),
        (SETTINGS, b"// mine\n{}", "a comment on line 1"),
        (SETTINGS, b"[]", "should hold an object"),
        (SETTINGS, b'{"hooks": null}', '"hooks" should be an object'),
        (SETTINGS, b'{"hooks": {"PostToolUse": {}}}', '"PostToolUse" should be a list'),
        (SETTINGS, b'{"hooks": {}, "hooks": {}}', "twice"),
        (SETTINGS, b"[" * 5000 + b"]" * 5000, "nested too deeply"),
        (SETTINGS, "{}".encode("utf-16"), "not UTF-8"),
        (".codex/config.toml", b"model = ", "not valid TOML"),
        (".codex/config.toml", b"a = " + b"[" * 5000, "not valid TOML"),
        (".codex/config.toml", b"a = " + b"9" * 5000, "not valid TOML"),
        (".codex/config.toml", b"mcp_servers = {db = {}}", "one [table] for each"),
        (".opencode/plugins/legendary.js", b"export {}", "did not write it"),
        (".gemini/settings.json", b'{"mcpServers": []}', "should be an object"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_file_that_cannot_be_merged_is_left_alone_with_the_snippet(name, content, reason, repo):
    """D1 C10"""
    path = repo.write(name, content)
    (refusal,) = install.init(repo.layout, hosts.NAMES).refused
    assert (refusal.path, path.read_bytes()) == (name, content)
    assert reason in refusal.reason
    assert "legendary" in refusal.snippet
    assert (repo.path / ".mcp.json").exists()
    assert not install.uninstall(repo.layout).refused
    assert path.read_bytes() == content


def test_the_wiring_of_legendary_mcp_is_replaced(repo):
    def old(command):
        line = f"uvx --from legendary-mcp legendary {command} --repo /home/dev/my repo"
        return {"type": "command", "command": line}

    hooks = {
        "PreToolUse": [{"matcher": "Read|Edit|Write", "hooks": [old("surface")]}],
        "PostToolUse": [{"matcher": "Bash", "hooks": [old("guard"), *THEIRS["hooks"]]}],
    }
    server = {"command": "uvx", "args": ["--from", "legendary-mcp", "legendary", "mcp"]}
    repo.write(SETTINGS, json.dumps({"hooks": hooks}, indent=2))
    repo.write(".mcp.json", json.dumps({"mcpServers": {"legendary": server}}))
    install.init(repo.layout, ["claude"])
    assert commands(repo, "PreToolUse") == ["legendary-hook"]
    assert commands(repo, "PostToolUse") == ["./lint.sh", "legendary-hook"]
    servers = json.loads(repo.read(".mcp.json"))["mcpServers"]
    assert servers == {"legendary": {"command": "legendary", "args": ["mcp"]}}


def test_someones_own_way_of_running_legendary_is_kept(repo):
    install.init(repo.layout, ["claude"])
    repo.edit(SETTINGS, "{ legendary-hook", "{ uv run legendary-hook")
    repo.edit(".mcp.json", '"command": "legendary"', '"command": ".venv/bin/legendary"')
    assert install.init(repo.layout, ["claude"]).changes == ()


def test_a_server_that_two_hosts_share_stays_for_the_other(repo):
    install.init(repo.layout, ["claude", "copilot"])
    install.uninstall(repo.layout, ["copilot"])
    assert sorted(tree(repo)) == [".claude", SETTINGS, ".mcp.json"]
    install.uninstall(repo.layout, ["claude"])
    assert tree(repo) == {}


def test_a_dry_run_reports_the_same_and_writes_nothing(repo):
    planned = install.init(repo.layout, hosts.NAMES, dry_run=True)
    assert os.listdir(repo.path) == [".git"]
    assert install.init(repo.layout, hosts.NAMES) == planned


@pytest.mark.parametrize("link", [".claude", SETTINGS])
def test_nothing_is_written_through_a_link_that_leaves_the_repository(link, repo, tmp_path):
    outside = Repo(tmp_path / "outside", init=False)
    outside.write(SETTINGS, "{}")
    (repo.path / link).parent.mkdir(exist_ok=True)
    (repo.path / link).symlink_to(outside.path / link)
    (refusal,) = install.init(repo.layout, ["claude"]).refused
    assert "link" in refusal.reason
    assert outside.read(SETTINGS) == "{}"


def test_a_link_within_the_repository_stays_a_link(repo):
    repo.write("config/mcp.json", "{}")
    (repo.path / ".mcp.json").symlink_to("config/mcp.json")
    install.init(repo.layout, ["claude"])
    assert "legendary" in repo.read("config/mcp.json")
    install.uninstall(repo.layout)
    assert repo.read(".mcp.json") == "{}"


def test_a_store_that_is_a_link_or_an_unknown_host_changes_nothing(repo, tmp_path):
    with pytest.raises(Refused, match="choose from claude"):
        install.init(repo.layout, ["claude", "clod"])
    (repo.path / ".legendary").symlink_to(tmp_path)
    with pytest.raises(StorageError, match="not a link"):
        install.init(repo.layout, ["claude"])
    assert tree(repo) == {}
    assert os.listdir(tmp_path) == ["repo"]


@pytest.mark.parametrize("ours", ["legendary-hook claude", "legendary guard --repo ."])
@pytest.mark.parametrize("joint", [" && ", "; ", " | ", "\n"])
def test_a_command_that_is_chained_to_ours_is_never_dropped(ours, joint, repo):
    handler = {"type": "command", "command": f"{ours}{joint}./lint.sh"}
    original = json.dumps({"hooks": {"PostToolUse": [{"hooks": [handler]}]}})
    repo.write(SETTINGS, original)
    install.init(repo.layout, ["claude"])
    assert json.dumps(handler) in repo.read(SETTINGS)
    install.uninstall(repo.layout)
    assert repo.read(SETTINGS) == original


def test_a_read_only_file_is_left_alone(repo):
    repo.write(SETTINGS, "{}").chmod(0o444)
    (refusal,) = install.init(repo.layout, ["claude"]).refused
    assert (refusal.path, refusal.reason, repo.read(SETTINGS)) == (
        SETTINGS,
        "it is read-only",
        "{}",
    )
    assert not (repo.path / ".legendary/uninstall.json").exists()


@pytest.mark.parametrize("frame", ["{}", 'git --git-dir=none -c "alias.h=!{}" h'])
def test_the_lines_of_earlier_releases_count_as_wired_and_are_updated(frame, repo):
    line = frame.format("legendary-hook claude 2>/dev/null || true")
    handler = {"type": "command", "command": line}
    repo.write(SETTINGS, json.dumps({"hooks": {"SessionStart": [{"hooks": [handler]}]}}))
    assert [(s.wired, s.outdated) for s in install.status(repo.layout)[:1]] == [(True, True)]
    install.init(repo.layout, ["claude"])
    assert [(s.wired, s.outdated) for s in install.status(repo.layout)[:1]] == [(True, False)]
    assert commands(repo, "SessionStart") == ["legendary-hook"]


TICKETS = {"tickets": {"command": "tickets"}}


def test_a_bare_list_of_servers_gets_no_section_that_would_hide_them(repo):
    repo.write(".mcp.json", original := json.dumps(TICKETS))
    assert "must first be moved" in install.init(repo.layout, ["claude"]).refused[0].reason
    install.uninstall(repo.layout)
    assert not install.init(repo.layout, ["copilot"]).refused
    assert list(json.loads(repo.read(".mcp.json"))) == ["tickets", "legendary"]
    install.uninstall(repo.layout)
    assert repo.read(".mcp.json") == original


def test_no_file_is_made_that_would_hide_copilots_servers(repo):
    repo.write(".github/mcp.json", original := json.dumps({"mcpServers": TICKETS}))
    report = install.init(repo.layout, ["claude", "copilot"])
    assert not report.refused
    assert "Move .github/mcp.json to .mcp.json" in "".join(report.next_steps)
    assert not (repo.path / ".mcp.json").exists()
    assert list(json.loads(repo.read(".github/mcp.json"))["mcpServers"]) == ["tickets", "legendary"]
    install.uninstall(repo.layout)
    assert repo.read(".github/mcp.json") == original


def test_a_file_that_two_hosts_share_by_a_link_stays(repo):
    install.init(repo.layout, ["claude"])
    (repo.path / ".cursor").mkdir()
    (repo.path / ".cursor/mcp.json").symlink_to("../.mcp.json")
    install.init(repo.layout, ["cursor"])
    install.uninstall(repo.layout, ["cursor"])
    assert "legendary" in repo.read(".cursor/mcp.json")
    install.uninstall(repo.layout)
    assert json.loads(repo.read(".cursor/mcp.json")) == {}


CODEX_HOOK = '[[hooks.Stop]]\n\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "./lint.sh"'


@pytest.mark.parametrize("original", [CODEX_HOOK, f"{CODEX_HOOK}\n".replace("\n", "\r\n")])
def test_codex_hooks_join_those_in_its_config(original, repo):
    install.init(repo.layout, ["codex"])
    repo.write(".codex/config.toml", original.encode())
    assert not install.init(repo.layout, ["codex"]).refused
    assert sorted(tree(repo)) == [".codex", ".codex/config.toml"]
    assert {"Stop", "PostToolUse"} < tomllib.loads(repo.read(".codex/config.toml"))["hooks"].keys()
    assert install.init(repo.layout, ["codex"]).changes == ()
    install.uninstall(repo.layout)
    assert tree(repo)[".codex/config.toml"] == original.encode()


PIP_SCRIPT = r"""#!/usr/bin/python
import re
import sys
from legendary_hooks.main import main
if __name__ == '__main__':
    sys.argv[0] = re.sub(r'(-script\.pyw|\.exe)?$', '', sys.argv[0])
    sys.exit(main())
"""


def test_the_slow_import_is_taken_out_of_pips_launcher(repo, tmp_path, monkeypatch):
    (script := tmp_path / "legendary-hook").write_bytes(PIP_SCRIPT.encode())
    script.chmod(0o755)
    monkeypatch.setattr("sys.argv", [str(tmp_path / "legendary")])
    assert install.init(repo.layout).faster_launcher == str(script)
    assert "re" not in compile(script.read_text(), "hook", "exec").co_names
    assert os.access(script, os.X_OK)
    assert install.init(repo.layout).faster_launcher == ""
