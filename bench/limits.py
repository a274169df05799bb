"""Each limit tried under a cap on memory and time, and how each command grows with the store."""

from __future__ import annotations

import json
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench import limit_scenes as scenes
from bench.harness import Argv, Cell, Settings, Table
from bench.payloads import Agent
from bench.processes import measure
from bench.stores import Store, make_store
from legendary_engine.model import limits

CAP_MEGABYTES = 400
CAP_CPU_SECONDS = 10
MAX_GROWTH = 12

_CONFIG = ".legendary/config.toml"
_CAPPED = f"""
import os, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, ({CAP_MEGABYTES} << 20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, ({CAP_CPU_SECONDS},) * 2)
os.execv(sys.argv[1], sys.argv[1:])
"""


@dataclass(frozen=True)
class Trial:
    name: str
    expected: str
    """Part of what must be printed."""
    text: Callable[[], str]
    path: str | None = scenes.NOTE
    """Where the text goes; None for the standard input."""
    argv: tuple[str, ...] = ("legendary", "doctor", "--all")
    scene: scenes.Scene | None = None
    """What else the repository must hold."""


def _note(front_matter: str, body: str = "") -> str:
    return f"---\ntitle: Readable\n{front_matter}\n---\n{body}"


def _list(key: str, item: str, count: int) -> str:
    return _note(f"{key}:" + "".join(f"\n- {item.format(number)}" for number in range(count)))


def _alias_bomb() -> str:
    levels = (f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 30))
    return _note("a0: &a0 [x]\n" + "\n".join(levels) + "\ntags: *a29")


def _payload(output: str = "", command: str = "make") -> str:
    failure = f"{output}\nLedgerError: the ledger is closed"
    return json.dumps(Agent(Path("."), "session").run(command, failure, 1))


def _transcript(output: str) -> str:
    said = ("Go on", output)
    return "".join(json.dumps({"type": "user", "message": {"content": c}}) + "\n" for c in said)


def _words(count: int) -> str:
    return " ".join(f"word{number}" for number in range(count))


def _local_trial(name: str, path: str, command: str, expected: str) -> Trial:
    argv = ("legendary", command)
    return Trial(name, expected, lambda: "[" * 50_000_000, f".legendary/local/{path}", argv)


def _source_trial(name: str, expected: str, text: Callable[[], str]) -> Trial:
    argv = ("legendary", "remember", "--title=T", "--anchor=big.py::f")
    return Trial(name, expected, text, "big.py", argv)


def _hook_trial(name: str, text: Callable[[], str], expected: str = "Reopen it") -> Trial:
    return Trial(name, expected, text, None, ("legendary-hook", "claude"))


def _history_trial(name: str, expected: str, scene: scenes.Scene) -> Trial:
    return Trial(name, expected, lambda: "", None, ("legendary", "show", "note"), scene)


