"""Capture: which sequences leave a draft, what it adds to a hook, and mining a huge transcript."""

from __future__ import annotations

import json
import tomllib
from dataclasses import replace
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any

from bench.harness import Argv, Cell, Settings, Table, interleaved, on_one_core, share
from bench.payloads import Agent, Payload
from bench.processes import measure

_DATA = Path(__file__).parent / "data" / "capture"
_PROJECT = tomllib.loads((_DATA / "project.toml").read_text(encoding="utf-8"))
SEQUENCES = tomllib.loads((_DATA / "sequences.toml").read_text(encoding="utf-8"))["sequence"]

_PASSING = "".join(f"tests/test_orders.py::test_case_{n} PASSED [{n:3}%]\n" for n in range(84))


def run(settings: Settings) -> list[Table]:
    return [_quality(settings), _latency(settings), _mining(settings)]


def _quality(settings: Settings) -> Table:
    sequences = SEQUENCES[::8] if settings.quick else SEQUENCES
    outcomes = [(sequence, *_play(settings, sequence["steps"])) for sequence in sequences]
    wanted = [(sequence, drafts) for sequence, drafts, _ in outcomes if "anchor" in sequence]
    made = [(sequence, drafts) for sequence, drafts in wanted if drafts]
    total = sum(len(drafts) for _, drafts, _ in outcomes)
    anchored = sum(sequence["anchor"] in _labels(drafts[0]) for sequence, drafts in made)
    nudged = sum(len(drafts) == nudges for _, drafts, nudges in outcomes)
    wrong = [s["name"] for s, drafts, _ in outcomes if bool(drafts) != ("anchor" in s)]
    rows: list[list[Cell]] = [
        ["Drafts that are wanted", share(len(made), total)],
        ["Wanted drafts that are made", share(len(made), len(wanted))],
        ["Of those, anchored on the fix", share(anchored, len(made))],
        ["Sequences with one nudge for each draft", share(nudged, len(outcomes))],
    ]
    method = (
        f"{len(sequences)} model-labelled sequences, {len(sequences) - len(wanted)} of them noise,"
        " played through `legendary-hook`. They were written alongside the detector, so they are"
        f" no held-out set. Judged wrongly: {'; '.join(wrong) or 'none'}."
    )
    return Table("Drafts from event sequences", ["Measure", "Result"], rows, method)


def _labels(draft: dict[str, Any]) -> list[str]:
    return ["::".join(filter(None, (a["file"], a["symbol"]))) for a in draft["anchors"]]


def _project(settings: Settings) -> Path:
    repo = settings.new_repo("capture")
    for name, text in _PROJECT["files"].items():
        _change(repo / name, "", text)
    (repo / ".legendary" / "memories").mkdir(parents=True)
    settings.commit(repo)
    return repo


def _change(path: Path, old: str, new: str) -> None:
    text = path.read_text(encoding="utf-8") if old else ""
    if old not in text:
        raise RuntimeError(f"{old!r} is not in {path.name}")
    path.parent.mkdir(exist_ok=True)
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def _hook(settings: Settings, payload: Payload) -> str:
    return settings.run([settings.bin / "legendary-hook", "claude"], json.dumps(payload))


def _play(settings: Settings, steps: list[list[str]]) -> tuple[list[dict[str, Any]], int]:
    """The drafts that are left, and how many nudges there were."""
    repo = _project(settings)
    agent, nudges = Agent(repo, "main"), 0
    for kind, first, *rest in steps:
        if kind == "agent":
            agent = replace(agent, session=first)
        elif kind == "remember":
            settings.remember(repo, [{"title": "Known", "triggers": [first]}])
        else:
            nudges += "legendary accept" in _hook(settings, _act(agent, kind, first, rest))
    return settings.legendary(repo, "inbox"), nudges


