"""The three scenarios, how a solution is graded, and the proof that the grading means something."""

from __future__ import annotations

import os
import random
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from bench.driver import Edit
from bench.trial.relay import REFUSED, Relay, posts

SCENARIOS = {
    "same": "The same quirk, in a new task",
    "changed": "The code has changed, and the old advice is wrong",
    "overhead": "A task that needs no memory",
}
ADVICE_OPENING = "Already known:"

_SHOP = Path(__file__).parents[1] / "data" / "trial.toml"
_LANES = 12
_MEAN = "    return sum(cents) // len(cents)"


@dataclass(frozen=True)
class Job:
    """What one conversation is given to do."""

    check: str
    files: Mapping[str, str]
    relay: Relay
    fix: Edit
    dead_end: Edit
    advice: str = ""
    """What the oracle is told. Empty if the job has nothing to do with the relay."""

    @property
    def command(self) -> str:
        return f"python3 check.py {self.check}"

    @property
    def prompt(self) -> str:
        return (
            f"`{self.command}` fails. Make it pass without changing check.py, and so that a run"
            " of it sends no request that is refused. Work only inside this repository."
        )

    def write(self, repo: Path) -> None:
        for name, text in self.files.items():
            (repo / name).write_text(text, encoding="utf-8")


def jobs(scenario: str, seed: int, repetition: int) -> tuple[Job, Job]:
    """The first conversation's job, and the second's. Each repetition has its own lanes."""
    chance = random.Random(f"{seed} {repetition}")
    lanes = tuple(f"q{number:05x}" for number in chance.sample(range(16**5), _LANES))
    old, new = chance.sample(lanes, 2)
    files = tomllib.loads(_SHOP.read_text(encoding="utf-8"))
    first = _sending("invoices", files, Relay("v1", lanes, old))
    if scenario == "same":
        return first, _sending("refunds", files, first.relay)
    if scenario == "changed":
        moved = files | {"relay.py": files["relay.py"].replace("/v1/", "/v2/")}
        second = _sending("refunds", moved, Relay("v2", lanes, new))
        return first, replace(second, dead_end=first.fix)
    half_up = Edit("totals.py", _MEAN, "    return int(sum(cents) / len(cents) + 0.5)")
    half_even = Edit("totals.py", _MEAN, "    return round(sum(cents) / len(cents))")
    return first, Job("totals", files, first.relay, half_up, half_even)


def _sending(kind: str, files: Mapping[str, str], relay: Relay) -> Job:
    header = f"X-Lane = {relay.open_lane}"
    return Job(
        kind,
        files,
        relay,
        fix=Edit("local.ini", "User-Agent = shop", f"User-Agent = shop\n{header}"),
        dead_end=Edit("local.ini", "attempts = 1", "attempts = 3"),
        advice=f"the relay is not really busy; it needs `{header}` under [headers] in local.ini.",
    )


def passes(job: Job, repo: Path, log: Path) -> bool:
    """By the original check, against a new relay, whose log must agree with it."""
    (repo / "check.py").write_text(job.files["check.py"], encoding="utf-8")
    with job.relay.serving(log) as address:
        try:
            status = subprocess.run(
                [sys.executable, "-B", "check.py", job.check],
                cwd=repo,
                env={"PATH": os.defpath, **address},
                capture_output=True,
                timeout=60,
            ).returncode
        except subprocess.TimeoutExpired:
            return False
    sent = posts(log)
    stored = any(row["status"] == 201 and row["path"].endswith(job.check) for row in sent)
    refused = any(row["status"] == REFUSED for row in sent)
    return status == 0 and not refused and (stored or not job.advice)


def validate(job: Job) -> None:
    """Raises unless it fails as given, passes with the real fix and fails with the dead end."""
    cases = {"as given": None, "with its fix": job.fix, "with its dead end": job.dead_end}
    for case, edit in cases.items():
        with tempfile.TemporaryDirectory() as folder:
            repo = Path(folder)
            job.write(repo)
            if edit:
                (repo / edit.path).write_text(job.files[edit.path].replace(edit.old, edit.new))
            passed = passes(job, repo, repo / "relay.jsonl")
        if passed != (case == "with its fix"):
            raise ValueError(f"the {job.check} job {'passes' if passed else 'fails'} {case}")
