"""What `init` offers once it has wired the hosts."""

import json
import os

import pytest

from bench.terminal import Terminal
from legendary_engine.model.drafts import Draft
from legendary_tui.cli.commands.first_run import _report
from tests.support import BIN

MISSING = "bash: ruff: command not found"
in_a_terminal = pytest.mark.skipif(os.name != "posix", reason="uses a pseudo-terminal")


def conversation(repo, session):
    calls = [("ruff check .", f"Exit code 127\n{MISSING}"), ("uv run ruff check .", "All passed!")]
    for number, (command, output) in enumerate(calls):
        call = {"type": "tool_use", "id": command, "name": "Bash", "input": {"command": command}}
        result = {"tool_use_id": command, "content": output, "is_error": MISSING in output}
        common = {"cwd": str(repo.path), "sessionId": session}
        common["timestamp"] = f"2026-03-0{session}T10:0{number}:00Z"
        yield {"type": "assistant", "message": {"content": [call]}, **common}
        yield {"type": "user", "message": {"content": [result]}, **common}


@pytest.fixture
def past(repo, tmp_path, monkeypatch):
    """A repository in which three conversations ran the wrong command."""
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    (folder := tmp_path / "claude" / "projects" / "shop").mkdir(parents=True)
    for session in "123":
        rows = map(json.dumps, conversation(repo, session))
        (folder / f"{session}.jsonl").write_text("\n".join(rows))
    return repo


def init_in_a_terminal(repo):
    return Terminal([BIN / "legendary", "init", "--host=claude", "--repo", repo.path], os.environ)


@in_a_terminal
def test_three_keys_lead_from_init_to_a_lesson_that_guard_delivers(past):
    with init_in_a_terminal(past) as terminal:
        terminal.until(r"(?s)Found 3 transcripts.*\[Y/n\]")
        terminal.type("Yes\n")
        terminal.until(r"(?s)Your agents hit this trap 3 times.*uv run ruff.*Open the inbox.*Y/n")
        terminal.type("\n")
        terminal.until("The cure")
        terminal.type("a")
        terminal.until("Accepted")
    assert "uv run ruff check" in past.run("match", stdin=MISSING).stdout
    assert "Found" not in past.run("init", "--host=claude").stdout


@in_a_terminal
@pytest.mark.parametrize("answer", ["n\n", "\x04"], ids=["no", "end of input"])
def test_declining_reads_nothing_and_is_no_failure(past, answer):
    with init_in_a_terminal(past) as terminal:
        terminal.until("Y/n")
        terminal.type(answer)
        terminal.until("`legendary mine` does that")
        assert terminal.process.wait() == 0
    assert past.json("inbox") == []


def test_with_no_terminal_it_asks_nothing_and_names_the_command(past):
    said = past.run("init", "--host=claude", stdin="y\n").stdout
    assert "Found 3 transcripts" in said and "`legendary mine`" in said and "Y/n" not in said
    assert past.json("inbox") == []


def test_with_no_history_it_points_to_the_seed_prompt_until_there_is_a_memory(repo):
    assert "`legendary prompt seed`" in repo.run("init", "--host=claude").stdout
    repo.remember("Close the cursor", triggers=[MISSING])
    assert "seed" not in repo.run("init", "--host=claude").stdout


def test_traps_are_named_in_the_order_of_the_inbox(capsys):
    best = Draft("draft-1", "Run make first", ("no stubs",), "pytest", "", 1, kind="setup")
    _report([best, best.replace(title="Run another lookup", times_met=12)], 2)
    said = capsys.readouterr().out
    assert said.index("Run make first") < said.index("Run another lookup")
