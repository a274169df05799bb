"""The workbench on a large store, timed from a key to what it draws on a real pseudo-terminal."""

from __future__ import annotations

import os
import shutil
import statistics
from collections.abc import Iterator
from pathlib import Path

from bench.harness import Argv, Cell, Settings, Table, percentile
from bench.stores import Store, make_store
from bench.terminal import Terminal
from legendary_engine.workspace import Workspace
from legendary_tui.app.state.checked_store import CheckedStore
from legendary_tui.app.state.row_filter import matching

_EMPTY_APP = """
from textual.app import App
from textual.widgets import Static

class Empty(App):
    def compose(self):
        yield Static("ready")

Empty().run()
"""
_A_ROW = "▌(◐|●) "
_QUERIES = ("deadlock transaction", "tag:billing clock", "file:asyncio lock", "type:episode shard")
_PAUSE_SECONDS = 0.06
"""Between keys: a quick typist."""


def run(settings: Settings) -> list[Table]:
    title = "Workbench"
    if os.name != "posix":
        return [Table(title, ["measure"], [], "Not measured: it needs a pseudo-terminal.")]
    count = 200 if settings.quick else 10_000
    rows = list(measure(settings, make_store(settings, count), count))
    method = (
        "Each time runs from starting the process, or from writing a key to its 140x40"
        " pseudo-terminal, until the result is drawn. Start-ups take turns, and are medians."
    )
    return [Table(f"{title} at {count:,} memories", ["measure", "value", "target"], rows, method)]


def measure(settings: Settings, store: Store, count: int) -> Iterator[list[Cell]]:
    workbench: Argv = [settings.bin / "legendary", "--repo", store.repo]
    empty: Argv = [settings.bin / "python", "-c", _EMPTY_APP]
    counted = f"All {count:,} "

    shutil.rmtree(store.repo / ".legendary" / "cache", ignore_errors=True)
    with Terminal(workbench, settings.environment) as terminal:
        cold, cold_counts = terminal.until("Memories"), terminal.until(counted)
    with Workspace(store.repo) as workspace:
        workspace.warm_up()
        keystrokes = list(_keystrokes(workspace, count))

    bare, first, whole = [], [], []
    for _ in range(2 if settings.quick else 9):
        with Terminal(empty, settings.environment) as terminal:
            bare.append(terminal.until("ready"))
        with Terminal(workbench, settings.environment) as terminal:
            first.append(terminal.until(_A_ROW))
            whole.append(terminal.until(counted))
    start = statistics.median(bare)

    def against_empty(seconds: float) -> str:
        return f"{seconds * 1000:,.0f} ms ({seconds / start:.2f}x)"

    yield ["an empty Textual app starts", f"{start * 1000:,.0f} ms", ""]
    yield ["first rows, warm index", against_empty(statistics.median(first)), "2x"]
    yield ["every memory checked, warm index", against_empty(statistics.median(whole)), ""]
    yield ["first frame, cold index", against_empty(cold), ""]
    yield ["every memory checked, cold index", f"{cold_counts:.1f} s", ""]

    with Terminal(workbench, settings.environment) as terminal:
        terminal.until(counted)
        terminal.rest(1)
        moves = [
            _time(terminal, "j", f" {row} of ") for row in range(2, 12 if settings.quick else 122)
        ]
        yield ["moving the cursor", _spread(moves), "50 ms at p95"]
        _time(terminal, "/", "clear the filter")
        typed = [taken for key, drawn in keystrokes if (taken := _time(terminal, key, drawn))]
        yield ["a key in the filter", _spread(typed), "50 ms at p95"]
        terminal.type("\r")
        terminal.rest(1)
        yield ["an edit shows as stale", f"{_edit(terminal, store.repo / store.file):.2f} s", "1 s"]
        terminal.rest(1)
        yield ["processor use when idle", _idle_share(terminal, 1 if settings.quick else 5), ""]
        yield ["peak memory", f"{terminal.peak_megabytes()} MB", "300 MB"]


def _keystrokes(workspace: Workspace, count: int) -> Iterator[tuple[str, str]]:
    """Each query, typed and deleted, with the count that a key must draw if it changes that."""
    store = CheckedStore().updated(workspace, ())
    for query in _QUERIES:
        typing = [(query[end - 1], query[:end]) for end in range(1, len(query) + 1)]
        deleting = [("\x7f", query[:end]) for end in reversed(range(len(query)))]
        for key, text in typing + deleting:
            before, count = count, len(matching(workspace, store, text)["all"])
            yield key, f"All {count:,} " if count != before else ""


def _time(terminal: Terminal, key: str, drawn: str) -> float:
    terminal.type(key)
    taken = terminal.until(drawn) if drawn else 0.0
    terminal.rest(_PAUSE_SECONDS)
    return taken


def _edit(terminal: Terminal, path: Path) -> float:
    original = path.read_bytes()
    terminal.type()
    path.write_bytes(original.replace(b"self", b"this").replace(b"return ", b"return not "))
    try:
        return terminal.until("Stale [1-9]")
    finally:
        path.write_bytes(original)


def _idle_share(terminal: Terminal, seconds: float) -> str | None:
    before = terminal.cpu_seconds()
    terminal.rest(seconds)
    after = terminal.cpu_seconds()
    return None if before is None or after is None else f"{(after - before) / seconds:.1%}"


def _spread(times: list[float]) -> str:
    median, high = (percentile(times, share) * 1000 for share in (0.5, 0.95))
    return f"{median:.0f} ms, p95 {high:.0f} ms ({len(times)} keys)"
