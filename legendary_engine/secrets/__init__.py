"""Finds and redacts keys, tokens, private keys and passwords. Light: clean text never loads `re`.

The rules are our own because detect-secrets, the maintained candidate, takes several times a hook's
whole budget to import, depends on requests, and reports lines where redaction needs spans.
"""

from __future__ import annotations

from legendary_engine.base.standins import Record
from legendary_engine.secrets.cues import REDACTED, cued_rules, cued_vendors

__all__ = ["REDACTED", "Secret", "find_secrets", "redact", "redact_trigger"]


class Secret(Record):
    """Where a secret is and what sort it is; never its value."""

    kind: str
    line: int


def redact(text: str) -> str:
    """The text with each secret's value replaced by `[redacted]`, and nothing else changed."""
    kept = []
    position = 0
    for start, end, _ in _spans(text):
        kept.append(text[position:start])
        position = end
    return REDACTED.join([*kept, text[position:]])


def redact_trigger(trigger: str) -> str:
    """With a placeholder for each secret: the failure will come back with the secret in it."""
    return redact(trigger).replace(REDACTED, "<*>")


def find_secrets(text: str) -> list[Secret]:
    """The secrets that `redact` would remove, in order, with lines counted from 1."""
    found = []
    line, position = 1, 0
    for start, _, kind in _spans(text):
        line += text.count("\n", position, start)
        position = start
        found.append(Secret(kind, line))
    return found


def _spans(text: str) -> list[tuple[int, int, str]]:
    rules, vendors = cued_rules(text), cued_vendors(text)
    if not rules and not vendors:
        return []
    from legendary_engine.secrets.rules import spans

    return spans(text, rules, vendors)
