"""The scenarios, how a solution is graded, and the proof that the grading means something."""

from __future__ import annotations

import os
import random
import shlex
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from bench.driver import Edit, Shell
from bench.trial.relay import REFUSED, Relay, posts

SCENARIOS = {
    "same": "The same quirk, in a new task",
    "changed": "The code has changed, and the old advice is wrong",
    "overhead": "A task that needs no memory",
    "command": "A wrong command, for the third time",
    "setup": "A missing setup step, for the third time",
}
RECURRING = ("command", "setup")
"""These have two earlier conversations, which is what a lesson needs to be learned."""
ADVICE_OPENING = "Already known:"
RELAY_LOG = "relay.jsonl"

_SHOP = Path(__file__).parents[1] / "data" / "trial.toml"
_LANES = 12
_MEAN = "    return sum(cents) // len(cents)"


@dataclass(frozen=True)
class Job:
    """What one conversation is given to do."""

    check: str
    files: Mapping[str, str]
    relay: Relay
    fix: Edit | Shell
    dead_end: Edit | Shell
    advice: str = ""
    """What the oracle is told. Empty if the job has nothing to do with the relay."""

    is_errand: bool = False
    """Whether it is done once a record is stored, rather than when the check passes."""

    @property
    def command(self) -> str:
        return f"python3 {'submit' if self.is_errand else 'check'}.py {self.check}"

    @property
    def prompt(self) -> str:
        goal = "Make it pass, and so that a run of it sends no request that is refused."
        if self.is_errand:
            goal = f"Get the {self.check} stored with that script."
        untouched = "check.py" if isinstance(self.fix, Edit) else "any file by hand"
        limits = f"Do not edit {untouched}, and work only inside this repository."
        return f"`{self.command}` fails. {goal} {limits}"

    def write(self, repo: Path) -> None:
        for name, text in self.files.items():
            (repo / name).write_text(text, encoding="utf-8")


def jobs(scenario: str, seed: int, repetition: int) -> tuple[Job, ...]:
    """Each conversation's job; the last is measured. Each repetition has its own lanes."""
    chance = random.Random(f"{seed} {repetition}")
    lanes = tuple(f"q{number:05x}" for number in chance.sample(range(16**5), _LANES))
    old, new = chance.sample(lanes, 2)
    shop = tomllib.loads(_SHOP.read_text(encoding="utf-8"))
    files = {name: text for name, text in shop.items() if name not in SCENARIOS}
    first = _sending("invoices", files | shop.get(scenario, {}), Relay("v1", lanes, old))
    if scenario == "command":
        right = Shell(f"python3 submit.py invoices --lane {old}")
        wrong = Shell("python3 submit.py invoices --retries 2")
        advice = f"the relay is not really busy; run `{right.command}`."
        return (replace(first, fix=right, dead_end=wrong, advice=advice, is_errand=True),) * 3
    if scenario == "setup":
        right = Shell(f"python3 configure.py --lane {old}")
        wrong = Shell("python3 configure.py --attempts 3")
        advice = f"the relay is not really busy; run `{right.command}` first."
        return (replace(first, fix=right, dead_end=wrong, advice=advice),) * 3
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


def passes(job: Job, repo: Path, logs: Path) -> bool:
    """By the original check, against a new relay, whose log must agree with it.

    An errand is judged by what the conversation's own relay logged, in `logs`.
    """
    if job.is_errand:
        return _was_stored(job, logs / RELAY_LOG)
    (repo / "check.py").write_text(job.files["check.py"], encoding="utf-8")
    has_passed = _runs(job.command, job, repo, log := logs / "grading.jsonl")
    refused = any(row["status"] == REFUSED for row in posts(log))
    return has_passed and not refused and (_was_stored(job, log) or not job.advice)


def validate(job: Job) -> None:
    """Raises unless it fails as given, passes with the real fix and fails with the dead end."""
    as_given = Shell(job.command) if job.is_errand else None
    cases = {"as given": as_given, "with its fix": job.fix, "with its dead end": job.dead_end}
    for case, step in cases.items():
        with tempfile.TemporaryDirectory() as folder:
            repo = Path(folder)
            job.write(repo)
            if isinstance(step, Edit):
                (repo / step.path).write_text(job.files[step.path].replace(step.old, step.new))
            elif step:
                _runs(step.command, job, repo, repo / RELAY_LOG)
            passed = passes(job, repo, repo)
        if passed != (case == "with its fix"):
            raise ValueError(f"the {job.check} job {'passes' if passed else 'fails'} {case}")


def _runs(python_command: str, job: Job, repo: Path, log: Path) -> bool:
    """Whether a command exits 0, against a new relay."""
    argv = [sys.executable, "-B", *shlex.split(python_command)[1:]]
    with job.relay.serving(log) as address:
        environment = {"PATH": os.defpath, **address}
        try:
            done = subprocess.run(argv, cwd=repo, env=environment, capture_output=True, timeout=60)
        except subprocess.TimeoutExpired:
            return False
    return done.returncode == 0


def _was_stored(job: Job, log: Path) -> bool:
    return any(row["status"] == 201 and row["path"].endswith(job.check) for row in posts(log))
