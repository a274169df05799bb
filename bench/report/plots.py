"""A table as bar charts: a panel for each column of figures, a bar for each row."""

from __future__ import annotations

import re
import textwrap
from itertools import zip_longest
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bench.harness import Cell, Table
from bench.report.markdown import cell
from bench.report.results import Result

_PERCENT = re.compile(r"(?:\d+/\d+ \()?([\d.]+)%\)?")
_OURS, _OTHERS = "#2f6fb3", "#9aa3ad"
_STYLE = matplotlib.RcParams(
    {"font.size": 9, "svg.hashsalt": "bench", "text.parse_math": False, "ytick.major.size": 0}
)


def draw(result: Result, folder: Path) -> None:
    """Writes an SVG for each table that has figures to compare."""
    for name in drawn(result, folder):
        (folder / name).unlink()
    with matplotlib.rc_context(_STYLE):
        for number, table in enumerate(result.tables, 1):
            if figure := _chart(table):
                figure.savefig(folder / f"{result.name}-{number}.svg", metadata={"Date": None})


def drawn(result: Result, folder: Path) -> list[str]:
    return sorted(path.name for path in folder.glob(f"{result.name}-*.svg"))


def _chart(table: Table) -> Figure | None:
    columns = list(zip_longest(*table.rows))
    # Rows are named by as few of the first columns as tell them apart.
    named = 1
    while named < len(columns) and len({tuple(row[:named]) for row in table.rows}) < len(
        table.rows
    ):
        named += 1
    measures = [
        (title, cells)
        for title, cells in zip(table.columns[named:], columns[named:], strict=False)
        if sum(_value(each) is not None for each in cells) > 1
    ]
    if not measures:
        return None
    labels = [textwrap.shorten(" · ".join(map(cell, row[:named])), 70) for row in table.rows]
    width = 0.4 + 0.07 * max(map(len, labels)) + 1.8 * max(2, len(measures))
    figure = Figure(figsize=(width, 1.3 + 0.26 * len(labels)), layout="constrained")
    figure.suptitle(table.title, x=0.01, ha="left", weight="bold")
    if len(measures) > 1:
        figure.supxlabel("Each panel has its own scale.", x=0.01, ha="left", size=8, color="gray")
    panels = figure.subplots(1, len(measures), sharey=True, squeeze=False)[0]
    for panel, (title, cells) in zip(panels, measures, strict=True):
        _bars(panel, title, labels, cells)
    panels[0].set_yticks(range(len(labels)), labels)
    panels[0].set_ylim(len(labels) - 0.5, -0.5)
    return figure


def _bars(panel: Axes, title: str, labels: list[str], cells: tuple[Cell, ...]) -> None:
    values = [_value(each) or 0 for each in cells]
    is_share = any(isinstance(each, str) and _PERCENT.fullmatch(each) for each in cells)
    names_us = any("legendary" in label for label in labels)
    colours = [
        _OTHERS
        if "baseline" in f"{label} {title}".lower() or (names_us and "legendary" not in label)
        else _OURS
        for label in labels
    ]
    texts = [re.sub(_PERCENT, r"\1%", cell(each)) for each in cells]
    bars = panel.barh(range(len(values)), values, height=0.7, color=colours)
    panel.bar_label(
        bars, [textwrap.shorten(text, 16, placeholder="…") for text in texts], padding=3
    )
    panel.set_title(textwrap.fill(title, 24), loc="left", fontsize=9)
    panel.set_xlim(0, 1.45 * (100 if is_share else max(values) or 1))
    panel.set_xticks([])
    panel.spines[["top", "right", "bottom"]].set_visible(False)


def _value(figure: Cell) -> float | None:
    if isinstance(figure, str):
        return float(found[1]) if (found := _PERCENT.fullmatch(figure)) else None
    return figure
