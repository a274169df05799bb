"""One unattended run of an agent."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from bench.driver import network
from bench.driver.agents import AGENTS, Agent, Endpoint
from bench.driver.model import Request, ScriptedModel, Thread
from bench.driver.steps import Step

Service = Callable[[], AbstractContextManager[Mapping[str, str] | None]]
"""Runs something that the agent must reach on loopback, and may yield variables to give it."""


@dataclass(frozen=True)
class Task:
    host: str
    repo: Path
    state: Path
    """Gets the agent's `home/`, with its transcripts, and its output."""
    programs: Path
    """The folder that holds the agent's executable."""
    prompt: str = "Fix the failing check."
    model: str = ""
    subfolder: str = "."
    """Where in the repository the agent is started."""
    path: Sequence[Path] = ()
    """Its PATH, ahead of Node and the system's folders. Nothing else is inherited."""
    environment: Mapping[str, str] = field(default_factory=dict)
    arguments: Sequence[str] = ()
    timeout: float = 300

    @property
    def home(self) -> Path:
        return self.state.resolve() / "home"


@dataclass(frozen=True)
class Outcome:
    status: int | None
    """None if it ran out of time."""
    stdout: str
    stderr: str
    requests: Sequence[Request] = ()
    """What a scripted model was sent."""
    unplayed: int = 0

    def received(self, thread: Thread = "main") -> str:
        """The last request of a thread, which repeats its whole context."""
        return next((one.text for one in reversed(self.requests) if one.thread == thread), "")


def play(task: Task, steps: Sequence[Step], service: Service = nullcontext) -> Outcome:
    """Runs the agent against a script. It can reach that and `service`, and nothing else."""
    model = ScriptedModel(steps, _agent(task).to_tool)

    def serve_and_run() -> Outcome:
        with model.serving() as url:
            return run(task, Endpoint(url, "key-for-a-scripted-model"), service)

    outcome = network.isolated(serve_and_run)
    return replace(outcome, requests=model.requests, unplayed=model.unplayed)


def run(task: Task, endpoint: Endpoint, service: Service = nullcontext) -> Outcome:
    """Runs the agent against any model, on the caller's network, with every tool approved."""
    scratch = task.state.resolve() / "tmp"
    for folder in (task.home, scratch):
        folder.mkdir(parents=True, exist_ok=True)
    arguments, variables = _agent(task).launch(endpoint, task.prompt)
    node = Path(shutil.which("node") or "/usr/bin/node").parent
    path = os.pathsep.join(map(str, (*task.path, node, "/usr/bin", "/bin")))
    base = {"PATH": path, "HOME": str(task.home), "TMPDIR": str(scratch)}
    base |= {"LANG": "C.UTF-8", "SHELL": "/bin/bash"}
    program = _agent(task).executable(task.programs.resolve(), task.host)
    command = [str(program), *arguments, *task.arguments]
    with service() as offered:
        return _wait_for(
            task, command, {**base, **variables, **(offered or {}), **task.environment}
        )


def _agent(task: Task) -> Agent:
    return AGENTS[task.host](task.repo.resolve(), task.home, task.model)


def _wait_for(task: Task, command: list[str], environment: dict[str, str]) -> Outcome:
    # Files, not pipes: a pipe stays open for as long as anything that the agent left running.
    out, err = task.state / "stdout.log", task.state / "stderr.log"
    with out.open("wb") as stdout, err.open("wb") as stderr:
        agent = subprocess.Popen(
            command,
            cwd=task.repo / task.subfolder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        )
    try:
        status: int | None = agent.wait(task.timeout)
    except subprocess.TimeoutExpired:
        status = None
    finally:
        with suppress(ProcessLookupError):
            os.killpg(agent.pid, signal.SIGKILL)
        agent.wait()
        for process in _agent(task).left_running():
            with suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)
    return Outcome(status, out.read_text("utf-8", "replace"), err.read_text("utf-8", "replace"))
