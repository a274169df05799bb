"""The whole-process time of a hook call, as a multiple of starting Python and doing nothing."""

from __future__ import annotations

import itertools
import json
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from bench.harness import Argv, Cell, Settings, Table, on_one_core
from bench.payloads import HOSTS, Agent, Payload
from bench.stores import Store, make_store

_PASSING = "".join(f"tests/test_orders.py::test_case_{n} PASSED [{n:3}%]\n" for n in range(84))
_ANCHORED = "src/anchored.py"
_ANCHORED_CODE = "".join(f"def step_{n}(x):\n    return x + {n}\n\n\n" for n in range(100))
_LONG = "src/long.py"
_LONG_CODE = "def pay(order):\n" + "".join(f"    step_{n}(order, {n})\n" for n in range(100, 140))
_ORDINARY_PROMPT = "can you check why the login page is slow, and add a test for the worker?"
_RULES = 20

_calls = itertools.count()


@dataclass(frozen=True)
class _Case:
    name: str
    payload: Callable[[Agent, Store], Payload]
    says: bool
    baseline: str = ""
    """The baseline's command for the same job, if it has one."""


def _edit_anchored_code(agent: Agent, store: Store) -> Payload:
    old, new = "    return x + 50", f"    return x - {next(_calls)}"
    (store.repo / _ANCHORED).write_text(_ANCHORED_CODE.replace(old, new))
    return agent.edit(_ANCHORED, old, new)


def _edit_beside_the_focus(agent: Agent, store: Store) -> Payload:
    old, new = "(order, 110)", f"(order, -{next(_calls) + 1000})"
    (store.repo / _LONG).write_text(_LONG_CODE.replace(old, new))
    return agent.edit(_LONG, old, new)


_CASES = [
    _Case("Read, silent", lambda a, s: a.read(s.unanchored_file), False, "surface"),
    _Case("Command, silent", lambda a, s: a.run("pytest -v", _PASSING, 0), False, "guard"),
    _Case("Edit, silent", lambda a, s: a.edit(s.unanchored_file, "a", "b"), False, "surface"),
    _Case(
        "Failure, silent", lambda a, s: a.run("pytest", f"{_PASSING}OSError: no", 1), False, "guard"
    ),
    _Case("Guard delivers", lambda a, s: a.run("pytest", _PASSING + s.trigger, 1), True, "guard"),
    _Case("Surface delivers", lambda a, s: a.read(s.file), True, "surface"),
    _Case("Edit turns it stale", _edit_anchored_code, True),
]
_CLAUDE_CASES = [
    *_CASES,
    _Case("Edit is weighed for its bearing", _edit_beside_the_focus, True),
    _Case("Before a command, silent", lambda a, _: a.before("cd api && pytest -q | tail"), False),
    _Case("Before a command, refused", lambda a, _: a.before("cd api && make wipe-7"), True),
    _Case("Prompt, silent", lambda a, _: a.prompt(_ORDINARY_PROMPT), False),
    _Case("Prompt gets a title", lambda a, _: a.prompt("why are gift vouchers rounded?"), True),
    _Case(
        "Edit adds avoided text", lambda a, s: a.edit(s.unanchored_file, "a", "trace_7(a)"), True
    ),
]


def run(settings: Settings) -> list[Table]:
    counts, rounds = ([200], 5) if settings.quick else ([500, 1_000, 10_000], 31)
    by_size: list[list[Cell]] = []
    for count in counts:
        store = _prepared(settings, count)
        for case in _CLAUDE_CASES:
            ours, bare = _time(settings, store, case, "claude", rounds)
            by_size.append(
                [count, case.name, round(bare * 1000, 1), ours, _baseline(settings, store, case)]
            )
    hosts = HOSTS[:2] if settings.quick else HOSTS
    by_host: list[list[Cell]] = [
        [case.name, *(_time(settings, store, case, host, rounds)[0] for host in hosts)]
        for case in _CASES
    ]
    method = (
        f"Median of {rounds} calls, each divided by the `python -c pass` that follows it on the"
        " same core, with 4 KB of output and a warm cache. Every call is a new agent's, and its"
        " reply is checked. The baseline is divided by its own Python, and is given failures in"
        " the shape that it reads."
    )
    columns = ["Memories", "Call", "Python ms", "Times Python", "Baseline, times Python"]
    return [
        Table("Hook latency in Claude Code", columns, by_size, method),
        Table(f"Hook latency by host, at {counts[-1]:,} memories", ["Call", *hosts], by_host),
    ]


def _prepared(settings: Settings, count: int) -> Store:
    store = make_store(settings, count - _RULES - 2)
    (store.repo / _ANCHORED).write_text(_ANCHORED_CODE)
    anchor = {"file": _ANCHORED, "symbol": "step_50"}
    rules = [
        {
            "title": f"Rule {n}",
            "commands": [f"make wipe-{n}"],
            "stop": True,
            "avoid": [f"trace_{n}("],
        }
        for n in range(_RULES)
    ]
    vouchers = {"title": "Step 50 rounds gift vouchers up", "anchors": [anchor]}
    (store.repo / _LONG).write_text(_LONG_CODE)
    long = {"title": "Keep `step_130`", "anchors": [f"{_LONG}::pay"]}
    settings.remember(store.repo, [vouchers, long, *rules])
    for folder in filter(None, (settings.bin, settings.baseline_bin)):
        settings.run([folder / "legendary", "reindex", "--repo", store.repo])
    return store


def _time(
    settings: Settings, store: Store, case: _Case, host: str, rounds: int
) -> tuple[float, float]:
    """The ratio, and the seconds that bare Python took."""
    agent = Agent(store.repo, host=host, transcript=settings.scratch / "rollout.jsonl")
    argv: Argv = [settings.bin / "legendary-hook", *agent.hook_arguments]

    def payload() -> Payload:
        return case.payload(replace(agent, session=f"session-{next(_calls)}"), store)

    return _against_python(settings, argv, payload, case, rounds)


def _baseline(settings: Settings, store: Store, case: _Case) -> float | None:
    if not (settings.baseline_bin and case.baseline):
        return None

    def payload() -> Payload:
        made = case.payload(Agent(store.repo, f"session-{next(_calls)}"), store)
        return {"tool_response": {"stdout": made.get("error")}, **made}

    argv: Argv = [settings.baseline_bin / "legendary", case.baseline, "--repo", store.repo]
    return _against_python(settings, argv, payload, case, 7)[0]


@on_one_core()
def _against_python(
    settings: Settings, argv: Argv, payload: Callable[[], Payload], case: _Case, rounds: int
) -> tuple[float, float]:
    python: Argv = [Path(argv[0]).with_name("python"), "-c", "pass"]
    hook_times, python_times = [], []
    for _ in range(rounds + 1):  # the first only warms the caches
        text = json.dumps(payload())
        started = time.perf_counter()
        reply = settings.run(argv, text)
        between = time.perf_counter()
        settings.run(python)
        hook_times.append(between - started)
        python_times.append(time.perf_counter() - between)
        if bool(reply) != case.says:
            raise RuntimeError(f"{case.name}: {argv} answered {reply!r}")
    # Pair by pair, since a shared machine changes speed from second to second.
    ratios = [hook / bare for hook, bare in zip(hook_times, python_times, strict=True)]
    return round(statistics.median(ratios[1:]), 2), statistics.median(python_times[1:])
