"""Printing: Rich on a terminal, plain text when piped, and never markup or escapes from a user."""

from __future__ import annotations

import io
import json
import sys

from legendary_engine.base.sanitize import one_line, visible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from rich.console import Console
    from rich.progress import Progress as Bar

    from legendary_engine.model.memory import CheckedMemory

    Styled = str | tuple[str, str]
    """Text, or text and a Rich style."""

MARKS = {
    "fresh": ("●", "green"),
    "stale": ("◐", "yellow"),
    "orphaned": ("○", "red"),
    "unverified": ("·", "blue"),
    "deprecated": ("−", "dim"),
    "broken": ("×", "magenta"),
}


def prepare_streams() -> None:
    """A character that the terminal lacks, or a byte that is not UTF-8, must not end a command."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def on_terminal() -> bool:
    return sys.stdout.isatty()


def console(stderr: bool = False) -> Console:
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2 if on_terminal() else None))


def say(*parts: Styled) -> None:
    """One line, or several, made of styled parts."""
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


def complain(message: str, as_json: bool = False) -> None:
    from legendary_engine.secrets import redact

    message = redact(message)
    warn(f"legendary: {message}")
    if as_json:
        print_json({"error": message})


def table(
    columns: Sequence[str], rows: Iterable[Sequence[Styled]], flexible: Sequence[str] = ()
) -> None:
    """Piped, it is tab-separated and has no header. The `flexible` columns give way to the rest."""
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
    symbol, style = MARKS[name]
    return f"{symbol} {name}" if on_terminal() else name, style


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


def counted(number: int, noun: str = "memory") -> str:
    plural = noun[:-1] + "ies" if noun.endswith("ry") else noun + "s"
    return f"{number:,} {noun if number == 1 else plural}"


class ProgressBar:
    """Pass it as `progress`. It appears on a terminal, once there is enough work to wait for."""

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
