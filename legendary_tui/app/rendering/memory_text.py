"""Renders a memory's body and fields."""

from __future__ import annotations

from typing import ClassVar

from markdown_it import MarkdownIt
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown, MarkdownElement
from rich.padding import Padding
from rich.segment import Segment
from rich.text import Text

from legendary_engine.base.sanitize import visible
from legendary_engine.model.memory import Memory
from legendary_tui.app.rendering.code_diff import coloured
from legendary_tui.app.rendering.text import dotted, facts, line, prose, shortened

# With HTML on, `List<String>` and `<*>` would vanish.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"])


class _Heading(Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        self.text.justify = "left"
        yield self.text


class _CodeBlock(CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        lines = coloured(self.text.plain.rstrip(), self.lexer_name)
        yield Padding(Text("\n").join(lines), (0, 1), style="cursor.idle")


class MarkdownBody(Markdown):
    """Markdown in the theme's colours, with no link that a terminal would follow."""

    elements: ClassVar[dict[str, type[MarkdownElement]]] = {
        **Markdown.elements,
        "heading_open": _Heading,
        "fence": _CodeBlock,
        "code_block": _CodeBlock,
    }

    def __init__(self, text: str) -> None:
        super().__init__("", hyperlinks=False)
        self.parsed = _PARSER.parse(shortened(text))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for part in super().__rich_console__(console, options):
            # An entity such as `&#x202e;` becomes a control character only now.
            yield Segment(visible(part.text), part.style) if isinstance(part, Segment) else part


def describe(memory: Memory, *more: tuple[str, Text], usage: str = "") -> list[RenderableType]:
    """Renders all of a memory but its title and anchors. `more` are further named facts."""
    pin = Text("pinned", "accent") if memory.pinned else ""
    personal = Text("personal, not in git", "tag") if memory.personal else ""
    about = dotted(memory.type, pin, personal, f"by {memory.source}", memory.created[:10], usage)
    warnings = [
        prose(f"! line {warning.line} of {memory.path}: {warning.problem}", "warning")
        for warning in memory.warnings
    ]
    rows = [("trigger", prose(trigger, "stale")) for trigger in memory.triggers]
    if memory.tags:
        rows.append(("tags", line("  ".join(memory.tags), "tag", 2_000)))
    if not memory.active:
        warnings.append(prose(f"Deprecated: {memory.deprecated_reason or 'no reason'}", "warning"))
    if memory.transcript:
        rows.append(("learned in", line(memory.transcript, "muted")))
    rows += more
    blocks: list[RenderableType] = [about, *warnings, MarkdownBody(memory.body)]
    return [*blocks, Text(), facts(*rows)] if rows else blocks