def _act(agent: Agent, kind: str, first: str, rest: list[str]) -> Payload:
    if kind == "edit":
        _change(agent.repo / first, *rest)
        return agent.edit(first, *rest)
    if kind == "shell":
        _change(agent.repo / rest[0], *rest[1:])
        return agent.run(first, "", 0)
    output = _PROJECT["outputs"].get(rest[0], rest[0]) if rest else "ok"
    return agent.run(first, output, int(kind == "fail"))


@on_one_core()
def _latency(settings: Settings) -> Table:
    repo, rounds = _project(settings), 3 if settings.quick else 41
    settings.remember(repo, [{"title": "Known", "triggers": ["KeyError: 'region'"]}])
    idle, busy = Agent(repo, "idle"), Agent(repo, "busy")
    failure = busy.run("pytest -v", _PASSING + _PROJECT["outputs"]["locked"], 1)
    calls = {
        "Successful command": idle.run("pytest -v", _PASSING, 0),
        "The same, piped to tail": idle.run("pytest -v 2>&1 | tail -90", _PASSING, 0),
        "Unrelated command, with a failure pending": busy.run("make docs", _PASSING, 0),
        "Failed command": failure,
        "Edit": idle.edit("shop/db.py", "START", "BEGIN"),
        "Edit, with a failure pending": busy.edit("shop/db.py", "START", "BEGIN"),
    }
    _hook(settings, failure)
    seconds = interleaved(
        {
            "python": lambda: settings.run([settings.bin / "python", "-c", "pass"]),
            **{name: partial(_hook, settings, payload) for name, payload in calls.items()},
        },
        rounds,
    )
    rows: list[list[Cell]] = [[name, round(seconds[name] / seconds["python"], 2)] for name in calls]
    drafter = Agent(_project(settings))
    *struggle, passing = [
        _act(drafter, k, first, rest) for k, first, *rest in SEQUENCES[0]["steps"]
    ]
    for payload in struggle:
        _hook(settings, payload)
    cost = measure(settings, [settings.bin / "legendary-hook", "claude"], json.dumps(passing))
    rows.append(["The pass that writes a draft", round(cost.seconds / seconds["python"], 2)])
    method = f"Median of {rounds} calls over that of `python -c pass`; the last is a single call."
    return Table("Hook latency with capture", ["Call", "Times Python"], rows, method)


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
        "One Claude Code transcript: the sequences above, over and over, each by a new subagent and"
        " each followed by a 200 KB file being read. No two failures print quite the same."
    )
    columns = ["MB", "Tool calls", "Seconds", "Peak MB", "Drafts"]
    return Table("Mining a large transcript", columns, [row], method)


def _write_transcript(path: Path, repo: Path, size: int) -> int:
    calls = 0
    with path.open("w", encoding="utf-8") as file:
        for turn, sequence in enumerate(cycle(SEQUENCES)):
            if file.tell() > size:
                break
            common = {"sessionId": "huge", "agentId": f"agent-{turn}", "cwd": str(repo)}
            for step in [*sequence["steps"], ["pass", "cat data.csv", "1,2,3,4,5\n" * 20_000]]:
                if step[0] in ("edit", "fail", "pass"):
                    calls += 1
                    for row in _rows(f"call-{calls}", *step):
                        print(json.dumps({**row, **common}), file=file)
    return calls


def _rows(call: str, kind: str, first: str, *rest: str) -> list[Payload]:
    if kind == "edit":
        tool, text = "Edit", "Edited."
        given = {"file_path": first, "old_string": rest[0], "new_string": rest[1]}
    else:
        tool, given = "Bash", {"command": first}
        output = _PROJECT["outputs"].get(rest[0], rest[0]) if rest else "ok"
        text = "Exit code 1\n" * (kind == "fail") + f"starting {call}\n{output}"
    use = {"type": "tool_use", "id": call, "name": tool, "input": given}
    result = {"type": "tool_result", "tool_use_id": call, "content": text}
    return [
        {"type": "assistant", "message": {"content": [use]}},
        {"type": "user", "message": {"content": [{**result, "is_error": kind == "fail"}]}},
    ]
