import json
import sqlite3
import tracemalloc
from contextlib import closing

import pytest

from bench.payloads import Agent
from legendary_engine.model.events import Run
from legendary_hooks import hosts
from legendary_hooks.hosts.transcripts import MAX_ROW_BYTES
from tests.support import FIXTURES, Repo

SAMPLES = FIXTURES / "hosts" / "transcripts"
HOSTS = sorted(path.stem for path in SAMPLES.iterdir())


def sample(host):
    return (SAMPLES / f"{host}.jsonl").read_text(encoding="utf-8")


def read_all(host, path):
    skipped = []
    events = list(hosts.load(host).read_transcript(str(path), lambda: skipped.append(1)))
    return events, len(skipped)


def read(host, path):
    events, skipped = read_all(host, path)
    return [event for event in events if event.kind == "tool"], skipped


def story(events):
    return [
        "read" if one.reads else "edit" if one.edits else f"exit {one.run.exit_code}"
        for one in events
    ]


STORY = ["exit 1", "read", "edit", "exit 0"]


@pytest.mark.parametrize("host", HOSTS)
def test_a_transcript_tells_of_a_failure_a_read_an_edit_and_a_pass(host):
    path = str(SAMPLES / f"{host}.jsonl")
    assert [name for name in hosts.NAMES if hosts.load(name).recognises(path)] == [host]
    events, skipped = read(host, path)
    assert (story(events), skipped) == (STORY, 0)
    assert events[0].run.output.rstrip().endswith("KeyError: 'prot'")
    assert 'config["port"]' in events[2].edits[0].new
    assert 1.7e9 < events[0].time < events[-1].time < 1.9e9
    assert len({one.session for one in events} - {""}) == 1
    assert {(one.cwd.replace("\\", "/"), one.transcript) for one in events} <= {
        ("/repo", path),
        ("", path),
    }


@pytest.mark.parametrize("host", HOSTS)
def test_what_hooks_injected_is_left_out(host, tmp_path):
    """U11"""
    notes = "<legendary-notes>KeyError: 'injected'</legendary-notes>"
    notes = notes.replace("<", "&lt;").replace(">", "&gt;") if host == "gemini" else notes
    path = tmp_path / "session.jsonl"
    path.write_text(sample(host).replace("ok 80", f"ok 80{notes}"), encoding="utf-8")
    events, _ = read(host, path)
    assert events[-1].run.output.strip() == "checking\nok 80"
    assert "MARK-" not in repr(events)


@pytest.mark.parametrize("host", HOSTS)
def test_broken_and_unknown_rows_are_skipped_and_counted(host, tmp_path):
    first, _, rest = sample(host).partition("\n")
    bad = ['{"type": "from-the-future"}', "[1]", '{"type": "user", "mess', '{"a":' * 9000, "\udcff"]
    path = tmp_path / "session.jsonl"
    path.write_text("\n".join([first, *bad, "", rest]), "utf-8", "surrogateescape")
    events, skipped = read(host, path)
    assert (story(events), skipped) == (STORY, len(bad))