_DIFF, _NO_DIFF = "-    return sum", "in no snapshot or commit"
_ROOM = limits.MAX_FILE_BYTES - 100
_PIN = ("legendary", "pin", "note")
_JSONL = ("legendary", "remember", "--jsonl", "-")
_BODY = ("legendary", "remember", "--title=T", "--body=-")
_SUMMARY = ("legendary", "doctor", "--format=markdown")
TRIALS = [
    Trial("A file of 50 MB", "past the limit", lambda: _note("", "x" * 50_000_000)),
    Trial(
        "A file just within the limit, edited",
        "Pinned",
        lambda: _note("", "x\n" * (_ROOM // 2)),
        argv=_PIN,
    ),
    Trial("A title full of ` # `", "Readable", lambda: _note("  a  # " * (_ROOM // 8) + "\n  x")),
    Trial("A body full of `password=`", "Readable", lambda: _note("", "password=" * (_ROOM // 9))),
    Trial("Blank lines only", "is empty", lambda: " \n" * (_ROOM // 2)),
    Trial("400,000 nested lists", "nest", lambda: _note("x: " + "[" * 400_000)),
    Trial("400,000 nested items", "nested past", lambda: _note("x:\n" + "- " * 400_000)),
    Trial("An alias bomb", "aliases past", _alias_bomb),
    Trial("400,000 values", "values past", lambda: _note(f"x: [{'a,' * 400_000}]")),
    Trial(
        "Anchors at the limit", "Readable", lambda: _list("anchors", "{}.py", limits.MAX_ANCHORS)
    ),
    Trial(
        "One anchor more",
        "past the limit",
        lambda: _list("anchors", "{}.py", limits.MAX_ANCHORS + 1),
    ),
    Trial(
        "One tag more", "past the limit", lambda: _note("tags: " + "a, " * (limits.MAX_TAGS + 1))
    ),
    Trial(
        "One trigger more",
        "past the limit",
        lambda: _list("triggers", "E{}", limits.MAX_TRIGGERS + 1),
    ),
    Trial("A trigger too long", "past the limit", lambda: _list("triggers", "x" * 900_000, 1)),
    Trial(
        "Triggers at the limit, full of `<*>`",
        "Reopen it",
        lambda: _list("triggers", "ledger {} " + "<*> e " * 330, limits.MAX_TRIGGERS),
        argv=("legendary", "match"),
    ),
    Trial("Settings of 50 MB", "at most", lambda: "#" * 50_000_000, _CONFIG),
    Trial("A setting with 45,000 dots", "past the limit", lambda: "a." * 45_000 + "a = 1", _CONFIG),
    Trial("Settings nested 900 deep", "invalid TOML", lambda: "a = " + "[\n" * 900, _CONFIG),
    Trial("A JSON line of 50 MB", "is limited to", lambda: f'"{"x" * 50_000_000}"', None, _JSONL),
    Trial("A body of 50 MB", "limit", lambda: "x " * 25_000_000, None, _BODY),
    Trial("A search of 10 MB", "[", lambda: _words(900_000), None, ("legendary", "search", "-")),
    Trial(
        "A summary of 200 orphaned anchors",
        "more; `legendary doctor` lists them",
        lambda: _list("anchors", "gone/" * 60 + "{}.py", limits.MAX_ANCHORS),
        argv=_SUMMARY,
    ),
    Trial(
        "A transcript's row of 50 MB",
        "skipped 1 unreadable row",
        lambda: _transcript("x" * 50_000_000),
        "past.jsonl",
        ("legendary", "mine", "past.jsonl"),
    ),
    _local_trial("A draft of 50 MB", "drafts/draft-00000000.json", "inbox", "No drafts"),
    _local_trial("A log of 50 MB", "log/2026-01-01.jsonl", "log", "Nothing has been delivered"),
    _local_trial("An undo step of 50 MB", f"undo/{1:020}", "undo", "undo"),
    _source_trial("A source file of 20 MB", "larger than", lambda: "f = 1\n" * 3_400_000),
    _source_trial("A source file of 6 MB", "too large or odd", lambda: "f = 1\n" * 1_000_000),
    _history_trial("A snapshot just within the limit", _DIFF, scenes.padded_snapshot(999_000)),
    _history_trial("A snapshot of 50 MB", _NO_DIFF, scenes.padded_snapshot(50_000_000)),
    _history_trial("40 snapshots of a file", _DIFF, scenes.newer_snapshots(39)),
    _history_trial("5,000 snapshots, of 100 MB in all", _NO_DIFF, scenes.newer_snapshots(4_999)),
    _history_trial("An old version of 50 MB", _NO_DIFF, scenes.committed_versions(1, 50_000_000)),
    _history_trial("60 old versions", _DIFF, scenes.committed_versions(60, 20_000)),
    _history_trial("61 old versions", _NO_DIFF, scenes.committed_versions(61, 20_000)),
    _history_trial("Code copied to 500 files", "moved0.py", scenes.moved_into(500, 20_000)),
    _history_trial(
        "Code moved to a file of 3 MB", "cannot be found", scenes.moved_into(1, 3_000_000)
    ),
    _hook_trial("A payload of 50 MB", lambda: _payload("the ledger is open\n" * 2_700_000)),
    _hook_trial("A command of 1 MB", lambda: _payload(command="make $(" * 150_000)),
    _hook_trial(
        "A command that names 3,000 files",
        lambda: _payload(command="make; touch " + " ".join(map(str, range(3_000)))),
    ),
    _hook_trial("A payload nested 1,000,000 deep", lambda: '{"a":' * 1_000_000, expected=""),
]


def run(settings: Settings) -> list[Table]:
    return [_limits(settings), _growth(settings)]


def attempt(settings: Settings, trial: Trial) -> tuple[bool, float]:
    """Whether it gave the expected answer within the caps, and in how many seconds."""
    repo = settings.new_repo("limit")
    (repo / scenes.NOTE).parent.mkdir(parents=True)
    episode = "---\ntitle: Reopen it\ntrigger: 'LedgerError: the ledger is closed'\n---\n"
    (repo / scenes.NOTE).with_name("episode.md").write_text(episode)
    stdin = "ledger 1 e e e\n" * 2_000 + "LedgerError: the ledger is closed"
    if trial.path:
        (repo / trial.path).parent.mkdir(parents=True, exist_ok=True)
        (repo / trial.path).write_text(trial.text())
    else:
        stdin = trial.text()
    if trial.scene:
        trial.scene(settings, repo)
    program, *arguments = trial.argv
    started = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-c", _CAPPED, settings.bin / program, *arguments],
        cwd=repo,
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=settings.environment,
    )
    seconds = time.perf_counter() - started
    printed = done.stdout + done.stderr
    has_failed = "Traceback" in printed or any(repo.glob(".legendary/local/hosts/*.failure"))
    shutil.rmtree(repo)
    return done.returncode in (0, 1) and trial.expected in printed and not has_failed, seconds


def _limits(settings: Settings) -> Table:
    rows: list[list[Cell]] = []
    for trial in TRIALS:
        held, seconds = attempt(settings, trial)
        rows.append([trial.name, "yes" if held else "NO", round(seconds, 2)])
    method = (
        f"One command each, capped at {CAP_MEGABYTES} MB of data and {CAP_CPU_SECONDS} s of CPU."
        " Within the limit it must do its work; past it, refuse or do without, and say so."
    )
    return Table("Limits", ["Input", "Handled within the caps", "Seconds"], rows, method)


def _growth(settings: Settings) -> Table:
    sizes = (20, 200) if settings.quick else (1_000, 10_000)
    small, large = (_costs(settings, make_store(settings, size)) for size in sizes)
    rows: list[list[Cell]] = []
    for name, (seconds, megabytes) in large.items():
        growth = [seconds / small[name][0], megabytes / small[name][1]]
        figures = [round(small[name][0], 2), round(seconds, 2), round(growth[0], 1)]
        verdict = "yes" if max(growth) <= MAX_GROWTH else "NO"
        rows.append([name, *figures, small[name][1], megabytes, round(growth[1], 1), verdict])
    columns = ["Command", *(f"Seconds at {size:,}" for size in sizes), "Times"]
    columns += [*(f"MB at {size:,}" for size in sizes), "Times", f"Within {MAX_GROWTH} times"]
    method = (
        "The median of three runs (one in quick mode), with a warm cache unless the row says cold."
        " Memory is the sampled peak of the process and its workers together."
    )
    return Table("Growth with the size of the store", columns, rows, method)


def _costs(settings: Settings, store: Store) -> dict[str, tuple[float, int]]:
    one = min((store.repo / ".legendary" / "memories").iterdir()).stem
    failure = json.dumps(Agent(store.repo, "SESSION").run("make", store.trigger, 1))
    commands = [
        *("doctor (cold)", "reindex", "doctor", "doctor --since HEAD~", "status", "list", "brief"),
        *(
            f"search {store.query.split()[0]}",
            f"show {one}",
            "match",
            "duplicates",
            "stats",
            "hook",
        ),
        *("remember --title ROUND", f"tag {one} --add ROUND", "undo", "reanchor --auto --dry-run"),
    ]
    costs = {}
    for command in commands:
        runs = []
        for number in range(1 if settings.quick else 3):
            name, *rest = command.replace("ROUND", f"round{number}").removesuffix("(cold)").split()
            argv: Argv = [settings.bin / "legendary", name, "--repo", store.repo, *rest]
            stdin = store.trigger
            if command == "hook":
                argv = [settings.bin / "legendary-hook", "claude"]
                stdin = failure.replace("SESSION", str(number))
            if command.endswith("(cold)"):
                shutil.rmtree(store.repo / ".legendary" / "cache", ignore_errors=True)
            runs.append(measure(settings, argv, stdin, with_memory=True))
        label = command.replace(one, "ID").replace("ROUND", "TEXT")
        megabytes = max(cost.megabytes or 1 for cost in runs)
        costs[label] = statistics.median(cost.seconds for cost in runs), megabytes
    return costs
