"""`python -m bench.wired_lines BIN`: what a silent call costs through each host's whole line.

BIN is the `bin/` of an installation. The figures are medians of CPU time over interleaved runs, as
multiples of that installation's bare Python.
"""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from legendary_hooks import hosts
from legendary_hooks.wiring.entries import SAMPLE_FAILURE
from legendary_hooks.wiring.hook_lines import line_of

_ROUNDS = 150
_SHELLS = {"claude": ["sh", "-c"], "vscode": ["sh", "-c"], "opencode": []}
"""The other hosts use bash, or the user's own shell. Where `sh` is dash, it starts faster."""
_Call = tuple[list[str], str]


def main() -> None:
    programs = Path(sys.argv[1]).absolute()
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as repo:
        environment = {"HOME": home, "PATH": f"{programs}{os.pathsep}{os.defpath}"}

        def seconds(command: list[str], stdin: str = "") -> float:
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            subprocess.check_output(command, input=stdin, cwd=repo, env=environment, text=True)
            after = resource.getrusage(resource.RUSAGE_CHILDREN)
            return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

        seconds(["git", "init", "--quiet"])
        seconds(["legendary", "init", *(f"--host={name}" for name in hosts.NAMES)])
        episode = ("--type=episode", "--title=Sample", "--body=A sample.")
        seconds(["legendary", "remember", *episode, f"--trigger={SAMPLE_FAILURE}"])
        calls = {"bare Python": (["python", "-c", "pass"], "")}
        for moment in ("before", "after"):
            calls |= {f"{name}, {moment}": _silent_call(name, moment, repo) for name in hosts.NAMES}
            calls[f"no shell, {moment}"] = (
                ["legendary-hook", "claude"],
                calls[f"claude, {moment}"][1],
            )
        rounds = [{name: seconds(*call) for name, call in calls.items()} for _ in range(_ROUNDS)]
    medians = {name: statistics.median(each[name] for each in rounds) for name in calls}
    for name, median in medians.items():
        print(f"{name:17} {median * 1000:5.1f} ms {median / medians['bare Python']:5.2f}")


def _silent_call(name: str, moment: str, repo: str) -> _Call:
    """The line before or after a shell command, and a payload in which that passes."""
    wiring = hosts.load(name).wiring(repo)
    handlers = wiring.hooks.handlers(wiring.hooks.snippet)
    around_tools = (each for each in handlers if "tool" in each[0].lower())
    event, handler = next(
        each for each in around_tools if (each[0] == wiring.before_command) == (moment == "before")
    )
    line = line_of(handler)
    named = {} if name in ("copilot", "opencode") else {"hook_event_name": event}
    payload = json.dumps({"cwd": repo, "session_id": name, **named, **wiring.sample})
    for failing, passing in {SAMPLE_FAILURE: "all is well", " 1": " 0"}.items():
        payload = payload.replace(failing, passing)
    shell = _SHELLS.get(name, ["bash", "-c"])
    return [*shell, line] if shell else line.split(), payload


if __name__ == "__main__":
    main()
