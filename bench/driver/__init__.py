"""Runs a real coding agent's command-line tool in a repository, with a throwaway home.

`play` answers it from a script, on a network with nothing but loopback, and keeps every request,
so a test can see exactly what reached the model. `run` points it at a model of your choice.

    task = Task("claude", repo, state, programs=Path(".hosts/node_modules/.bin"))
    outcome = play(task, [Shell("pytest -q"), Read("app.py")])
    assert "a known failure" in outcome.received()
"""

from bench.driver.agents import AGENTS, Endpoint
from bench.driver.session import Outcome, Service, Task, play, run
from bench.driver.steps import Delegate, Edit, Mcp, Read, Say, Shell, Step, Tool, Write

__all__ = [
    "AGENTS",
    "Delegate",
    "Edit",
    "Endpoint",
    "Mcp",
    "Outcome",
    "Read",
    "Say",
    "Service",
    "Shell",
    "Step",
    "Task",
    "Tool",
    "Write",
    "play",
    "run",
]
