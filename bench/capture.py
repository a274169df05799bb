"""What capture costs: what it adds to a hook, and mining a huge transcript."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import partial
from itertools import cycle
from pathlib import Path

from bench import replies
from bench.harness import Argv, Cell, Settings, Table, interleaved, on_one_core
from bench.payloads import Agent, Payload
from bench.processes import measure
from bench.triggers import CORPUS, read

_FILE = "shop/db.py"
_SOURCE = """\
def save(db, order):
    db.execute("{}")
    db.execute("INSERT INTO orders VALUES (?)", (order,))
    db.commit()
"""
_BROKEN, _WRONG, _FIXED = "BEGIN", "BEGIN DEFERRED", "BEGIN IMMEDIATE"
_LOCKED = """\
E       sqlite3.OperationalError: database is locked
shop/db.py:2: OperationalError
FAILED tests/test_db.py::test_parallel_saves - sqlite3.OperationalError: database is locked
1 failed, 7 passed in 5.31s
"""
_PASSING = "".join(f"tests/test_orders.py::test_case_{n} PASSED [{n:3}%]\n" for n in range(84))

Call = tuple[str, Payload, str]
"""A tool, its arguments and its result, as Claude Code records them."""


def run(settings: Settings) -> list[Table]:
    return [_latency(settings), _mining(settings)]


def _project(settings: Settings) -> Path:
    repo = settings.new_repo("capture")
    (repo / _FILE).parent.mkdir()
    (repo / _FILE).write_text(_SOURCE.format(_FIXED), encoding="utf-8")
    (repo / ".legendary" / "memories").mkdir(parents=True)
    settings.commit(repo)
    return repo


@on_one_core()
def _latency(settings: Settings) -> Table:
    repo, rounds = _project(settings), 3 if settings.quick else 41
    settings.remember(repo, [{"title": "Known", "triggers": ["KeyError: 'region'"]}])
    idle, busy = Agent(repo, "idle"), Agent(repo, "busy")
    failure = busy.run("pytest -v", _PASSING + _LOCKED, 1)
    calls = {
        "Successful command": idle.run("pytest -v", _PASSING, 0),
        "The same, piped to tail": idle.run("pytest -v 2>&1 | tail -90", _PASSING, 0),
        "Unrelated command, with a failure pending": busy.run("make docs", _PASSING, 0),
        "Failed command": failure,
        "Edit": idle.edit(_FILE, _BROKEN, _FIXED),
        "Edit, with a failure pending": busy.edit(_FILE, _BROKEN, _FIXED),
    }
    replies.ours(settings, failure)
    seconds = interleaved(
        {
            "python": lambda: settings.run([settings.bin / "python", "-c", "pass"]),
            **{name: partial(replies.ours, settings, call) for name, call in calls.items()},
        },
        rounds,
    )
    rows: list[list[Cell]] = [[name, round(seconds[name] / seconds["python"], 2)] for name in calls]
    drafting = _drafting_seconds(settings)
    rows.append(["The pass that writes a draft", round(drafting / seconds["python"], 2)])
    method = f"Median of {rounds} calls over that of `python -c pass`; the last is a single call."
    return Table("Hook latency with capture", ["Call", "Times Python"], rows, method)


def _drafting_seconds(settings: Settings) -> float:
    agent = Agent(_project(settings))
    for old, new in ((_BROKEN, _WRONG), (_WRONG, _FIXED)):
        replies.ours(settings, agent.run("pytest", _LOCKED, 1))
        (agent.repo / _FILE).write_text(_SOURCE.format(new), encoding="utf-8")
        replies.ours(settings, agent.edit(_FILE, old, new))
    passing = json.dumps(agent.run("pytest", "8 passed", 0))
    cost = measure(settings, [settings.bin / "legendary-hook", "claude"], passing)
    if not settings.legendary(agent.repo, "inbox"):
        raise RuntimeError("the pass that was timed wrote no draft")
    return cost.seconds


def _mining(settings: Settings) -> Table:
    repo, path = _project(settings), settings.scratch / "huge.jsonl"
    try:
        calls = _write_transcript(path, repo, 5_000_000 if settings.quick else 1_000_000_000)
        argv: Argv = [settings.bin / "legendary", "mine", "--repo", repo, path]
        cost, size = measure(settings, argv, with_memory=True), path.stat().st_size
    finally:
        path.unlink(missing_ok=True)
    drafts = len(settings.legendary(repo, "inbox"))
    row: list[Cell] = [round(size / 1e6), calls, round(cost.seconds, 1), cost.megabytes, drafts]
    method = (
        "One Claude Code transcript: the failures of the trigger corpus, over and over. A new"
        " subagent meets each twice, cures it with its second edit and then reads a 200 KB file."
        " No two failures print quite the same."
    )
    columns = ["MB", "Tool calls", "Seconds", "Peak MB", "Drafts"]
    return Table("Mining a large transcript", columns, [row], method)


def _write_transcript(path: Path, repo: Path, size: int) -> int:
    failures = [family["first"] for family in read(CORPUS / "families.jsonl")]
    calls = 0
    with path.open("w", encoding="utf-8") as file:
        for turn, failure in enumerate(cycle(failures)):
            if file.tell() > size:
                break
            common = {"sessionId": "huge", "agentId": f"agent-{turn}", "cwd": str(repo)}
            for call in _struggle(failure["command"], failure["output"], turn):
                calls += 1
                for row in _rows(f"call-{calls}", *call):
                    print(json.dumps({**row, **common}), file=file)
    return calls


def _struggle(command: str, output: str, turn: int) -> Iterator[Call]:
    for attempt, (old, new) in enumerate(((_BROKEN, _WRONG), (_WRONG, _FIXED))):
        yield "Bash", {"command": command}, f"Exit code 1\nstarting {turn}.{attempt}\n{output}"
        yield "Edit", {"file_path": _FILE, "old_string": old, "new_string": new}, "Edited."
    yield "Bash", {"command": command}, "ok"
    yield "Bash", {"command": "cat data.csv"}, "1,2,3,4,5\n" * 20_000


def _rows(call_id: str, tool: str, arguments: Payload, text: str) -> list[Payload]:
    use = {"type": "tool_use", "id": call_id, "name": tool, "input": arguments}
    result: Payload = {"type": "tool_result", "tool_use_id": call_id, "content": text}
    result["is_error"] = text.startswith("Exit code")
    return [
        {"type": "assistant", "message": {"content": [use]}},
        {"type": "user", "message": {"content": [result]}},
    ]
