"""Renders a memory's body and fields."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from markdown_it import MarkdownIt
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.markdown import CodeBlock, Heading, Markdown, MarkdownElement
from rich.padding import Padding
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from legendary_engine.base.sanitize import visible
from legendary_engine.model.diffs import term_spans
from legendary_engine.model.memory import Memory
from legendary_tui.app.rendering.highlighting import coloured
from legendary_tui.app.rendering.text import dotted, facts, line, prose, shortened, with_code

FOCUS_MARK, SHARER_MARK = "▶", "»"
"""Beside the lines that the selected memory is about, and those of one that shares its diff."""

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

    def __init__(self, text: str, terms: Sequence[str] = ()) -> None:
        super().__init__("", hyperlinks=False)
        self.parsed = _PARSER.parse(shortened(text))
        self._terms = terms

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for part in super().__rich_console__(console, options):
            if not isinstance(part, Segment):
                yield part
                continue
            # An entity such as `&#x202e;` becomes a control character only now.
            text, done = visible(part.text), 0
            for start, end in term_spans(text, self._terms):
                yield Segment(text[done:start], part.style)
                yield Segment(text[start:end], (part.style or Style()) + console.get_style("term"))
                done = end
            yield Segment(text[done:], part.style)


def describe(memory: Memory, *more: tuple[str, Text]) -> list[RenderableType]:
    """Renders all of a memory but its title and anchors. `more` are further named facts."""
    named = named_facts(memory, *more)
    return [origin_line(memory), *note(memory), *[Text()] * bool(named), *named]


def note(memory: Memory, terms: Sequence[str] = ()) -> list[RenderableType]:
    """Renders a memory's body with its `terms` lit, after whatever must be known first."""
    warnings = [f"! line {one.line} of {memory.path}: {one.problem}" for one in memory.warnings]
    if not memory.active:
        warnings.append(f"Deprecated: {memory.deprecated_reason or 'no reason'}")
    return [*(prose(text, "warning") for text in warnings), MarkdownBody(memory.body, terms)]


def origin_line(memory: Memory, usage: str = "") -> Text:
    pin = Text("pinned", "accent") if memory.pinned else ""
    personal = Text("personal, not in git", "tag") if memory.personal else ""
    return dotted(memory.type, pin, personal, f"by {memory.source}", memory.created[:10], usage)


def named_facts(memory: Memory, *more: tuple[str, Text]) -> list[RenderableType]:
    rows = [("trigger", prose(trigger, "stale")) for trigger in memory.triggers]
    rows += [("stops" if memory.stop else "command", prose(c, "stale")) for c in memory.commands]
    rows += [("avoid", prose(text, "stale")) for text in memory.avoid]
    if memory.focus:
        rows.append(("focus", prose("\n".join(memory.focus))))
    if memory.tags:
        rows.append(("tags", line("  ".join(memory.tags), "tag", 2_000)))
    if memory.confirmed_reason:
        rows.append(("confirmed", prose(memory.confirmed_reason)))
    if memory.transcript:
        rows.append(("learned in", line(memory.transcript, "muted")))
    return [facts(*rows, *more)] if rows or more else []


def bearing_line(bearing: str, reason: str) -> Text:
    """Says whether a change bears on a memory, and why."""
    return Text.assemble((bearing, bearing), ": " * bool(reason), with_code(reason))
