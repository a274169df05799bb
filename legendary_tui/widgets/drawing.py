"""Rich text, with the named styles of the theme, as Textual wants it."""

from __future__ import annotations

from rich.text import Text
from textual.content import Content
from textual.strip import Strip
from textual.widget import Widget

from legendary_engine.delivery.inert import one_line


def as_strip(widget: Widget, text: Text, width: int, background: str = "none") -> Strip:
    """Exactly `width` cells."""
    console = widget.app.console
    fitted = Text.assemble(text)
    fitted.truncate(width, overflow="ellipsis", pad=True)
    style = widget.rich_style + console.get_style(background)
    return Strip(fitted.render(console)).apply_style(style).adjust_cell_length(width, style)


def set_titles(widget: Widget, title: str, subtitle: str | None = None) -> None:
    """A string given straight to `border_title` would be read as markup."""
    widget.border_title = Content(one_line(title)) if title else None
    if subtitle is not None:
        widget.border_subtitle = Content(one_line(subtitle)) if subtitle else None
