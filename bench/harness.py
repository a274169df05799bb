"""What every benchmark shares: its settings, its result, and ways to run and time commands."""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Cell = str | int | float | None
Argv = Sequence[str | Path]


class Unavailable(Exception):
    """A benchmark lacks its data or a tool. It is skipped, and the message says what to supply."""


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[str]
    rows: list[list[Cell]]
    method: str = ""


@dataclass(frozen=True)
class Settings:
    bin: Path
    """The folder that holds `legendary`, `legendary-hook` and their `python`."""
    scratch: Path
    baseline_bin: Path | None = None
    """The same for legendary-mcp 0.2.1, if it is to run too."""
    data: Path | None = None
    """The folder of public data sets, if there is one."""
    quick: bool = False
    """Small sizes and few rounds, with no network, outside data or baseline."""
    seed: int = 0
    mirror: Path | None = None
    """The folder of public git repositories, each at OWNER+NAME/repo, if there is one."""
    release_bin: Path | None = None
    """The folder of release 1.0.0's commands, if it is to be compared with."""
    environment: Mapping[str, str] = field(init=False)

    def __post_init__(self) -> None:
        kept = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        kept.pop("PYTHONDONTWRITEBYTECODE", None)  # or every run would compile its imports anew
        kept.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
        for role in ("AUTHOR", "COMMITTER"):
            kept[f"GIT_{role}_NAME"] = "Bench"
            kept[f"GIT_{role}_EMAIL"] = "bench@example.invalid"
        object.__setattr__(self, "environment", kept)

    def run(self, argv: Argv, stdin: str = "", *, check: bool = True) -> str:
        done = subprocess.run(
            argv, input=stdin, capture_output=True, encoding="utf-8", env=self.environment
        )
        if check and done.returncode:
            raise RuntimeError(f"{argv[0]} exited {done.returncode}: {done.stderr[-2000:]}")
        return done.stdout

    def git(self, repo: Path, *arguments: str) -> str:
        return self.run(["git", "-C", repo, "-c", "gc.auto=0", *arguments]).strip()

    def new_repo(self, name: str) -> Path:
        repo = Path(tempfile.mkdtemp(prefix=f"{name}-", dir=self.scratch))
        self.git(repo, "init", "-q")
        return repo

    def commit(self, repo: Path, message: str = "Change") -> None:
        self.git(repo, "add", "-A")
        self.git(repo, "commit", "-q", "--allow-empty", "-m", message)

    def legendary(self, repo: Path, command: str, *arguments: str, stdin: str = "") -> Any:
        """What one of the product's commands prints for --json."""
        argv: Argv = [self.bin / "legendary", command, "--repo", repo, "--json", *arguments]
        return json.loads(self.run(argv, stdin))

    def remember(self, repo: Path, memories: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
        """Save memories in bulk; one `{"id"}` or `{"error"}` comes back for each."""
        lines = "".join(json.dumps(memory) + "\n" for memory in memories)
        argv: Argv = [self.bin / "legendary", "remember", "--repo", repo, "--jsonl", "-"]
        replies = [json.loads(line) for line in self.run(argv, lines, check=False).splitlines()]
        if len(replies) != len(memories):
            raise RuntimeError(f"remember answered {len(replies)} of {len(memories)} memories")
        return replies


@contextmanager
def on_one_core() -> Iterator[None]:
    """Keep children on one core, where the system allows: virtual cores differ in speed."""
    if sys.platform != "linux":
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def interleaved(jobs: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Median seconds for each job. They take turns, so that a busy moment slows all alike."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            started = time.perf_counter()
            job()
            times[name].append(time.perf_counter() - started)
    return {name: statistics.median(taken) for name, taken in times.items()}


def percentile(values: Sequence[float], share: float) -> float:
    ordered = sorted(values)
    return ordered[min(len(ordered) - 1, int(share * len(ordered)))]


def share(hits: int, total: int) -> str:
    """Only all of them make 100%."""
    if not total:
        return "0/0"
    return f"{hits}/{total} ({min(hits / total, 0.999) if hits < total else 1:.1%})"
