"""Finds and redacts keys, tokens, private keys and passwords. Light: clean text never loads `re`.

The rules are our own because detect-secrets, the maintained candidate, takes several times a hook's
whole budget to import, depends on requests, and reports lines where redaction needs spans.
"""

from __future__ import annotations

from legendary_engine.base.standins import Record
from legendary_engine.secrets.screening import REDACTED
from legendary_engine.secrets.spans import blanked, find_spans

__all__ = ["REDACTED", "Secret", "find_secrets", "redact", "redact_trigger"]


class Secret(Record):
    """Where a secret is and what sort it is; never its value."""

    kind: str
    line: int


def redact(text: str, *, keep_lines: bool = False) -> str:
    """Replace each secret by `[redacted]`; with `keep_lines`, once for each of its lines."""
    return blanked(text, find_spans(text), keep_lines=keep_lines)


def redact_trigger(trigger: str) -> str:
    """Replace each secret by `<*>`, since the failure will come back with the secret in it."""
    return redact(trigger).replace(REDACTED, "<*>")


def find_secrets(text: str) -> list[Secret]:
    """List the secrets that `redact` would remove, in order, with lines counted from 1."""
    found = []
    line, position = 1, 0
    for start, _, kind in find_spans(text):
        line += text.count("\n", position, start)
        position = start
        found.append(Secret(kind, line))
    return found
