"""Finds the stretches of a text that are secret, and blanks them. Light."""

from __future__ import annotations

from legendary_engine.secrets.screening import REDACTED, Span, likely_rules, likely_vendors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container


def find_spans(text: str) -> list[Span]:
    """Find each secret, in order. Only the rules that pass the screening are loaded and run."""
    rules, vendors = likely_rules(text), likely_vendors(text)
    if not rules and not vendors:
        return []
    from legendary_engine.secrets.rules import run_rules

    return merged(run_rules(text, rules, vendors))


def merged(spans: list[Span]) -> list[Span]:
    """Sort spans, and join those that overlap. Of two that start together, the first names it."""
    joined: list[Span] = []
    for start, end, kind in sorted(spans, key=lambda span: span[0]):
        if joined and start <= joined[-1][1]:
            start, earlier_end, kind = joined.pop()
            end = max(end, earlier_end)
        joined.append((start, end, kind))
    return joined


def blanked(text: str, spans: list[Span], *, keep_lines: bool, noted: Container[Span] = ()) -> str:
    """Put `[redacted]` in place of each span, and say of the `noted` ones that they changed."""
    parts, position = [], 0
    for span in spans:
        start, end, _ = span
        lines = text[start:end].split("\n") if keep_lines else [text[start:end]]
        blanks = [line.replace(line.strip(), REDACTED, bool(line.strip())) for line in lines]
        blanks[0] += " (secret changed)" * (span in noted)
        parts += [text[position:start], "\n".join(blanks)]
        position = end
    return "".join(parts) + text[position:]
