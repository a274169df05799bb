"""How long `recall` and `remember` take in a running MCP server, beside the baseline."""

from __future__ import annotations

import shutil
import statistics
import time
from collections import defaultdict
from contextlib import ExitStack
from itertools import product
from typing import Any

from bench.harness import Cell, Settings, Table, percentile
from bench.mcp_client import Server, serving
from bench.stores import Store, make_store

_BASELINE_EVERY = 5
"""It makes fewer of the calls, since at the larger size each of them is slow."""
_ROUNDS = 5

Times = dict[tuple[str, str, int], list[float]]
"""Milliseconds, by tool, product and size."""


def run(settings: Settings) -> list[Table]:
    sizes = (20, 200) if settings.quick else (100, 10_000)
    calls = {"recall": 7, "remember": 1} if settings.quick else {"recall": 70, "remember": 10}
    calls["ping"] = calls["remember"]
    times: Times = defaultdict(list)
    with ExitStack() as stack:
        servers = [server for size in sizes for server in _start(settings, stack, size)]
        for (tool, count), round_ in product(calls.items(), range(_ROUNDS)):
            for name, size, store, server in servers:
                step = _BASELINE_EVERY if name == "baseline" else 1
                first = round_ * (count + 1)
                _time(server, tool, store, first)  # only to warm it after its rest
                for turn in range(first + 1, first + 1 + count, step):
                    times[tool, name, size].append(_time(server, tool, store, turn))
    columns = ["Tool", "Memories", "Median ms", "99th percentile ms", "Against the small store"]
    columns += ["Baseline median ms", "Times faster"]
    method = (
        "From writing a request to reading its answer over stdio, in a warm server; the servers"
        f" take {_ROUNDS} turns each, of {calls['recall']} recalls or {calls['remember']} saves"
        " after one that is not timed, and the baseline makes a fifth as many. `recall` goes round"
        " seven kinds of query: common words, a question, a trigger, a traceback, a half-typed"
        " word, words with a file in focus, and a question with no answer. `remember` saves an"
        " anchored decision. `ping` does nothing, so it shows what is spent outside the tools."
    )
    rows = [_row(times, tool, size, sizes[0]) for tool in calls for size in sizes]
    return [Table("Recall and remember", columns, rows, method)]


def _start(settings: Settings, stack: ExitStack, size: int) -> list[tuple[str, int, Store, Server]]:
    store = make_store(settings, size)
    places = {"ours": (settings.bin, store.repo)}
    if settings.baseline_bin:
        copy = shutil.copytree(store.repo, store.repo.with_name(f"{store.repo.name}-baseline"))
        places["baseline"] = settings.baseline_bin, copy
    started = []
    for name, (bin, repo) in places.items():
        server = stack.enter_context(serving(settings, bin, repo))
        if not server.call("recall", query=store.query):
            raise RuntimeError(f"{name} recalls nothing for {store.query!r}")
        started.append((name, size, store, server))
    return started


def _time(server: Server, tool: str, store: Store, turn: int) -> float:
    arguments = (_question if tool == "recall" else _memory)(store, turn)
    started = time.perf_counter()
    if tool == "ping":
        server.ask("ping")
    else:
        server.call(tool, **arguments)
    return (time.perf_counter() - started) * 1000


def _question(store: Store, turn: int) -> dict[str, Any]:
    frame = f'  File "{store.file}", line {turn}, in run\n    return step(batch)'
    questions: list[dict[str, Any]] = [
        {"query": store.query},
        {"query": "why is the billing cursor shared between workers?"},
        {"query": store.trigger},
        {"query": f"Traceback (most recent call last):\n{frame}\n{store.trigger}"},
        {"query": "monoto"},
        {"query": store.query, "files_in_focus": [store.file]},
        {"query": "how long should an egg boil?"},
    ]
    return questions[turn % len(questions)]


def _memory(store: Store, turn: int) -> dict[str, Any]:
    return {
        "type": "decision",
        "title": f"Validate the ledger snapshot before step{turn + 100} writes it",
        "body": "Two workers share the snapshot, so the second one may read it half written.",
        "anchors": [{"file": store.file}],
    }


def _row(times: Times, tool: str, size: int, smallest: int) -> list[Cell]:
    own, theirs = times[tool, "ours", size], times[tool, "baseline", size]
    median = statistics.median(own)
    growth = median / statistics.median(times[tool, "ours", smallest])
    row: list[Cell] = [tool, size, round(median, 1), round(percentile(own, 0.99), 1)]
    if not theirs:
        return [*row, round(growth, 2), None, None]
    baseline = statistics.median(theirs)
    return [*row, round(growth, 2), round(baseline, 1), round(baseline / median, 1)]
