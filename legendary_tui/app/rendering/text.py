"""Turns users' text into Rich text: never markup or escape codes, and of a bounded length."""

from __future__ import annotations

from rich.cells import cell_len
from rich.style import Style
from rich.table import Table
from rich.text import Text

from legendary_engine.base.sanitize import one_line, visible
from legendary_tui.wording import STATE_SYMBOLS

MAX_SHOWN = 20_000


def line(text: str, style: str = "", limit: int = 300) -> Text:
    """Returns text on one line."""
    return Text.assemble((one_line(text, limit), style))


def prose(text: str, style: str = "") -> Text:
    """Returns text with its line breaks."""
    return Text(shortened(text).expandtabs(4), style)


def shortened(text: str, limit: int = MAX_SHOWN) -> str:
    more = f"\n\n… and {len(text) - limit:,} more characters" if len(text) > limit else ""
    return visible(text[:limit]) + more


def symbol(state: str) -> Text:
    return Text.assemble((STATE_SYMBOLS.get(state, "!"), state))


def dotted(*parts: Text | str, style: str = "muted") -> Text:
    """Joins the parts that are not empty with dots. Strings get `style`."""
    texts = [line(part, style) if isinstance(part, str) else part for part in parts if part]
    return Text.assemble((" · ", "faint")).join(texts)


def spread(left: Text, right: Text, width: int) -> Text:
    """Puts a part at each end of a line. The left one is cut if they do not fit."""
    left = left.copy()
    left.truncate(max(1, width - right.cell_len - bool(right)), overflow="ellipsis", pad=True)
    return Text.assemble(left, " " if right else "", right)


def tail(text: str, width: int) -> str:
    """Cuts a path to a width, keeping its end, which says more than its start."""
    text = one_line(text[-1000:], 1000)
    if cell_len(text) <= width:
        return text
    text = text[-max(1, width - 1) :]
    while len(text) > 1 and cell_len(text) >= width:
        text = text[1:]
    return "…" + text


def with_keys(sentence: str) -> Text:
    """Styles one of our own sentences, in which `backticks` mark the keys."""
    parts = sentence.split("`")
    return Text.assemble(*((part, "key" if at % 2 else "muted") for at, part in enumerate(parts)))


def with_code(text: str) -> Text:
    """Returns text on one line, with what stands in `backticks` coloured as code."""
    parts = one_line(text, 300).split("`")
    if len(parts) % 2 == 0 or "" in parts[1:-1]:  # not plain pairs
        return line(text)
    return Text.assemble(*((part, "code.name" if at % 2 else "") for at, part in enumerate(parts)))


def clickable(text: Text, action: str) -> Text:
    text.stylize(Style.from_meta({"@click": action}))
    return text


def facts(*rows: tuple[Text | str, Text]) -> Table:
    """Lays out names, with values that wrap beside them."""
    grid = Table.grid(padding=(0, 1))
    grid.add_column(style="muted", no_wrap=True)
    grid.add_column(overflow="fold")
    for name, value in rows:
        grid.add_row(Text(name) if isinstance(name, str) else name, value)
    return grid