def test_one_huge_line_is_never_held_in_memory(tmp_path):
    path = tmp_path / "session.jsonl"
    with path.open("wb") as file:
        file.seek(25 * MAX_ROW_BYTES)
        file.write(f"\n{sample('claude')}".encode())
    tracemalloc.start()
    events, skipped = read("claude", path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (story(events), skipped) == (STORY, 1)
    assert peak < 5 * MAX_ROW_BYTES


def test_a_command_that_the_user_refused_edited_nothing(tmp_path):
    text = sample("claude").replace("python3 -B check.py", "sed -i s/a/b/ app.py")
    path = tmp_path / "session.jsonl"
    path.write_text(text.replace("Exit code 1", "The user does not want this."), encoding="utf-8")
    events, _ = read("claude", path)
    assert story(events)[0] == "exit None"


@pytest.mark.parametrize("with_items", [True, False])
def test_codex_calls_count_once_with_or_without_item_rows(with_items, tmp_path):
    rows = (FIXTURES / "hosts" / "codex-direct-calls.jsonl").read_text().splitlines(keepends=True)
    path = tmp_path / "rollout.jsonl"
    path.write_text("".join(row for row in rows if with_items or "item_completed" not in row))
    events, _ = read("codex", path)
    assert story(events) == ["exit 1", "edit"]
    assert (events[0].run.command, events[0].run.output) == ("echo a; exit 1", "a\n")


def keep(host, home, name, folder):
    """Leaves the sample where the host would, had it been run in `folder`."""
    text = sample(host).replace("/repo", str(folder))
    if host == "opencode":
        return keep_in_database(home, name, folder, text)
    place = {
        "claude": f".claude/projects/{name}/session/subagents/agent-1.jsonl",
        "codex": f".codex/sessions/2026/01/02/rollout-{name}.jsonl",
        "gemini": f".gemini/tmp/{name}/chats/session-1.jsonl",
        "copilot": f".copilot/session-state/{name}/events.jsonl",
    }[host]
    if host == "gemini":
        home.write(f".gemini/tmp/{name}/.project_root", str(folder))
    return str(home.write(place, text.encode()))


def keep_in_database(home, name, folder, text):
    path = home.path / ".local/share/opencode/opencode.db"
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS session (id, directory, time_created)")
        database.execute("CREATE TABLE IF NOT EXISTS part (id, session_id, time_updated, data)")
        database.execute("INSERT INTO session VALUES (?, ?, 0)", (name, str(folder)))
        for row in map(json.loads, text.splitlines()):
            if row["table"] == "part":
                values = (row["id"], name, json.dumps(row["data"]))
                database.execute("INSERT INTO part VALUES (?, ?, 0, ?)", values)
    return f"{path}#{name}"


@pytest.mark.parametrize("host", HOSTS)
def test_only_this_repositorys_transcripts_are_found(host, repo, tmp_path, monkeypatch):
    home = Repo(tmp_path / "home", init=False)
    monkeypatch.setenv("HOME", str(home.path))
    adapter = hosts.load(host)
    assert list(adapter.find_transcripts(str(repo.path))) == []
    repo.commit()
    repo.git("worktree", "add", "-q", tmp_path / "tree")
    ours = {"root": repo.path, "gone": repo.path / "sub", "tree": tmp_path / "tree"}
    kept = {keep(host, home, name, folder): folder for name, folder in ours.items()}
    revisions = [adapter.transcript_revision(path) for path in kept]
    keep(host, home, "namesake", Repo(tmp_path / "repo-two").path)
    keep(host, home, "nested", Repo(repo.path / "vendor").path)

    assert sorted(adapter.find_transcripts(str(repo.path))) == sorted(kept)
    assert [adapter.transcript_revision(path) for path in kept] == revisions
    for path, folder in kept.items():
        events, _ = read(host, path)
        assert adapter.recognises(path)
        assert (story(events), {one.cwd for one in events}) == (STORY, {str(folder)})


@pytest.mark.parametrize("content", [b"", b"notes\n", b"{}\n", b"SQLite format 3\0 and no more"])
def test_other_files_are_no_hosts_transcripts(content, tmp_path):
    (tmp_path / "file").write_bytes(content)
    for path in (tmp_path / "file", tmp_path / "missing", tmp_path):
        assert not any(hosts.load(name).recognises(str(path)) for name in hosts.NAMES)


@pytest.mark.parametrize("host", HOSTS)
def test_the_users_prompt_and_the_agents_remark_come_in_order(host):
    path = SAMPLES / f"{host}.jsonl"
    events, _ = read_all(host, path)
    assert [event.kind for event in events] == ["prompt", *["tool"] * 4, "remark"]
    assert "Fix the failing check." in events[0].text
    assert events[-1].text == "The key was misspelled; the check passes now."
    live = events[1].replace(time=0)
    assert [remark.text for remark in hosts.last_remarks(live)] == [events[-1].text]
    assert hosts.last_remarks(live.replace(transcript="/no/such/file")) == []


def written(tmp_path, *rows):
    path = tmp_path / "session.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def claude_row(role, content, **fields):
    return {"type": role, "message": {"role": role, "content": content}, **fields}


def claude_call(name, arguments, shown, recorded=None, **flags):
    use = {"type": "tool_use", "id": "1", "name": name, "input": arguments}
    result = {"type": "tool_result", "tool_use_id": "1", "content": shown, **flags}
    return claude_row("assistant", [use]), claude_row("user", [result], toolUseResult=recorded)


def test_only_what_the_user_typed_is_a_prompt(tmp_path):
    refusal = "The user doesn't want to proceed with this tool use. To go on, the user said:\n"
    queue = {"type": "queue-operation"}
    path = written(
        tmp_path,
        claude_row("user", "Base directory for this skill: /x", isMeta=True),
        claude_row("user", "Summary of earlier work", isCompactSummary=True),
        claude_row("user", "Search the repository", isSidechain=True),
        claude_row("assistant", [{"type": "thinking", "thinking": "hmm"}]),
        *claude_call("Bash", {"command": "npm i"}, f"{refusal}use pnpm", is_error=True),
        {**queue, "operation": "enqueue", "content": "later"},
        {**queue, "operation": "dequeue"},
        claude_row("user", "later"),
        {**queue, "operation": "enqueue", "content": "not on main"},
        {**queue, "operation": "remove"},
        {"type": "attachment", "attachment": {"type": "queued_command", "prompt": "not on main"}},
    )
    said = [(event.kind, event.text) for event in read_all("claude", path)[0]]
    assert said == [("prompt", "use pnpm"), ("prompt", "later"), ("prompt", "not on main")]


def test_a_background_commands_output_gets_its_command_and_exit_code(tmp_path):
    notice = "<task-notification>\n<task-id>b7</task-id>\n<summary>failed with exit code 2"
    shown = {"file": {"content": "no rule"}}
    path = written(
        tmp_path,
        *claude_call("Bash", {"command": "make"}, "Running", {"backgroundTaskId": "b7"}),
        claude_row("user", notice),
        *claude_call("Read", {"file_path": "/tmp/x/tasks/b7.output"}, "1 no rule", shown),
    )
    runs = [event.run for event in read_all("claude", path)[0]]
    assert runs == [Run("", "make", None), Run("no rule", "make", 2)]


def codex_call(name, given, output):
    field = {"input": given} if isinstance(given, str) else {"arguments": json.dumps(given)}
    if isinstance(output, list):
        output = [{"type": "input_text", "text": part} for part in output]
    call = {"type": "function_call", "call_id": "1", "name": name, **field}
    result = {"type": "function_call_output", "call_id": "1", "output": output}
    return [{"type": "response_item", "payload": item} for item in (call, result)]


DONE = "Script completed\nWall time 0.1 seconds\nOutput:\n"
MAKE = 'const r = await tools.exec_command({cmd:"make \\"a b\\"","workdir":"/app"});'
BOTH = "await Promise.all([tools.exec_command({cmd:'a'}), tools.exec_command({cmd:`b`})])"


@pytest.mark.parametrize(
    ("calls", "runs"),
    [
        ([("exec", MAKE + "text(r.output)", [DONE, "no"])], [Run("no", 'make "a b"', None)]),
        ([("exec", MAKE, [DONE, "no", "exit_code=2"])], [Run("no", 'make "a b"', 2)]),
        (
            [("exec", BOTH, [DONE, '{"output":"x","exit_code":1}', '{"output":"","exit_code":0}'])],
            [Run("x", "a", 1), Run("", "b", 0)],
        ),
        ([("exec", BOTH, [DONE, "mixed"])], [Run("mixed", "a\nb", None)]),
        ([("exec", "text('tools.exec_command({cmd:1})')", [DONE, "x"])], []),
        (
            [
                ("exec", MAKE, "Script running with cell ID 4\nOutput:\n"),
                ("wait", {"cell_id": "4"}, [DONE, '{"output":"one ","session_id":77}']),
                (
                    "exec",
                    "text(await tools.write_stdin({session_id: 77}))",
                    [DONE, '{"output":"two","exit_code":3}'],
                ),
            ],
            [Run("one two", 'make "a b"', 3)],
        ),
        (
            [
                ("exec_command", {"cmd": "t"}, "Process running with session ID 5\nOutput:\n1"),
                ("write_stdin", {"session_id": 5}, "Process exited with code 1\nOutput:\n2"),
            ],
            [Run("12", "t", 1)],
        ),
        (
            [
                (
                    "shell",
                    {"command": ["sh", "-c", "t"]},
                    '{"output":"x","metadata":{"exit_code":4}}',
                )
            ],
            [Run("x", "t", 4)],
        ),
    ],
)
def test_older_codex_commands_are_read_from_the_models_own_calls(calls, runs, tmp_path):
    path = written(tmp_path, *(row for call in calls for row in codex_call(*call)))
    assert [event.run for event in read("codex", path)[0]] == runs


def test_an_older_gemini_session_is_one_json_document(tmp_path):
    shown = "Command: make\nDirectory: (root)\nOutput: no\nError: (none)\nExit Code: 2\nSignal: 0"
    call = {"name": "run_shell_command", "args": {"command": "make"}, "status": "success"}
    call["result"] = [{"functionResponse": {"response": {"output": shown}}}]
    messages = [{"type": "gemini", "toolCalls": [call]}]
    path = tmp_path / "session.json"
    path.write_text(
        json.dumps({"sessionId": "s", "projectHash": "", "messages": messages}, indent=2)
    )
    assert hosts.load("gemini").recognises(str(path))
    assert [event.run for event in read("gemini", path)[0]] == [Run("no", "make", 2)]


def test_mine_names_a_transcript_in_which_no_call_is_understood(repo, tmp_path):
    path = written(tmp_path, *codex_call("teleport", {"to": "make"}, "failed"))
    assert f"{path}: no command, read or edit" in repo.run("mine", path).stderr
    assert repo.json("mine", path)["not_understood"] == [str(path)]
    for tool in ("Glob", "mcp__tracker__find"):
        searched = claude_call(tool, {"pattern": "*.md"}, "README.md")
        path = written(tmp_path, *({**row, "isSidechain": True} for row in searched))
        assert repo.json("mine", path)["not_understood"] == []


def test_transcripts_of_a_removed_worktree_and_of_a_former_name_are_found(
    shop, tmp_path, monkeypatch
):
    home = Repo(tmp_path / "home", init=False)
    monkeypatch.setenv("HOME", str(home.path))
    shop.remember()
    shop.commit()
    folders = {"root": shop.path, "gone": tmp_path / "gone", "reused": tmp_path / "reused"}
    for name, folder in folders.items():
        if name != "root":
            shop.git("worktree", "add", "-q", folder)
        shop.hook(Agent(folder).start())
        if name != "root":
            shop.git("worktree", "remove", "--force", folder)
    Repo(folders["reused"])
    kept = {name: keep("claude", home, name, folder) for name, folder in folders.items()}
    keep("claude", home, "never", tmp_path / "never")
    renamed = shop.path.rename(tmp_path / "renamed")
    assert set(hosts.load("claude").find_transcripts(str(renamed))) == {kept["root"], kept["gone"]}


def test_opencode_2_keeps_its_sessions_in_other_tables(tmp_path):
    state = {"status": "completed", "input": {"command": "make"}, "metadata": {"exit": 2}}
    state["content"] = [{"text": "no rule"}, {"text": "Exited with code 2"}]
    content = [
        {"type": "text", "text": "Trying."},
        {"type": "tool", "name": "shell", "state": state},
    ]
    messages = {
        "synthetic": {"text": "ours"},
        "user": {"text": "go"},
        "assistant": {"content": content},
    }
    with closing(sqlite3.connect(path := tmp_path / "opencode.db")) as database, database:
        database.execute("CREATE TABLE session_v2 (id, directory, parent_id, time_created)")
        database.execute("CREATE TABLE session_message (session_id, type, seq, time_updated, data)")
        database.execute("INSERT INTO session_v2 VALUES ('s', '/repo', NULL, 0)")
        for seq, (kind, data) in enumerate(messages.items()):
            row = (kind, seq, json.dumps(data))
            database.execute("INSERT INTO session_message VALUES ('s', ?, ?, 0, ?)", row)
    said = [event.run or event.text for event in read_all("opencode", path)[0]]
    assert said == ["go", "Trying.", Run("no rule", "make", 2)]
