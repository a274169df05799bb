"""Prints with Rich on a terminal, and plainly when piped. Users' text is never markup."""

from __future__ import annotations

import io
import json
import os
import sys

from legendary_engine.base.sanitize import one_line, visible
from legendary_tui.wording import STATE_SYMBOLS, counted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from rich.console import Console
    from rich.progress import Progress as Bar

    from legendary_engine.model.memory import CheckedMemory

    Styled = str | tuple[str, str]
    """Text, or text and a Rich style."""

_STATE_STYLES = {
    "fresh": "green",
    "stale": "yellow",
    "orphaned": "red",
    "unverified": "blue",
    "deprecated": "dim",
    "broken": "magenta",
}


def prepare_streams() -> None:
    """Makes stdout and stderr replace a character that they cannot encode, rather than fail."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a pipe a legacy code page, but the agents that read it expect UTF-8.
            stream.reconfigure(encoding="utf-8" if os.name == "nt" else None, errors="replace")


def on_terminal() -> bool:
    return sys.stdout.isatty()


def console(stderr: bool = False) -> Console:
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2 if on_terminal() else None))


def say(*parts: Styled) -> None:
    """Prints styled parts, and ends the line."""
    pairs = [
        (visible(part), "") if isinstance(part, str) else (visible(part[0]), part[1])
        for part in parts
    ]
    if on_terminal():
        from rich.text import Text

        console().print(Text.assemble(*pairs), soft_wrap=True)
    else:
        print("".join(text for text, _ in pairs))


def warn(message: str) -> None:
    print(visible(message), file=sys.stderr)


def warn_of_broken(count: int) -> None:
    if count:
        warn(f"{counted(count, 'file')} could not be read; see `legendary doctor`.")


def complain(message: str, as_json: bool = False) -> None:
    """Prints an error, without secrets."""
    from legendary_engine.secrets import redact

    message = redact(message)
    warn(f"legendary: {message}")
    if as_json:
        print_json({"error": message})


def table(
    columns: Sequence[str], rows: Iterable[Sequence[Styled]], flexible: Sequence[str] = ()
) -> None:
    """Prints a table, in which `flexible` columns may wrap. Piped: tab-separated, no header."""
    cells = [[(cell, "") if isinstance(cell, str) else cell for cell in row] for row in rows]
    if not on_terminal():
        for row in cells:
            print("\t".join(one_line(text, 1000) for text, _ in row))
        return
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=None, pad_edge=False, header_style="dim")
    for name in columns:
        grid.add_column(name, no_wrap=name not in flexible, overflow="fold")
    for row in cells:
        grid.add_row(*(Text(one_line(text), style) for text, style in row))
    console().print(grid)


def state(name: str) -> tuple[str, str]:
    """Returns a state's name in its colour, with its symbol on a terminal."""
    return f"{STATE_SYMBOLS[name]} {name}" if on_terminal() else name, _STATE_STYLES[name]


def memory_table(memories: Iterable[CheckedMemory]) -> None:
    rows = (
        (
            state(checked.verdict if checked.memory.active else "deprecated"),
            (checked.memory.id, "cyan"),
            checked.memory.type,
            checked.memory.title,
            (", ".join(anchor.label for anchor in checked.memory.anchors), "dim"),
        )
        for checked in memories
    )
    table(("state", "id", "type", "title", "anchors"), rows, flexible=("title", "anchors"))


class ProgressBar:
    """A `progress` callback that draws a bar on a terminal, once there is work to wait for."""

    def __init__(self) -> None:
        self._bar: Bar | None = None

    def __enter__(self) -> ProgressBar:
        return self

    def __call__(self, stage: str, done: int, total: int) -> None:
        if self._bar is None and done < total and sys.stderr.isatty():
            from rich.progress import Progress

            self._bar = Progress(console=console(stderr=True), transient=True)
            self._task = self._bar.add_task(stage)
            self._bar.start()
        if self._bar:
            self._bar.update(self._task, description=stage, completed=done, total=total)

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()
