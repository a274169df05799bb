"""How long `doctor` takes and how much memory it needs, cold and warm, beside the baseline."""

from __future__ import annotations

import json
import shutil
import statistics

from bench.harness import Argv, Cell, Settings, Table
from bench.processes import measure
from bench.stores import make_store


def run(settings: Settings) -> list[Table]:
    rows = [
        row
        for count in ([200] if settings.quick else [1_000, 10_000])
        for row in _rows(settings, count)
    ]
    columns = ["Memories", "Cache", "Seconds", "Peak MB", "Baseline seconds", "Times faster"]
    method = (
        "`doctor` on an all-fresh store, median of interleaved runs. Memory is the peak of the"
        " process and its workers together. The baseline keeps no verdicts, so it is always cold."
    )
    return [Table("Checking a store", columns, rows, method)]


def _rows(settings: Settings, count: int) -> list[list[Cell]]:
    repo = make_store(settings, count).repo
    ours: Argv = [settings.bin / "legendary", "doctor", "--repo", repo]
    if json.loads(settings.run([*ours, "--json"])):
        raise RuntimeError("a new store must be all fresh")
    seconds: dict[str, list[float]] = {"cold": [], "warm": [], "baseline": []}
    megabytes = {}
    for _ in range(3):
        shutil.rmtree(repo / ".legendary" / "cache")
        for cache in ("cold", "warm"):
            seconds[cache].append(measure(settings, ours).seconds)
        if settings.baseline_bin:
            theirs: Argv = [settings.baseline_bin / "legendary", "doctor", "--repo", repo]
            seconds["baseline"].append(measure(settings, theirs).seconds)
    shutil.rmtree(repo / ".legendary" / "cache")
    for cache in ("cold", "warm"):  # apart from the timed runs, since sampling takes a core's time
        megabytes[cache] = measure(settings, ours, with_memory=True).megabytes
    baseline = statistics.median(seconds["baseline"]) if seconds["baseline"] else None
    rows: list[list[Cell]] = []
    for cache, peak in megabytes.items():
        taken = statistics.median(seconds[cache])
        against = [round(baseline, 2), round(baseline / taken, 1)] if baseline else [None, None]
        rows.append([count, cache, round(taken, 3), peak, *against])
    return rows
