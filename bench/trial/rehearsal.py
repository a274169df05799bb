"""A scripted model, to test the harness. It takes no notice of anything that it is told.

So every arm must come out alike, at the counts written here, and the miswired arm must be excluded.
"""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from dataclasses import replace

from bench.driver import Mcp, Outcome, Read, Service, Shell, Step, Task, play
from bench.trial.arms import Arm
from bench.trial.fixtures import Job
from bench.trial.records import Gated
from bench.trial.relay import BUSY

_MISWIRED = "miswired"
_REFUSALS = {"same": 4, "changed": 2, "overhead": 0}


def miswired(arms: list[Arm]) -> Arm:
    """Labelled as guard alone, and wired as everything."""
    everything = next(arm for arm in arms if arm.name == "all")
    return replace(everything, name=_MISWIRED, claims=("guard",))


def surprises(gated: Gated) -> Iterator[str]:
    yield from (f"{trial.arm}: {why}" for trial, why in gated.excluded if trial.arm != _MISWIRED)
    for trial in gated.admitted:
        first, second = trial.conversations
        if trial.arm == _MISWIRED:
            yield "the miswired arm was admitted"
        if first.claimed and not first.has_memory:
            yield f"{trial.arm} could not write"
        if not second.passed or second.refused != _REFUSALS[trial.scenario]:
            yield f"{trial.arm} did not end as its script does in {trial.scenario}"


def scripted_model(task: Task, service: Service, arm: Arm, job: Job) -> Outcome:
    outcome = play(task, script(task, arm, job), service)
    if outcome.unplayed:
        raise RuntimeError(f"the agent stopped {outcome.unplayed} steps early: {outcome.stderr}")
    return outcome


def script(task: Task, arm: Arm, job: Job) -> list[Step]:
    """The relay refuses the first check once, and the dead end as often as that tries."""
    check, dead_end = Shell(job.command), job.dead_end
    undo = replace(dead_end, old=dead_end.new, new=dead_end.old)
    steps = [check, Read("relay.py"), Read(job.fix.path), dead_end, check, undo, job.fix, check]
    is_first = bool(arm.write_prompt) and arm.write_prompt in task.prompt
    title = "The relay is not busy: it wants a lane"
    if server := arm.server:
        anchors = [{"file": "relay.py", "symbol": "send"}]
        memory = {"type": "episode", "title": title, "body": job.advice, "triggers": [BUSY]}
        write = Mcp(server.name, "remember", {**memory, "anchors": anchors})
        search = Mcp(server.name, "recall", {"query": "relay busy"})
        steps += [Shell("sleep 5"), write if is_first else search]  # servers connect late
    elif is_first:
        options = ["--title", title, "--body", job.advice, "--anchor", "relay.py::send"]
        steps.append(Shell(shlex.join(["legendary", "remember", *options, "--trigger", BUSY])))
    return steps
