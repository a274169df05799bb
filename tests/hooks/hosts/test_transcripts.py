import json
import sqlite3
import tracemalloc
from contextlib import closing

import pytest

from legendary_hooks import hosts
from legendary_hooks.hosts.transcripts import MAX_ROW_BYTES
from tests.support import FIXTURES, Repo

SAMPLES = FIXTURES / "hosts" / "transcripts"
HOSTS = sorted(path.stem for path in SAMPLES.iterdir())


def sample(host):
    return (SAMPLES / f"{host}.jsonl").read_text(encoding="utf-8")


def read(host, path):
    skipped = []
    return list(hosts.load(host).read_transcript(str(path), lambda: skipped.append(1))), len(
        skipped
    )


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
    assert {(one.cwd, one.transcript) for one in events} <= {("/repo", path), ("", path)}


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
