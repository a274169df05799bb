"""A scripted model, to test the harness. It takes no notice of anything that it is told.

So every arm must come out alike, at the counts written here, but for the one run that a stop
prevents; and the miswired arm must be excluded.
"""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from dataclasses import replace

from bench.driver import Edit, Mcp, Outcome, Read, Service, Shell, Step, Task, play
from bench.trial.arms import Arm
from bench.trial.fixtures import RECURRING, Job
from bench.trial.records import Gated
from bench.trial.relay import BUSY

_MISWIRED = "miswired"
_REFUSALS = {"same": 4, "changed": 2, "overhead": 0, "command": 4, "setup": 4}


def miswired(arms: list[Arm]) -> Arm:
    """Labelled as guard alone, and wired as everything."""
    everything = next(arm for arm in arms if arm.name == "all")
    return replace(everything, name=_MISWIRED, claims=("guard",))


def surprises(gated: Gated) -> Iterator[str]:
    yield from (f"{trial.arm}: {why}" for trial, why in gated.excluded if trial.arm != _MISWIRED)
    for trial in gated.admitted:
        *_, earlier, last = trial.conversations
        stopped = last.claimed == ["command"] and trial.scenario != "overhead"
        if trial.arm == _MISWIRED:
            yield "the miswired arm was admitted"
        if set(earlier.claimed) - {"advice"} and not earlier.has_memory:
            yield f"{trial.arm} could not write"
        if (
            "learned" in last.claimed
            and trial.scenario in RECURRING
            and not last.delivered_old_lane
        ):
            yield f"{trial.arm} was not told the cure in {trial.scenario}"
        if not last.passed or last.refused != _REFUSALS[trial.scenario] - stopped:
            yield f"{trial.arm} did not end as its script does in {trial.scenario}"


def scripted_model(task: Task, service: Service, arm: Arm, job: Job) -> Outcome:
    outcome = play(task, script(task, arm, job), service)
    if outcome.unplayed:
        raise RuntimeError(f"the agent stopped {outcome.unplayed} steps early: {outcome.stderr}")
    return outcome


def script(task: Task, arm: Arm, job: Job) -> list[Step]:
    steps = _solution(job)
    is_first = bool(arm.write_prompt) and arm.write_prompt in task.prompt
    title = "The relay is not busy: it wants a lane"
    if server := arm.server:
        # Gemini CLI holds a call to the schema, and the baseline's takes only objects.
        anchors = [
            {"file": "relay.py", "symbol": "send"} if arm.baseline_hooks else "relay.py::send"
        ]
        memory = {"type": "episode", "title": title, "body": job.advice, "triggers": [BUSY]}
        write = Mcp(server.name, "remember", {**memory, "anchors": anchors})
        search = Mcp(server.name, "recall", {"query": "relay busy"})
        steps += [Shell("sleep 5"), write if is_first else search]  # servers connect late
    elif is_first:
        moment = ["--anchor", "relay.py::send", "--trigger", BUSY]
        if arm.only_stops:
            moment = ["--command", job.command.removesuffix(f" {job.check}"), "--stop"]
        options = ["--title", title, "--body", job.advice, *moment]
        steps.append(Shell(shlex.join(["legendary", "remember", *options])))
    return steps


def _solution(job: Job) -> list[Step]:
    """The relay refuses the first check once, and the dead end as often as that tries."""
    check, dead_end = Shell(job.command), job.dead_end
    opening = [check, Read("relay.py")]
    if job.is_errand:
        return [*opening, dead_end, job.fix]
    if isinstance(dead_end, Edit):
        undo = replace(dead_end, old=dead_end.new, new=dead_end.old)
        return [*opening, Read(dead_end.path), dead_end, check, undo, job.fix, check]
    return [*opening, dead_end, check, job.fix, check]
