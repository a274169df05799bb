"""Hands Rich text to Textual, as a line of the screen or as the title of a border."""

from __future__ import annotations

from collections.abc import Sequence

from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.content import Content, Span
from textual.strip import Strip
from textual.widget import Widget

from legendary_engine.base.sanitize import one_line
from legendary_engine.model.diffs import term_spans


def as_line(console: Console, text: Text, width: int, style: Style) -> Strip:
    """Renders text to exactly `width` cells."""
    fitted = Text.assemble(text)
    fitted.truncate(width, overflow="ellipsis", pad=True)
    return Strip(Segment.apply_style(fitted.render(console), style), width)


def set_titles(
    widget: Widget, title: str, subtitle: str | None = None, terms: Sequence[str] = ()
) -> None:
    """Sets a border's titles as plain text. Textual would read a string as markup."""
    title = one_line(title)
    lights = [Span(start, end, "underline $warning") for start, end in term_spans(title, terms)]
    widget.border_title = Content(title, lights) if title else None
    if subtitle is not None:
        widget.border_subtitle = Content(one_line(subtitle)) if subtitle else None
