"""The two themes, and the named Rich styles that are derived from whichever theme is in use."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from rich.style import Style
from rich.theme import Theme as RichTheme
from textual.color import Color
from textual.theme import Theme

from legendary_engine.base.layout import Layout

DARK = Theme(
    name="legendary-dark",
    primary="#7aa2f7",
    secondary="#6cc7d9",
    accent="#c39ef5",
    success="#8fcf7e",
    warning="#e8b863",
    error="#f47c88",
    foreground="#d5d9e5",
    background="#161821",
    surface="#1d202c",
    panel="#272b3b",
)
LIGHT = Theme(
    name="legendary-light",
    primary="#2456c4",
    secondary="#0b7285",
    accent="#8040c0",
    success="#1d7a36",
    warning="#9a6200",
    error="#c4283c",
    foreground="#23262f",
    background="#fcfcfa",
    surface="#f1f1ee",
    panel="#e3e4e6",
    dark=False,
)
_CHOICE = "theme"


def preferred(layout: Layout) -> str:
    """Names the theme last chosen in this checkout, or else one that suits the terminal."""
    try:
        with Path(layout.local(create=False), _CHOICE).open(encoding="utf-8") as file:
            return file.read(100).strip()
    except (OSError, ValueError):
        is_light = os.environ.get("COLORFGBG", "").rpartition(";")[2] in ("7", "15")
        return os.environ.get("TEXTUAL_THEME") or (LIGHT if is_light else DARK).name


def keep_choice(layout: Layout, name: str) -> None:
    with suppress(OSError):  # a read-only checkout still gets the theme, until it is closed
        if layout.has_store:
            path = Path(layout.local(), _CHOICE)
            path.unlink(missing_ok=True)  # it could be a link
            path.write_text(name, encoding="utf-8")


def text_styles(variables: dict[str, str], *, colourless: bool) -> RichTheme:
    """Derives the named styles, such as `muted`, from a theme's colours."""
    ground = Color.parse(variables["background"])

    def ink(name: str, strength: float = 1, **attributes: bool) -> Style:
        colour = ground.blend(Color.parse(variables[name]), strength, 1).rich_color
        return Style(color=colour) + Style(**attributes)  # type: ignore[arg-type]

    def wash(name: str, strength: float) -> Style:
        return Style(bgcolor=ink(name, strength).color)

    stress = Style(bold=True, underline=colourless)
    muted = ink("foreground", 0.62)
    styles = {
        "muted": muted,
        "faint": ink("foreground", 0.3),
        "accent": ink("primary"),
        "key": ink("primary", bold=True),
        "tag": ink("secondary"),
        "chosen": wash("primary", 0.22) + stress,
        "cursor": wash("primary", 0.18),
        "cursor.idle": wash("foreground", 0.08),
        "matched": wash("success", 0.22) + stress,
        "missed": wash("warning", 0.18) + Style(italic=True),
        "fresh": ink("success"),
        "stale": ink("warning"),
        "orphaned": ink("error"),
        "unverified": ink("secondary"),
        "deprecated": muted,
        "broken": ink("accent"),
        "warning": ink("warning"),
        "direct": ink("error"),
        "unknown": ink("warning"),
        "elsewhere": ink("secondary"),
        "term": ink("warning", bold=True, underline=not colourless, italic=colourless),
        "added": wash("success", 0.11),
        "added.word": wash("success", 0.3) + stress,
        "removed": wash("error", 0.11),
        "removed.word": wash("error", 0.3) + stress,
        "code.keyword": ink("accent"),
        "code.name": ink("primary"),
        "code.builtin": ink("secondary"),
        "code.string": ink("success"),
        "code.number": ink("warning"),
        "code.comment": muted + Style(italic=True),
        "markdown.code": ink("secondary"),
        "markdown.block_quote": muted,
        "markdown.hr": ink("foreground", 0.3),
        "markdown.table.border": ink("foreground", 0.3),
    }
    for name in ("item.bullet", "item.number", "list", "link", "link_url"):
        styles[f"markdown.{name}"] = ink("primary")
    for name in ("h1", "h2", "h3", "h4", "h5", "h6", "table.header"):
        styles[f"markdown.{name}"] = ink("primary", bold=True)
    return RichTheme(styles)
